//! The lock around one type's pool in the singleton. `AnyLock` erases the lock's type, and
//! `FitsSingleton` says which types can have one.

use alloc::boxed::Box;
use core::any::Any;
use core::panic::Location;
use std::sync::{Mutex, MutexGuard};

use super::deadlock::Occupancy;
use super::this_thread::Site;
use crate::handle::name::ShortName;
use crate::handle::pool_type::PoolType;
use crate::host::lending::AnyPool;
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::util::sync;

pub(super) struct PoolLock<T> {
    pool: Mutex<Option<Pool<T>>>,
    pub(super) occupancy: Occupancy,
}

/// A [`PoolLock`] that this thread holds.
pub(super) struct Locked<T: 'static> {
    pub(super) pool: MutexGuard<'static, Option<Pool<T>>>,
    pub(super) lock: &'static PoolLock<T>,
}

impl<T> PoolLock<T> {
    pub(super) fn new() -> Self {
        Self { pool: Mutex::new(None), occupancy: Occupancy::new(ShortName::of::<T>()) }
    }

    #[inline]
    pub(super) fn try_lock(&'static self, site: Site) -> Option<Locked<T>> {
        Some(self.locked(sync::try_lock(&self.pool)?, site))
    }

    #[inline]
    #[track_caller]
    pub(super) fn lock(&'static self, site: Site) -> Locked<T> {
        let pool = match sync::try_lock(&self.pool) {
            Some(pool) => pool,
            None => self.occupancy.wait(site, || sync::lock(&self.pool)),
        };
        self.locked(pool, site)
    }

    #[inline]
    fn locked(&'static self, pool: MutexGuard<'static, Option<Pool<T>>>, site: Site) -> Locked<T> {
        self.occupancy.enter(site);
        Locked { pool, lock: self }
    }
}

impl<T> Drop for Locked<T> {
    #[inline]
    fn drop(&mut self) {
        self.lock.occupancy.leave();
    }
}

/// A `PoolLock` whose type is erased.
pub(super) trait AnyLock: Sync {
    fn pooled(&self) -> PoolType;
    fn occupancy(&self) -> &Occupancy;
    #[track_caller]
    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool));
    /// Locks the pool, runs `delist`, and takes the pool out. `delist` removes this lock from the
    /// singleton's list of the locks that have a pool (see `instance.rs`).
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

/// A poolable type that is `Send`, and so can be in the [singleton](crate::global).
#[diagnostic::on_unimplemented(
    message = "the singleton cannot hold `{Self}`",
    label = "this must be `Poolable` and `Send`, since any thread can reach its pool",
    note = "if it has a field such as an `Rc`, keep it in a `LocalRegistry` or a `Pool` of its own"
)]
pub trait FitsSingleton: Poolable + Send {}

#[diagnostic::do_not_recommend]
impl<T: Poolable + Send> FitsSingleton for T {}
