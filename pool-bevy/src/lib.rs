//! A Bevy plugin for [`pool_core`]. Each pool is a resource of its own, so systems on different
//! pools run in parallel. The plugin ticks them, releases owned children, prewarms them, configures
//! them and publishes their stats.
//!
//! It pools data, not entities: use it for the thousands of bullets, and entities for the few
//! ships.
//!
//! ```
//! use bevy_app::{App, Update};
//! use bevy_ecs::prelude::*;
//! use bevy_time::TimePlugin;
//! use pool_bevy::{PoolAppExt, PoolPlugin, Pooled};
//! use pool_core::Poolable;
//!
//! #[derive(Poolable)]
//! #[pool(prewarm = 4096, lifetime = 2.0)]
//! struct Bullet {
//!     speed: f32,
//! }
//!
//! fn fire(mut bullets: ResMut<Pooled<Bullet>>) {
//!     bullets.spawn(|bullet| bullet.speed = 40.0);
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, PoolPlugin::default())).init_pool::<Bullet>().add_systems(Update, fire);
//! app.update();
//! assert_eq!(app.world().resource::<Pooled<Bullet>>().len(), 1);
//! ```
//!
//! | You want | Use |
//! |---|---|
//! | To add a pool | [`PoolAppExt`] |
//! | A pool in a system | [`Pooled`] |
//! | To run before or after the plugin | [`PoolSystems`] |
//! | A loading screen | [`PoolPlugin::with_loading_budget`], [`PoolLoading`] |
//! | Settings from a file | [`PoolPlugin::with_config`], [`PoolSettings`] |
//! | Snapshots, prefab files, `release_all`, or another call over all pools | [`Pools`] |
//! | To draw a whole pool | `PoolSprites`, with the feature `sprites` |
//! | To watch the pools in a browser | `PoolInspectorPlugin`, with the feature `inspect` |
//!
//! # Diagnostics
//!
//! Each pool has the diagnostics `pools/NAME/live`, `idle`, `waiting`, `misses` and `rejected`,
//! which [`Stats`](pool_core::Stats) describes. `NAME` is the pool's name, with each `/` replaced
//! by `_`. If an earlier pool has the same name, `NAME` is the type's full name instead.

#![warn(missing_debug_implementations)]

mod diagnostics;
#[cfg(feature = "inspect")]
mod inspector;
mod loading;
mod plugin;
mod pooled;
mod pools;
mod settings;
#[cfg(feature = "sprites")]
mod sprites;

#[cfg(feature = "inspect")]
pub use crate::inspector::PoolInspectorPlugin;
pub use crate::loading::PoolLoading;
pub use crate::plugin::{PoolPlugin, PoolSystems};
pub use crate::pooled::{PoolAppExt, Pooled};
pub use crate::pools::Pools;
pub use crate::settings::PoolSettings;
#[cfg(feature = "sprites")]
pub use crate::sprites::{PoolSprites, Quad};

#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}
