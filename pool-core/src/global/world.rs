//! A set of locked pools: the process's own, or an isolated thread's.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::Cell;
use core::panic::Location;
use core::ptr;
use std::sync::Mutex;

use super::holder::{Holder, Site};
use super::pool_lock::{Locked, PoolLock};
use crate::Pool;
use crate::bounds::FitsSingleton;
use crate::registry::AnyPool;
use crate::sync::lock;
use crate::type_map::SharedTypeMap;

static PROCESS: World = World::new();

std::thread_local! {
    /// The world that stands in for the process's on this thread.
    pub(super) static ISOLATED: Cell<Option<&'static World>> = const { Cell::new(None) };
}

/// Invariant: a lock is on the roster exactly while it has a pool. The roster's own lock is never
/// held while waiting for a pool's, or while user code runs.
pub(super) struct World {
    locks: SharedTypeMap<Box<dyn Any + Send + Sync>>,
    roster: Mutex<Roster>,
}

struct Roster {
    /// In order of registration. Turns are never reused, so a walk can resume after any change.
    turns: Vec<(u64, &'static dyn AnyLock)>,
    next_turn: u64,
}

impl World {
    pub(super) const fn new() -> Self {
        let roster = Mutex::new(Roster { turns: Vec::new(), next_turn: 0 });
        Self { locks: SharedTypeMap::new(), roster }
    }

    #[inline]
    pub(super) fn current() -> &'static Self {
        ISOLATED.get().unwrap_or(&PROCESS)
    }

    #[inline]
    pub(super) fn lock_of<T: FitsSingleton>(&'static self) -> &'static PoolLock<T> {
        let new_lock = || -> Box<dyn Any + Send + Sync> { Box::new(PoolLock::<T>::new()) };
        let lock = self.locks.get_or_insert_with(TypeId::of::<T>(), new_lock);
        lock.downcast_ref().expect("a lock is stored under its own type")
    }

    pub(super) fn install<T: FitsSingleton>(
        &self,
        locked: &mut Locked<T>,
        pool: Pool<T>,
    ) -> Option<Pool<T>> {
        if locked.pool.is_none() {
            let Roster { turns, next_turn } = &mut *lock(&self.roster);
            turns.push((*next_turn, locked.lock));
            *next_turn += 1;
        }
        locked.pool.replace(pool)
    }

    pub(super) fn uninstall<T>(&self, locked: &mut Locked<T>) -> Option<Pool<T>> {
        lock(&self.roster).turns.retain(|&(_, listed)| !ptr::addr_eq(listed, locked.lock));
        locked.pool.take()
    }

    /// The locks that have pools now, in order. Pools registered meanwhile are left out.
    fn listed(&self) -> impl Iterator<Item = &'static dyn AnyLock> {
        let mut turns_left = 0..lock(&self.roster).next_turn;
        core::iter::from_fn(move || {
            let turns = &lock(&self.roster).turns;
            let next = turns.partition_point(|&(turn, _)| turn < turns_left.start);
            let &(turn, listed) = turns.get(next).filter(|(turn, _)| turns_left.contains(turn))?;
            turns_left.start = turn + 1;
            Some(listed)
        })
    }

    #[track_caller]
    pub(super) fn forbid_held_pools(&self, site: Site) {
        for listed in self.listed() {
            listed.holder().forbid_reentry(site);
        }
    }

    #[track_caller]
    pub(super) fn for_each_pool(&self, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.forbid_held_pools(Location::caller());
        for listed in self.listed() {
            listed.visit(visit);
        }
    }

    /// Drops every pool that this thread does not hold. Returns whether none is left.
    pub(super) fn clear(&self) -> bool {
        for listed in self.listed().filter(|listed| !listed.holder().is_this_thread()) {
            listed.drop_pool(self);
        }
        lock(&self.roster).turns.is_empty()
    }
}

trait AnyLock: Sync {
    fn holder(&self) -> &Holder;
    #[track_caller]
    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool));
    fn drop_pool(&'static self, world: &World);
}

impl<T: FitsSingleton> AnyLock for PoolLock<T> {
    fn holder(&self) -> &Holder {
        &self.holder
    }

    fn visit(&'static self, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        if let Some(pool) = self.lock(Location::caller()).pool.as_mut() {
            visit(pool);
        }
    }

    fn drop_pool(&'static self, world: &World) {
        let pool = world.uninstall(&mut self.lock(Location::caller()));
        // The lock is free by now, for an object whose `Drop` uses the singleton.
        drop(pool);
    }
}
