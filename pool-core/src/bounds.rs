//! What the registries and the singleton ask of a type. Only generic code needs these names.
//!
//! ```
//! use pool_core::bounds::{FitsIn, Kind, Registrable};
//! use pool_core::{Registry, RegistryOf};
//!
//! /// Works for every derived type, `factory` ones too.
//! fn restock<T: Registrable + Send + Sync>(pools: &mut Registry) {
//!     pools.pool::<T>().prewarm_to(64);
//! }
//!
//! /// Works for a `LocalRegistry` too.
//! fn clear<T: Registrable + FitsIn<K>, K: Kind>(pools: &mut RegistryOf<K>) {
//!     pools.pool::<T>().release_all();
//! }
//! ```

use alloc::boxed::Box;
use core::any::Any;

use self::sealed::Erasure;
#[cfg(feature = "std")]
pub use crate::global::guard_set::GuardSet;
pub use crate::registry::pool_set::{PoolSet, TypeSet};
use crate::{Fresh, Pool, PoolBuilder, Poolable};

/// A poolable type that is [`Fresh`], or that was derived with `#[pool(factory)]`.
///
/// For a hand-written type that is not `Fresh`, write `impl Registrable for X {}`.
#[diagnostic::on_unimplemented(
    message = "a registry cannot create the pool of `{Self}`",
    note = "derive `Poolable`, or implement `Reset`, `Fresh` and `Poolable` by hand",
    note = "in generic code, ask for `pool_core::bounds::Registrable`"
)]
pub trait Registrable: Poolable {
    /// The pool that first use creates. A `factory` type has none.
    #[doc(hidden)]
    fn default_pool() -> Option<PoolBuilder<Self>> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T: Poolable + Fresh> Registrable for T {
    fn default_pool() -> Option<PoolBuilder<Self>> {
        Some(Pool::builder())
    }
}

/// A poolable type that is `Send`, and so can be in the [singleton](crate::global).
#[cfg(feature = "std")]
#[diagnostic::on_unimplemented(
    message = "the singleton cannot hold `{Self}`",
    label = "this must be `Poolable` and `Send`, since any thread can reach its pool",
    note = "if it has a field such as an `Rc`, keep it in a `LocalRegistry` or a `Pool` of its own"
)]
pub trait FitsSingleton: Poolable + Send {}

#[cfg(feature = "std")]
#[diagnostic::do_not_recommend]
impl<T: Poolable + Send> FitsSingleton for T {}

/// Which of the two registries this is: [`Shared`] or [`Local`]. It is sealed.
pub trait Kind: Erasure {}

mod sealed {
    use super::{Any, Box};

    /// How a registry stores its pools, and forgets their auto traits for a downcast.
    pub trait Erasure: 'static {
        type Erased: ?Sized;

        fn as_any(pool: &Self::Erased) -> &dyn Any;
        fn as_any_mut(pool: &mut Self::Erased) -> &mut dyn Any;
        fn into_any(pool: Box<Self::Erased>) -> Box<dyn Any>;
    }
}

/// A poolable type that a registry of kind `K` can hold. It is implemented for all of them.
#[diagnostic::on_unimplemented(
    message = "a `Registry` cannot hold `{Self}`",
    label = "this must be `Poolable`, `Send` and `Sync`",
    note = "if it has a field such as an `Rc` or a `Cell`, use a `LocalRegistry`, which has the same calls"
)]
pub trait FitsIn<K: Kind>: Poolable {
    #[doc(hidden)]
    fn erase(pool: Pool<Self>) -> Box<K::Erased>;
}

macro_rules! kind {
    ($(#[$doc:meta])* $kind:ident $(: $($auto:ident),*)?) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $kind {}

        impl Kind for $kind {}

        impl Erasure for $kind {
            type Erased = dyn Any $($(+ $auto)*)?;

            #[inline]
            fn as_any(pool: &Self::Erased) -> &dyn Any {
                pool
            }

            #[inline]
            fn as_any_mut(pool: &mut Self::Erased) -> &mut dyn Any {
                pool
            }

            fn into_any(pool: Box<Self::Erased>) -> Box<dyn Any> {
                pool
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Poolable $($(+ $auto)*)?> FitsIn<$kind> for T {
            fn erase(pool: Pool<T>) -> Box<<$kind as Erasure>::Erased> {
                Box::new(pool)
            }
        }
    };
}

kind! {
    /// The kind of [`Registry`](crate::Registry), which holds types that are `Send + Sync`.
    Shared: Send, Sync
}

kind! {
    /// The kind of [`LocalRegistry`](crate::LocalRegistry), which holds any type.
    Local
}
