//! The plugin beside states, strict schedules, sub-apps, rollback and prefab files.

use std::cell::RefCell;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_app::{AppLabel, SubApp};
use bevy_ecs::error::{FallbackErrorHandler, Severity};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use pool_bevy::{PoolAppExt, PoolPlugin, PoolSettings, PoolSystems, Pooled, Pools};
use pool_core::host::Host;
use pool_core::{Pool, Poolable};
use serde::Serialize;

#[derive(Poolable, Clone)]
#[pool(from_file, lifetime = 1)]
struct Ship {
    #[pool(owns)]
    turret: TurretHandle,
}

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Turret {}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

thread_local! {
    static LOG: RefCell<Vec<(Severity, String)>> = const { RefCell::new(Vec::new()) };
}

/// Its errors go to `LOG`.
fn listen_to(app: &mut SubApp, schedule: impl ScheduleLabel) {
    app.insert_resource(FallbackErrorHandler(|error, _| {
        LOG.with_borrow_mut(|log| log.push((error.severity(), error.to_string())))
    }))
    .edit_schedule(schedule, |it| _ = it.set_executor(SingleThreadedExecutor::new()));
}

#[track_caller]
fn assert_logged(severity: Severity, phrase: &str) {
    let log = LOG.take();
    assert!(log.len() == 1 && log[0].0 == severity && log[0].1.contains(phrase), "{log:?}");
}

fn app(plugin: PoolPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin)).init_pool::<Ship>();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    app
}

fn configured(text: &str) -> PoolPlugin {
    PoolPlugin::default().with_config(toml::from_str(text).unwrap())
}

fn pool<T: Poolable + Send + Sync>(world: &mut World) -> &mut Pool<T> {
    world.resource_mut::<Pooled<T>>().into_inner()
}

#[test]
fn the_first_on_enter_finds_its_pools_configured_and_warm() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    struct Playing;

    let plugin = || configured("Ship = { prewarm = 5, lifetime = 7 }");
    let [mut states_first, mut states_last] = [App::new(), App::new()];
    states_first.add_plugins((TimePlugin, StatesPlugin, plugin()));
    states_last.add_plugins((TimePlugin, plugin(), StatesPlugin));
    for mut app in [states_first, states_last] {
        app.init_state::<Playing>().init_pool::<Ship>();
        app.add_systems(OnEnter(Playing), |mut ships: ResMut<Pooled<Ship>>| {
            _ = ships.spawn(|_| {})
        })
        .update();
        let ships = pool::<Ship>(app.world_mut());
        assert_eq!(
            (ships.stats().misses, ships.time_left(ships.handles()[0])),
            (0, Some(Duration::from_secs(7)))
        );
    }
}

#[test]
fn an_entry_waits_for_its_pool_and_one_that_has_none_is_reported() {
    let mut app = app(configured("Ship.prewarm = 5\nturret.max_live = 2\nShpi.prewarm = 1"));
    listen_to(app.main_mut(), PreUpdate);
    (0..3).for_each(|_| app.update());
    assert_eq!(pool::<Ship>(app.world_mut()).stats().idle, 5);
    assert_logged(Severity::Warning, "`Shpi`");

    Pools::new(app.world_mut()).insert(Pool::<Turret>::new());
    assert_eq!(pool::<Turret>(app.world_mut()).max_live(), Some(2));
    app.update();
    assert!(app.world().resource::<PoolSettings>().error().unwrap().to_string().contains("`Shpi`"));
}

#[test]
fn the_error_goes_when_the_last_pool_comes_unless_that_refuses_its_entry() {
    for (entry, is_refused) in [("{ max_live = 2 }", false), ("{ prewarm = 2 }", true)] {
        let mut app = app(configured(&format!("Turret = {entry}")));
        listen_to(app.main_mut(), PreUpdate);
        app.update();
        assert_logged(Severity::Warning, "waits for its pool");
        Pools::new(app.world_mut()).insert(Pool::<Turret>::without_factory().build().unwrap());
        app.update();
        assert_eq!(app.world().resource::<PoolSettings>().error().is_some(), is_refused);
        assert_eq!(
            LOG.take().iter().filter(|it| it.0 == Severity::Error).count(),
            usize::from(is_refused)
        );
    }
}

#[test]
fn a_later_config_ends_the_waiting_and_a_refused_first_one_leaves_nothing_to_wait() {
    let [mut replaced, refused] =
        ["Turret.max_live = 2", "Turret.max_live = 2\nShip.when_full = 'recycle_oldest'"]
            .map(|it| app(configured(it)));
    replaced.update();
    replaced.world_mut().resource_mut::<PoolSettings>().apply(toml::from_str("").unwrap());
    for (mut app, has_error) in [(replaced, false), (refused, true)] {
        app.update();
        Pools::new(app.world_mut()).insert(Pool::<Turret>::new());
        assert_eq!(pool::<Turret>(app.world_mut()).max_live(), None);
        assert_eq!(app.world().resource::<PoolSettings>().error().is_some(), has_error);
    }
}

#[test]
fn an_entry_that_its_pool_refuses_does_not_take_the_others_with_it() {
    let mut app = App::new();
    app.add_plugins((
        TimePlugin,
        configured("Ship.when_full = 'recycle_oldest'\nTurret.max_live = 2"),
    ))
    .update();
    app.init_pool::<Ship>().init_pool::<Turret>();
    assert_eq!(pool::<Turret>(app.world_mut()).max_live(), Some(2));
}

#[test]
fn a_pool_that_is_replaced_before_the_plugins_systems_in_pre_startup_is_configured() {
    let replace = |world: &mut World| Pools::new(world).insert(Pool::<Ship>::new());
    let mut app = app(configured("Ship.max_live = 2"));
    app.add_systems(PreStartup, replace.before(PoolSystems::Configure)).update();
    assert_eq!(pool::<Ship>(app.world_mut()).max_live(), Some(2));
}

#[test]
fn it_runs_where_an_ambiguity_is_an_error() {
    for plugin in
        [PoolPlugin::default(), PoolPlugin::fixed(), PoolPlugin::in_schedule(FixedPostUpdate)]
    {
        let mut app = app(plugin);
        #[cfg(feature = "inspect")]
        app.add_plugins(pool_bevy::PoolInspectorPlugin::at("127.0.0.1:0"));
        app.add_systems(Startup, |_: &mut World| {}).configure_schedules(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..Default::default()
        });
        pool::<Ship>(app.world_mut()).spawn(|_| {});
        (0..15).for_each(|_| app.update());
        assert!(pool::<Ship>(app.world_mut()).is_empty());
    }
}

#[test]
fn a_sub_app_ticks_with_a_plugin_of_its_own_and_says_so_if_it_has_none() {
    #[derive(AppLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
    struct Server;

    for has_plugin in [false, true] {
        let (mut app, mut server) = (app(PoolPlugin::default()), SubApp::new());
        server.update_schedule = Some(Step.intern());
        server.init_pool::<Ship>().init_pool::<Turret>().init_resource::<Time>();
        server.world_mut().resource_mut::<Time>().advance_by(Duration::from_secs(1));
        if has_plugin {
            server.add_plugins(PoolPlugin::in_schedule(Step));
        }
        listen_to(&mut server, Step);
        pool::<Ship>(server.world_mut()).spawn(|_| {});
        app.insert_sub_app(Server, server);
        (0..3).for_each(|_| app.update());
        assert_eq!(pool::<Ship>(app.sub_app_mut(Server).world_mut()).is_empty(), has_plugin);
        if has_plugin {
            assert_eq!(LOG.take(), [])
        } else {
            assert_logged(Severity::Warning, "no `PoolPlugin`")
        }
    }
}

#[test]
fn a_rollback_schedule_alone_moves_the_pools_and_a_snapshot_takes_them_back() {
    let mut app = app(PoolPlugin::in_schedule(Step));
    let sink = |mut ships: ResMut<Pooled<Ship>>| ships.release_all();
    app.init_pool::<Turret>()
        .add_systems(Step, sink.after(PoolSystems::Tick).before(PoolSystems::Settle));
    let mut pools = Pools::new(app.world_mut());
    let file = toml::from_str("Turret.light = {}\nShip.frigate = { turret = 'light' }").unwrap();
    pools.load_prefabs::<(Ship, Turret)>(&[file]).unwrap();
    let ship = pools.spawn_from(pools.find_prefab::<Ship>("frigate").unwrap(), |_| {});
    let saved = pools.snapshot::<(Ship, Turret)>().unwrap();

    for _ in 0..2 {
        (0..15).for_each(|_| app.update());
        let world = app.world_mut();
        assert_eq!(
            (pool(world).time_left(ship), pool::<Turret>(world).len()),
            (Some(Duration::from_secs(1)), 1)
        );
        world.run_schedule(Step);
        assert!(pool::<Turret>(world).is_empty());
        Pools::new(world).restore(&saved).unwrap();
    }
}

#[test]
fn tracing_covers_the_pools_that_come_later() {
    let mut app = app(PoolPlugin::default());
    Pools::new(app.world_mut()).trace(true);
    let world = app.init_pool::<Turret>().world_mut();
    pool::<Turret>(world).spawn(|_| {});
    let ship = pool::<Ship>(world).spawn(|_| {});
    assert!(pool(world).origin(ship).is_some());
    assert_eq!(Pools::new(world).leaks(Duration::ZERO)[0].site.file(), file!());
    Pools::new(world).trace(false);
    assert_eq!(Pools::new(world).leaks(Duration::ZERO), []);
}

#[test]
#[cfg(feature = "inspect")]
fn one_line_serves_the_inspector_or_logs_why_not() {
    use std::io::{Read, Write};
    use std::net::{TcpListener, TcpStream};

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let start = || {
        let mut app = app(PoolPlugin::default());
        listen_to(
            app.add_plugins(pool_bevy::PoolInspectorPlugin::at(&address)).main_mut(),
            Startup,
        );
        app.update();
        app
    };
    drop(start());
    assert_logged(Severity::Error, &address);

    drop(taken);
    let (mut app, mut stream) = (start(), TcpStream::connect(&address).unwrap());
    stream.write_all(b"GET /state HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let page = std::thread::spawn(move || {
        let mut response = String::new();
        stream.read_to_string(&mut response).map(|_| response)
    });
    while !page.is_finished() {
        app.update();
    }
    assert!(page.join().unwrap().unwrap().contains(r#""name":"Ship""#));
}

#[test]
fn a_line_that_is_deleted_from_a_config_is_undone() {
    let mut app = app(configured("Ship = { max_live = 1, lifetime = 5 }\nTurret.max_idle = 3"));
    app.init_pool::<Turret>().update();
    let config = toml::from_str("Ship.max_idle = 9").unwrap();
    app.world_mut().resource_mut::<PoolSettings>().apply(config);
    app.update();
    let ships = pool::<Ship>(app.world_mut());
    assert_eq!(
        (ships.max_live(), ships.lifetime(), ships.max_idle()),
        (None, Some(Duration::from_secs(1)), Some(9))
    );
    assert_eq!(pool::<Turret>(app.world_mut()).max_idle(), None);
}

#[test]
fn equal_apps_with_one_tag_have_equal_checksums() {
    #[derive(Poolable, Clone, Serialize)]
    struct Early;
    #[derive(Poolable, Clone, Serialize)]
    struct Late;

    let checksum = |plugin: PoolPlugin| {
        let mut app = App::new();
        app.init_pool::<Early>().add_plugins((TimePlugin, plugin)).init_pool::<Late>().update();
        pool::<Early>(app.world_mut()).spawn(|_| {});
        pool::<Late>(app.world_mut()).spawn(|_| {});
        Pools::new(app.world_mut()).snapshot::<(Early, Late)>().unwrap().checksum()
    };
    let tagged = |tag| checksum(PoolPlugin::default().with_tag(tag));
    assert_eq!(tagged(1), tagged(1));
    assert_ne!(tagged(1), tagged(2));
    assert_ne!(checksum(PoolPlugin::default()), checksum(PoolPlugin::default()));
}

#[test]
fn the_plugins_tag_leaves_alone_a_types_own_tag_and_an_inserted_pool() {
    #[derive(Poolable)]
    #[pool(tag = 9)]
    struct Flag;

    let mut app = App::new();
    app.init_pool::<Flag>().init_pool::<Ship>().insert_pool(Pool::<Ship>::new());
    app.add_plugins(PoolPlugin::default().with_tag(1));
    let world = app.world_mut();
    assert_eq!(pool::<Flag>(world).spawn(|_| {}), Pool::new().spawn(|_| {}));
    assert_ne!(
        pool::<Ship>(world).spawn(|_| {}),
        Pool::builder().tag(1).build().unwrap().spawn(|_| {})
    );
}

#[test]
#[should_panic = "add the plugin before you spawn anything"]
fn a_tag_that_comes_too_late_is_refused() {
    let mut app = App::new();
    pool::<Ship>(app.init_pool::<Ship>().world_mut()).spawn(|_| {});
    app.add_plugins(PoolPlugin::default().with_tag(1));
}
