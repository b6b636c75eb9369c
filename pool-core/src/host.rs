//! The calls over all pools, for an engine that stores each pool itself.
//!
//! An engine may keep each pool in a resource of its own, so that its systems can run in parallel.
//! Implement [`Host`] on whatever reaches them, and it gets the calls of a registry. `pool-bevy` is
//! built this way.
//!
//! ```
//! use pool_core::host::{Host, PoolMut, PoolRef};
//! use pool_core::{Pool, Poolable};
//!
//! #[derive(Poolable)]
//! struct Turret;
//! #[derive(Poolable)]
//! struct Ship(#[pool(owns)] TurretHandle);
//!
//! #[derive(Default)]
//! struct Level {
//!     ships: Pool<Ship>,
//!     turrets: Pool<Turret>,
//! }
//!
//! impl Host for Level {
//!     fn pool_count(&self) -> usize {
//!         2
//!     }
//!
//!     fn pool_at(&self, index: usize) -> Option<PoolRef<'_>> {
//!         [PoolRef::new(&self.ships), PoolRef::new(&self.turrets)].into_iter().nth(index)
//!     }
//!
//!     fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>> {
//!         [PoolMut::new(&mut self.ships), PoolMut::new(&mut self.turrets)].into_iter().nth(index)
//!     }
//! }
//!
//! let mut level = Level::default();
//! let ship = level.ships.spawn(|ship| ship.0 = level.turrets.spawn(|_| {}));
//! level.release_any(ship.into());
//! assert!(level.turrets.is_empty());
//! ```

use alloc::format;
use alloc::string::ToString;
use core::fmt;
use core::ops::Deref;
use core::time::Duration;

use crate::handle::PoolKey;
use crate::holders::all_pools::any_pool::AnyPool;
use crate::holders::all_pools::{AllPools, ReadPools, SKIP_NONE, Skips};
use crate::settings::Base;
use crate::{
    AnyHandle, Pool, Poolable, Progress, RegistryConfig, RegistryError, Report, ReportRow,
};

/// A borrowed pool of any type.
#[derive(Clone, Copy)]
pub struct PoolRef<'a>(&'a dyn AnyPool);

/// A mutably borrowed pool of any type.
pub struct PoolMut<'a>(&'a mut dyn AnyPool);

impl<'a> PoolRef<'a> {
    /// Forgets the pool's type.
    #[must_use]
    pub fn new<T: Poolable>(pool: &'a Pool<T>) -> Self {
        Self(pool)
    }

    /// The pool's name and stats. O(1), and it does not allocate.
    #[must_use]
    pub fn report_row(self) -> ReportRow {
        ReportRow::of(self.0.raw())
    }
}

impl<'a> PoolMut<'a> {
    /// Forgets the pool's type.
    #[must_use]
    pub fn new<T: Poolable>(pool: &'a mut Pool<T>) -> Self {
        Self(pool)
    }
}

impl fmt::Debug for PoolRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PoolRef<{}>", self.0.raw().pooled().name)
    }
}

impl fmt::Debug for PoolMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PoolMut<{}>", self.0.raw().pooled().name)
    }
}

/// Holds at most one pool of each type, and lends them out one at a time.
///
/// Each provided call is that of a [`Registry`](crate::RegistryOf), except that finding a pool takes
/// O(pools).
pub trait Host {
    /// One more than the highest index of a pool.
    fn pool_count(&self) -> usize;

    /// The pool at `index`, or `None` if it is gone for now. The calls go in the order of the indices.
    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>>;

    /// Like [`pool_at`](Self::pool_at), mutably.
    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>>;

    /// Is told, with the two pools' names, when an `owner` has left and its `child` cannot be released
    /// because the host has no such pool. By default that is ignored, as a stale handle is.
    fn on_missing_pool(&mut self, owner: &str, child: &str) {
        let _ = (owner, child);
    }

    /// See [`RegistryOf::tick`](crate::RegistryOf::tick).
    fn tick(&mut self, dt: Duration) -> usize {
        Hosted(self).tick_all(dt, SKIP_NONE)
    }

    /// See [`RegistryOf::settle`](crate::RegistryOf::settle).
    fn settle(&mut self) -> usize {
        Hosted(self).settle_all()
    }

    /// See [`RegistryOf::release_any`](crate::RegistryOf::release_any).
    fn release_any(&mut self, handle: AnyHandle) -> bool {
        Hosted(self).release_untyped(handle)
    }

    /// See [`RegistryOf::contains_any`](crate::RegistryOf::contains_any).
    #[must_use]
    fn contains_any(&self, handle: AnyHandle) -> bool {
        Hosted(self).contains_untyped(handle)
    }

    /// See [`RegistryOf::release_all`](crate::RegistryOf::release_all).
    fn release_all(&mut self) {
        Hosted(self).clear_all();
    }

    /// See [`RegistryOf::trim`](crate::RegistryOf::trim).
    fn trim(&mut self) {
        Hosted(self).trim_all();
    }

    /// See [`RegistryOf::trim_unused`](crate::RegistryOf::trim_unused).
    fn trim_unused(&mut self) {
        Hosted(self).trim_all_unused();
    }

    /// See [`RegistryOf::prewarm_some`](crate::RegistryOf::prewarm_some).
    fn prewarm_some(&mut self, max_objects: usize) -> Progress {
        Hosted(self).load_all(max_objects)
    }

    /// See [`RegistryOf::configure`](crate::RegistryOf::configure).
    ///
    /// # Errors
    ///
    /// As a registry's.
    fn configure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        Hosted(self).configure_all(config, Base::Current)
    }

    /// See [`RegistryOf::reconfigure`](crate::RegistryOf::reconfigure).
    ///
    /// # Errors
    ///
    /// As a registry's.
    fn reconfigure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        Hosted(self).configure_all(config, Base::Built)
    }

    /// See [`RegistryOf::report`](crate::RegistryOf::report).
    #[must_use]
    fn report(&self) -> Report {
        Hosted(self).report_all()
    }
}

/// A reference of either kind to a host.
struct Hosted<R>(R);

impl<H: Host + ?Sized, R: Deref<Target = H>> Hosted<R> {
    fn index_of(&self, key: PoolKey) -> Option<usize> {
        let is_it = |pool: PoolRef<'_>| key.matches(pool.0.raw().pooled());
        (0..self.0.pool_count()).find(|&index| self.0.pool_at(index).is_some_and(is_it))
    }
}

impl<H: Host + ?Sized, R: Deref<Target = H>> ReadPools for Hosted<R> {
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        (0..self.0.pool_count())
            .filter_map(|index| self.0.pool_at(index))
            .for_each(|it| visit(it.0));
    }

    fn read_pool<O>(&self, key: PoolKey, read: impl FnOnce(&dyn AnyPool) -> O) -> Option<O> {
        Some(read(self.0.pool_at(self.index_of(key)?)?.0))
    }
}

impl<H: Host + ?Sized> AllPools for Hosted<&mut H> {
    fn for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        // It borrows only the wanted pools mutably, which an engine may note as a change.
        for index in 0..self.0.pool_count() {
            if self.0.pool_at(index).is_some_and(|pool| !skips(pool.0.raw().pooled().id)) {
                self.0.pool_at_mut(index).into_iter().for_each(|pool| visit(pool.0));
            }
        }
    }

    fn next_owner(&self, _: usize, previous: Option<PoolKey>) -> Option<PoolKey> {
        let previous = previous.and_then(PoolKey::name);
        let pools = (0..self.0.pool_count()).filter_map(|index| self.0.pool_at(index));
        let owners = pools.map(|it| it.0.raw()).filter(|it| !it.ledger.orphans.is_empty());
        let later = owners.filter(|it| Some(it.pooled().name) > previous);
        later.min_by_key(|it| it.pooled().name).map(|it| it.key())
    }

    fn with_pool<O>(
        &mut self,
        key: PoolKey,
        work: impl FnOnce(&mut dyn AnyPool) -> O,
    ) -> Option<O> {
        let index = self.index_of(key)?;
        Some(work(self.0.pool_at_mut(index)?.0))
    }

    fn note_missing_pool(&mut self, owner: PoolKey, child: PoolKey) {
        let [owner, child] = [owner, child].map(|key| match key.name() {
            Some(name) => name.to_string(),
            None => format!("#{:x}", key.fingerprint()),
        });
        self.0.on_missing_pool(&owner, &child);
    }
}
