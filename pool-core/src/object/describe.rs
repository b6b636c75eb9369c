//! Describing a poolable type with run-time values, such as its `PoolType` and its `Settings`. Code
//! that is compiled once for all types takes these values instead of a type parameter.

use core::any::{TypeId, type_name};

use super::poolable::Poolable;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::handle::name::PoolName;
use crate::handle::pool_type::{PoolKey, PoolType};
use crate::settings::Settings;

impl PoolType {
    #[inline]
    pub(crate) fn of<T: Poolable>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: PoolName { given: T::__NAME, type_name: type_name::<T>() },
            are_idle_alike: T::__ARE_IDLE_ALIKE,
            size: size_of::<T>(),
            is_transient: T::__TRANSIENT,
            owns: T::__OWNS,
            is_in_place: T::__IN_PLACE,
            has_transient: T::__HAS_TRANSIENT,
            casters: T::__CASTERS,
            surveyor: T::__DERIVED.surveyor,
        }
    }
}

impl PoolKey {
    #[inline]
    pub(crate) fn of<T: Poolable>() -> Self {
        Self::Type(PoolType::of::<T>)
    }
}

impl Settings {
    /// The settings in the type's `#[pool(..)]`.
    pub(crate) fn of<T: Poolable>() -> Self {
        let mut settings = Self::default();
        T::__settings(&mut settings);
        settings
    }
}

impl<T: Poolable> From<Handle<T>> for AnyHandle {
    #[inline]
    fn from(handle: Handle<T>) -> Self {
        Self { untyped: handle.cast(), pool: PoolKey::of::<T>() }
    }
}

impl AnyHandle {
    /// Returns the typed handle if this is a handle to a `T`, and `None` otherwise. O(1).
    #[inline]
    #[must_use]
    pub fn downcast<T: Poolable>(self) -> Option<Handle<T>> {
        self.pool.matches(PoolType::of::<T>()).then(|| self.untyped.cast())
    }
}
