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
/// These are the calls of a [`Host`], whose docs give the details. Most of them visit the pools in
/// the order in which the pools were added to the registry. Where a call uses another order, as
/// [`Host::for_each_dyn`] does, its docs on `Host` say so.
impl<K: Kind> RegistryOf<K> {
    /// Ticks every pool but the `manual` ones. See [`Host::tick`].
    pub fn tick(&mut self, dt: Duration) -> usize {
        Host::tick(self, dt)
    }

    /// Like [`tick`](Self::tick), for a time step in seconds. See [`Host::tick_secs`].
    pub fn tick_secs(&mut self, seconds: f32) -> usize {
        Host::tick_secs(self, seconds)
    }

    /// Ticks every pool but the `manual` ones and those in the tuple `S`. See
    /// [`Host::tick_except`].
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

    /// Releases every object in the pools that are not `manual`. The children of those objects are
    /// released too, even if they are in a `manual` pool. See [`Host::release_all`].
    pub fn release_all(&mut self) {
        Host::release_all(self);
    }

    /// Releases the children of released objects. See [`Host::settle`].
    #[inline]
    pub fn settle(&mut self) -> usize {
        Host::settle(self)
    }

    /// Calls `visit` with the handle of each live object of type `T`. `visit` also gets the
    /// registry, so it can spawn and release objects of any type. See [`Host::for_each_handle`].
    #[inline]
    pub fn for_each_handle<T: Poolable>(&mut self, visit: impl FnMut(Handle<T>, &mut Self)) {
        Host::for_each_handle(self, visit);
    }

    /// Calls `visit` with each object of type `T` that has been released and not yet drained.
    /// `visit` also gets the registry, so it can spawn and release objects of any type. See
    /// [`Host::drain_released`].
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

    /// Like [`configure`](Self::configure), but every setting that `config` leaves out goes back to
    /// the value that its pool was built with. Use it to reload a config file, so that deleting a
    /// line from the file undoes that setting.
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

    /// Starts or stops [tracing](crate::Pool::trace) in every pool. While tracing is on, it also
    /// starts in each pool that the registry creates or that you insert.
    pub fn trace(&mut self, is_on: bool) {
        Host::trace(self, is_on);
    }

    /// Lists the [traced](Self::trace) objects that have no timer and are at least this old. See
    /// [`Host::leaks`].
    #[must_use]
    pub fn leaks(&self, older_than: Duration) -> Vec<Leak> {
        Host::leaks(self, older_than)
    }

    /// Takes a snapshot of each pool in the set `S`, apart from those of `#[pool(transient)]`
    /// types. A type with no pool is recorded as having a pool that has never been used.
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

    /// Restores each pool in the set `S`, apart from those of `#[pool(transient)]` types. If one of
    /// the pools to restore is missing, the registry creates it first.
    ///
    /// # Errors
    ///
    /// As [`Host::restore`], except that a missing pool can be an error only for a
    /// `#[pool(factory)]` type. The registry cannot create such a pool, so
    /// [`insert`](Self::insert) it first.
    pub fn restore<S: RestoreSet<Self>>(
        &mut self,
        saved: &RegistrySnapshot<S>,
    ) -> Result<(), RegistryError> {
        rollback::restore(self, saved, Mismatch::Refuse, Some(S::create_pools))
    }

    /// Like [`restore`](Self::restore), for a save that was made when the pools had different
    /// settings, such as a higher `max_live`. See [`Host::restore_lenient`].
    ///
    /// # Errors
    ///
    /// As [`Host::restore_lenient`], except that a missing pool is treated as in this registry's
    /// [`restore`](Self::restore).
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

    /// Visits every live object whose type lists the trait `D` in `#[pool(implements(..))]`. See
    /// [`Host::for_each_dyn`].
    pub fn for_each_dyn<D: ?Sized + 'static>(&self, visit: impl FnMut(AnyHandle, &D)) {
        Host::for_each_dyn(self, visit);
    }

    /// Like [`for_each_dyn`](Self::for_each_dyn), mutably.
    pub fn for_each_dyn_mut<D: ?Sized + 'static>(&mut self, visit: impl FnMut(AnyHandle, &mut D)) {
        Host::for_each_dyn_mut(self, visit);
    }
}
