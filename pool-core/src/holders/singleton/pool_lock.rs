//! One type's lock, and the pool behind it.

use std::sync::{Mutex, MutexGuard};

use super::deadlock::Occupancy;
use super::this_thread::Site;
use crate::Pool;
use crate::handle::ShortName;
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
