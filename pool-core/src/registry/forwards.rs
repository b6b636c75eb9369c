//! The calls of [`Host`] as a registry's own methods, so that a game need not import the trait.

use alloc::vec::Vec;
use core::time::Duration;

use super::RegistryOf;
use super::storage::Kind;
use crate::config::RegistryConfig;
use crate::error::{RegistryError, SpawnError};
#[cfg(feature = "serde")]
use crate::files::prefabs::PrefabFile;
#[cfg(feature = "serde")]
use crate::files::prefabs::set::PrefabSetIn;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::host::leaks::Leak;
#[cfg(feature = "serde")]
use crate::host::load_prefabs;
use crate::host::report::Report;
use crate::host::snapshot::RegistrySnapshot;
use crate::host::snapshot::set::{RestoreSet, SnapshotSet};
use crate::host::type_set::TypeSet;
use crate::host::{Host, rollback};
use crate::object::poolable::Poolable;
use crate::pool::prefab::PrefabId;
use crate::pool::raw::restore::Mismatch;
use crate::pool::stats::Progress;
use crate::pool::watch::Released;

/// # Calls over many pools
///
/// These are the calls of a [`Host`]. Unless its docs there say otherwise, a call visits the pools
/// in the order in which they were registered.
impl<K: Kind> RegistryOf<K> {
    /// Ticks every pool but the `manual` ones. See [`Host::tick`].
    pub fn tick(&mut self, dt: Duration) -> usize {
        Host::tick(self, dt)
    }

    /// Ticks by a step in seconds. See [`Host::tick_secs`].
    pub fn tick_secs(&mut self, seconds: f32) -> usize {
        Host::tick_secs(self, seconds)
    }

    /// Ticks all but the pools in the tuple `S`. See [`Host::tick_except`].
    pub fn tick_except<S: TypeSet>(&mut self, dt: Duration) -> usize {
        Host::tick_except::<S>(self, dt)
    }

    /// Releases the object and its children. See [`Host::release`].
    #[inline(always)]
    pub fn release<T: Poolable>(&mut self, handle: Handle<T>) -> bool {
        Host::release(self, handle)
    }

    /// Releases an object of any type. See [`Host::release_any`].
    pub fn release_any(&mut self, handle: AnyHandle) -> bool {
        Host::release_any(self, handle)
    }

    /// Like [`contains`](Self::contains), for a handle of any type.
    #[must_use]
    pub fn contains_any(&self, handle: AnyHandle) -> bool {
        Host::contains_any(self, handle)
    }

    /// Releases every object, except in `manual` pools. See [`Host::release_all`].
    pub fn release_all(&mut self) {
        Host::release_all(self);
    }

    /// Releases the children of released objects. See [`Host::settle`].
    #[inline]
    pub fn settle(&mut self) -> usize {
        Host::settle(self)
    }

    /// Visits each live handle, together with the whole registry. See [`Host::for_each_handle`].
    #[inline]
    pub fn for_each_handle<T: Poolable>(&mut self, visit: impl FnMut(Handle<T>, &mut Self)) {
        Host::for_each_handle(self, visit);
    }

    /// Shows each released object, together with the whole registry. See [`Host::drain_released`].
    ///
    /// # Panics
    ///
    /// If the type's pool is not watched, or if the type has no pool and is not `#[pool(watched)]`.
    #[track_caller]
    pub fn drain_released<T: Poolable>(
        &mut self,
        visit: impl FnMut(Released<'_, T>, &mut Self),
    ) -> usize {
        Host::drain_released(self, visit)
    }

    /// Builds all the objects that the `prewarm` settings still ask for. See [`Host::prewarm`].
    pub fn prewarm(&mut self) {
        Host::prewarm(self);
    }

    /// Like `prewarm`, but it builds at most `max_objects`. See [`Host::prewarm_some`].
    pub fn prewarm_some(&mut self, max_objects: usize) -> Progress {
        Host::prewarm_some(self, max_objects)
    }

    /// Trims every pool. See [`Host::trim`].
    pub fn trim(&mut self) {
        Host::trim(self);
    }

    /// Drops the idle objects that were not needed since the last call. See [`Host::trim_unused`].
    pub fn trim_unused(&mut self) {
        Host::trim_unused(self);
    }

    /// Configures each pool that `config` names. It creates no pool, so
    /// [`register`](Self::register) the types first.
    ///
    /// # Errors
    ///
    /// As [`Host::configure`].
    pub fn configure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        Host::configure(self, config)
    }

    /// Configures the pools from a file that is read again.
    ///
    /// # Errors
    ///
    /// As [`Host::reconfigure`].
    pub fn reconfigure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        Host::reconfigure(self, config)
    }

    /// Every pool's stats. Print it to tune `prewarm`.
    #[must_use]
    pub fn report(&self) -> Report {
        Host::report(self)
    }

    /// Starts or stops [tracing](crate::Pool::trace) in every pool, and in those that are created
    /// later.
    pub fn trace(&mut self, is_on: bool) {
        Host::trace(self, is_on);
    }

    /// Lists the old objects that have no timer. See [`Host::leaks`].
    #[must_use]
    pub fn leaks(&self, older_than: Duration) -> Vec<Leak> {
        Host::leaks(self, older_than)
    }

    /// Takes a snapshot of each pool in the set `S`. A type with no pool is recorded as having a
    /// pool that has never been used.
    ///
    /// # Errors
    ///
    /// As [`Host::snapshot`].
    pub fn snapshot<S: SnapshotSet>(&self) -> Result<RegistrySnapshot<S>, RegistryError> {
        Host::snapshot(self)
    }

    /// Takes a snapshot into the memory of an earlier one.
    ///
    /// # Errors
    ///
    /// As [`Host::snapshot_into`].
    pub fn snapshot_into<S: SnapshotSet>(
        &self,
        saved: &mut RegistrySnapshot<S>,
    ) -> Result<(), RegistryError> {
        Host::snapshot_into(self, saved)
    }

    /// Restores every pool in the set `S`, and creates those that are missing.
    ///
    /// # Errors
    ///
    /// As [`Host::restore`], except that only the pool of a `factory` type has to exist already.
    pub fn restore<S: RestoreSet<Self>>(
        &mut self,
        saved: &RegistrySnapshot<S>,
    ) -> Result<(), RegistryError> {
        rollback::restore(self, saved, Mismatch::Refuse, Some(S::create_pools))
    }

    /// Like [`restore`](Self::restore), for a save that was made under other settings.
    ///
    /// # Errors
    ///
    /// As [`Host::restore_lenient`].
    pub fn restore_lenient<S: RestoreSet<Self>>(
        &mut self,
        saved: &RegistrySnapshot<S>,
    ) -> Result<(), RegistryError> {
        rollback::restore(self, saved, Mismatch::Adapt, Some(S::create_pools))
    }

    /// Loads the prefabs in the `files`, and creates the pools of `S` that are missing.
    ///
    /// # Errors
    ///
    /// As [`Host::load_prefabs`], except that a missing pool is not an error. If the call fails, it
    /// creates no pool.
    #[cfg(feature = "serde")]
    pub fn load_prefabs<S: PrefabSetIn<Self>>(
        &mut self,
        files: &[PrefabFile<S>],
    ) -> Result<(), RegistryError> {
        load_prefabs::load(self, files, Some(S::create_pools))
    }

    /// The type's prefab with this name. O(log prefabs).
    #[must_use]
    pub fn find_prefab<T: Poolable>(&self, name: &str) -> Option<PrefabId<T>> {
        Host::find_prefab(self, name)
    }

    /// Spawns a prefab with its children. See [`Host::spawn_from`].
    ///
    /// # Panics
    ///
    /// Where [`try_spawn_from`](Self::try_spawn_from) fails.
    #[inline]
    #[track_caller]
    pub fn spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Handle<T> {
        Host::spawn_from(self, prefab, init)
    }

    /// Like [`spawn_from`](Self::spawn_from), for pools that may be full.
    ///
    /// # Errors
    ///
    /// As [`Host::try_spawn_from`].
    #[inline]
    #[track_caller]
    pub fn try_spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError> {
        Host::try_spawn_from(self, prefab, init)
    }

    /// The object as the trait object `D`. O(1). See [`Host::get_dyn`].
    #[inline]
    #[must_use]
    pub fn get_dyn<D: ?Sized + 'static>(&self, handle: AnyHandle) -> Option<&D> {
        Host::get_dyn(self, handle)
    }

    /// Like [`get_dyn`](Self::get_dyn), mutably.
    #[inline]
    #[must_use]
    pub fn get_dyn_mut<D: ?Sized + 'static>(&mut self, handle: AnyHandle) -> Option<&mut D> {
        Host::get_dyn_mut(self, handle)
    }

    /// Visits every live object whose type lists the trait `D`. See [`Host::for_each_dyn`].
    pub fn for_each_dyn<D: ?Sized + 'static>(&self, visit: impl FnMut(AnyHandle, &D)) {
        Host::for_each_dyn(self, visit);
    }

    /// Like [`for_each_dyn`](Self::for_each_dyn), mutably.
    pub fn for_each_dyn_mut<D: ?Sized + 'static>(&mut self, visit: impl FnMut(AnyHandle, &mut D)) {
        Host::for_each_dyn_mut(self, visit);
    }
}
