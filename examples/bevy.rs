//! A battle in a Bevy `App`, with no window. Run it with `--features bevy`.
//!
//! Tens of thousands of bullets are pooled data. A few ships each have an entity, which is despawned
//! when the ship goes: shot down, out of fuel, recalled for a newer one, or cleared with the level.

use std::f32::consts::TAU;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use fastrand::Rng;
use glam::Vec2;
use pool_bevy::prelude::*;

const FRAME: Duration = Duration::from_millis(20);
const FRAMES_PER_LEVEL: u32 = 500;
const BULLETS_PER_RING: usize = 48;
const SHIP_RADIUS: f32 = 12.0;

#[derive(Poolable)]
#[pool(prewarm = 40_000, lifetime = 2.0)]
struct Bullet {
    position: Vec2,
    velocity: Vec2,
}

#[derive(Poolable)]
#[pool(watched, prewarm = 8, max_live = 8, when_full = recycle_oldest, lifetime = 2.6)]
struct Ship {
    #[reset(Entity::PLACEHOLDER)]
    entity: Entity,
    position: Vec2,
    #[reset = 2500]
    hull: usize,
}

/// The plugin writes this message at a ship's end, whatever caused it.
#[derive(Message)]
struct Lost {
    entity: Entity,
    cause: Cause,
}

/// What a renderer would draw.
#[derive(Component)]
struct Hull(usize);

#[derive(Resource)]
struct Battle {
    frame: u32,
    random: Rng,
    losses: Vec<Cause>,
}

fn launch(mut battle: ResMut<Battle>, mut ships: ResMut<Pooled<Ship>>, mut commands: Commands) {
    battle.frame += 1;
    let random = &mut battle.random;
    if random.u32(..16) == 0 {
        ships.spawn(|ship| {
            ship.position = Vec2::new(random.f32(), random.f32()) * 400.0;
            ship.entity = commands.spawn(Hull(ship.hull)).id();
        });
    }
}

fn fire(ships: Res<Pooled<Ship>>, mut bullets: ResMut<Pooled<Bullet>>) {
    for ship in ships.as_slice() {
        bullets.spawn_many(BULLETS_PER_RING, |spoke, bullet| {
            let direction = Vec2::from_angle(TAU * spoke as f32 / BULLETS_PER_RING as f32);
            bullet.position = ship.position + direction * SHIP_RADIUS;
            bullet.velocity = direction * 150.0;
        });
    }
}

fn fly(time: Res<Time>, mut bullets: ResMut<Pooled<Bullet>>) {
    for (_, bullet) in bullets.iter_mut() {
        bullet.position += bullet.velocity * time.delta_secs();
    }
}

fn take_hits(
    bullets: Res<Pooled<Bullet>>,
    mut ships: ResMut<Pooled<Ship>>,
    mut hulls: Query<&mut Hull>,
) {
    ships.retain(|_, ship| {
        let hits = |it: &&Bullet| it.position.distance_squared(ship.position) < SHIP_RADIUS.powi(2);
        ship.hull =
            ship.hull.saturating_sub(bullets.iter().map(|(_, bullet)| bullet).filter(hits).count());
        hulls.get_mut(ship.entity).expect("a live ship has its entity").0 = ship.hull;
        ship.hull > 0
    });
}

fn change_level(world: &mut World) {
    if world.resource::<Battle>().frame.is_multiple_of(FRAMES_PER_LEVEL) {
        Pools::new(world).release_all();
    }
}

fn despawn_the_lost(mut lost: MessageReader<Lost>, mut commands: Commands) {
    lost.read().for_each(|ship| commands.entity(ship.entity).despawn());
}

fn count_the_lost(mut lost: MessageReader<Lost>, mut battle: ResMut<Battle>) {
    battle.losses.extend(lost.read().map(|ship| ship.cause));
}

fn new_game() -> App {
    let has_loaded = |loading: Res<PoolLoading>| loading.is_done();
    let mut app = App::new();
    app.add_plugins((TimePlugin, PoolPlugin::default().with_loading_budget(10_000)))
        .init_pool::<Bullet>()
        .init_pool::<Ship>()
        .add_release_messages_with(|ship: &ReleasedRef<Ship>| Lost {
            entity: ship.entity,
            cause: ship.cause(),
        })
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Battle { frame: 0, random: Rng::with_seed(3), losses: Vec::new() })
        .add_systems(
            Update,
            (launch, fire, fly, take_hits, change_level).chain().run_if(has_loaded),
        )
        .add_systems(PostUpdate, (despawn_the_lost, count_the_lost).after(PoolSystems::Settle));
    app
}

const CAUSES: [Cause; 4] = [Cause::Released, Cause::Expired, Cause::Evicted, Cause::Cleared];

fn losses(app: &App) -> [usize; 4] {
    let losses = &app.world().resource::<Battle>().losses;
    CAUSES.map(|cause| losses.iter().filter(|&&it| it == cause).count())
}

fn entities(app: &mut App) -> usize {
    app.world_mut().query::<&Hull>().iter(app.world()).count()
}

fn main() {
    let mut app = new_game();
    (0..3 * FRAMES_PER_LEVEL - 50).for_each(|_| app.update());
    println!("{}\n", Pools::new(app.world_mut()).report());
    for (cause, ships) in CAUSES.iter().zip(losses(&app)) {
        println!("{ships:3} ships {cause:?}");
    }
    println!("{:3} entities are left", entities(&mut app));
}

#[test]
fn each_entity_goes_with_its_ship_however_that_goes() {
    let mut app = new_game();
    for _ in 0..FRAMES_PER_LEVEL + 50 {
        app.update();
        assert_eq!(entities(&mut app), app.world().resource::<Pooled<Ship>>().len());
    }
    assert!(losses(&app).iter().all(|&ships| ships > 0), "{:?}", losses(&app));
    let bullets = app.world().resource::<Pooled<Bullet>>().stats();
    assert!(bullets.peak_live > 20_000 && bullets.misses == 0, "{bullets:?}");
}
