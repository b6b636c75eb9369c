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
//! use pool_bevy::prelude::*;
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
//! | To hear of releases | [`PoolAppExt::add_release_messages`], [`PoolReleased`] |
//! | A loading screen | [`PoolPlugin::with_loading_budget`], [`PoolLoading`] |
//! | Settings as data | [`PoolPlugin::with_config`], [`PoolSettings`] |
//! | Snapshots, `release_all`, or another call over all pools | [`Pools`] |
//! | The same handles and checksums in two apps | [`PoolPlugin::with_tag`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `assets` | Prefab files and configs as assets: `PoolAppExt::load_prefab_file` and `load_config_file` |
//! | `sprites` | `PoolSprites`, which draws a whole pool |
//! | `reflect` | `Reflect` for `AnyHandle`, and for the handles of a type that is `TypePath` |
//! | `inspect` | `PoolInspectorPlugin`, which shows the pools in a browser |
//!
//! # Diagnostics
//!
//! Each pool has the diagnostics `pools/NAME/live`, `idle`, `waiting`, `misses` and `rejected`,
//! which [`Stats`](pool_core::Stats) describes. `NAME` is the pool's name, with each `/` replaced
//! by `_`. If an earlier pool has the same name, `NAME` is the type's full name instead.

#![warn(missing_debug_implementations)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod app_ext;
#[cfg(feature = "assets")]
mod assets;
mod diagnostics;
#[cfg(feature = "inspect")]
mod inspector;
mod loading;
mod messages;
mod plugin;
mod pooled;
mod pools;
pub mod prelude;
mod settings;
#[cfg(feature = "sprites")]
mod sprites;

pub use crate::app_ext::PoolAppExt;
#[cfg(feature = "assets")]
pub use crate::assets::PrefabsLoaded;
#[cfg(feature = "inspect")]
pub use crate::inspector::PoolInspectorPlugin;
pub use crate::loading::PoolLoading;
pub use crate::messages::PoolReleased;
pub use crate::plugin::{PoolPlugin, PoolSystems};
pub use crate::pooled::Pooled;
pub use crate::pools::Pools;
pub use crate::settings::PoolSettings;
#[cfg(feature = "sprites")]
pub use crate::sprites::{PoolPainter, PoolSprites, Quad};
