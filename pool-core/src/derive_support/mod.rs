//! All that generated code calls, so that the derive holds no logic and assumes no prelude.

#![allow(missing_docs, missing_debug_implementations, reason = "hidden from users")]

mod by_trait;
mod children;
mod copy;
#[cfg(feature = "serde")]
pub mod from_file;
mod lifetime;
mod own_default;
mod values;

pub use core::assert;
pub use core::clone::Clone;
pub use core::option::Option::{self, Some};
pub use core::primitive::{bool, str, u8, usize};
pub use core::time::Duration;

#[cfg(feature = "discover")]
pub use linkme;

pub use self::by_trait::*;
pub use self::children::*;
pub use self::copy::*;
pub use self::lifetime::lifetime;
pub use self::own_default::*;
pub use self::values::*;
pub use crate::__pool_core_from_file as from_file;
#[cfg(not(feature = "discover"))]
pub use crate::__pool_core_ignore as discoverable;
pub use crate::holders::all_pools::caster::{Upcast, caster};
pub use crate::holders::all_pools::creation::Registrable;
#[cfg(feature = "discover")]
pub use crate::holders::discover::{Discovered, POOL_CORE_TYPES, Probe, Skip, discoverable};
pub use crate::settings::Settings;
pub use crate::traits::Casters;
pub use crate::traits::arrays::array_of;
pub use crate::{Fresh, FromTemplate, Handle, Owns, Poolable, Reset, WhenFull};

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
