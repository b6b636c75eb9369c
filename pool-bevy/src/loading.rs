//! Prewarming the pools, either at once or spread over several frames.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use pool_core::Progress;
use pool_core::host::Host;

use crate::Pools;

/// How far the prewarming of all pools has come. With the feature `assets`, this resource also
/// loads prefab files and configs.
///
/// Prewarming starts again when a pool is added or configured, and when a prefab that needs
/// prewarming is added.
#[derive(Resource, Debug)]
pub struct PoolLoading {
    /// The most objects that are built in one frame.
    pub budget: usize,
    progress: Progress,
    is_done: bool,
    #[cfg(feature = "assets")]
    pub(crate) files: crate::assets::Files,
}

impl PoolLoading {
    /// How many objects have been built and how many are wanted, as of the last
    /// [`PoolSystems::Load`](crate::PoolSystems::Load).
    #[must_use]
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Whether nothing is left to load or build. It is `false` until the plugin has checked the
    /// pools.
    ///
    /// It also stays `false` until each asset file has been applied once. So a file that is missing
    /// or wrong from the start keeps a game in its loading state, and a later mistake does not send
    /// the game back there.
    #[must_use]
    pub fn is_done(&self) -> bool {
        #[cfg(feature = "assets")]
        if !self.files.are_applied() {
            return false;
        }
        self.is_done
    }

    /// Makes the plugin prewarm again, to build whatever is missing. Call it after a `trim_to`, for
    /// example.
    pub fn restart(&mut self) {
        self.is_done = false;
    }

    #[cfg_attr(not(feature = "assets"), expect(unused_variables, reason = "only files need it"))]
    pub(crate) fn note_new_pool(&mut self, pooled: TypeId) {
        #[cfg(feature = "assets")]
        self.files.note_new_pool(pooled);
        self.restart();
    }
}

/// The default budget is unlimited, so everything is built at once.
impl Default for PoolLoading {
    fn default() -> Self {
        Self {
            budget: usize::MAX,
            progress: Progress::default(),
            is_done: false,
            #[cfg(feature = "assets")]
            files: crate::assets::Files::default(),
        }
    }
}

pub(crate) fn load(world: &mut World) {
    let PoolLoading { budget, progress, is_done, .. } = *world.resource();
    let mut pools = Pools::new(world);
    if is_done && pools.prewarm_some(0).total == progress.total {
        return;
    }
    let progress = pools.prewarm_some(budget);
    let mut loading = world.resource_mut::<PoolLoading>();
    (loading.progress, loading.is_done) = (progress, progress.is_done());
}

/// Prewarms before `Startup` if the budget is unlimited, so that even startup systems find their
/// pools warm.
pub(crate) fn load_early(world: &mut World) {
    if world.resource::<PoolLoading>().budget == usize::MAX {
        load(world);
    }
}
