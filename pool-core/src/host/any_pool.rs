//! A pool of any type, as its holder lends it.

use core::any::Any;
use core::time::Duration;

use super::settle::Batch;
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::raw::RawPool;

/// Beside the [`RawPool`], which does all else, it has the loops that a game runs in every frame.
pub(crate) trait AnyPool {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn raw(&self) -> &RawPool;
    fn raw_mut(&mut self) -> &mut RawPool;
    /// Returns how many were live.
    fn release_batch(&mut self, orphans: &mut Batch) -> usize;
    fn tick(&mut self, dt: Duration) -> usize;
}

impl<T: Poolable> AnyPool for Pool<T> {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn raw(&self) -> &RawPool {
        self.erased()
    }

    fn raw_mut(&mut self) -> &mut RawPool {
        self.erased_mut()
    }

    fn release_batch(&mut self, orphans: &mut Batch) -> usize {
        let before = self.len();
        for orphan in orphans {
            self.release_for(orphan.cause, orphan.handle.untyped.cast());
        }
        before - self.len()
    }

    fn tick(&mut self, dt: Duration) -> usize {
        Pool::tick(self, dt)
    }
}
