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

use core::time::Duration;

use crate::all_pools::creation::Registrable;
use crate::all_pools::type_set::TypeSet;
use crate::all_pools::{AllPools, NONE};
use crate::singleton::FitsSingleton;
use crate::singleton::guard_set::GuardSet;
use crate::singleton::instance::Instance;
pub use crate::singleton::isolation::{Isolation, isolate};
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
    PoolGuard::<T>::register();
}

/// [Registers](register) every derived type in the program that is `Send`, as
/// [`Registry::discover`](crate::Registry::discover) does. Needs the `discover` feature.
#[cfg(feature = "discover")]
#[track_caller]
pub fn discover() {
    Instance::current().forbid_held_pools(NONE);
    crate::discover::sorted_types().iter().for_each(|found| (found.in_singleton)());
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

/// [Ticks](Pool::tick) every pool but the `manual` ones. Returns how many objects left.
#[track_caller]
pub fn tick(dt: Duration) -> usize {
    Instance::current().tick_all(dt, NONE)
}

/// Like [`tick`], but passes by the pools that you tick yourself: `tick_except::<(Grenade,)>(dt)`.
/// You may hold those meanwhile.
#[track_caller]
pub fn tick_except<S: TypeSet>(dt: Duration) -> usize {
    Instance::current().tick_all(dt, S::contains)
}

/// Releases every object, except in `manual` pools: for a change of level.
#[track_caller]
pub fn release_all() {
    Instance::current().clear_all();
}

/// [Trims](Pool::trim) every pool.
#[track_caller]
pub fn trim() {
    Instance::current().trim_all();
}

/// Builds all that the `prewarm` settings of the pools and their prefabs still ask for.
#[track_caller]
pub fn prewarm() {
    prewarm_some(usize::MAX);
}

/// Like [`prewarm`], but builds at most `max_objects`: a frame's share.
#[track_caller]
pub fn prewarm_some(max_objects: usize) -> Progress {
    Instance::current().load_all(max_objects)
}

/// Every pool's stats. Print it to tune `prewarm`.
#[track_caller]
#[must_use]
pub fn report() -> Report {
    Instance::current().report_all()
}
