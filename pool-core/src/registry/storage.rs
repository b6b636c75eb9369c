//! How a registry stores its pools: the two kinds of registry, the types that each kind can hold,
//! and `BoxedPool`, a pool whose type is erased.

use alloc::boxed::Box;
use core::any::Any;

use super::RegistryOf;
use crate::handle::pool_type::SortKey;
use crate::host::creation::{Creates, Registrable};
use crate::host::lending::AnyPool;
use crate::object::poolable::Poolable;
use crate::pool::Pool;

/// Which of the two registries this is: [`Shared`] or [`Local`]. It is sealed.
pub trait Kind: Erasure {}

/// The `dyn Any` type in which a registry boxes its pools, and the conversions that drop `Send` and
/// `Sync` from it for a downcast.
pub trait Erasure: 'static {
    type Erased: ?Sized;

    fn as_any(pool: &Self::Erased) -> &dyn Any;
    fn as_any_mut(pool: &mut Self::Erased) -> &mut dyn Any;
    fn into_any(pool: Box<Self::Erased>) -> Box<dyn Any>;

    /// Creates the pool of `T`, unless it exists or only the user can build it, as for a
    /// `#[pool(factory)]` type. Both kinds of registry can hold a `T` that is `Send + Sync`, but
    /// code that is generic over the kind `K` cannot prove `T: FitsIn<K>`. So each kind implements
    /// this function for itself.
    fn create_pool<T: Registrable + Send + Sync>(registry: &mut RegistryOf<Self>)
    where
        Self: Kind + Sized;

    /// Releases the registry's orphans. Each kind implements this function for itself, so that it
    /// is compiled once with this crate, and not again in every build of a game.
    fn settle(registry: &mut RegistryOf<Self>) -> usize
    where
        Self: Kind + Sized;
}

/// A poolable type that a registry of kind `K` can hold. It is implemented automatically for every
/// such type.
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

            fn create_pool<T: Registrable + Send + Sync>(registry: &mut RegistryOf<Self>) {
                Creates::<T>::create_if_possible(registry);
            }

            #[inline(never)]
            fn settle(registry: &mut RegistryOf<Self>) -> usize {
                registry.settle_owners()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Poolable $($(+ $auto)*)?> FitsIn<$kind> for T {
            // Without `#[inline]`, rustc would put this function in the codegen unit of `T`, and
            // would compile another copy of the code that drops a pool there.
            #[inline]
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

const KEYED_BY_TYPE: &str = "a pool is stored under its own type";

/// A pool whose type is erased, and can be recovered.
///
/// The pool is stored as `dyn Any`, so that getting the `Pool<T>` back costs one virtual call, for
/// the downcast. A `dyn AnyPool` would need a second virtual call, to become a `dyn Any` first.
pub(super) struct BoxedPool<K: Kind> {
    pool: Box<K::Erased>,
    /// Whether the pooled type can have children.
    pub(super) owns: bool,
    /// Returns the pool's `SortKey` if the pool has orphans, which are children of its released
    /// objects that `settle` has yet to release. `settle` asks this of every pool whose type can
    /// have children. One function pointer costs less than the several indirect calls that it would
    /// take to go through `view` and `AnyPool`.
    key_if_unsettled: fn(&dyn Any) -> Option<SortKey>,
    view: fn(&dyn Any) -> &dyn AnyPool,
    view_mut: fn(&mut dyn Any) -> &mut dyn AnyPool,
}

impl<K: Kind> BoxedPool<K> {
    pub(super) fn new<T: FitsIn<K>>(pool: Pool<T>) -> Self {
        Self {
            pool: T::erase(pool),
            owns: T::__OWNS,
            key_if_unsettled: if T::__OWNS { key_if_unsettled::<T> } else { never_unsettled },
            view: |pool| pool.downcast_ref::<Pool<T>>().expect(KEYED_BY_TYPE),
            view_mut: |pool| pool.downcast_mut::<Pool<T>>().expect(KEYED_BY_TYPE),
        }
    }

    #[inline]
    pub(super) fn typed_mut<T: 'static>(&mut self) -> &mut Pool<T> {
        K::as_any_mut(&mut self.pool).downcast_mut().expect(KEYED_BY_TYPE)
    }

    #[inline]
    pub(super) fn as_any_mut(&mut self) -> &mut dyn Any {
        K::as_any_mut(&mut self.pool)
    }

    #[inline]
    pub(super) fn as_any(&self) -> &dyn Any {
        K::as_any(&self.pool)
    }

    pub(super) fn into_typed<T: 'static>(self) -> Pool<T> {
        *K::into_any(self.pool).downcast().expect(KEYED_BY_TYPE)
    }

    /// The key by which `settle` orders this pool among the others, if the pool has orphans.
    #[inline]
    pub(super) fn key_if_unsettled(&self) -> Option<SortKey> {
        (self.key_if_unsettled)(K::as_any(&self.pool))
    }

    pub(super) fn any(&self) -> &dyn AnyPool {
        (self.view)(K::as_any(&self.pool))
    }

    pub(super) fn any_mut(&mut self) -> &mut dyn AnyPool {
        (self.view_mut)(K::as_any_mut(&mut self.pool))
    }
}

fn key_if_unsettled<T: Poolable>(pool: &dyn Any) -> Option<SortKey> {
    let pool: &Pool<T> = pool.downcast_ref()?;
    pool.has_orphans().then(|| pool.erased().sort_key())
}

fn never_unsettled(_: &dyn Any) -> Option<SortKey> {
    None
}
