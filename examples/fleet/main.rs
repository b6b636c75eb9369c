//! Ships that own turrets and a trail, among asteroids that split. However a ship goes, its children
//! go with it, and its physics body is removed.
//!
//! The pools are fields of one struct, which derives `Host`.
//!
//! With `--features physics` the bodies are `rapier2d`'s.

#[cfg_attr(feature = "physics", path = "rapier.rs")]
#[cfg_attr(not(feature = "physics"), path = "drift.rs")]
mod physics;

use std::collections::HashMap;
use std::time::Duration;

use fastrand::Rng;
use glam::Vec2;
use pool_core::{Cause, Host, Pool, Poolable, SecondaryMap};

use crate::physics::{Body, Physics};

const FRAME: Duration = Duration::from_micros(16_667);
const FRAMES_PER_LEVEL: u32 = 900;
const SHIP_RADIUS: f32 = 1.0;
const GUN_RANGE: f32 = 9.0;
const MOST_ASTEROIDS: usize = 40;

/// It leaves when it crashes, runs out of fuel, makes way for a newer one, or the level ends.
#[derive(Poolable)]
#[pool(watched, max_live = 12, when_full = recycle_oldest, lifetime = 4.0)]
struct Ship {
    #[pool(owns)]
    turrets: Vec<TurretHandle>,
    #[pool(owns)]
    trail: TrailHandle,
}

#[derive(Poolable)]
struct Turret {
    ship: ShipHandle,
    reloading: u32,
}

#[derive(Poolable)]
struct Trail(Vec<Vec2>);

#[derive(Poolable)]
#[pool(watched, max_live = MOST_ASTEROIDS, when_full = recycle_oldest)]
struct Asteroid {
    position: Vec2,
    #[reset = 4.0]
    radius: f32,
}

#[derive(Host)]
struct Fleet {
    ships: Pool<Ship>,
    turrets: Pool<Turret>,
    trails: Pool<Trail>,
    asteroids: Pool<Asteroid>,
    physics: Physics,
    bodies: SecondaryMap<Ship, Body>,
    losses: HashMap<Cause, u32>,
    splits: u32,
    random: Rng,
}

impl Fleet {
    fn new() -> Self {
        Self {
            ships: Pool::new(),
            turrets: Pool::new(),
            trails: Pool::new(),
            asteroids: Pool::new(),
            physics: Physics::default(),
            bodies: SecondaryMap::new(),
            losses: HashMap::new(),
            splits: 0,
            random: Rng::with_seed(3),
        }
    }

    fn step(&mut self, frame: u32) {
        if frame.is_multiple_of(FRAMES_PER_LEVEL) {
            self.release_all();
        }
        // Every other level is launched faster than the pool has room for.
        if frame.is_multiple_of(if frame / FRAMES_PER_LEVEL % 2 == 1 { 10 } else { 40 }) {
            self.launch();
        }
        while self.asteroids.len() < MOST_ASTEROIDS {
            let position = self.somewhere();
            self.asteroids.spawn(|asteroid| asteroid.position = position);
        }
        self.fly();
        self.shoot();
        self.tick(FRAME);
        self.clear_up();
    }

    fn somewhere(&mut self) -> Vec2 {
        Vec2::new(self.random.f32(), self.random.f32()) * 200.0
    }

    fn launch(&mut self) {
        let (position, goal) = (self.somewhere(), self.somewhere());
        let ship = self.ships.spawn_with_handle(|handle, ship| {
            ship.trail = self.trails.spawn(|_| {});
            ship.turrets.extend((0..2).map(|_| self.turrets.spawn(|turret| turret.ship = handle)));
        });

        // If that evicted a ship, the new one has its slot before any drain has seen it go.
        let body = self.physics.add(position, (goal - position) / 4.0, SHIP_RADIUS);
        if let Some(evicted) = self.bodies.insert(ship, body).expect("the ship is new") {
            self.physics.remove(evicted);
            self.settle(); // its turrets may fire no more
        }
    }

    fn fly(&mut self) {
        self.physics.step(FRAME);
        self.for_each_handle::<Ship>(|ship, fleet| {
            let at = fleet.physics.position(fleet.bodies[ship]);
            fleet.trails[fleet.ships[ship].trail].0.push(at);
            let is_hit = |rock: &Asteroid| rock.position.distance(at) <= rock.radius + SHIP_RADIUS;
            if fleet.asteroids.values().any(is_hit) {
                fleet.release(ship);
            }
        });
    }

    fn shoot(&mut self) {
        for turret in self.turrets.values_mut() {
            turret.reloading = turret.reloading.saturating_sub(1);
            let at = self.physics.position(self.bodies[turret.ship]);
            let target =
                self.asteroids.iter().find(|(_, rock)| rock.position.distance(at) < GUN_RANGE);
            if let Some((target, _)) = target.filter(|_| turret.reloading == 0) {
                self.asteroids.release(target);
                turret.reloading = 60;
            }
        }
    }

    fn clear_up(&mut self) {
        self.drain_released::<Ship>(|ship, fleet| {
            *fleet.losses.entry(ship.cause()).or_default() += 1;
            if let Some(body) = fleet.bodies.remove(ship.handle()) {
                fleet.physics.remove(body);
            }
        });
        // In a full pool a half evicts the oldest asteroid, which leaves for another cause.
        self.drain_released::<Asteroid>(|whole, fleet| {
            if whole.cause() == Cause::Released && whole.radius > 1.0 {
                fleet.splits += 1;
                for side in [-Vec2::X, Vec2::X] {
                    let (position, radius) =
                        (whole.position + side * whole.radius, whole.radius / 2.0);
                    fleet.asteroids.spawn(|half| *half = Asteroid { position, radius });
                }
            }
        });
    }
}

const CAUSES: [Cause; 4] = [Cause::Released, Cause::Expired, Cause::Evicted, Cause::Cleared];

fn main() {
    let mut fleet = Fleet::new();
    (0..4 * FRAMES_PER_LEVEL).for_each(|frame| fleet.step(frame));
    println!("{}\n", fleet.report());
    println!("ships lost       {:?}", CAUSES.map(|cause| (cause, fleet.losses[&cause])));
    println!("asteroids split  {}", fleet.splits);
    println!("physics bodies   {}", fleet.physics.len());
}

#[test]
fn no_turret_trail_or_body_outlives_its_ship_however_the_ship_goes() {
    let mut fleet = Fleet::new();
    for frame in 0..=2 * FRAMES_PER_LEVEL {
        fleet.step(frame);
        let Fleet { ships, turrets, trails, physics, bodies, .. } = &fleet;
        assert!(turrets.values().all(|turret| ships.contains(turret.ship)));
        assert!(bodies.keys().all(|ship| ships.contains(ship)));
        assert_eq!(turrets.len(), 2 * ships.len());
        assert_eq!([trails.len(), physics.len()], [ships.len(); 2]);
    }
    assert!(CAUSES.iter().all(|cause| fleet.losses.contains_key(cause)), "{:?}", fleet.losses);
}

#[test]
fn an_asteroid_splits_in_a_full_pool_and_the_one_that_makes_way_does_not() {
    let mut fleet = Fleet::new();
    let rocks: Vec<_> = (0..MOST_ASTEROIDS).map(|_| fleet.asteroids.spawn(|_| {})).collect();
    fleet.release(rocks[5]);
    (0..2).for_each(|_| fleet.clear_up());
    let halves = fleet.asteroids.values().filter(|rock| rock.radius == 2.0).count();
    assert_eq!((fleet.splits, halves, fleet.asteroids.contains(rocks[0])), (1, 2, false));
}
