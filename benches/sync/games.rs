//! The games whose objects are sent: the arena, which is easy to predict, and traffic, which is
//! not.

use fastrand::Rng;
use pool_core::{Host, Pool, Poolable};
use pool_sync::SyncSet;
use serde::{Deserialize, Serialize};

use crate::arena::{self, Arena, Bullet, Crate, Ship};
use crate::baselines::{Field, Fields, Records};

pub(crate) trait Game {
    type Shared: SyncSet;
    type Pools: Host + Default;

    fn step(&mut self);
    fn pools(&self) -> &Self::Pools;
    /// The objects in `postcard`, in the memory of `old`.
    fn records(pools: &Self::Pools, old: Records) -> Records;
    fn fields(pools: &Self::Pools) -> Fields;
}

fn fields_of<T>(
    pool: &Pool<T>,
    fields: fn(&T) -> Vec<Field>,
) -> impl Iterator<Item = (u64, Vec<Field>)> {
    pool.iter().map(move |(handle, object)| (handle.to_bits(), fields(object)))
}

impl Game for Arena {
    type Shared = arena::Shared;
    type Pools = arena::Pools;

    fn step(&mut self) {
        Arena::step(self);
    }

    fn pools(&self) -> &arena::Pools {
        &self.pools
    }

    fn records(pools: &arena::Pools, old: Records) -> Records {
        old.with(0, &pools.bullets).with(1, &pools.ships).with(2, &pools.crates)
    }

    fn fields(pools: &arena::Pools) -> Fields {
        let bullets = fields_of(&pools.bullets, |it| {
            let numbers =
                [it.ticks_left.into(), it.damage.into(), it.owner.to_bits()].map(Field::varint);
            it.at.into_iter().chain(it.speed).map(Field::f32).chain(numbers).collect()
        });
        let ships = fields_of(&pools.ships, |it| {
            let floats = it.at.into_iter().chain(it.speed).chain([it.heading]).map(Field::f32);
            floats
                .chain([Field::varint(it.hull)])
                .chain(it.name.bytes().map(Field::varint))
                .collect()
        });
        let crates = fields_of(&pools.crates, |it| {
            it.at
                .map(Field::f32)
                .into_iter()
                .chain(it.items.iter().copied().map(Field::varint))
                .collect()
        });
        bullets.chain(ships).chain(crates).collect()
    }
}

pub(crate) type ArenaObjects = (Vec<(u64, Bullet)>, Vec<(u64, Ship)>, Vec<(u64, Crate)>);

pub(crate) fn load_arena(records: &Records, objects: &mut ArenaObjects) {
    records.load(0, &mut objects.0);
    records.load(1, &mut objects.1);
    records.load(2, &mut objects.2);
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
pub(crate) struct Car {
    distance: f64,
    speed: f64,
    acceleration: f64,
    wanted_speed: f64,
}

#[derive(Default, Host)]
pub(crate) struct Road {
    cars: Pool<Car>,
}

/// Two hundred cars on a ring road. Each follows the one ahead, and each driver's foot is unsteady.
pub(crate) struct Traffic(Road, Rng);

const ROAD_LENGTH: f64 = 6000.0;

impl Traffic {
    pub(crate) fn new() -> Self {
        let (mut road, mut random) = (Road::default(), Rng::with_seed(2));
        road.cars.spawn_many(200, |index, car| {
            (car.distance, car.wanted_speed) = (30.0 * index as f64, 20.0 + 10.0 * random.f64())
        });
        let mut traffic = Self(road, random);
        (0..600).for_each(|_| traffic.step());
        traffic
    }
}

impl Game for Traffic {
    type Shared = Car;
    type Pools = Road;

    fn step(&mut self) {
        let cars = self.0.cars.as_mut_slice();
        for index in 0..cars.len() {
            let (ahead, car) = (cars[(index + 1) % cars.len()].distance, &mut cars[index]);
            let crowding = (2.0 + 1.5 * car.speed) / (ahead - car.distance).rem_euclid(ROAD_LENGTH);
            car.acceleration = 1.0 - (car.speed / car.wanted_speed).powi(4) - crowding * crowding
                + self.1.f64()
                - 0.5;
            car.speed = (car.speed + car.acceleration / 60.0).max(0.0);
            car.distance = (car.distance + car.speed / 60.0) % ROAD_LENGTH;
        }
    }

    fn pools(&self) -> &Road {
        &self.0
    }

    fn records(road: &Road, old: Records) -> Records {
        old.with(0, &road.cars)
    }

    fn fields(road: &Road) -> Fields {
        fields_of(&road.cars, |it| {
            [it.distance, it.speed, it.acceleration, it.wanted_speed].map(Field::f64).into()
        })
        .collect()
    }
}
