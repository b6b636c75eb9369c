//! The game: ships that steer at random, the bullets that they fire, and crates that seldom change.
//! Nothing here knows of the network.

use std::f32::consts::TAU;

use fastrand::Rng;
use pool_core::{Host, Pool, Poolable};
use serde::{Deserialize, Serialize};

pub(crate) const TICKS_PER_SECOND: u32 = 60;

#[derive(Poolable, Clone, Serialize, Deserialize)]
pub(crate) struct Bullet {
    pub(crate) at: [f32; 2],
    pub(crate) speed: [f32; 2],
    pub(crate) ticks_left: u16,
    pub(crate) damage: u16,
    pub(crate) owner: ShipHandle,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(rollback)]
pub(crate) struct Ship {
    pub(crate) at: [f32; 2],
    pub(crate) speed: [f32; 2],
    pub(crate) heading: f32,
    pub(crate) hull: u16,
    pub(crate) name: String,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(rollback)]
pub(crate) struct Crate {
    pub(crate) at: [f32; 2],
    pub(crate) items: Vec<u16>,
}

pub(crate) type Shared = (Bullet, Ship, Crate);

#[derive(Default, Host)]
pub(crate) struct Pools {
    pub(crate) bullets: Pool<Bullet>,
    pub(crate) ships: Pool<Ship>,
    pub(crate) crates: Pool<Crate>,
}

pub(crate) struct Arena {
    pub(crate) pools: Pools,
    scale: usize,
    random: Rng,
}

impl Arena {
    /// An arena in which the battle has been going for some seconds. At a `scale` of 1, it has 200
    /// ships, 5,000 crates and about 9,500 bullets.
    pub(crate) fn new(scale: usize) -> Self {
        let (mut pools, mut random) = (Pools::default(), Rng::with_seed(1));
        pools.ships.spawn_many(200 * scale, |index, ship| {
            ship.at = [(); 2].map(|()| random.f32() * 4000.0);
            (ship.hull, ship.name) = (100, format!("ship {index}"));
        });
        pools.crates.spawn_many(5000 * scale, |_, it| {
            it.at = [(); 2].map(|()| random.f32() * 4000.0);
            it.items = vec![random.u16(..500); 4];
        });
        let mut arena = Self { pools, scale, random };
        (0..300).for_each(|_| arena.step());
        arena
    }

    pub(crate) fn step(&mut self) {
        let Self { pools: Pools { bullets, ships, crates }, scale, random } = self;
        for ship in ships.values_mut() {
            ship.heading += (random.f32() - 0.5) * 0.2;
            ship.speed = toward(ship.heading, 80.0);
            fly(&mut ship.at, ship.speed);
        }
        bullets.spawn_many(80 * *scale, |_, bullet| {
            let owner = ships.handles()[random.usize(..ships.len())];
            let (speed, ticks_left) = (toward(random.f32() * TAU, 300.0), random.u16(60..=180));
            *bullet = Bullet { at: ships[owner].at, speed, ticks_left, damage: 10, owner };
        });
        bullets.retain(|_, bullet| {
            fly(&mut bullet.at, bullet.speed);
            bullet.ticks_left -= 1;
            bullet.ticks_left > 0
        });
        for _ in 0..5 * *scale {
            let looted = crates.handles()[random.usize(..crates.len())];
            crates[looted].items[random.usize(..4)] = random.u16(..500);
        }
    }
}

fn toward(angle: f32, speed: f32) -> [f32; 2] {
    [angle.cos() * speed, angle.sin() * speed]
}

fn fly(at: &mut [f32; 2], speed: [f32; 2]) {
    for axis in 0..2 {
        at[axis] += speed[axis] / TICKS_PER_SECOND as f32;
    }
}
