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
//! # Panics
//!
//! Where a lock would hang, the call panics instead:
//!
//! - when this thread asks for a pool that it already holds. The message names both call sites.
//!   Calls over all pools check this before they change anything.
//! - when threads would wait for each other's pools in a ring. [`pools`] never causes that.
//!
//! A call that would create the pool of a `#[pool(factory)]` type panics too: [`insert`] it first.

pub(crate) mod guard;
pub(crate) mod guard_set;
mod holder;
mod isolation;
mod pool_lock;
mod world;

use alloc::vec::Vec;
use core::any::TypeId;
use core::panic::Location;
use core::time::Duration;

pub use self::isolation::{Isolation, isolate};
use self::world::World;
use crate::bounds::{FitsSingleton, GuardSet, Registrable, TypeSet};
use crate::pool::Loading;
use crate::registry::creation::Prewarm;
use crate::{Pool, PoolGuard, Progress, Report};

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
    let world = World::current();
    drop(PoolGuard::<T>::new(
        world,
        world.lock_of().lock(Location::caller()),
        Prewarm::WhenLoading,
    ));
}

/// [Registers](register) every derived type in the program that is `Send`, as
/// [`Registry::discover`](crate::Registry::discover) does. Needs the `discover` feature.
#[cfg(feature = "discover")]
#[track_caller]
pub fn discover() {
    World::current().forbid_held_pools(Location::caller());
    crate::registry::discover::sorted_types().iter().for_each(|found| (found.in_singleton)());
}

/// Makes `pool` the type's pool. If it had one, that is returned, and its turn is kept.
#[track_caller]
pub fn insert<T: FitsSingleton>(pool: Pool<T>) -> Option<Pool<T>> {
    let world = World::current();
    world.install(&mut world.lock_of().lock(Location::caller()), pool)
}

/// Takes the type's pool out. The singleton is never dropped, so this is how its objects are.
#[track_caller]
pub fn remove<T: FitsSingleton>() -> Option<Pool<T>> {
    let world = World::current();
    world.uninstall(&mut world.lock_of().lock(Location::caller()))
}

/// [Ticks](Pool::tick) every pool but the `manual` ones. Returns how many objects left.
#[track_caller]
pub fn tick(dt: Duration) -> usize {
    tick_skipping(dt, |_| false)
}

/// Like [`tick`], but passes by the pools that you tick yourself: `tick_except::<(Grenade,)>(dt)`.
#[track_caller]
pub fn tick_except<S: TypeSet>(dt: Duration) -> usize {
    tick_skipping(dt, S::contains)
}

#[track_caller]
fn tick_skipping(dt: Duration, skips: fn(TypeId) -> bool) -> usize {
    let mut released = 0;
    World::current().for_each_pool(&mut |pool| released += pool.tick_unless(skips, dt));
    released
}

/// Releases every object, except in `manual` pools: for a change of level.
#[track_caller]
pub fn release_all() {
    World::current().for_each_pool(&mut |pool| pool.release_all_unless_manual());
}

/// [Trims](Pool::trim) every pool.
#[track_caller]
pub fn trim() {
    World::current().for_each_pool(&mut |pool| pool.trim());
}

/// Builds all that the `prewarm` settings of the pools and their prefabs still ask for.
#[track_caller]
pub fn prewarm() {
    prewarm_some(usize::MAX);
}

/// Like [`prewarm`], but builds at most `max_objects`: a frame's share.
#[track_caller]
pub fn prewarm_some(max_objects: usize) -> Progress {
    let mut loading = Loading::of(max_objects);
    World::current().for_each_pool(&mut |pool| pool.load(&mut loading));
    loading.progress
}

/// Every pool's stats. Print it to tune `prewarm`.
#[track_caller]
#[must_use]
pub fn report() -> Report {
    let mut rows = Vec::new();
    World::current().for_each_pool(&mut |pool| rows.push(pool.report()));
    Report::new(rows)
}
