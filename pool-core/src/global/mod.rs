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
//! a time, so a hook may use any pool but its own.
//!
//! [`release`], [`release_any`] and [`tick_except`] can be called while this thread holds other pools.
//! An orphan whose own pool or owner's pool is held then waits for a later call.
//!
//! # Panics
//!
//! Where a lock would hang, the call panics instead:
//!
//! - when this thread asks for a pool that it already holds. The message names both call sites.
//!   Calls over all pools check this before they change anything.
//! - when threads would wait for each other's pools in a ring. [`pools`] never causes that.
//!
//! A call that would create the pool of a `#[pool(factory)]` type panics too: [`insert`] it first.

mod deadlock;
pub(crate) mod guard;
mod instance;
mod isolation;
pub(crate) mod lock;
pub(crate) mod singleton;
mod this_thread;

use alloc::vec::Vec;
use core::sync::atomic::Ordering::SeqCst;
use core::time::Duration;

use self::guard::{GuardSet, PoolGuard};
use self::instance::Instance;
use self::lock::FitsSingleton;
use self::singleton::Singleton;
use crate::config::RegistryConfig;
use crate::error::{RegistryError, SpawnError};
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::host::all_pools::{AllPools, ReadPools, SKIP_NONE};
use crate::host::creation::Registrable;
use crate::host::family::{spawn_family, try_spawn_family};
use crate::host::leaks::Leak;
use crate::host::report::Report;
use crate::host::snapshot::RegistrySnapshot;
use crate::host::snapshot::set::{RestoreSet, SnapshotSet};
use crate::host::type_set::TypeSet;
use crate::pool::Pool;
use crate::pool::prefab::PrefabId;
use crate::pool::raw::restore::Mismatch;
use crate::pool::stats::Progress;
use crate::pool::watch::{Drain, Released};
use crate::settings::Base;
use crate::util::seconds::step_of;

pub use crate::global::isolation::Isolation;
pub use crate::global::isolation::isolate;

/// Locks up to eight pools at once: `let (mut a, mut b) = global::pools::<(A, B)>();`.
///
/// The locks are taken in one fixed order, whatever the order of the tuple, and none of them is
/// held while waiting for another.
///
/// # Panics
///
/// If a type is repeated, and as the [module](self#panics) says.
#[track_caller]
#[must_use = "the pools are unlocked when the guards drop"]
pub fn pools<S: GuardSet>() -> S::Guards {
    S::lock_all()
}

/// Creates the type's pool, if it has none, and leaves prewarming to the loading calls.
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

/// Makes `pool` the type's pool. If it had one, that is returned, and the new one takes its place
/// in the order of the pools.
#[track_caller]
pub fn insert<T: FitsSingleton>(pool: Pool<T>) -> Option<Pool<T>> {
    Instance::current().insert(pool)
}

/// Takes the type's pool out. The singleton is never dropped, so this is how its objects are.
#[track_caller]
pub fn remove<T: FitsSingleton>() -> Option<Pool<T>> {
    Instance::current().remove()
}

/// Releases the object, and [settles](settle). Returns whether it was live. It creates no pool.
#[track_caller]
pub fn release<T: FitsSingleton>(handle: Handle<T>) -> bool {
    release_any(handle.into())
}

/// Like [`release`], for a handle of any type.
#[track_caller]
pub fn release_any(handle: AnyHandle) -> bool {
    Singleton::current().release_untyped(handle)
}

/// Whether the object is live.
#[track_caller]
#[must_use]
pub fn contains_any(handle: AnyHandle) -> bool {
    Singleton::current().contains_untyped(handle)
}

/// Releases the children of every object that has left, as a
/// [registry does](crate::RegistryOf::settle). Returns how many that was.
///
/// A release through a [`PoolGuard`] waits for this, or for a function here that releases.
#[track_caller]
pub fn settle() -> usize {
    Instance::current().forbid_held_pools(SKIP_NONE);
    Singleton::current().settle_all()
}

/// Like [`Pool::drain_released`], but the pool is not locked while `visit` runs, so that can use
/// any pool. A type with no pool has nothing waiting.
///
/// # Panics
///
/// As [a registry's](crate::RegistryOf::drain_released), and as the [module](self#panics) says.
#[track_caller]
pub fn drain_released<T: FitsSingleton>(mut visit: impl FnMut(Released<'_, T>)) -> usize {
    let instance = Instance::current();
    let Some(mut drain) = instance.start_drain() else { return Drain::<T>::of_missing_pool() };
    loop {
        let next = &mut drain;
        let Some(released) = instance.with_existing(|pool| next.next(pool)) else {
            return drain.shown;
        };
        visit(released);
    }
}

/// [Ticks](Pool::tick) every pool but the `manual` ones, and then [settles](settle). Returns how
/// many objects left, children included.
#[track_caller]
pub fn tick(dt: Duration) -> usize {
    Singleton::current().tick_all(dt, SKIP_NONE)
}

/// Like [`tick`], for an engine's step in seconds. A negative or NaN step is zero.
#[track_caller]
pub fn tick_secs(seconds: f32) -> usize {
    tick(step_of(seconds))
}

/// Like [`tick`], but passes by some pools: `tick_except::<(Bullet,)>(dt)`.
/// You may hold those meanwhile.
#[track_caller]
pub fn tick_except<S: TypeSet>(dt: Duration) -> usize {
    Singleton::current().tick_all(dt, S::contains)
}

/// Releases every object, except in `manual` pools: for a change of level. Then it [settles](settle).
#[track_caller]
pub fn release_all() {
    Singleton::current().clear_all();
}

/// [Trims](Pool::trim) every pool.
#[track_caller]
pub fn trim() {
    Singleton::current().trim_all();
}

/// Drops the idle objects that [were not needed](Pool::trim_unused) since the last call.
#[track_caller]
pub fn trim_unused() {
    Singleton::current().trim_all_unused();
}

/// Configures each pool that `config` names, or none. The pools are locked one at a time, so no other
/// thread should change them meanwhile.
///
/// # Errors
///
/// As [a registry's](crate::RegistryOf::configure).
#[track_caller]
pub fn configure(config: &RegistryConfig) -> Result<(), RegistryError> {
    Singleton::current().configure_all(config, Base::Current)
}

/// Like [`configure`], [from the settings that each pool was built with](crate::RegistryOf::reconfigure).
///
/// # Errors
///
/// As [`configure`].
#[track_caller]
pub fn reconfigure(config: &RegistryConfig) -> Result<(), RegistryError> {
    Singleton::current().configure_all(config, Base::Built)
}

/// [Loads](crate::RegistryOf::load_prefabs) all the prefabs in the `files`, or none. The pools are locked
/// one at a time, so no other thread should use their prefabs meanwhile. Needs the `serde` feature.
///
/// # Errors
///
/// As a registry's.
#[cfg(feature = "serde")]
#[track_caller]
pub fn load_prefabs<S: crate::bounds::PrefabSetIn<Singleton>>(
    files: &[crate::PrefabFile<S>],
) -> Result<(), RegistryError> {
    crate::files::prefabs::set::load(&mut Singleton::current(), files, S::create_pools)
}

/// Spawns a prefab [with its children](crate::RegistryOf::spawn_from). Its pool is locked while
/// `init` runs.
///
/// # Panics
///
/// Where [`try_spawn_from`] fails, and as the [module](self#panics) says.
#[track_caller]
pub fn spawn_from<T: FitsSingleton>(prefab: PrefabId<T>, init: impl FnOnce(&mut T)) -> Handle<T> {
    spawn_family(&mut Singleton::current(), prefab, init)
}

/// Like [`spawn_from`], for pools that may be full.
///
/// # Errors
///
/// As [a registry's](crate::RegistryOf::try_spawn_from).
#[track_caller]
pub fn try_spawn_from<T: FitsSingleton>(
    prefab: PrefabId<T>,
    init: impl FnOnce(&mut T),
) -> Result<Handle<T>, SpawnError> {
    try_spawn_family(&mut Singleton::current(), prefab, init)
}

/// Builds all that the `prewarm` settings of the pools and their prefabs still ask for.
#[track_caller]
pub fn prewarm() {
    prewarm_some(usize::MAX);
}

/// Like [`prewarm`], but builds at most `max_objects`: a frame's share.
#[track_caller]
pub fn prewarm_some(max_objects: usize) -> Progress {
    Singleton::current().load_all(max_objects)
}

/// Every pool's stats. Print it to tune `prewarm`.
#[track_caller]
#[must_use]
pub fn report() -> Report {
    Singleton::current().report_all()
}

/// Starts or stops [tracing](Pool::trace) in every pool, and in those that come later.
#[track_caller]
pub fn trace(is_on: bool) {
    Instance::current().forbid_held_pools(SKIP_NONE);
    Instance::current().is_tracing.store(is_on, SeqCst);
    Singleton::current().trace_all(is_on);
}

/// The old objects that have no timer, as a [registry lists them](crate::RegistryOf::leaks).
#[track_caller]
#[must_use]
pub fn leaks(older_than: Duration) -> Vec<Leak> {
    crate::host::leaks::find(&Singleton::current(), older_than)
}

/// Takes a snapshot of each pool in the set `S`, as a [registry does](crate::RegistryOf::snapshot).
///
/// The pools are locked one at a time, so no other thread should change them meanwhile. That holds
/// for restoring too.
///
/// # Errors
///
/// If there is a pool that is neither in `S` nor transient, or if two in `S` have one name.
#[track_caller]
pub fn snapshot<S: SnapshotSet>() -> Result<RegistrySnapshot<S>, RegistryError> {
    RegistrySnapshot::of(&Singleton::current())
}

/// Like [`snapshot`], into the memory of an earlier one.
///
/// # Errors
///
/// As [a registry's](crate::RegistryOf::snapshot_into).
#[track_caller]
pub fn snapshot_into<S: SnapshotSet>(saved: &mut RegistrySnapshot<S>) -> Result<(), RegistryError> {
    saved.retake(&Singleton::current())
}

/// Restores every pool in `S`, or none.
///
/// # Errors
///
/// As [a registry's](crate::RegistryOf::restore).
#[track_caller]
pub fn restore<S: RestoreSet<Singleton>>(saved: &RegistrySnapshot<S>) -> Result<(), RegistryError> {
    saved.restore_into(&mut Singleton::current(), Mismatch::Refuse, S::create_pools)
}

/// Like [`restore`], for a save that was made under other settings.
///
/// # Errors
///
/// As [a registry's](crate::RegistryOf::restore_lenient).
#[track_caller]
pub fn restore_lenient<S: RestoreSet<Singleton>>(
    saved: &RegistrySnapshot<S>,
) -> Result<(), RegistryError> {
    saved.restore_into(&mut Singleton::current(), Mismatch::Adapt, S::create_pools)
}
