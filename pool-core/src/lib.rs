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
//! | To use your own struct of pools like a registry | [`#[derive(Host)]`](macro@Host) |
//! | The pools of a registry, from anywhere | [`Poolable::with_pool`], [`global`] |
//! | Variants of one type | [`Prefab`], and `PrefabFile` for a designer |
//! | To see what was released, and why | [`Pool::drain_released`] |
//! | Children that are released with their owner | [`Owns`] |
//! | One trait over many types | [`Registry::for_each_dyn`](RegistryOf::for_each_dyn) |
//! | Your own data for each object | [`SecondaryMap`] |
//! | Rollback and saved games | [`RegistrySnapshot`], [`Snapshot`], [`Migration`] |
//! | The line that spawned objects which are never released | [`Registry::leaks`](RegistryOf::leaks) |
//! | Settings from a file | [`RegistryConfig`] |
//! | To use an engine's pools like a registry | [`host`] |
//! | A scratch `Vec` or map for one scope | [`lease`], [`Recycler`] |
//!
//! # What it leaves out
//!
//! This crate is not an ECS. An object is one struct, so there are no components that come and go,
//! no queries across types and no scheduler. It is not an allocator either: it reuses the buffers
//! that your objects already own. It has no `unsafe` code.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | [`global`], leases and the `std`-only collections. Without it, `alloc` is enough. |
//! | `derive` (default) | The derives of `Poolable`, `Reset` and `Host`. |
//! | `serde` | Saved games, checksums, config files and prefab files. |
//! | `rayon` | `Pool::par_iter` and `par_iter_mut`. It needs `std`. |
//! | `discover` | `Registry::discover` and `global::discover`, which register every derived type. |
//! | `bevy_reflect` | Bevy 0.20's `Reflect` for `Handle` and `AnyHandle`. It turns on `serde`, and needs Rust 1.95. |

#![no_std]
#![warn(missing_debug_implementations)]
#![cfg_attr(docsrs, feature(doc_cfg))]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod bounds;
mod config;
mod error;
#[cfg(feature = "serde")]
mod files;
#[cfg(feature = "std")]
pub mod global;
mod handle;
pub mod host;
#[cfg(feature = "std")]
mod lease;
mod object;
mod pool;
mod private;
mod registry;
#[cfg(feature = "serde")]
mod save;
mod secondary_map;
mod settings;
mod util;

#[cfg(feature = "derive")]
pub use pool_derive::{Poolable, Reset};

pub use crate::config::{PoolConfig, RegistryConfig};
pub use crate::error::{
    ConfigError, HandleError, InsertError, RegistryError, RestoreError, SpawnError,
};
#[cfg(feature = "serde")]
pub use crate::files::prefabs::PrefabFile;
#[cfg(feature = "std")]
pub use crate::global::guard::PoolGuard;
pub use crate::handle::Handle;
pub use crate::handle::any::AnyHandle;
pub use crate::host::Host;
pub use crate::host::leaks::Leak;
pub use crate::host::report::{Report, ReportRow};
pub use crate::host::snapshot::RegistrySnapshot;
pub use crate::host::snapshot::migration::Migration;
#[cfg(feature = "std")]
pub use crate::lease::guard::{Lease, OwnedLease};
#[cfg(feature = "std")]
pub use crate::lease::recycler::Recycler;
#[cfg(feature = "std")]
pub use crate::lease::{lease, trim_leases};
pub use crate::object::owns::Owns;
pub use crate::object::poolable::{FromTemplate, Poolable};
pub use crate::object::reset::{Fresh, Reset};
pub use crate::object::survey::RebuiltField;
pub use crate::object::testing::assert_recycles;
pub use crate::pool::Pool;
pub use crate::pool::builder::PoolBuilder;
pub use crate::pool::iter::{Iter, IterMut};
pub use crate::pool::ledger::ended::Cause;
pub use crate::pool::prefab::{Prefab, PrefabId};
pub use crate::pool::raw::trace::Origin;
pub use crate::pool::release::IntoIter;
pub use crate::pool::rollback::Change;
pub use crate::pool::snapshot::Snapshot;
pub use crate::pool::stats::{Progress, Stats};
pub use crate::pool::update::Entry;
pub use crate::pool::watch::{Released, ReleasedRef};
pub use crate::registry::{LocalRegistry, Registry, RegistryOf};
pub use crate::secondary_map::SecondaryMap;
pub use crate::secondary_map::iter::{SecondaryIntoIter, SecondaryIter, SecondaryIterMut};
pub use crate::settings::WhenFull;

/// For generated code, `pool-inspect` and `pool-sync` only. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::private::inspection::*;
    pub use crate::private::*;
}
