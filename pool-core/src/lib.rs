//! Object pools for games. `#[derive(Poolable)]` writes the reset logic; a [`Pool`] reuses objects
//! with their buffers, and names them by [`Handle`]s that stay dead once released.
//!
//! ```
//! use pool_core::{Poolable, Registry};
//! use std::time::Duration;
//!
//! #[derive(Poolable)]
//! #[pool(prewarm = 256, max_live = 4096, when_full = recycle_oldest, lifetime = 3.0)]
//! struct Bullet {
//!     position: [f32; 2],
//!     #[reset = 0.0]
//!     travelled: f32,
//!     #[reset(-9.81)]
//!     gravity: f32,
//!     trail: Vec<[f32; 2]>, // emptied; its buffer is kept
//! }
//!
//! let mut pools = Registry::new();
//! let shot: BulletHandle = pools.spawn::<Bullet>(|b| b.position = [1.0, 2.0]);
//! pools[shot].travelled += 1.0;
//! pools.tick(Duration::from_secs(3));
//! assert!(pools.get(shot).is_none());
//!
//! Bullet::pool().spawn(|b| b.gravity = 0.0); // the singleton, from anywhere
//! ```
//!
//! | You want | Use |
//! |---|---|
//! | Reset logic and settings from attributes | [`#[derive(Poolable)]`](macro@Poolable) |
//! | Objects of one type, with handles, timers and iteration | [`Pool`] |
//! | One pool for each type, ticked together | [`Registry`], [`LocalRegistry`] |
//! | The same, from anywhere | [`Poolable::with_pool`], [`global`] |
//! | Variants of one type | [`Prefab`] |
//! | To see what was released, and why | [`Pool::drain_released`] |
//! | Children that go with their owner | [`Owns`] |
//! | Your own data for each object | [`SecondaryMap`] |
//! | Rollback and saved games | [`RegistrySnapshot`], [`Snapshot`] |
//! | Settings from a file | [`RegistryConfig`] |
//! | A registry's calls on pools that an engine stores | [`host`] |
//! | A scratch `Vec` or map for one scope | [`lease`], [`Recycler`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | [`global`], leases and the `std`-only collections. Without it, `alloc` is enough. |
//! | `derive` (default) | The two derives. |
//! | `serde` | Saved games, checksums and config files. |
//! | `discover` | `Registry::discover` and `global::discover`, which register every derived type. |

#![no_std]
#![warn(missing_debug_implementations)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod all_pools;
mod any_handle;
pub mod bounds;
mod capacity;
mod cause;
mod config;
mod counter;
mod derive_support;
#[cfg(feature = "serde")]
mod digest;
#[cfg(feature = "discover")]
mod discover;
mod disjoint;
mod downcast;
mod error;
#[cfg(feature = "std")]
pub mod global;
mod handle;
pub mod host;
#[cfg(feature = "std")]
mod lease;
mod ledger;
mod list;
mod owns;
mod pool;
mod poolable;
mod prefab;
mod queue;
mod registry;
mod reset;
#[cfg(feature = "serde")]
mod saving;
mod secondary_map;
mod seconds;
mod settings;
#[cfg(feature = "std")]
mod singleton;
mod snapshot;
mod stats;
mod stock;
#[cfg(feature = "std")]
mod sync;
mod type_map;
mod type_name;
mod unwind;
mod world;

#[cfg(feature = "derive")]
pub use pool_derive::{Poolable, Reset};

pub use crate::all_pools::report::{Report, ReportRow};
pub use crate::any_handle::AnyHandle;
pub use crate::cause::Cause;
pub use crate::config::{PoolConfig, RegistryConfig};
pub use crate::error::{
    ConfigError, HandleError, InsertError, RegistryError, RestoreError, SpawnError,
};
pub use crate::handle::Handle;
#[cfg(feature = "std")]
pub use crate::lease::{Lease, OwnedLease, Recycler, lease, trim_leases};
pub use crate::owns::Owns;
pub use crate::pool::{Entry, IntoIter, Iter, IterMut, Pool, PoolBuilder, Released};
pub use crate::poolable::{FromTemplate, Poolable};
pub use crate::prefab::{Prefab, PrefabId};
pub use crate::registry::{LocalRegistry, Registry, RegistryOf};
pub use crate::reset::{Fresh, Reset};
pub use crate::secondary_map::{SecondaryIntoIter, SecondaryIter, SecondaryIterMut, SecondaryMap};
pub use crate::settings::WhenFull;
#[cfg(feature = "std")]
pub use crate::singleton::guard::PoolGuard;
pub use crate::snapshot::Snapshot;
pub use crate::stats::{Progress, Stats};
pub use crate::world::RegistrySnapshot;

/// For generated code only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::derive_support::*;
}
