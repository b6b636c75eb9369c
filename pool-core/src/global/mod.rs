//! The singleton: one process-wide pool for each type, reachable from anywhere.
//!
//! Reach one pool with [`with_pool`](crate::Poolable::with_pool) or
//! [`pool`](crate::Poolable::pool), several with [`pools`], and all of them
//! with the other functions here, which mirror a [`Registry`](crate::RegistryOf).
//!
//! ```
//! use pool_core::{Poolable, global};
//! use std::time::Duration;
//!
//! #[derive(Poolable)]
//! #[pool(lifetime = 1.0)]
//! struct Bullet { speed: f32 }
//!
//! let shot = Bullet::with_pool(|bullets| bullets.spawn(|bullet| bullet.speed = 40.0));
//! assert_eq!(global::tick(Duration::from_secs(1)), 1);
//! assert!(!Bullet::pool().contains(shot));
//! ```
//!
//! # Locks
//!
//! Each type has its own lock, which a panic does not poison. Calls over all pools hold one lock at
//! a time, so a hook may use any pool except the one that is running the hook.
//!
//! You may call [`release`] or [`release_any`] while you hold the lock of any pool but the handle's
//! own. You may call [`tick_except`] while you hold the locks of the pools that it skips. These
//! calls also release the children of released objects. If you hold the lock of a child's pool, or
//! of its owner's pool, the child stays live until a later call made without those locks.
//!
//! # Panics
//!
//! Where a lock would hang, the call panics instead:
//!
//! - when this thread asks for a pool that it already holds. The message names both call sites. A
//!   call over all pools panics before it changes anything. The exceptions are `for_each_dyn` and
//!   `for_each_dyn_mut`, which lock only the pools of `#[pool(implements(..))]` types, and panic
//!   when they reach one that is held.
//! - when threads would wait for each other's pools in a cycle. To avoid that, lock all the pools
//!   that you need with one call to [`pools`], while you hold no other pool.
//!
//! A `#[pool(factory)]` type gets its objects from your code, so the singleton cannot create its
//! pool. A call that would have to create that pool panics too: [`insert`] the pool first.

mod deadlock;
pub(crate) mod guard;
mod instance;
mod isolation;
pub(crate) mod lock;
pub(crate) mod singleton;
mod this_thread;

use alloc::vec::Vec;
use core::time::Duration;

use self::guard::{GuardSet, PoolGuard};
use self::instance::Instance;
use self::lock::FitsSingleton;
use self::singleton::Singleton;
use crate::config::RegistryConfig;
use crate::error::{RegistryError, SpawnError};
#[cfg(feature = "serde")]
use crate::files::prefabs::PrefabFile;
#[cfg(feature = "serde")]
use crate::files::prefabs::set::PrefabSetIn;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::host::creation::Registrable;
use crate::host::leaks::Leak;
use crate::host::lending::{SKIP_NONE, write};
#[cfg(feature = "serde")]
use crate::host::load_prefabs;
use crate::host::report::Report;
use crate::host::snapshot::RegistrySnapshot;
use crate::host::snapshot::set::{RestoreSet, SnapshotSet};
use crate::host::type_set::TypeSet;
use crate::host::{Host, rollback, trait_objects};
use crate::pool::Pool;
use crate::pool::prefab::PrefabId;
use crate::pool::raw::restore::Mismatch;
use crate::pool::stats::Progress;
use crate::pool::watch::Released;

pub use self::isolation::{Isolation, isolate};

/// Locks up to eight pools at once: `let (mut a, mut b) = global::pools::<(A, B)>();`.
///
/// The order of the tuple does not matter, because the call never holds one of these locks while it
/// waits for another. If one is busy, it unlocks the rest, waits for that one, and tries again.
///
/// # Panics
///
/// If a type is repeated, and in the cases that the [module](self#panics) lists.
#[track_caller]
#[must_use = "the pools are unlocked when the guards drop"]
pub fn pools<S: GuardSet>() -> S::Guards {
    S::lock_all()
}

/// Creates the type's pool, if it has none. The pool is not prewarmed until you call `prewarm` or
/// `prewarm_some`.
#[track_caller]
pub fn register<T: Registrable + FitsSingleton>() {
    PoolGuard::<T>::register();
}

/// [Registers](register) every derived type in the program that is `Send`, as
/// [`Registry::discover`](crate::Registry::discover) does. Needs the `discover` feature.
#[cfg(feature = "discover")]
#[track_caller]
pub fn discover() {
    Instance::current().forbid_held_pools(SKIP_NONE);
    crate::registry::discover::sorted_types().iter().for_each(|found| (found.in_singleton)());
}

/// Makes `pool` the type's pool, and returns the old one, if any. Calls such as [`tick`] visit the
/// pools in the order that they were added, and a replacement takes the old pool's place in that
/// order.
#[track_caller]
pub fn insert<T: FitsSingleton>(pool: Pool<T>) -> Option<Pool<T>> {
    Instance::current().insert(pool)
}

/// Takes the type's pool out. The singleton itself is never dropped, so use this to drop a pool and
/// its objects.
#[track_caller]
pub fn remove<T: FitsSingleton>() -> Option<Pool<T>> {
    Instance::current().remove()
}

/// Releases the object, and [settles](settle). Returns whether the object was live. If the type has
/// no pool, this returns `false` and does not create one.
#[track_caller]
pub fn release<T: FitsSingleton>(handle: Handle<T>) -> bool {
    release_any(handle.into())
}

/// Like [`release`], for a handle of any type.
#[track_caller]
pub fn release_any(handle: AnyHandle) -> bool {
    Singleton::current().release_any(handle)
}

/// Whether the object is live.
#[track_caller]
#[must_use]
pub fn contains_any(handle: AnyHandle) -> bool {
    Singleton::current().contains_any(handle)
}

/// Releases the children of every object that has been released, as a [registry
/// does](Host::settle). Returns how many objects it released.
///
/// After a release through a [`PoolGuard`], the children stay live until you call this, or a
/// function that settles, such as [`release`] or [`tick`].
#[track_caller]
pub fn settle() -> usize {
    Instance::current().forbid_held_pools(SKIP_NONE);
    Singleton::current().settle()
}

/// Like [`Pool::drain_released`], but the pool is not locked while `visit` runs, so `visit` can use
/// any pool. If a `#[pool(watched)]` type has no pool yet, this returns 0.
///
/// # Panics
///
/// As [a registry does](Host::drain_released), and in the cases that the [module](self#panics)
/// lists.
#[track_caller]
pub fn drain_released<T: FitsSingleton>(mut visit: impl FnMut(Released<'_, T>)) -> usize {
    Singleton::current().drain_released(|released, _| visit(released))
}

/// [Ticks](Pool::tick) every pool but the `manual` ones, and then [settles](settle). Returns how
/// many objects were released, children included.
#[track_caller]
pub fn tick(dt: Duration) -> usize {
    Singleton::current().tick(dt)
}

/// Like [`tick`], for an engine's step in seconds. A negative or NaN step counts as zero.
#[track_caller]
pub fn tick_secs(seconds: f32) -> usize {
    Singleton::current().tick_secs(seconds)
}

/// Like [`tick`], but it skips the pools in the tuple `S` as well as the `manual` ones, as in
/// `tick_except::<(Bullet,)>(dt)`. You may hold the pools in `S` during the call.
#[track_caller]
pub fn tick_except<S: TypeSet>(dt: Duration) -> usize {
    Singleton::current().tick_except::<S>(dt)
}

/// Releases every object, except in `manual` pools. Use it for a change of level. It then
/// [settles](settle), which releases the children of those objects even in `manual` pools.
#[track_caller]
pub fn release_all() {
    Singleton::current().release_all();
}

/// [Trims](Pool::trim) every pool.
#[track_caller]
pub fn trim() {
    Singleton::current().trim();
}

/// Drops the idle objects that [were not needed](Pool::trim_unused) since the last call.
#[track_caller]
pub fn trim_unused() {
    Singleton::current().trim_unused();
}

/// [Configures](Host::configure) each pool that `config` names, or changes no pool if there is an
/// error. The pools are locked one at a time, so no other thread should change them meanwhile.
///
/// # Errors
///
/// As [`Host::configure`].
#[track_caller]
pub fn configure(config: &RegistryConfig) -> Result<(), RegistryError> {
    Singleton::current().configure(config)
}

/// Like [`configure`], but every setting that `config` leaves out goes back to what its pool was
/// built with, even in a pool that `config` does not name. Use it to reload a config file that has
/// been edited, so that deleting a line undoes its setting.
///
/// # Errors
///
/// As [`configure`].
#[track_caller]
pub fn reconfigure(config: &RegistryConfig) -> Result<(), RegistryError> {
    Singleton::current().reconfigure(config)
}

/// [Loads](Host::load_prefabs) all the prefabs in the `files`, or none. The pools are locked
/// one at a time, so no other thread should use their prefabs meanwhile. Needs the `serde` feature.
///
/// # Errors
///
/// As a registry's `load_prefabs`.
#[cfg(feature = "serde")]
#[track_caller]
pub fn load_prefabs<S: PrefabSetIn<Singleton>>(
    files: &[PrefabFile<S>],
) -> Result<(), RegistryError> {
    load_prefabs::load(&mut Singleton::current(), files, Some(S::create_pools))
}

/// The type's prefab with this name. O(log prefabs).
#[track_caller]
#[must_use]
pub fn find_prefab<T: FitsSingleton>(name: &str) -> Option<PrefabId<T>> {
    Singleton::current().find_prefab(name)
}

/// Spawns a prefab [with its children](Host::spawn_from). The pool of `T` is locked while `init`
/// runs.
///
/// # Panics
///
/// Where [`try_spawn_from`] fails, and in the cases that the [module](self#panics) lists.
#[track_caller]
pub fn spawn_from<T: FitsSingleton>(prefab: PrefabId<T>, init: impl FnOnce(&mut T)) -> Handle<T> {
    Singleton::current().spawn_from(prefab, init)
}

/// Like [`spawn_from`], for pools that may be full.
///
/// # Errors
///
/// As [`Host::try_spawn_from`].
#[track_caller]
pub fn try_spawn_from<T: FitsSingleton>(
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
) -> Result<Handle<T>, SpawnError> {
    Singleton::current().try_spawn_from(prefab, init)
}

/// Builds all the objects that the `prewarm` settings of the pools and their prefabs still ask for.
#[track_caller]
pub fn prewarm() {
    Singleton::current().prewarm();
}

/// Like [`prewarm`], but it builds at most `max_objects`, so that you can spread the work over
/// several frames.
#[track_caller]
pub fn prewarm_some(max_objects: usize) -> Progress {
    Singleton::current().prewarm_some(max_objects)
}

/// Every pool's stats. Print it to tune `prewarm`.
#[track_caller]
#[must_use]
pub fn report() -> Report {
    Singleton::current().report()
}

/// Starts or stops [tracing](Pool::trace) in every pool. While tracing is on, it also starts in
/// each pool that is created or inserted.
#[track_caller]
pub fn trace(is_on: bool) {
    Singleton::current().trace(is_on);
}

/// Lists the objects that have no timer and are at least this old, as a [registry
/// does](Host::leaks). Only objects that were spawned while [`trace`] was on are listed.
#[track_caller]
#[must_use]
pub fn leaks(older_than: Duration) -> Vec<Leak> {
    Singleton::current().leaks(older_than)
}

/// Takes a snapshot of each pool in the set `S`, as a [registry does](Host::snapshot). It skips
/// `#[pool(transient)]` types. A type that has no pool yet is recorded as a pool that has never
/// been used.
///
/// The pools are locked one at a time, so no other thread should change them meanwhile. The same
/// goes for restoring.
///
/// # Errors
///
/// If there is a pool that is neither in `S` nor transient, or if two types in `S` have the same
/// name.
#[track_caller]
pub fn snapshot<S: SnapshotSet>() -> Result<RegistrySnapshot<S>, RegistryError> {
    Singleton::current().snapshot()
}

/// Like [`snapshot`], but it reuses the memory of an earlier snapshot.
///
/// # Errors
///
/// As [`Host::snapshot_into`].
#[track_caller]
pub fn snapshot_into<S: SnapshotSet>(saved: &mut RegistrySnapshot<S>) -> Result<(), RegistryError> {
    Singleton::current().snapshot_into(saved)
}

/// [Restores](Host::restore) every pool in the set `S`, and creates those that do not exist yet. If
/// there is an error, it changes no pool. It skips `#[pool(transient)]` types.
///
/// # Errors
///
/// As [`Host::restore`], except that most missing pools are created. The singleton cannot create
/// the pool of a `#[pool(factory)]` type, so [`insert`] that pool first. If it is missing, the
/// restore fails, unless the snapshot shows that the pool had never been used.
#[track_caller]
pub fn restore<S: RestoreSet<Singleton>>(saved: &RegistrySnapshot<S>) -> Result<(), RegistryError> {
    rollback::restore(&mut Singleton::current(), saved, Mismatch::Refuse, Some(S::create_pools))
}

/// Like [`restore`], for a save that was made when the pools had different settings, such as a
/// higher `max_live`. [`Pool::restore_lenient`] says how each pool adapts the save.
///
/// # Errors
///
/// As [`restore`], but a pool refuses its snapshot only if it cannot adapt it.
#[track_caller]
pub fn restore_lenient<S: RestoreSet<Singleton>>(
    saved: &RegistrySnapshot<S>,
) -> Result<(), RegistryError> {
    rollback::restore(&mut Singleton::current(), saved, Mismatch::Adapt, Some(S::create_pools))
}

/// Runs `work` on the object [as the trait object](Host::get_dyn) `D`, if it is live and its type
/// lists that trait. The object's pool is locked meanwhile.
#[track_caller]
pub fn with_dyn<D: ?Sized + 'static, R>(
    handle: AnyHandle,
    work: impl FnOnce(&mut D) -> R,
) -> Option<R> {
    let mut singleton = Singleton::current();
    write(&mut singleton, handle.pool, |pool| {
        trait_objects::get_mut(pool, handle.untyped).map(work)
    })?
}

/// [Visits](Host::for_each_dyn) every live object whose type lists the trait `D`. Each pool is
/// locked while its objects are visited.
#[track_caller]
pub fn for_each_dyn<D: ?Sized + 'static>(visit: impl FnMut(AnyHandle, &D)) {
    Singleton::current().for_each_dyn(visit);
}

/// Like [`for_each_dyn`], mutably.
#[track_caller]
pub fn for_each_dyn_mut<D: ?Sized + 'static>(visit: impl FnMut(AnyHandle, &mut D)) {
    Singleton::current().for_each_dyn_mut(visit);
}
