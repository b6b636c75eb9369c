//! A pool's lock whose type is forgotten.

use alloc::boxed::Box;
use core::any::Any;
use core::panic::Location;

use super::FitsSingleton;
use super::deadlock::Occupancy;
use super::pool_lock::PoolLock;
use crate::handle::PoolType;
use crate::holders::all_pools::any_pool::AnyPool;

pub(super) trait AnyLock: Sync {
    fn pooled(&self) -> PoolType;
    fn occupancy(&self) -> &Occupancy;
    #[track_caller]
    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool));
    /// Takes the pool out, and runs `delist` before the lock is free again.
    fn take_pool(&'static self, delist: &dyn Fn()) -> Box<dyn Any>;
}

impl<T: FitsSingleton> AnyLock for PoolLock<T> {
    fn pooled(&self) -> PoolType {
        PoolType::of::<T>()
    }

    fn occupancy(&self) -> &Occupancy {
        &self.occupancy
    }

    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        if let Some(pool) = self.lock(Location::caller()).pool.as_mut() {
            visit(pool);
        }
    }

    fn take_pool(&'static self, delist: &dyn Fn()) -> Box<dyn Any> {
        let mut locked = self.lock(Location::caller());
        delist();
        Box::new(locked.pool.take())
    }
}
