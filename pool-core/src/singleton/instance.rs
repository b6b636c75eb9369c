//! A set of locked pools: the process's own, or an isolated thread's.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::Cell;
use core::panic::Location;
use core::ptr;
use std::sync::Mutex;

use super::FitsSingleton;
use super::holder::Holder;
use super::pool_lock::{Locked, PoolLock};
use crate::Pool;
use crate::all_pools::any_pool::AnyPool;
use crate::all_pools::{AllPools, NONE, PassesBy};
use crate::sync::lock;
use crate::type_map::SharedTypeMap;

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
        self.uninstall(&mut self.lock_of().lock(Location::caller()))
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

    fn uninstall<T>(&self, locked: &mut Locked<T>) -> Option<Pool<T>> {
        lock(&self.roster).entries.retain(|&(_, listed)| !ptr::addr_eq(listed, locked.lock));
        locked.pool.take()
    }

    /// The locks that have pools now, in order. Pools registered meanwhile are left out.
    fn listed(&self) -> impl Iterator<Item = &'static dyn AnyLock> {
        let mut serials_left = 0..lock(&self.roster).next_serial;
        core::iter::from_fn(move || {
            let entries = &lock(&self.roster).entries;
            let next = entries.partition_point(|&(serial, _)| serial < serials_left.start);
            let &(serial, listed) =
                entries.get(next).filter(|(serial, _)| serials_left.contains(serial))?;
            serials_left.start = serial + 1;
            Some(listed)
        })
    }

    #[track_caller]
    pub(crate) fn forbid_held_pools(&self, passes_by: PassesBy) {
        for listed in self.listed().filter(|listed| !passes_by(listed.pooled())) {
            listed.holder().forbid_reentry(Location::caller());
        }
    }

    /// Drops every pool that this thread does not hold. Returns whether none is left.
    pub(super) fn clear(&self) -> bool {
        for listed in self.listed().filter(|listed| !listed.holder().is_this_thread()) {
            listed.drop_pool(self);
        }
        lock(&self.roster).entries.is_empty()
    }
}

impl AllPools for &'static Instance {
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        { *self }.for_each_mut(NONE, &mut |pool| visit(pool));
    }

    fn for_each_mut(&mut self, passes_by: PassesBy, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.forbid_held_pools(passes_by);
        for listed in self.listed().filter(|listed| !passes_by(listed.pooled())) {
            listed.visit(visit);
        }
    }
}

trait AnyLock: Sync {
    fn pooled(&self) -> TypeId;
    fn holder(&self) -> &Holder;
    #[track_caller]
    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool));
    fn drop_pool(&'static self, instance: &Instance);
}

impl<T: FitsSingleton> AnyLock for PoolLock<T> {
    fn pooled(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn holder(&self) -> &Holder {
        &self.holder
    }

    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        if let Some(pool) = self.lock(Location::caller()).pool.as_mut() {
            visit(pool);
        }
    }

    fn drop_pool(&'static self, instance: &Instance) {
        let pool = instance.uninstall(&mut self.lock(Location::caller()));
        // The lock is free by now, for an object whose `Drop` uses the singleton.
        drop(pool);
    }
}
