//! Prewarming, a frame's share at a time.

use bevy_ecs::prelude::*;
use pool_core::Progress;
use pool_core::host::Host;

use crate::Pools;

/// How far the prewarming of all pools has come.
///
/// It starts again when a pool is added or configured, or a prefab that is to be prewarmed.
#[derive(Resource, Debug)]
pub struct PoolLoading {
    /// The most objects that are built in one frame.
    pub budget: usize,
    progress: Progress,
    is_done: bool,
}

impl PoolLoading {
    /// The objects built and asked for, as of the last [`PoolSystems::Load`](crate::PoolSystems::Load).
    #[must_use]
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Whether nothing is left to build. It is `false` until that has been checked.
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Builds whatever is missing again: after a `trim_to`, say.
    pub fn restart(&mut self) {
        self.is_done = false;
    }
}

/// It has no budget: everything is built at once.
impl Default for PoolLoading {
    fn default() -> Self {
        Self { budget: usize::MAX, progress: Progress::default(), is_done: false }
    }
}

pub(crate) fn load(world: &mut World) {
    let PoolLoading { budget, progress, is_done } = *world.resource();
    let mut pools = Pools::new(world);
    if is_done && pools.prewarm_some(0).total == progress.total {
        return;
    }
    let progress = pools.prewarm_some(budget);
    *world.resource_mut() = PoolLoading { budget, progress, is_done: progress.is_done() };
}

/// With no budget to keep to, even `Startup` finds its pools warm.
pub(crate) fn load_early(world: &mut World) {
    if world.resource::<PoolLoading>().budget == usize::MAX {
        load(world);
    }
}
