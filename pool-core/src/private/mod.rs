//! Everything that generated code calls, and what the inspector and `pool-sync` need. None of it is
//! public API.
//!
//! Logic lives here where it can, so that the derive has less to generate. Standard items are
//! re-exported so that generated code works without a prelude. Start with `probe.rs`, which
//! explains the technique that most of these files use.
//!
//! In these files, a *part* is a type that derives `Reset` and is used in a field of another type.
//! A *child* is a pooled object that is released along with its owner, which holds the child's
//! handle in a `#[pool(owns)]` field.

#![allow(missing_docs, missing_debug_implementations, reason = "hidden from users")]

mod at_spawn;
mod child_pools;
mod children;
mod copy;
mod forgets;
#[cfg(feature = "serde")]
pub mod from_file;
mod host;
pub(crate) mod inspection;
mod lifetime;
mod list_length;
#[cfg(feature = "serde")]
pub mod mirror;
mod own_default;
mod probe;
mod standard;
mod survey;
#[cfg(feature = "serde")]
pub mod sync_set;
mod unmarked;
mod values;

pub use core::any::TypeId;
pub use core::assert;
pub use core::clone::Clone;
pub use core::cmp::max;
pub use core::mem::swap;
pub use core::ops::FnMut;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, str, u8, usize};
pub use core::time::Duration;

#[cfg(feature = "discover")]
pub use linkme;

pub use self::at_spawn::reset_in_halves;
pub use self::child_pools::Pooled;
pub use self::children::{Items, Parameter, ParameterItems, Parts};
pub use self::copy::{Refill, drop_frees, must_be_clone};
pub use self::forgets::are_idle_alike;
pub use self::host::{Pair, count_pools};
pub use self::lifetime::lifetime;
pub use self::list_length::List;
pub use self::own_default::{
    HasOwnDefault, all, keep_default, own_default, with_default, with_new_default,
};
pub use self::probe::Field;
pub use self::survey::{Findings, any_element, is_not_zero};
pub use self::values::*;
pub use crate::__pool_core_from_file as from_file;
#[cfg(not(feature = "discover"))]
pub use crate::__pool_core_ignore as discoverable;
pub use crate::handle::Handle;
pub use crate::handle::any::AnyHandle;
pub use crate::handle::pool_type::Casters;
pub use crate::host::creation::Registrable;
pub use crate::host::trait_objects::{Upcast, caster};
pub use crate::host::{Host, PoolMut, PoolRef};
pub use crate::object::owns::Owns;
pub use crate::object::poolable::{Derived, FromTemplate, Poolable};
pub use crate::object::reset::{Fresh, Reset};
pub use crate::object::std_types::array_of;
pub use crate::object::survey::Survey;
pub use crate::object::visit::{ChildVisitor, Visit};
#[cfg(feature = "discover")]
pub use crate::registry::discover::{Discovered, POOL_CORE_TYPES, Probe, Skip, discoverable};
pub use crate::settings::{Settings, WhenFull};

/// The traits that the probes need in scope, except those for `from_file` and `discover`. Nearly
/// all are fallbacks. Generated code imports this whole module. The traits are exported `as _`, so
/// their names cannot clash with a user's.
pub mod fallbacks {
    pub use super::at_spawn::{ElseKeepValue as _, ElseNoReset as _};
    pub use super::child_pools::{ElseNothingPooled as _, ElseUnknownChild as _};
    pub use super::children::{ElseNoParts as _, ElseNotOwns as _, ElseRefuse as _};
    pub use super::copy::ElseClone as _;
    pub use super::forgets::ElseSilent as _;
    pub use super::host::{ElseNoPool as _, ElseNotSamePool as _};
    pub use super::list_length::{ElseNoBoxedArray as _, ElseNoList as _};
    pub use super::own_default::ElseMove as _;
    pub use super::standard::{
        CompareStandard as _, ElseAsDefault as _, ElseAssignNamesake as _, ElseBuildNamesake as _,
        ResetStandard as _,
    };
    pub use super::survey::{ElseNoDefault as _, ElseNoEquality as _, ElseNotFresh as _};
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
