//! The plugin in a real `App`.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_app::{TaskPoolOptions, TaskPoolPlugin};
use bevy_diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};
use pool_bevy::{PoolAppExt, PoolLoading, PoolPlugin, PoolSettings, PoolSystems, Pooled, Pools};
use pool_core::host::Host;
use pool_core::{Cause, Pool, PoolConfig, Poolable, Prefab, RegistryConfig};

const FRAME: Duration = Duration::from_millis(100);

#[derive(Poolable, Clone)]
#[pool(prewarm = 100, lifetime = 1, prefab)]
struct Bullet;

#[derive(Poolable)]
#[pool(prewarm = 20, watched, manual)]
struct Turret;

#[derive(Poolable)]
#[pool(lifetime = 0.2, name = "war/ship")]
struct Ship(#[pool(owns)] TurretHandle);

/// Its first frame takes no time, and each later one takes `FRAME`.
fn app(plugin: PoolPlugin) -> App {
    let threads = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(6) };
    let mut app = App::new();
    app.init_pool::<Bullet>().add_plugins((threads, TimePlugin, plugin));
    app.init_pool::<Turret>()
        .init_pool::<Ship>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app
}

fn started(plugin: PoolPlugin) -> App {
    let mut app = app(plugin);
    app.update();
    app
}

fn pool<T: Poolable + Send + Sync>(app: &mut App) -> &mut Pool<T> {
    app.world_mut().resource_mut::<Pooled<T>>().into_inner()
}

fn launch(app: &mut App) -> ShipHandle {
    let turret = pool::<Turret>(app).spawn(|_| {});
    pool::<Ship>(app).spawn(|ship| ship.0 = turret)
}

fn millis_left_after_a_frame(app: &mut App, bullet: BulletHandle) -> Option<u128> {
    app.update();
    pool::<Bullet>(app).time_left(bullet).map(|left| left.as_millis())
}

#[test]
fn pools_pause_and_slow_down_with_virtual_time() {
    let mut app = started(PoolPlugin::default());
    let bullet = pool::<Bullet>(&mut app).spawn(|_| {});
    assert_eq!(millis_left_after_a_frame(&mut app, bullet), Some(900));
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(millis_left_after_a_frame(&mut app, bullet), Some(900));
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
    assert_eq!(millis_left_after_a_frame(&mut app, bullet), Some(850));
    assert_eq!(
        (0..99).position(|_| millis_left_after_a_frame(&mut app, bullet).is_none()),
        Some(16)
    );
}

#[test]
fn a_fixed_plugin_ticks_and_settles_in_each_step() {
    #[derive(Resource, Default)]
    struct Turrets(Vec<usize>);

    let mut app = started(PoolPlugin::fixed());
    app.world_mut().resource_mut::<Time<Fixed>>().set_timestep(Duration::from_millis(40));
    let bullet = pool::<Bullet>(&mut app).spawn(|_| {});
    assert_eq!(
        [(); 2].map(|()| millis_left_after_a_frame(&mut app, bullet)),
        [Some(920), Some(800)]
    );

    launch(&mut app);
    app.init_resource::<Turrets>()
        .add_systems(FixedUpdate, |mut ships: ResMut<Pooled<Ship>>| ships.release_all())
        .add_systems(FixedLast, |pool: Res<Pooled<Turret>>, mut seen: ResMut<Turrets>| {
            seen.0.push(pool.len())
        })
        .update();
    assert_eq!(app.world().resource::<Turrets>().0, [0, 0]);
}

#[test]
fn children_in_another_pool_go_in_the_same_frame() {
    #[derive(Resource, Default)]
    struct Lost(Vec<Cause>);
    fn count(mut turrets: ResMut<Pooled<Turret>>, mut lost: ResMut<Lost>) {
        turrets.drain_released(|turret, _| lost.0.push(turret.cause()));
    }

    let mut app = started(PoolPlugin::default());
    app.init_resource::<Lost>().add_systems(PostUpdate, count.after(PoolSystems::Settle));
    let lost_in_a_frame = |app: &mut App| {
        app.update();
        std::mem::take(&mut app.world_mut().resource_mut::<Lost>().0)
    };
    launch(&mut app);
    assert_eq!([(); 2].map(|()| lost_in_a_frame(&mut app)), [vec![], vec![Cause::Orphaned]]);

    launch(&mut app);
    Pools::new(app.world_mut()).release_all();
    assert_eq!(lost_in_a_frame(&mut app), [Cause::Cleared]);

    let ship = launch(&mut app);
    app.add_systems(Update, move |mut ships: ResMut<Pooled<Ship>>| assert!(ships.release(ship)));
    assert_eq!(lost_in_a_frame(&mut app), [Cause::Orphaned]);
}

fn failure_of(app: &mut App) -> String {
    *panic::catch_unwind(AssertUnwindSafe(|| app.update())).unwrap_err().downcast().unwrap()
}

#[test]
fn a_child_whose_pool_was_never_added_and_a_missing_clock_get_clear_messages() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, PoolPlugin::default())).init_pool::<Ship>();
    let turret = Pool::<Turret>::new().spawn(|_| {});
    pool::<Ship>(&mut app).spawn(|ship| ship.0 = turret);
    pool::<Ship>(&mut app).release_all();
    let message = failure_of(&mut app);
    assert!(
        ["`war/ship`", "`Turret`", "never added", "`init_pool`"]
            .iter()
            .all(|it| message.contains(it)),
        "{message}"
    );

    assert!(failure_of(App::new().add_plugins(PoolPlugin::default())).contains("add `TimePlugin`"));
}

#[test]
fn loading_keeps_to_its_budget_and_starts_again_when_more_is_asked_for() {
    let mut app = app(PoolPlugin::default().with_loading_budget(50));
    let frame = |app: &mut App| {
        app.update();
        let loading = app.world().resource::<PoolLoading>();
        (loading.progress().done, loading.is_done())
    };
    assert!(!app.world().resource::<PoolLoading>().is_done());
    assert_eq!([(); 3].map(|()| frame(&mut app)), [(50, false), (100, false), (120, true)]);

    pool::<Bullet>(&mut app).add_prefab(Prefab::new(Bullet).prewarm(60)).unwrap();
    assert_eq!([(); 2].map(|()| frame(&mut app)), [(170, false), (180, true)]);

    pool::<Turret>(&mut app).trim_to(0);
    frame(&mut app);
    assert_eq!(pool::<Turret>(&mut app).stats().idle, 0, "a trim is not undone unasked");
    app.world_mut().resource_mut::<PoolLoading>().restart();
    frame(&mut app);
    assert_eq!(pool::<Turret>(&mut app).stats().idle, 20);
}

fn prewarming(pool: &str, objects: usize) -> RegistryConfig {
    RegistryConfig::new().pool(pool, PoolConfig::new().prewarm(objects))
}

#[test]
fn a_config_comes_before_startup_and_can_be_replaced_or_refused() {
    let mut app = app(PoolPlugin::default().with_config(prewarming("bullet", 7)));
    app.add_systems(Startup, |bullets: Res<Pooled<Bullet>>| assert_eq!(bullets.stats().idle, 7))
        .update();

    let mut apply = |config| {
        app.world_mut().resource_mut::<PoolSettings>().apply(config);
        app.update();
        let error = app.world().resource::<PoolSettings>().error().map(ToString::to_string);
        (pool::<Bullet>(&mut app).stats().idle, error)
    };
    let (idle, error) = apply(prewarming("Bullet", 9).pool("Rocket", PoolConfig::new()));
    assert!(idle == 7 && error.unwrap().contains("`Bullet`, `Turret`, `war/ship`"));
    assert_eq!(
        apply(prewarming("Bullet", 9).pool("Turret", PoolConfig::new().prewarm(18))),
        (9, None)
    );
}

#[test]
fn a_pool_that_is_inserted_at_startup_is_configured_loaded_and_never_replaced_by_init() {
    #[derive(Poolable)]
    #[pool(factory)]
    struct Decal(#[reset(keep)] u8);

    let mut app = app(PoolPlugin::default().with_config(prewarming("Decal", 3)));
    app.add_systems(Startup, |world: &mut World| {
        Pools::new(world).insert(Pool::with_factory(|| Decal(5)).build().unwrap());
    });
    app.insert_pool(Pool::<Bullet>::builder().max_live(2).build().unwrap())
        .init_pool::<Bullet>()
        .update();
    assert_eq!(
        (pool::<Decal>(&mut app).stats().idle, pool::<Bullet>(&mut app).max_live()),
        (3, Some(2))
    );
    pool::<Decal>(&mut app).spawn(|decal| assert_eq!(decal.0, 5));
    assert_eq!(Pools::new(app.world_mut()).report().rows().len(), 4);
}

#[test]
fn stats_are_published_as_diagnostics() {
    mod other {
        #[derive(pool_core::Poolable)]
        #[pool(prewarm = 3, max_live = 3)]
        pub(super) struct Bullet;
    }

    let mut app = started(PoolPlugin::default());
    app.init_pool::<other::Bullet>().update();
    pool::<Bullet>(&mut app).spawn_many(104, |_, _| {});
    pool::<other::Bullet>(&mut app).spawn_many(4, |_, _| {});
    let ship = launch(&mut app);
    pool::<Ship>(&mut app).release(ship);
    app.update();

    let store = app.world().resource::<DiagnosticsStore>();
    let value =
        |path| store.get_measurement(&DiagnosticPath::new(format!("pools/{path}"))).unwrap().value;
    let paths = ["Bullet/live", "Bullet/misses", "Turret/idle", "Turret/waiting", "war_ship/idle"];
    assert_eq!(paths.map(String::from).map(value), [104.0, 4.0, 19.0, 1.0, 1.0]);
    assert_eq!(value(format!("{}/rejected", std::any::type_name::<other::Bullet>())), 1.0);
}

#[test]
fn systems_on_different_pools_run_at_the_same_time() {
    static ARRIVED: AtomicUsize = AtomicUsize::new(0);
    fn meet<T: Poolable + Send + Sync>(mut pool: ResMut<Pooled<T>>) {
        let began = Instant::now();
        ARRIVED.fetch_add(1, Relaxed);
        while ARRIVED.load(Relaxed) < 2 {
            assert!(began.elapsed() < Duration::from_secs(60), "the other system never started");
            std::thread::yield_now();
        }
        pool.spawn(|_| {});
    }

    let mut app = app(PoolPlugin::default());
    app.add_systems(Update, (meet::<Bullet>, meet::<Turret>)).update();
    assert_eq!((pool::<Bullet>(&mut app).len(), pool::<Turret>(&mut app).len()), (1, 1));
}

#[test]
fn debug_output_shows_the_pools() {
    let mut app = started(PoolPlugin::default());
    let shown = format!("{:?}", app.world().resource::<Pooled<Bullet>>());
    assert_eq!(shown, format!("{:?}", **app.world().resource::<Pooled<Bullet>>()));
    assert!(format!("{:?}", Pools::new(app.world_mut())).contains("Turret"));
}

#[test]
fn bevys_sets_can_hold_children() {
    #[derive(Poolable)]
    struct Fort(#[pool(owns)] bevy_platform::collections::HashSet<TurretHandle>);

    let (mut forts, mut turrets) = (Pool::<Fort>::new(), Pool::<Turret>::new());
    forts.spawn(|fort| _ = fort.0.insert(turrets.spawn(|_| {})));
    forts.release_all();
    assert_eq!(forts.drain_orphans(|_| {}), 1);
}

#[test]
fn bevys_maps_keep_their_memory_with_no_attribute() {
    use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityIndexMap};
    use bevy_platform::collections::{HashMap, HashSet};

    #[derive(Poolable)]
    struct Radar(
        HashMap<Entity, u8>,
        HashSet<Entity>,
        EntityHashMap<u8>,
        EntityHashSet,
        EntityIndexMap<u8>,
    );

    let entities: Vec<_> = World::new().spawn_batch([(); 50]).collect();
    let mut radars = Pool::<Radar>::new();
    radars.spawn(|radar| {
        let entries = || entities.iter().map(|&entity| (entity, 1));
        radar.0.extend(entries());
        radar.1.extend(&entities);
        radar.2.extend(entries());
        radar.3.extend(&entities);
        radar.4.extend(entries());
    });
    radars.release_all();
    radars.spawn(|Radar(a, b, c, d, e)| {
        assert_eq!([a.len(), b.len(), c.len(), d.len(), e.len()], [0; 5]);
        let capacities = [a.capacity(), b.capacity(), c.capacity(), d.capacity(), e.capacity()];
        assert!(capacities.iter().all(|&capacity| capacity >= 50), "{capacities:?}");
    });
}
