//! What runs when.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::Time;
use pool_core::RegistryConfig;
use pool_core::host::Host;

use crate::{PoolLoading, PoolSettings, Pools, loading, settings};

/// Ticks, settles, prewarms, configures and measures the pools that [`PoolAppExt`](crate::PoolAppExt)
/// adds. It needs Bevy's `TimePlugin`, which `DefaultPlugins` and `MinimalPlugins` have.
///
/// By default it ticks before `Update`, by virtual time, so the pools pause and slow down with the game.
///
/// # Panics
///
/// Its systems fail, which by default panics, if there is no `Time`, or if an object leaves with a
/// child whose pool was never added.
#[derive(Clone, Debug, Default)]
pub struct PoolPlugin {
    is_fixed: bool,
    loading_budget: Option<usize>,
    config: Option<RegistryConfig>,
}

impl PoolPlugin {
    /// Ticks before each `FixedUpdate` instead, by the fixed step.
    #[must_use]
    pub fn fixed() -> Self {
        Self { is_fixed: true, ..Self::default() }
    }

    /// Builds at most so many objects in a frame, and shows the progress in [`PoolLoading`]. Without
    /// this, all are built before `Startup`.
    #[must_use]
    pub fn with_loading_budget(self, objects: usize) -> Self {
        Self { loading_budget: Some(objects), ..self }
    }

    /// [Applies](PoolSettings::apply) `config` before any pool is prewarmed.
    #[must_use]
    pub fn with_config(self, config: RegistryConfig) -> Self {
        Self { config: Some(config), ..self }
    }
}

/// The plugin's systems, in the order that they run. Each has the world to itself.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PoolSystems {
    /// Applies a config from [`PoolSettings`]: in `PreStartup` and `PreUpdate`.
    Configure,
    /// Prewarms: in `PreStartup` and `PreUpdate`.
    Load,
    /// Ticks every pool but the `manual` ones, and releases the children of all that has left: in
    /// `PreUpdate`, or in `FixedPreUpdate` for [`PoolPlugin::fixed`].
    Tick,
    /// Releases the children of what your systems have released: in `PostUpdate`, and in
    /// `FixedPostUpdate` too for [`PoolPlugin::fixed`]. A drain after it sees all that left in the frame.
    Settle,
    /// Publishes the diagnostics: in `Last`.
    Diagnostics,
}

impl Plugin for PoolPlugin {
    fn build(&self, app: &mut App) {
        use PoolSystems::{Configure, Diagnostics, Load, Settle, Tick};

        app.init_resource::<PoolLoading>().init_resource::<PoolSettings>();
        if let Some(budget) = self.loading_budget {
            app.world_mut().resource_mut::<PoolLoading>().budget = budget;
        }
        if let Some(config) = self.config.clone() {
            app.world_mut().resource_mut::<PoolSettings>().apply(config);
        }

        let ticks_in = if self.is_fixed { FixedPreUpdate.intern() } else { PreUpdate.intern() };
        app.configure_sets(PreStartup, (Configure, Load).chain())
            .configure_sets(PreUpdate, (Configure, Load, Tick).chain())
            .add_systems(
                PreStartup,
                (settings::configure_early.in_set(Configure), loading::load_early.in_set(Load)),
            )
            .add_systems(
                PreUpdate,
                (
                    settings::configure.run_if(settings::is_pending).in_set(Configure),
                    loading::load.in_set(Load),
                ),
            )
            .add_systems(ticks_in, tick.in_set(Tick))
            .add_systems(PostUpdate, settle.in_set(Settle))
            .add_systems(Last, publish.in_set(Diagnostics));
        if self.is_fixed {
            app.add_systems(FixedPostUpdate, settle.in_set(Settle));
        }
    }
}

fn tick(world: &mut World) -> Result {
    let time = world.get_resource::<Time>();
    let dt =
        time.ok_or("`PoolPlugin` ticks by `Time`, and there is none; add `TimePlugin`")?.delta();
    let mut pools = Pools::new(world);
    pools.tick(dt);
    pools.check_children()
}

fn settle(world: &mut World) -> Result {
    let mut pools = Pools::new(world);
    pools.settle();
    pools.check_children()
}

fn publish(world: &mut World) {
    Pools::new(world).publish_diagnostics();
}
