//! Releases as messages, and children whose pool is out of the world for a moment.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use pool_bevy::prelude::*;
use pool_core::Prefab;

#[derive(Poolable, Clone)]
#[pool(watched, prefab, transient)]
struct Flame(u32);

#[derive(Poolable, Clone)]
#[pool(lifetime = 0.1)]
struct Ship(#[pool(owns)] FlameHandle);

fn app(plugin: PoolPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin)).init_pool::<Ship>().init_pool::<Flame>();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(60))).update();
    app
}

fn pool<T: Poolable + Send + Sync>(world: &mut World) -> &mut Pool<T> {
    world.resource_mut::<Pooled<T>>().into_inner()
}

fn launch(world: &mut World) -> (ShipHandle, FlameHandle) {
    let flame = pool::<Flame>(world).spawn(|flame| flame.0 = 7);
    (pool::<Ship>(world).spawn(|ship| ship.0 = flame), flame)
}

#[test]
fn each_reader_hears_of_each_release_once() {
    #[derive(Resource, Default)]
    struct Heard([Vec<(FlameHandle, Cause, bool)>; 2]);
    fn listen<const N: usize>(
        mut flames: MessageReader<PoolReleased<Flame>>,
        mut heard: ResMut<Heard>,
    ) {
        heard.0[N].extend(flames.read().map(|it| (it.handle, it.cause, it.prefab.is_some())));
    }

    for plugin in [PoolPlugin::default(), PoolPlugin::fixed(), PoolPlugin::in_schedule(Update)] {
        let mut app = app(plugin);
        app.add_release_messages::<Flame>().add_release_messages::<Flame>();
        app.init_resource::<Heard>()
            .add_systems(First, listen::<0>)
            .add_systems(FixedUpdate, listen::<1>);
        let (_, owned) = launch(app.world_mut());
        let flames = pool::<Flame>(app.world_mut());
        let prefab = flames.add_prefab(Prefab::new(Flame(1))).unwrap();
        let (plain, made) = (flames.spawn(|_| {}), flames.spawn_from(prefab, |_| {}));
        flames.release(plain);
        flames.release_after(made, Duration::from_millis(10));
        (0..5).for_each(|_| app.update());

        let expected = [
            (plain, Cause::Released, false),
            (made, Cause::Expired, true),
            (owned, Cause::Orphaned, false),
        ];
        assert_eq!(app.world().resource::<Heard>().0, [expected; 2]);
        assert_eq!(pool::<Flame>(app.world_mut()).stats().waiting, 0);
    }
}

#[test]
fn a_message_of_the_games_own_has_the_objects_fields_in_the_frame_of_the_release() {
    #[derive(Message, Debug, PartialEq)]
    struct Quenched(u32);

    let mut app = app(PoolPlugin::default());
    app.add_release_messages::<Flame>()
        .add_release_messages_with(|flame: &ReleasedRef<Flame>| Quenched(flame.0))
        .add_systems(Update, |mut ships: ResMut<Pooled<Ship>>| ships.release_all());
    launch(app.world_mut());
    app.update();
    assert!(MessageCursor::<Quenched>::default().read(app.world().resource()).eq([&Quenched(7)]));
    assert_eq!(app.world().resource::<Messages<PoolReleased<Flame>>>().len(), 1);
}

fn failure_of(app: &mut App) -> String {
    *panic::catch_unwind(AssertUnwindSafe(|| app.update())).unwrap_err().downcast().unwrap()
}

#[test]
fn messages_from_a_pool_that_is_not_watched_fail_at_once() {
    let message = failure_of(app(PoolPlugin::default()).add_release_messages::<Ship>());
    assert!(message.contains("`#[pool(watched)]`"), "{message}");
}

#[test]
fn a_child_whose_pool_is_in_a_scope_goes_at_the_next_settling() {
    type End = fn(&mut World, ShipHandle);
    let ends: [End; 4] = [
        |world, ship| assert!(Pools::new(world).release(ship)),
        |world, _| Pools::new(world).release_all(),
        |world, _| (0..2).for_each(|_| world.run_schedule(PreUpdate)),
        |world, _| {
            let empty = Pools::new(app(PoolPlugin::default()).world_mut()).snapshot::<Ship>();
            Pools::new(world).restore(&empty.unwrap()).unwrap();
        },
    ];
    for end in ends {
        let mut app = app(PoolPlugin::default());
        app.update();
        let (ship, flame) = launch(app.world_mut());
        app.world_mut().resource_scope(|world, _: Mut<Pooled<Flame>>| end(world, ship));
        assert!(pool::<Ship>(app.world_mut()).is_empty() && pool(app.world_mut()).contains(flame));
        app.update();
        assert!(pool::<Flame>(app.world_mut()).is_empty());
    }
}

#[test]
fn children_do_not_wait_for_ever_for_a_pool_that_has_been_removed() {
    let mut app = app(PoolPlugin::default());
    let (ship, _) = launch(app.world_mut());
    app.world_mut().remove_resource::<Pooled<Flame>>();
    app.update();
    pool(app.world_mut()).release(ship);
    let message = failure_of(&mut app);
    assert!(message.contains("`Flame`") && message.contains("has been removed"), "{message}");
    assert_eq!(pool::<Ship>(app.world_mut()).drain_orphans(|_| {}), 0);
}
