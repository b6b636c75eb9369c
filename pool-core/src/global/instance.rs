//! An *instance* is one set of pools, each behind its own lock. The process has one instance, and
//! each call to `isolate` gives a thread another.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::cell::Cell;
use core::panic::Location;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::SeqCst;
use std::sync::Mutex;

use super::lock::{AnyLock, FitsSingleton, Locked, PoolLock};
use crate::handle::pool_type::{PoolKey, PoolType};
use crate::host::creation::SpareTag;
use crate::host::lending::{Cursor, Skips};
use crate::pool::Pool;
use crate::registry::directory::Directory;
use crate::util::shared_type_map::SharedTypeMap;
use crate::util::sync::lock;
use crate::util::type_map::OrderedTypeMap;

static PROCESS: Instance = Instance::new();

std::thread_local! {
    /// The instance that this thread uses instead of `PROCESS`, if the thread is isolated.
    pub(super) static ISOLATED: Cell<Option<&'static Instance>> = const { Cell::new(None) };
}

/// A lock for each type that has been asked for, and a *roster*, which lists the locks that have a
/// pool.
///
/// A lock is on the roster exactly while it has a pool. The roster's own mutex is never held while
/// waiting for a pool's lock, or while user code runs.
pub(crate) struct Instance {
    locks: SharedTypeMap<Box<dyn Any + Send + Sync>>,
    roster: Mutex<Roster>,
    pub(super) spare_tag: SpareTag,
    pub(crate) is_tracing: AtomicBool,
}

struct Roster {
    /// Each lock with its serial number, in order of registration. Serial numbers are never reused,
    /// so an iteration can resume after any change to the list.
    entries: Vec<(u64, &'static dyn AnyLock)>,
    next_serial: u64,
    by_type: OrderedTypeMap<&'static dyn AnyLock>,
    directory: Directory,
}

impl Instance {
    pub(super) const fn new() -> Self {
        let roster = Mutex::new(Roster {
            entries: Vec::new(),
            next_serial: 0,
            by_type: OrderedTypeMap::new(),
            directory: Directory::new(),
        });
        Self {
            locks: SharedTypeMap::new(),
            roster,
            spare_tag: SpareTag::new(None),
            is_tracing: AtomicBool::new(false),
        }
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
        locked.pool.take().inspect(|pool| self.spare_tag.retire(pool.erased().ledger.slots.tag()))
    }

    pub(super) fn install<T: FitsSingleton>(
        &self,
        locked: &mut Locked<T>,
        mut pool: Pool<T>,
    ) -> Option<Pool<T>> {
        if locked.pool.is_none() {
            pool.erased_mut().take_spare_tag(self.spare_tag.chosen());
            self.enlist(PoolType::of::<T>, locked.lock);
        }
        pool.erased_mut().trace_if(self.is_tracing.load(SeqCst));
        locked.pool.replace(pool)
    }

    fn enlist(&self, pooled: fn() -> PoolType, listed: &'static dyn AnyLock) {
        let roster = &mut *lock(&self.roster);
        roster.entries.push((roster.next_serial, listed));
        roster.next_serial += 1;
        roster.by_type.push(pooled().id, listed);
        roster.directory.add(pooled);
    }

    fn delist(&self, unwanted: &dyn AnyLock) {
        let (roster, id) = (&mut *lock(&self.roster), unwanted.pooled().id);
        roster.entries.retain(|&(_, listed)| listed.pooled().id != id);
        roster.by_type.remove(id);
        roster.directory.remove(id);
    }

    /// Iterates, in order of registration, over the locks on the roster for which `is_wanted`
    /// returns `true`. Pools that are registered during the iteration are left out. `is_wanted`
    /// runs while the roster's mutex is held.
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
        let roster = lock(&self.roster);
        roster.by_type.get(roster.directory.type_of(key)?).copied()
    }

    /// Returns the lock for entry `index` in the roster's list of types that can have children.
    pub(super) fn owner(&self, index: usize) -> Option<&'static dyn AnyLock> {
        let roster = lock(&self.roster);
        roster.by_type.get(*roster.directory.owners().get(index)?).copied()
    }

    pub(super) fn next_with_traits(&self, cursor: &mut Cursor) -> Option<PoolKey> {
        cursor.next_in(lock(&self.roster).directory.with_traits())
    }

    #[track_caller]
    pub(crate) fn forbid_held_pools(&self, skips: Skips) {
        for listed in self.listed(|listed| !skips(listed.pooled().id)) {
            listed.occupancy().forbid_reentry(Location::caller());
        }
    }

    /// Drops every pool that this thread does not hold, forgets the [`SpareTag`] and turns tracing
    /// off, so that another isolation can reuse the instance. Returns whether the instance now has
    /// no pools.
    pub(super) fn clear(&self) -> bool {
        for listed in self.listed(|listed| !listed.occupancy().is_this_thread()) {
            // The pool is dropped after its lock is free again, because an object's `Drop` may use
            // the singleton.
            drop(listed.take_pool(&|| self.delist(listed)));
        }
        self.spare_tag.forget();
        self.is_tracing.store(false, SeqCst);
        lock(&self.roster).entries.is_empty()
    }
}
