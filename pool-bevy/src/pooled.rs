//! `Pooled`, which is one pool as a resource, and `PoolAppExt`, which adds it to an app.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_app::{App, SubApp};
use bevy_ecs::prelude::*;
use pool_core::{Fresh, Pool, Poolable};

use crate::Pools;

/// The [`Pool`] of `T`, as a resource. It derefs to the pool. [`PoolAppExt`] adds it.
///
/// The plugin ticks it in every frame, so Bevy always sees it as changed.
#[derive(Resource)]
pub struct Pooled<T: Send + Sync + 'static>(pub(crate) Pool<T>);

impl<T: Send + Sync> Deref for Pooled<T> {
    type Target = Pool<T>;

    #[inline]
    fn deref(&self) -> &Pool<T> {
        &self.0
    }
}

impl<T: Send + Sync> DerefMut for Pooled<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Pool<T> {
        &mut self.0
    }
}

impl<T: Send + Sync> fmt::Debug for Pooled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Adds pools to an app, before or after the [`PoolPlugin`](crate::PoolPlugin). The pools are
/// ticked in the order in which they were added. If a `SubApp` has pools but no plugin of its own,
/// Bevy's error handler logs a warning.
pub trait PoolAppExt: sealed::Sealed {
    /// Adds the type's pool, with the settings in its `#[pool(..)]`, unless the app already has
    /// one. The plugin prewarms it.
    ///
    /// # Panics
    ///
    /// Where [`Pool::new`] does.
    fn init_pool<T: Poolable + Fresh + Send + Sync>(&mut self) -> &mut Self;

    /// Makes `pool` the type's pool, and replaces any earlier one. Build it
    /// [`lazy`](pool_core::PoolBuilder::lazy) to leave its prewarming to the plugin.
    fn insert_pool<T: Poolable + Send + Sync>(&mut self, pool: Pool<T>) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! pool_app_ext {
    ($app:ty $(, $then:path)?) => {
        impl sealed::Sealed for $app {}

        impl PoolAppExt for $app {
            fn init_pool<T: Poolable + Fresh + Send + Sync>(&mut self) -> &mut Self {
                if self.world().contains_resource::<Pooled<T>>() {
                    return self;
                }
                match Pool::<T>::builder().lazy().build() {
                    Ok(pool) => self.insert_pool(pool),
                    Err(error) => panic!("{error}"),
                }
            }

            fn insert_pool<T: Poolable + Send + Sync>(&mut self, pool: Pool<T>) -> &mut Self {
                Pools::new(self.world_mut()).insert(pool);
                $($then(self);)?
                self
            }
        }
    };
}

pool_app_ext!(App);
pool_app_ext!(SubApp, crate::plugin::expect_plugin);
