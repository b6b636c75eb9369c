//! A game of many kinds of value, over a seeded link that loses, repeats, reorders, delays and
//! damages.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use pool_core::{AnyHandle, Handle, Poolable, Registry};
use pool_sync::{Ack, Event, Peer, Server, SyncError};
use serde::{Deserialize, Serialize};

use crate::support::{Link, contents};

#[derive(Clone, Default, Serialize, Deserialize)]
enum Order {
    #[default]
    Wait,
    Follow(AnyHandle),
    Go(f64, f64),
    Say {
        text: String,
        then: Option<Box<Order>>,
    },
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(watched)]
struct Ship {
    at: [f32; 2],
    trail: Vec<(i16, f32)>,
    order: Order,
    stock: BTreeMap<String, Vec<u8>>,
    marks: Vec<()>,
    odd: (i128, u64, i8, char, bool, Option<()>),
    #[pool(owns)]
    drones: Vec<DroneHandle>,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(in_place, lifetime = 0.7, max_live = 150, when_full = recycle_oldest)]
struct Drone {
    height: f64,
    age: u16,
    mother: ShipHandle,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
struct Beacon;

type Shared = (Ship, (Drone, Beacon));

fn float(random: &mut Rng) -> f64 {
    let odd = [f64::NAN, -f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, f64::MAX, 5e-324, 3e38];
    random.choice(odd).filter(|_| random.bool()).unwrap_or_else(|| f64::from_bits(random.u64(..)))
}

fn order(random: &mut Rng, ship: ShipHandle) -> Order {
    match random.u8(..4) {
        0 => Order::Wait,
        1 => Order::Follow(ship.into()),
        2 => Order::Go(float(random), float(random)),
        _ => Order::Say {
            text: "héllo, ".repeat(random.usize(..4)),
            then: random.bool().then(|| order(random, ship).into()),
        },
    }
}

fn play(pools: &mut Registry, random: &mut Rng) {
    if pools.count::<Ship>() < random.usize(..40) {
        pools.spawn::<Ship>(|_| {});
        pools.spawn::<Beacon>(|_| {});
    }
    let (ships, drones) = pools.pools::<(Ship, Drone)>();
    drones
        .values_mut()
        .for_each(|it| (it.height, it.age) = (it.height + 0.3, it.age.wrapping_sub(1)));
    ships.retain(|handle, ship| {
        ship.at[0] += (handle.slot() % 2) as f32 / 7.0;
        match random.u8(..40) {
            0 => ship.at[1] = f32::from_bits(random.u32(..) | (0x7f80_0000 * random.u32(..2))),
            1..5 => ship.trail.push((random.i16(..), float(random) as f32)),
            5 => ship.trail.truncate(random.usize(..3)),
            6..9 => ship.order = order(random, handle),
            9 => _ = ship.stock.insert(random.alphabetic().into(), vec![7; random.usize(..20)]),
            10 => _ = ship.stock.pop_first(),
            11 => ship.marks.resize(random.usize(..5), ()),
            12 => {
                ship.odd = (
                    random.i128(..),
                    random.u64(..),
                    random.i8(..),
                    random.char(..),
                    random.bool(),
                    random.bool().then_some(()),
                )
            }
            13..19 => ship
                .drones
                .push(drones.spawn(|it| (it.height, it.mother) = (float(random), handle))),
            19 => {
                (ship.trail, ship.order, ship.marks) = (vec![(1, 2.0); 4], Order::Wait, vec![(); 9])
            }
            _ => {}
        }
        random.u8(..60) > 0
    });
    pools.retain::<Beacon>(|_, _| random.u8(..30) > 0);
    pools.tick(Duration::from_millis(16));
    pools.drain_released::<Ship>(|_, _| {});
}

type Shown = HashMap<AnyHandle, Vec<u8>>;

fn all_in(pools: &Registry) -> Shown {
    fn of<T: Poolable + Serialize>(pools: &Registry) -> impl Iterator<Item = (AnyHandle, Vec<u8>)> {
        contents::<T>(pools)
            .into_iter()
            .map(|(bits, it)| (Handle::<T>::from_bits(bits).unwrap().into(), it))
    }
    of::<Ship>(pools).chain(of::<Drone>(pools)).chain(of::<Beacon>(pools)).collect()
}

fn events_between(before: &Shown, now: &Shown) -> HashSet<Event> {
    let left = before.keys().filter(|it| !now.contains_key(it)).map(|&it| Event::Left(it));
    let others = now.iter().filter_map(|(&handle, object)| match before.get(&handle) {
        None => Some(Event::Appeared(handle)),
        Some(old) => (old != object).then_some(Event::Changed(handle)),
    });
    left.chain(others).collect()
}

/// One direction of the link. Each item comes with the tick at which it arrives.
struct Wire<T>(Vec<(usize, T)>);

impl<T: Clone> Wire<T> {
    fn send(&mut self, item: &T, tick: usize, random: &mut Rng) {
        for _ in 0..*random.choice(&[0, 1, 1, 1, 2]).unwrap() {
            let delay = if random.u8(..30) == 0 { random.usize(..100) } else { random.usize(..6) };
            self.0.push((tick + delay, item.clone()));
        }
    }

    fn receive(&mut self, tick: usize, random: &mut Rng) -> Vec<T> {
        random.shuffle(&mut self.0);
        let arrived: Vec<_>;
        (arrived, self.0) = self.0.drain(..).partition(|(due, _)| *due <= tick);
        arrived.into_iter().map(|(_, item)| item).collect()
    }
}

#[test]
fn after_each_packet_the_client_has_exactly_what_the_server_showed() {
    let (mut applied, mut old, mut damaged) = (0, 0, 0);
    for seed in 0..2 {
        let (mut random, mut pools, mut link) =
            (Rng::with_seed(seed), Registry::new(), Link::<Shared>::new());
        let (mut down, mut up) =
            (Wire::<(Vec<u8>, Shown, usize)>(Vec::new()), Wire::<Ack>(Vec::new()));
        let (mut last_shown, mut last_applied) = (Shown::new(), 0);
        for tick in 1..900 {
            if tick == 500 || tick == 700 {
                // The client reconnects with its used pools, the second time to a server that has
                // restarted.
                if tick == 700 {
                    assert!(last_applied > 670, "the client was in step before");
                    (pools, link.server) = (Registry::new(), Server::new());
                }
                (link.peer, link.client) = (Peer::new(), Default::default());
                down.0.clear();
            }
            play(&mut pools, &mut random);
            link.server.capture(&pools).unwrap();
            let (mut shown, mut packet) = (all_in(&pools), Vec::new());
            if seed % 2 == 0 {
                let phase = tick / 25;
                shown.retain(|handle, _| {
                    (format!("{handle:?}").bytes().map(usize::from).sum::<usize>() + phase) % 3 != 0
                });
                link.server.write_visible(
                    &mut link.peer,
                    |it| shown.contains_key(&it),
                    &mut packet,
                );
            } else {
                link.server.write(&mut link.peer, &mut packet);
            }
            // Each direction is down for longer than either end remembers, and the two outages
            // overlap.
            if !(180..280).contains(&tick) {
                down.send(&(packet, shown, tick), tick, &mut random);
            }

            for (mut packet, shown, written) in down.receive(tick, &mut random) {
                if random.u8(..10) == 0 {
                    let (before, at) = (all_in(&link.mirror), random.usize(..packet.len()));
                    if random.bool() {
                        packet.truncate(at)
                    } else {
                        packet[at] ^= random.u8(1..)
                    }
                    assert_eq!(link.apply(&packet), Err(SyncError::Damaged));
                    assert!(all_in(&link.mirror) == before);
                    damaged += 1;
                    continue;
                }
                if written > last_applied && random.u8(..4) == 0 {
                    play(&mut link.mirror, &mut random);
                }
                if link.client.ack() == Ack::default() {
                    // A new client knows which objects its pools hold, but not their values.
                    last_shown =
                        all_in(&link.mirror).into_keys().map(|it| (it, Vec::new())).collect();
                }
                match link.apply(&packet) {
                    Ok(true) => {
                        assert!(
                            written > last_applied && all_in(&link.mirror) == shown,
                            "seed {seed}, tick {tick}"
                        );
                        assert_eq!(
                            link.client.events().collect::<HashSet<_>>(),
                            events_between(&last_shown, &shown)
                        );
                        (last_shown, last_applied, applied) = (shown, written, applied + 1);
                    }
                    Ok(false) => {
                        old +=
                            usize::from(written <= last_applied && link.client.events().len() == 0)
                    }
                    Err(error) => panic!("seed {seed}, tick {tick}: {error}"),
                }
            }
            if !(100..200).contains(&tick) {
                up.send(&link.client.ack(), tick, &mut random);
            }
            up.receive(tick, &mut random).into_iter().for_each(|ack| link.peer.acknowledge(ack));
        }
        assert!(last_applied > 870 && link.peer.in_flight() < 30, "seed {seed} ends in step");
    }
    assert!(applied > 500 && old > 250 && damaged > 75, "{applied}, {old}, {damaged}");
}
