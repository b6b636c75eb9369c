//! A set of locked pools: the process's own, or an isolated thread's.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::Cell;
use core::panic::Location;
use core::ptr;
use std::sync::Mutex;

use super::FitsSingleton;
use super::any_lock::AnyLock;
use super::pool_lock::{Locked, PoolLock};
use crate::Pool;
use crate::handle::PoolKey;
use crate::holders::all_pools::Skips;
use crate::pool::Drain;
use crate::util::SharedTypeMap;
use crate::util::sync::lock;

static PROCESS: Instance = Instance::new();

std::thread_local! {
    /// The instance that stands in for the process's on this thread.
    pub(super) static ISOLATED: Cell<Option<&'static Instance>> = const { Cell::new(None) };
}

/// Invariant: a lock is on the roster exactly while it has a pool. The roster's own lock is never
/// held while waiting for a pool's, or while user code runs.
pub(crate) struct Instance {
    locks: SharedTypeMap<Box<dyn Any + Send + Sync>>,
    roster: Mutex<Roster>,
}

struct Roster {
    /// In order of registration. Serials are never reused, so a walk can resume after any change.
    entries: Vec<(u64, &'static dyn AnyLock)>,
    next_serial: u64,
}

impl Instance {
    pub(super) const fn new() -> Self {
        let roster = Mutex::new(Roster { entries: Vec::new(), next_serial: 0 });
        Self { locks: SharedTypeMap::new(), roster }
    }

    #[inline]
    pub(crate) fn current() -> &'static Self {
        ISOLATED.get().unwrap_or(&PROCESS)
    }

    #[inline]
    pub(super) fn lock_of<T: FitsSingleton>(&'static self) -> &'static PoolLock<T> {
        let new_lock = || -> Box<dyn Any + Send + Sync> { Box::new(PoolLock::<T>::new()) };
        let lock = self.locks.get_or_insert_with(TypeId::of::<T>(), new_lock);
        lock.downcast_ref().expect("a lock is stored under its own type")
    }

    #[track_caller]
    pub(crate) fn insert<T: FitsSingleton>(&'static self, pool: Pool<T>) -> Option<Pool<T>> {
        self.install(&mut self.lock_of().lock(Location::caller()), pool)
    }

    #[track_caller]
    pub(crate) fn remove<T: FitsSingleton>(&'static self) -> Option<Pool<T>> {
        let mut locked = self.lock_of::<T>().lock(Location::caller());
        self.delist(locked.lock);
        locked.pool.take()
    }

    #[track_caller]
    pub(crate) fn start_drain<T: FitsSingleton>(&'static self) -> Option<Drain<T>> {
        Some(Drain::of(self.lock_of().lock(Location::caller()).pool.as_ref()?))
    }

    /// Runs `work` on the type's pool, or on `None`: it creates none.
    #[track_caller]
    pub(crate) fn with_existing<T: FitsSingleton, R>(
        &'static self,
        work: impl FnOnce(Option<&mut Pool<T>>) -> R,
    ) -> R {
        work(self.lock_of().lock(Location::caller()).pool.as_mut())
    }

    pub(super) fn install<T: FitsSingleton>(
        &self,
        locked: &mut Locked<T>,
        pool: Pool<T>,
    ) -> Option<Pool<T>> {
        if locked.pool.is_none() {
            let Roster { entries, next_serial } = &mut *lock(&self.roster);
            entries.push((*next_serial, locked.lock));
            *next_serial += 1;
        }
        locked.pool.replace(pool)
    }

    fn delist(&self, unwanted: &dyn AnyLock) {
        lock(&self.roster).entries.retain(|&(_, listed)| !ptr::addr_eq(listed, unwanted));
    }

    /// The wanted locks that have pools now, in order. Pools registered meanwhile are left out.
    pub(super) fn listed(
        &self,
        is_wanted: impl Fn(&dyn AnyLock) -> bool,
    ) -> impl Iterator<Item = &'static dyn AnyLock> {
        let mut serials_left = 0..lock(&self.roster).next_serial;
        core::iter::from_fn(move || {
            let entries = &lock(&self.roster).entries;
            let next = entries.partition_point(|&(serial, _)| serial < serials_left.start);
            let mut left =
                entries[next..].iter().take_while(|(serial, _)| serials_left.contains(serial));
            let &(serial, listed) = left.find(|&&(_, listed)| is_wanted(listed))?;
            serials_left.start = serial + 1;
            Some(listed)
        })
    }

    pub(super) fn find(&self, key: PoolKey) -> Option<&'static dyn AnyLock> {
        self.listed(|listed| key.matches(listed.pooled())).next()
    }

    #[track_caller]
    pub(crate) fn forbid_held_pools(&self, skips: Skips) {
        for listed in self.listed(|listed| !skips(listed.pooled().id)) {
            listed.occupancy().forbid_reentry(Location::caller());
        }
    }

    /// Drops every pool that this thread does not hold. Returns whether none is left.
    pub(super) fn clear(&self) -> bool {
        for listed in self.listed(|listed| !listed.occupancy().is_this_thread()) {
            // The lock is free by then, for an object whose `Drop` uses the singleton.
            drop(listed.take_pool(&|| self.delist(listed)));
        }
        lock(&self.roster).entries.is_empty()
    }
}
