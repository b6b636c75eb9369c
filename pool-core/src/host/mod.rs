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

pub(crate) mod all_pools;
pub(crate) mod any_pool;
pub(crate) mod configure;
pub(crate) mod creation;
mod directory;
pub(crate) mod family;
pub(crate) mod leaks;
pub(crate) mod lending;
pub(crate) mod report;
mod settle;
pub(crate) mod snapshot;
pub(crate) mod trait_objects;
pub(crate) mod type_set;

use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use self::all_pools::{AllPools, ReadPools, SKIP_NONE, Turn};
use self::any_pool::AnyPool;
pub use self::directory::Directory;
use self::family::{spawn_family, try_spawn_family};
use self::leaks::Leak;
use self::lending::Hosted;
use self::report::{Report, ReportRow};
use self::snapshot::RegistrySnapshot;
use self::snapshot::set::SnapshotSet;
use crate::config::RegistryConfig;
use crate::error::{RegistryError, SpawnError};
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolKey;
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::prefab::PrefabId;
use crate::pool::raw::restore::Mismatch;
use crate::pool::stats::Progress;
use crate::settings::Base;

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
/// Each provided call is that of a [`Registry`](crate::RegistryOf), except that it creates no pool,
/// and that without a [`directory`](Self::directory) finding one takes O(pools).
pub trait Host {
    /// One more than the highest index of a pool.
    fn pool_count(&self) -> usize;

    /// The pool at `index`, or `None` if it is gone for now. The calls go in the order of the indices.
    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>>;

    /// Like [`pool_at`](Self::pool_at), mutably.
    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>>;

    /// For a host with many pools: with this, finding one is O(1), and a settling is not O(pools²).
    fn directory(&self) -> Option<&Directory> {
        None
    }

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

    /// Starts or stops [tracing](Pool::trace) in every pool that it has now.
    fn trace(&mut self, is_on: bool) {
        Hosted(self).trace_all(is_on);
    }

    /// See [`RegistryOf::leaks`](crate::RegistryOf::leaks).
    #[must_use]
    fn leaks(&self, older_than: Duration) -> Vec<Leak> {
        leaks::find(&Hosted(self), older_than)
    }

    /// See [`RegistryOf::snapshot`](crate::RegistryOf::snapshot).
    ///
    /// # Errors
    ///
    /// As a registry's, and if a type in `S` has no pool.
    fn snapshot<S: SnapshotSet>(&self) -> Result<RegistrySnapshot<S>, RegistryError>
    where
        Self: Sized,
    {
        let mut saved = RegistrySnapshot::default();
        self.snapshot_into(&mut saved).map(|()| saved)
    }

    /// See [`RegistryOf::snapshot_into`](crate::RegistryOf::snapshot_into).
    ///
    /// # Errors
    ///
    /// As a registry's, and if a type in `S` has no pool.
    fn snapshot_into<S: SnapshotSet>(
        &self,
        saved: &mut RegistrySnapshot<S>,
    ) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        Hosted(self).require(saved.types())?;
        saved.retake(&Hosted(self))
    }

    /// See [`RegistryOf::restore`](crate::RegistryOf::restore).
    ///
    /// # Errors
    ///
    /// As a registry's, and if a type in `S` has no pool.
    fn restore<S: SnapshotSet>(&mut self, saved: &RegistrySnapshot<S>) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        Hosted(&*self).require(saved.types())?;
        saved.restore_into(&mut Hosted(self), Mismatch::Refuse, |_| {})
    }

    /// See [`RegistryOf::restore_lenient`](crate::RegistryOf::restore_lenient).
    ///
    /// # Errors
    ///
    /// As a registry's, and if a type in `S` has no pool.
    fn restore_lenient<S: SnapshotSet>(
        &mut self,
        saved: &RegistrySnapshot<S>,
    ) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        Hosted(&*self).require(saved.types())?;
        saved.restore_into(&mut Hosted(self), Mismatch::Adapt, |_| {})
    }

    /// See [`RegistryOf::load_prefabs`](crate::RegistryOf::load_prefabs).
    ///
    /// # Errors
    ///
    /// As a registry's, and if a type in `S` has no pool.
    #[cfg(feature = "serde")]
    fn load_prefabs<S: crate::bounds::PrefabSet>(
        &mut self,
        files: &[crate::PrefabFile<S>],
    ) -> Result<(), RegistryError>
    where
        Self: Sized,
    {
        Hosted(&*self).require(crate::files::prefabs::set::types_of::<S>())?;
        crate::files::prefabs::set::load(&mut Hosted(self), files, |_| {})
    }

    /// See [`RegistryOf::find_prefab`](crate::RegistryOf::find_prefab).
    #[must_use]
    fn find_prefab<T: Poolable>(&self, name: &str) -> Option<PrefabId<T>>
    where
        Self: Sized,
    {
        Hosted(self).read_pool(PoolKey::of::<T>(), |pool| pool.raw().catalogue.find_id(name))?
    }

    /// See [`RegistryOf::spawn_from`](crate::RegistryOf::spawn_from). Without `std`, a prefab that has
    /// children allocates.
    ///
    /// # Panics
    ///
    /// Where [`try_spawn_from`](Self::try_spawn_from) fails.
    #[track_caller]
    fn spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Handle<T>
    where
        Self: Sized,
    {
        spawn_family(&mut Hosted(self), prefab, init)
    }

    /// See [`RegistryOf::try_spawn_from`](crate::RegistryOf::try_spawn_from).
    ///
    /// # Errors
    ///
    /// As a registry's.
    #[track_caller]
    fn try_spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError>
    where
        Self: Sized,
    {
        try_spawn_family(&mut Hosted(self), prefab, init)
    }

    /// See [`RegistryOf::get_dyn`](crate::RegistryOf::get_dyn).
    #[must_use]
    fn get_dyn<D: ?Sized + 'static>(&self, handle: AnyHandle) -> Option<&D>
    where
        Self: Sized,
    {
        trait_objects::get(self.pool_at(Hosted(self).index_of(handle.pool)?)?.0, handle.untyped)
    }

    /// See [`RegistryOf::get_dyn_mut`](crate::RegistryOf::get_dyn_mut).
    #[must_use]
    fn get_dyn_mut<D: ?Sized + 'static>(&mut self, handle: AnyHandle) -> Option<&mut D>
    where
        Self: Sized,
    {
        let index = Hosted(&*self).index_of(handle.pool)?;
        trait_objects::get_mut(self.pool_at_mut(index)?.0, handle.untyped)
    }

    /// See [`RegistryOf::for_each_dyn`](crate::RegistryOf::for_each_dyn).
    fn for_each_dyn<D: ?Sized + 'static>(&self, mut visit: impl FnMut(AnyHandle, &D))
    where
        Self: Sized,
    {
        let (pools, mut turn) = (Hosted(self), Turn::default());
        while let Some(key) = pools.next_with_traits(&mut turn) {
            pools.read_pool(key, |pool| trait_objects::for_each(pool, &mut visit));
        }
    }

    /// See [`RegistryOf::for_each_dyn_mut`](crate::RegistryOf::for_each_dyn_mut).
    fn for_each_dyn_mut<D: ?Sized + 'static>(&mut self, mut visit: impl FnMut(AnyHandle, &mut D))
    where
        Self: Sized,
    {
        let (mut pools, mut turn) = (Hosted(self), Turn::default());
        while let Some(key) = pools.next_with_traits(&mut turn) {
            pools.with_pool(key, |pool| trait_objects::for_each_mut(pool, &mut visit));
        }
    }
}
