//! A pool's lock whose type is forgotten.

use alloc::boxed::Box;
use core::any::Any;
use core::panic::Location;

use super::FitsSingleton;
use super::holder::Holder;
use super::pool_lock::PoolLock;
use crate::all_pools::any_pool::AnyPool;
use crate::any_handle::PoolType;

pub(super) trait AnyLock: Sync {
    fn pooled(&self) -> PoolType;
    /// Whether its type has children.
    fn owns(&self) -> bool;
    fn holder(&self) -> &Holder;
    #[track_caller]
    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool));
    /// Takes the pool out, and runs `delist` before the lock is free again.
    fn take_pool(&'static self, delist: &dyn Fn()) -> Box<dyn Any>;
}

impl<T: FitsSingleton> AnyLock for PoolLock<T> {
    fn pooled(&self) -> PoolType {
        PoolType::of::<T>()
    }

    fn owns(&self) -> bool {
        T::__OWNS
    }

    fn holder(&self) -> &Holder {
        &self.holder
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
