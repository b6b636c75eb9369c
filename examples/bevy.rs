//! Pools as `bevy_ecs` resources. Run it with `--features bevy`.
//!
//! Each pool is a resource of its own, so systems on different pools run in parallel. A pooled
//! rocket keeps its entity from life to life, and despawns it when the pool drops the rocket.

use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use bevy_ecs::prelude::*;
use pool_core::{Pool, Poolable};

const FRAME: Duration = Duration::from_millis(20);

#[derive(Resource)]
struct Pooled<T: Send + Sync + 'static>(Pool<T>);

/// Where the renderer would draw an entity, or `None` while it is hidden.
#[derive(Component, Default)]
struct Shown(Option<f32>);

/// An entity that is despawned when this drops, whatever drops it.
struct Owned {
    entity: Entity,
    orphans: Sender<Entity>,
}

impl Drop for Owned {
    fn drop(&mut self) {
        // If nobody is listening, the world is gone, and the entity with it.
        _ = self.orphans.send(self.entity);
    }
}

#[derive(Resource)]
struct Orphans(Sender<Entity>, Mutex<Receiver<Entity>>);

#[derive(Poolable)]
#[pool(factory, max_idle = 8, lifetime = 0.5)]
struct Rocket {
    #[reset(keep)]
    body: Owned,
    height: f32,
}

#[derive(Poolable)]
#[pool(prewarm = 64, lifetime = 0.2)]
struct Smoke {
    size: f32,
}

/// How many more frames launch a rocket.
#[derive(Resource)]
struct Launches(u32);

fn launch(
    mut launches: ResMut<Launches>,
    mut rockets: ResMut<Pooled<Rocket>>,
    mut smoke: ResMut<Pooled<Smoke>>,
    orphans: Res<Orphans>,
    mut commands: Commands,
) {
    let Some(left) = launches.0.checked_sub(1) else { return };
    launches.0 = left;

    // Making an entity borrows `commands`, so no factory can: the system stocks the pool.
    if rockets.0.stats().idle == 0 {
        let entity = commands.spawn(Shown::default()).id();
        rockets
            .0
            .add_idle(Rocket { body: Owned { entity, orphans: orphans.0.clone() }, height: 0.0 });
    }
    rockets.0.spawn(|_| {});
    smoke.0.spawn(|_| {});
}

fn fly_rockets(mut rockets: ResMut<Pooled<Rocket>>, mut shown: Query<&mut Shown>) {
    let mut show = |rocket: &Rocket, at| {
        shown.get_mut(rocket.body.entity).expect("a rocket owns its entity").0 = at;
    };
    for rocket in rockets.0.as_mut_slice() {
        rocket.height += 2.0;
        show(rocket, Some(rocket.height));
    }
    rockets.0.tick_with(FRAME, |_, rocket| show(rocket, None));
}

fn spread_smoke(mut smoke: ResMut<Pooled<Smoke>>) {
    smoke.0.as_mut_slice().iter_mut().for_each(|puff| puff.size += 0.1);
    smoke.0.tick(FRAME);
}

fn despawn_orphans(orphans: Res<Orphans>, mut commands: Commands) {
    for entity in orphans.1.lock().expect("no holder panics").try_iter() {
        commands.entity(entity).despawn();
    }
}

fn new_game(launches: u32) -> (World, Schedule) {
    let (sender, receiver) = mpsc::channel();
    let mut world = World::new();
    world.insert_resource(Orphans(sender, Mutex::new(receiver)));
    world.insert_resource(Launches(launches));
    world.insert_resource(Pooled(
        Pool::<Rocket>::without_factory().build().expect("valid settings"),
    ));
    world.insert_resource(Pooled(Pool::<Smoke>::new()));

    let mut schedule = Schedule::default();
    schedule.add_systems((launch, (fly_rockets, spread_smoke), despawn_orphans).chain());
    (world, schedule)
}

/// The entities that are shown and hidden, then the rockets that are live and idle.
fn census(world: &mut World) -> ([usize; 2], [usize; 2]) {
    let mut entities = [0, 0];
    world.query::<&Shown>().iter(world).for_each(|it| entities[usize::from(it.0.is_none())] += 1);
    let stats = world.resource::<Pooled<Rocket>>().0.stats();
    (entities, [stats.live, stats.idle])
}

fn main() {
    let (mut world, mut schedule) = new_game(60);
    for frame in 1..=100 {
        schedule.run(&mut world);
        if frame % 10 == 0 {
            let ([shown, hidden], [live, idle]) = census(&mut world);
            println!(
                "frame {frame:3}: {live:2} live and {idle} idle rockets, {shown:2} shown and {hidden} hidden entities"
            );
        }
    }
}

#[test]
fn every_entity_belongs_to_a_rocket_and_none_leaks() {
    let (mut world, mut schedule) = new_game(60);
    for _ in 0..100 {
        schedule.run(&mut world);
        let (entities, rockets) = census(&mut world);
        assert_eq!(entities, rockets);
    }
    let rockets = &mut world.resource_mut::<Pooled<Rocket>>().into_inner().0;
    assert_eq!(
        (rockets.stats().spawned, rockets.stats().created, rockets.stats().idle),
        (60, 25, 8)
    );
    rockets.trim_to(0);
    schedule.run(&mut world);
    assert_eq!(census(&mut world), ([0, 0], [0, 0]));
}

#[test]
fn systems_on_different_pools_can_run_in_parallel() {
    let (mut world, _) = new_game(0);
    let rockets = IntoSystem::into_system(fly_rockets).initialize(&mut world);
    let smoke = IntoSystem::into_system(spread_smoke).initialize(&mut world);
    let launches = IntoSystem::into_system(launch).initialize(&mut world);
    assert!(rockets.is_compatible(&smoke) && !rockets.is_compatible(&launches));
}
