//! From a [`Handle`] to an [`AnyHandle`], and back.

use core::any::{TypeId, type_name};

use crate::any_handle::{PoolKey, PoolType};
use crate::type_name::PoolName;
use crate::{AnyHandle, Handle, Poolable};

impl PoolType {
    #[inline]
    pub(crate) fn of<T: Poolable>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: PoolName { given: T::__NAME, type_name: type_name::<T>() },
            is_transient: T::__TRANSIENT,
        }
    }
}

impl PoolKey {
    #[inline]
    pub(crate) fn of<T: Poolable>() -> Self {
        Self::Type(PoolType::of::<T>)
    }
}

impl<T: Poolable> From<Handle<T>> for AnyHandle {
    #[inline]
    fn from(handle: Handle<T>) -> Self {
        Self { untyped: handle.cast(), pool: PoolKey::of::<T>() }
    }
}

impl AnyHandle {
    /// The typed handle, if it is one of a `T`. O(1).
    #[inline]
    #[must_use]
    pub fn downcast<T: Poolable>(self) -> Option<Handle<T>> {
        self.pool.matches(PoolType::of::<T>()).then(|| self.untyped.cast())
    }
}
