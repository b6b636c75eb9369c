//! All that generated code calls, so that the derive holds no logic and assumes no prelude.

#![allow(missing_docs, missing_debug_implementations, reason = "hidden from users")]

mod at_spawn;
mod children;
mod copy;
#[cfg(feature = "serde")]
pub mod from_file;
pub(crate) mod inspection;
mod lifetime;
mod own_default;
mod probe;
mod survey;
mod unmarked;
mod values;

pub use core::assert;
pub use core::clone::Clone;
pub use core::mem::swap;
pub use core::option::Option::{self, Some};
pub use core::primitive::{bool, str, u8, usize};
pub use core::time::Duration;

#[cfg(feature = "discover")]
pub use linkme;

pub use self::values::*;
pub use crate::__pool_core_from_file as from_file;
#[cfg(not(feature = "discover"))]
pub use crate::__pool_core_ignore as discoverable;
pub use crate::handle::Handle;
pub use crate::host::creation::Registrable;
pub use crate::host::trait_objects::Upcast;
pub use crate::host::trait_objects::caster;
pub use crate::object::owns::Owns;
pub use crate::object::poolable::Casters;
pub use crate::object::poolable::FromTemplate;
pub use crate::object::poolable::Poolable;
pub use crate::object::reset::Fresh;
pub use crate::object::reset::Reset;
pub use crate::object::std_types::array_of;
pub use crate::object::survey::Survey;
pub use crate::private::at_spawn::reset_in_halves;
pub use crate::private::children::Items;
pub use crate::private::children::Parameter;
pub use crate::private::children::Parts;
pub use crate::private::children::Visit;
pub use crate::private::copy::Refill;
pub use crate::private::copy::drop_frees;
pub use crate::private::copy::must_be_clone;
pub use crate::private::lifetime::lifetime;
pub use crate::private::own_default::HasOwnDefault;
pub use crate::private::own_default::all;
pub use crate::private::own_default::keep_default;
pub use crate::private::own_default::own_default;
pub use crate::private::own_default::with_default;
pub use crate::private::own_default::with_new_default;
pub use crate::private::probe::Field;
pub use crate::private::survey::any_element;
pub use crate::private::survey::is_not_zero;
#[cfg(feature = "discover")]
pub use crate::registry::discover::Discovered;
#[cfg(feature = "discover")]
pub use crate::registry::discover::POOL_CORE_TYPES;
#[cfg(feature = "discover")]
pub use crate::registry::discover::Probe;
#[cfg(feature = "discover")]
pub use crate::registry::discover::Skip;
#[cfg(feature = "discover")]
pub use crate::registry::discover::discoverable;
pub use crate::settings::Settings;
pub use crate::settings::WhenFull;

/// The fallbacks of all the [probes](probe), for generated code to import without their names.
pub mod fallbacks {
    pub use super::at_spawn::{ElseKeepValue as _, ElseNoReset as _};
    pub use super::children::{ElseNoParts as _, ElseNotOwns as _, ElseRefuse as _};
    pub use super::copy::ElseClone as _;
    pub use super::own_default::ElseMove as _;
    pub use super::survey::{
        ElseAsDefault as _, ElseNoDefault as _, ElseNoEquality as _, ElseNotFresh as _,
    };
    pub use super::unmarked::{
        ElseAssign as _, ElseDefault as _, ElseNoClear as _, ElseNoCollection as _,
        ElseOwnClear as _,
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __pool_core_ignore {
    ($type:ty) => {};
}

pub type Same<T> = T;

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __pool_core_from_file {
    ($($item:tt)*) => {
        ::core::compile_error!(
            "`from_file` needs the `serde` feature of `pool-core`; turn it on in Cargo.toml"
        );
    };
}
