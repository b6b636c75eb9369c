//! Prewarming the pools, either at once or spread over several frames.

use bevy_ecs::prelude::*;
use pool_core::Progress;
use pool_core::host::Host;

use crate::Pools;

/// How far the prewarming of all pools has come.
///
/// Prewarming starts again when a pool is added or configured, and when a prefab that needs
/// prewarming is added.
#[derive(Resource, Debug)]
pub struct PoolLoading {
    /// The most objects that are built in one frame.
    pub budget: usize,
    progress: Progress,
    is_done: bool,
}

impl PoolLoading {
    /// How many objects have been built and how many are wanted, as of the last
    /// [`PoolSystems::Load`](crate::PoolSystems::Load).
    #[must_use]
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Whether nothing is left to build. It is `false` until the plugin has checked the pools.
    #[must_use]
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Makes the plugin prewarm again, to build whatever is missing. Call it after a `trim_to`, for
    /// example.
    pub fn restart(&mut self) {
        self.is_done = false;
    }
}

/// The default budget is unlimited, so everything is built at once.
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

/// Prewarms before `Startup` if the budget is unlimited, so that even startup systems find their
/// pools warm.
pub(crate) fn load_early(world: &mut World) {
    if world.resource::<PoolLoading>().budget == usize::MAX {
        load(world);
    }
}
