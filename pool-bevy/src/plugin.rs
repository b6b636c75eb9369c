//! `PoolPlugin`, its system sets, and the schedules that they run in.

use bevy_app::prelude::*;
use bevy_app::{MainScheduleOrder, SubApp};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;
use pool_core::RegistryConfig;
use pool_core::host::Host;

use crate::{PoolLoading, PoolSettings, Pools, loading, messages, settings};

/// Ticks, settles, prewarms, configures and measures the pools that
/// [`PoolAppExt`](crate::PoolAppExt) adds. It needs Bevy's `TimePlugin`, which `DefaultPlugins` and
/// `MinimalPlugins` have.
///
/// By default it ticks before `Update`, by virtual time, so the pools pause and slow down with the
/// game.
///
/// # Panics
///
/// The plugin's systems fail if there is no `Time`, or if a released object has a child whose pool
/// was never added. By default, Bevy panics on such a failure.
#[derive(Clone, Debug, Default)]
pub struct PoolPlugin {
    pace: Pace,
    loading_budget: Option<usize>,
    config: Option<RegistryConfig>,
    tag: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Pace {
    #[default]
    Frames,
    Fixed,
    In(InternedScheduleLabel),
}

impl PoolPlugin {
    /// Ticks before each `FixedUpdate` instead, by the fixed step.
    #[must_use]
    pub fn fixed() -> Self {
        Self { pace: Pace::Fixed, ..Self::default() }
    }

    /// Ticks and then settles in this schedule, and nowhere else. Use it for a `SubApp`, or for a
    /// schedule that you run again after a rollback. The step is the delta that `Time` has while
    /// the schedule runs.
    ///
    /// Put your systems after [`PoolSystems::Tick`] and before [`PoolSystems::Settle`].
    #[must_use]
    pub fn in_schedule(label: impl ScheduleLabel) -> Self {
        Self { pace: Pace::In(label.intern()), ..Self::default() }
    }

    /// Builds at most this number of `objects` in each frame, and shows the progress in
    /// [`PoolLoading`]. Without a budget, all objects are built before `Startup` and the first
    /// `OnEnter`.
    #[must_use]
    pub fn with_loading_budget(self, objects: usize) -> Self {
        Self { loading_budget: Some(objects), ..self }
    }

    /// Applies `config` before any pool is prewarmed. An entry for a pool that does not exist yet
    /// is applied when that pool is [inserted](Pools::insert). Until then, the entry is reported as
    /// the [error](PoolSettings::error).
    #[must_use]
    pub fn with_config(self, config: RegistryConfig) -> Self {
        Self { config: Some(config), ..self }
    }

    /// Gives this tag to each pool that [`init_pool`](crate::PoolAppExt::init_pool) builds, unless
    /// its type sets its own. Use it for apps that must agree on their handles and checksums.
    ///
    /// Every handle holds its pool's tag. By default the tags come from a counter that the whole
    /// process shares, so two equal apps in one process have different checksums.
    ///
    /// A pool that you insert keeps its own tag, so set that with
    /// [the builder](pool_core::PoolBuilder::tag). Two apps with the same tag cannot tell each
    /// other's handles from their own.
    ///
    /// # Panics
    ///
    /// Adding the plugin panics if a pool that is to get the tag has already spawned an object.
    #[must_use]
    pub fn with_tag(self, tag: u8) -> Self {
        Self { tag: Some(tag), ..self }
    }
}

/// The plugin's systems. Each has access to the whole world, so they are exempt from ambiguity
/// detection. Order your own systems against them where the order matters.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PoolSystems {
    /// Applies a config from [`PoolSettings`]. It runs before the first `OnEnter`, and in
    /// `PreStartup` and `PreUpdate`. In `PreUpdate` it also applies the asset files that have
    /// arrived or changed.
    Configure,
    /// Prewarms the pools. It runs before the first `OnEnter`, and in `PreStartup` and `PreUpdate`.
    Load,
    /// Ticks every pool but the `manual` ones, and releases the children of all released objects.
    /// It runs in `PreUpdate`, or in `FixedPreUpdate` for [`PoolPlugin::fixed`].
    Tick,
    /// Releases the children of the objects that your systems have released. It runs in
    /// `PostUpdate`, and also in `FixedPostUpdate` for [`PoolPlugin::fixed`]. A drain that runs
    /// after it sees everything that was released in the frame.
    Settle,
    /// Publishes the diagnostics. It runs in `Last`.
    Diagnostics,
    /// Collects the quads of each `PoolSprites`. It runs in `PostUpdate`, after `Settle`.
    #[cfg(feature = "sprites")]
    Draw,
}

/// The very first schedule. `PreStartup` is too late for the first `OnEnter`, because Bevy enters
/// the first state before it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct BeforeStartup;

impl Plugin for PoolPlugin {
    fn build(&self, app: &mut App) {
        use PoolSystems::{Configure, Diagnostics, Load, Settle, Tick};

        app.init_resource::<PoolLoading>().init_resource::<PoolSettings>();
        if let Some(budget) = self.loading_budget {
            app.world_mut().resource_mut::<PoolLoading>().budget = budget;
        }
        if let Some(config) = self.config.clone() {
            app.world_mut().resource_mut::<PoolSettings>().start_with(config);
        }

        if let Some(tag) = self.tag {
            Pools::new(app.world_mut()).set_tag(tag);
        }

        if let Some(mut order) = app.world_mut().get_resource_mut::<MainScheduleOrder>() {
            order.startup_labels.insert(0, BeforeStartup.intern());
        }
        let early = [
            (BeforeStartup.intern(), settings::configure_first as fn(&mut World)),
            (PreStartup.intern(), settings::configure_early),
        ];
        for (schedule, configure) in early {
            let systems = (configure.in_set(Configure), loading::load_early.in_set(Load));
            app.configure_sets(schedule, (Configure, Load).chain())
                .add_systems(schedule, systems.ambiguous_with_all());
        }
        let systems = (
            settings::configure.run_if(settings::is_pending).in_set(Configure),
            loading::load.in_set(Load),
        );
        app.configure_sets(PreUpdate, (Configure, Load, Tick).chain())
            .add_systems(PreUpdate, systems.ambiguous_with_all())
            .add_systems(Last, end_frame.in_set(Diagnostics).ambiguous_with_all());

        let (ticks_in, settles_in) = match self.pace {
            Pace::Frames => (PreUpdate.intern(), vec![PostUpdate.intern()]),
            Pace::Fixed => {
                (FixedPreUpdate.intern(), vec![PostUpdate.intern(), FixedPostUpdate.intern()])
            }
            Pace::In(schedule) => (schedule, vec![schedule]),
        };
        app.add_systems(ticks_in, tick.in_set(Tick).before(Settle).ambiguous_with_all());
        for schedule in settles_in {
            app.add_systems(schedule, settle.in_set(Settle).ambiguous_with_all());
        }
        #[cfg(feature = "assets")]
        crate::assets::build(app);
    }

    // This plugin may have been added before Bevy's own, so the parts that need those wait until
    // now.
    #[cfg(any(feature = "assets", feature = "sprites"))]
    fn finish(&self, app: &mut App) {
        #[cfg(feature = "assets")]
        crate::assets::register_loader(app);
        #[cfg(feature = "sprites")]
        crate::sprites::finish(app);
    }
}

/// Adds a system that warns if this sub-app, which has pools, has no `PoolPlugin`. The system runs
/// once, when the sub-app first runs.
pub(crate) fn expect_plugin(app: &mut SubApp) {
    #[derive(Resource)]
    struct Expected;

    fn check(settings: Option<Res<PoolSettings>>) -> Result {
        let message = "this `SubApp` has pools and no `PoolPlugin` of its own, so nothing ticks or prewarms \
                       them; add one to it (`PoolPlugin::in_schedule`, if it does not run `Main`)";
        settings.map(drop).ok_or_else(|| BevyError::warning(message))
    }

    if !app.world().contains_resource::<Expected>() {
        let schedule = app.update_schedule.unwrap_or_else(|| Main.intern());
        app.insert_resource(Expected)
            .add_systems(schedule, check.run_if(run_once).ambiguous_with_all());
    }
}

fn tick(world: &mut World) -> Result {
    let time = world.get_resource::<Time>();
    let dt =
        time.ok_or("`PoolPlugin` ticks by `Time`, and there is none; add `TimePlugin`")?.delta();
    Pools::new(world).tick(dt);
    report_releases(world)
}

fn settle(world: &mut World) -> Result {
    Pools::new(world).settle();
    report_releases(world)
}

fn report_releases(world: &mut World) -> Result {
    messages::write_all(world);
    Pools::new(world).check_children()
}

fn end_frame(world: &mut World) -> Result {
    let mut pools = Pools::new(world);
    pools.publish_diagnostics();
    pools.end_frame()
}
