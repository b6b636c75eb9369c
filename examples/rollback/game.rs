//! The rules: carriers that own drones, which fire bolts. Nothing here knows of the network.

use std::time::Duration;

use pool_core::{Cause, Poolable, Registry};
use serde::Serialize;

pub(crate) const FRAME: Duration = Duration::from_millis(20);
pub(crate) const CARRIERS: usize = 24;
const MOST_DRONES_EACH: usize = 3;
const DRONES: usize = CARRIERS * MOST_DRONES_EACH;
const BOLTS: usize = 128;
const WAKE: usize = 8;

#[derive(Poolable, Clone, Serialize)]
#[pool(rollback, watched, max_live = CARRIERS, lifetime = 1.5)]
pub(crate) struct Carrier {
    position: i32,
    /// -1 or 1: the way that it flies.
    side: i32,
    #[reset = 5]
    hull: i32,
    wake: Vec<i32>,
    #[pool(owns)]
    drones: Vec<DroneHandle>,
}

#[derive(Poolable, Clone, Serialize)]
#[pool(max_live = DRONES)]
pub(crate) struct Drone {
    carrier: CarrierHandle,
    pub(crate) charge: u32,
}

#[derive(Poolable, Clone, Serialize)]
#[pool(max_live = BOLTS, when_full = recycle_oldest, lifetime = 0.4)]
pub(crate) struct Bolt {
    position: i32,
    side: i32,
}

pub(crate) type World = (Carrier, Drone, Bolt);

/// How many drones a player launches a carrier with, or 0 for no launch.
pub(crate) type Input = u8;

pub(crate) fn new_world() -> Registry {
    // One tag, so that the peers agree on the bits of every handle.
    Registry::with_tag(1)
}

/// Fills every pool and every buffer to its limit.
pub(crate) fn crowd(pools: &mut Registry) {
    (0..CARRIERS).for_each(|_| launch(pools, 1, MOST_DRONES_EACH));
    pools.iter_mut::<Carrier>().for_each(|(_, carrier)| carrier.wake.resize(WAKE, 0));
    (0..BOLTS).for_each(|_| _ = pools.spawn::<Bolt>(|_| {}));
}

/// It tells `explode` where each carrier is shot down.
pub(crate) fn step(pools: &mut Registry, inputs: [Input; 2], mut explode: impl FnMut(i32)) {
    for (drones, side) in inputs.into_iter().zip([-1, 1]).filter(|&(drones, _)| drones > 0) {
        launch(pools, side, usize::from(drones).min(MOST_DRONES_EACH));
    }
    fight(pools);
    pools.tick(FRAME);
    pools.drain_released::<Carrier>(|carrier, _| {
        if carrier.cause() == Cause::Released {
            explode(carrier.position);
        }
    });
}

fn launch(pools: &mut Registry, side: i32, escort: usize) {
    let (carriers, drones) = pools.pools::<(Carrier, Drone)>();
    let Ok(carrier) = carriers.try_spawn(|it| (it.position, it.side) = (-150 * side, side)) else {
        return;
    };
    for _ in 0..escort {
        carriers[carrier].drones.push(drones.spawn(|drone| drone.carrier = carrier));
    }
}

fn fight(pools: &mut Registry) {
    let (carriers, drones, bolts) = pools.pools::<(Carrier, Drone, Bolt)>();
    for drone in drones.as_mut_slice() {
        drone.charge += 1;
        if drone.charge.is_multiple_of(12) {
            let Carrier { position, side, .. } = carriers[drone.carrier];
            bolts.spawn(|bolt| *bolt = Bolt { position, side });
        }
    }
    bolts.retain(|_, bolt| {
        bolt.position += 9 * bolt.side;
        let is_hit =
            |it: &&mut Carrier| it.side != bolt.side && it.position.abs_diff(bolt.position) < 6;
        carriers.as_mut_slice().iter_mut().find(is_hit).map(|carrier| carrier.hull -= 1).is_none()
    });
    carriers.retain(|_, carrier| {
        carrier.wake.truncate(WAKE - 1);
        carrier.wake.insert(0, carrier.position);
        carrier.position += 2 * carrier.side;
        carrier.hull > 0
    });
}
