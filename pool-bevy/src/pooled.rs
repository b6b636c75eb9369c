//! `Pooled`, which is one pool as a resource.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use pool_core::Pool;

/// The [`Pool`] of `T`, as a resource. It derefs to the pool. [`PoolAppExt`](crate::PoolAppExt)
/// adds it.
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
