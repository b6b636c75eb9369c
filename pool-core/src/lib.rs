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
//! | Variants of one type | [`Prefab`], and `PrefabFile` for a designer |
//! | To see what was released, and why | [`Pool::drain_released`] |
//! | Children that go with their owner | [`Owns`] |
//! | One trait over many types | [`Registry::for_each_dyn`](RegistryOf::for_each_dyn) |
//! | Your own data for each object | [`SecondaryMap`] |
//! | Rollback and saved games | [`RegistrySnapshot`], [`Snapshot`] |
//! | The line behind objects that never leave | [`Registry::leaks`](RegistryOf::leaks) |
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
//! | `serde` | Saved games, checksums, config files and prefab files. |
//! | `rayon` | `Pool::par_iter` and `par_iter_mut`. It needs `std`. |
//! | `discover` | `Registry::discover` and `global::discover`, which register every derived type. |

#![no_std]
#![warn(missing_debug_implementations)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod bounds;
mod derive_support;
mod error;
#[cfg(feature = "std")]
pub mod global;
mod handle;
mod holders;
pub mod host;
mod inspection;
#[cfg(feature = "std")]
mod lease;
mod ledger;
mod pool;
mod prefab;
mod secondary_map;
mod settings;
mod snapshot;
mod stock;
mod traits;
mod util;

#[cfg(feature = "derive")]
pub use pool_derive::{Poolable, Reset};

pub use crate::error::{
    ConfigError, HandleError, InsertError, RegistryError, RestoreError, SpawnError,
};
pub use crate::handle::{AnyHandle, Handle};
pub use crate::holders::all_pools::leaks::Leak;
pub use crate::holders::all_pools::report::{Report, ReportRow};
pub use crate::holders::registry::{LocalRegistry, Registry, RegistryOf};
#[cfg(feature = "std")]
pub use crate::holders::singleton::guard::PoolGuard;
#[cfg(feature = "std")]
pub use crate::lease::{Lease, OwnedLease, Recycler, lease, trim_leases};
pub use crate::ledger::Cause;
pub use crate::pool::{
    Change, Entry, IntoIter, Iter, IterMut, Origin, Pool, PoolBuilder, Progress, Released,
    ReleasedRef, Stats,
};
#[cfg(feature = "serde")]
pub use crate::prefab::file::PrefabFile;
pub use crate::prefab::{Prefab, PrefabId};
pub use crate::secondary_map::{SecondaryIntoIter, SecondaryIter, SecondaryIterMut, SecondaryMap};
pub use crate::settings::{PoolConfig, RegistryConfig, WhenFull};
pub use crate::snapshot::Snapshot;
pub use crate::snapshot::set::RegistrySnapshot;
pub use crate::traits::{
    Fresh, FromTemplate, Owns, Poolable, RebuiltField, Reset, assert_recycles,
};

/// For generated code and `pool-inspect` only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::derive_support::*;
    pub use crate::inspection::view::*;
}
