//! A pool whose type is forgotten, and can be recovered.

use alloc::boxed::Box;
use core::any::Any;

use super::kind::{FitsIn, Kind};
use crate::Pool;
use crate::holders::all_pools::any_pool::AnyPool;

const KEYED_BY_TYPE: &str = "a pool is stored under its own type";

/// It is stored as `Any`, so that a typed call costs one virtual call and not two.
pub(super) struct BoxedPool<K: Kind> {
    pool: Box<K::Erased>,
    /// Whether its type has children.
    pub(super) owns: bool,
    view: fn(&dyn Any) -> &dyn AnyPool,
    view_mut: fn(&mut dyn Any) -> &mut dyn AnyPool,
}

impl<K: Kind> BoxedPool<K> {
    pub(super) fn new<T: FitsIn<K>>(pool: Pool<T>) -> Self {
        Self {
            pool: T::erase(pool),
            owns: T::__OWNS,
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

    pub(super) fn any(&self) -> &dyn AnyPool {
        (self.view)(K::as_any(&self.pool))
    }

    pub(super) fn any_mut(&mut self) -> &mut dyn AnyPool {
        (self.view_mut)(K::as_any_mut(&mut self.pool))
    }
}
