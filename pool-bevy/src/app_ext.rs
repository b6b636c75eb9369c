//! `PoolAppExt`, which adds pools, their messages and their files to an app.

use bevy_app::{App, SubApp};
#[cfg(feature = "assets")]
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
#[cfg(feature = "assets")]
use pool_core::bounds::PrefabSet;
use pool_core::{Fresh, Pool, Poolable, ReleasedRef};

#[cfg(feature = "assets")]
use crate::PoolLoading;
use crate::{PoolReleased, Pools, messages, plugin};

/// Adds pools to an `App` or a `SubApp`, before or after the [`PoolPlugin`](crate::PoolPlugin). The
/// pools are ticked in the order in which they were added. If a `SubApp` has pools but no plugin of
/// its own, Bevy's error handler logs a warning.
pub trait PoolAppExt: sealed::Sealed {
    /// Adds the type's pool, with the settings in its `#[pool(..)]`, unless the app already has
    /// one. The plugin prewarms it.
    ///
    /// # Panics
    ///
    /// Where [`Pool::new`] does.
    fn init_pool<T: Poolable + Fresh + Send + Sync>(&mut self) -> &mut Self {
        Pools::new(self.world_for_a_pool()).init::<T>();
        self
    }

    /// Makes `pool` the type's pool, and replaces any earlier one. Build it
    /// [`lazy`](pool_core::PoolBuilder::lazy) to leave its prewarming to the plugin.
    fn insert_pool<T: Poolable + Send + Sync>(&mut self, pool: Pool<T>) -> &mut Self {
        Pools::new(self.world_for_a_pool()).insert(pool);
        self
    }

    /// Makes the plugin write a [`PoolReleased<T>`] message for each `T` that is released, whatever
    /// the cause. Any number of systems can read the messages. A second call changes nothing.
    ///
    /// The messages are written in the order of release, at the end of
    /// [`Tick`](crate::PoolSystems::Tick) and of [`Settle`](crate::PoolSystems::Settle). That takes
    /// O(1) for each. A step that runs again after a rollback writes its messages again.
    ///
    /// The plugin [drains](Pool::drain_released) the pool to write them, so do not drain it
    /// yourself: each release would reach only one of you. If you need the object's fields, use
    /// [`add_release_messages_with`](Self::add_release_messages_with).
    ///
    /// # Panics
    ///
    /// The plugin's first tick panics if the type's pool is not `watched`.
    fn add_release_messages<T: Poolable + Send + Sync>(&mut self) -> &mut Self {
        messages::add(self.as_sub_app(), PoolReleased::<T>::of);
        self
    }

    /// Like [`add_release_messages`](Self::add_release_messages), but `message` makes a message of
    /// your own from the released object, which has not been reset yet.
    ///
    /// A pool can write several types of message, and several pools can write the same type. A
    /// second call with the same pool and type of message replaces the first.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use pool_bevy::prelude::*;
    /// #[derive(Poolable)]
    /// #[pool(watched)]
    /// struct Ship { bounty: u32 }
    ///
    /// #[derive(Message)]
    /// struct Sunk { bounty: u32, cause: Cause }
    ///
    /// # let mut app = bevy_app::App::new();
    /// app.init_pool::<Ship>().add_release_messages_with(|ship: &ReleasedRef<Ship>| Sunk {
    ///     bounty: ship.bounty,
    ///     cause: ship.cause(),
    /// });
    /// ```
    ///
    /// # Panics
    ///
    /// The plugin's first tick panics if the type's pool is not `watched`.
    fn add_release_messages_with<T: Poolable + Send + Sync, M: Message>(
        &mut self,
        message: impl Fn(&ReleasedRef<'_, T>) -> M + Send + Sync + 'static,
    ) -> &mut Self {
        messages::add(self.as_sub_app(), message);
        self
    }

    /// Calls [`PoolLoading::load_prefab_file`], which loads prefabs from an asset.
    ///
    /// # Panics
    ///
    /// Where that call does.
    #[cfg(feature = "assets")]
    #[track_caller]
    fn load_prefab_file<S: PrefabSet + 'static>(
        &mut self,
        path: impl Into<AssetPath<'static>>,
    ) -> &mut Self {
        loading(self.as_sub_app()).load_prefab_file::<S>(path);
        self
    }

    /// Calls [`PoolLoading::load_prefab_patch`], which changes prefabs from an asset.
    ///
    /// # Panics
    ///
    /// Where that call does.
    #[cfg(feature = "assets")]
    #[track_caller]
    fn load_prefab_patch<S: PrefabSet + 'static>(
        &mut self,
        path: impl Into<AssetPath<'static>>,
    ) -> &mut Self {
        loading(self.as_sub_app()).load_prefab_patch::<S>(path);
        self
    }

    /// Calls [`PoolLoading::load_config_file`], which configures the pools from an asset.
    #[cfg(feature = "assets")]
    fn load_config_file(&mut self, path: impl Into<AssetPath<'static>>) -> &mut Self {
        loading(self.as_sub_app()).load_config_file(path);
        self
    }
}

impl PoolAppExt for App {}
impl PoolAppExt for SubApp {}

#[cfg(feature = "assets")]
fn loading(app: &mut SubApp) -> Mut<'_, PoolLoading> {
    app.world_mut().get_resource_or_init()
}

mod sealed {
    use super::{App, SubApp, World, plugin};

    pub trait Sealed {
        fn as_sub_app(&mut self) -> &mut SubApp;
        fn world_for_a_pool(&mut self) -> &mut World;
    }

    impl Sealed for App {
        fn as_sub_app(&mut self) -> &mut SubApp {
            self.main_mut()
        }

        fn world_for_a_pool(&mut self) -> &mut World {
            self.world_mut()
        }
    }

    impl Sealed for SubApp {
        fn as_sub_app(&mut self) -> &mut SubApp {
            self
        }

        fn world_for_a_pool(&mut self) -> &mut World {
            plugin::expect_plugin(self);
            self.world_mut()
        }
    }
}
