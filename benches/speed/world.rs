//! Owners, drains and side tables, against `slotmap` doing the same by hand.

use pool_benches::objects::{IN_PLACE, Object, PACKED, Plain, PlainInPlace};
use pool_benches::scripts::Picker;
use pool_core::{Handle, Host, Pool, Poolable, Registry, SecondaryMap};
use slotmap::{DefaultKey, DenseSlotMap, SlotMap};

use crate::race::{Contestant, race};
use crate::stores::repeats;
use crate::table::{Against, Tables, at_headline_size};

/// In each frame every ship and turret moves. A ship that runs out of frames takes its turrets with
/// it, is seen to go, and is replaced.
trait Fleet: 'static {
    fn launch(&mut self, id: u32, frames: u32);
    /// Returns the sum of the ids that left.
    fn frame(&mut self) -> u64;
}

/// Sixty frames on average. It depends on the id alone, so the order of launches does not matter.
fn next_life(id: u32) -> (u32, u32) {
    let id = id.wrapping_mul(0x9e37_79b1).wrapping_add(1);
    (id, 10 + (id >> 8) % 101)
}

/// Declares a fleet in a registry and one in a derived host, whose ships and turrets have one
/// layout.
macro_rules! pooled {
    ($fleet:ident, $host:ident, $ship:ident $(, $layout:ident)?; $turret:ty) => {
        #[derive(Poolable)]
        #[pool(watched $(, $layout)?)]
        pub(crate) struct $ship {
            body: Plain,
            #[pool(owns)]
            turrets: [Handle<$turret>; 2],
        }

        impl $ship {
            #[inline(always)]
            pub(crate) fn launch(pools: &mut Registry, id: u32, frames: u32) {
                let (ships, turrets) = pools.pools::<($ship, $turret)>();
                Self::launch_in(ships, turrets, id, frames);
            }

            #[inline(always)]
            fn launch_in(ships: &mut Pool<Self>, turrets: &mut Pool<$turret>, id: u32, frames: u32) {
                ships.spawn(|ship| {
                    ship.body.fill(id, frames);
                    ship.turrets = [turrets.spawn(|it| it.fill(id, 0)), turrets.spawn(|it| it.fill(id, 0))];
                });
            }
        }

        #[derive(Default, Host)]
        struct $host {
            ships: Pool<$ship>,
            turrets: Pool<$turret>,
        }

        impl Fleet for $host {
            #[inline(always)]
            fn launch(&mut self, id: u32, frames: u32) {
                $ship::launch_in(&mut self.ships, &mut self.turrets, id, frames);
            }

            #[inline(never)]
            fn frame(&mut self) -> u64 {
                self.turrets.values_mut().for_each(|turret| _ = turret.body().step());
                self.ships.retain(|_, ship| ship.body.step());
                self.settle();
                let mut sum = 0;
                self.drain_released::<$ship>(|ship, fleet| {
                    sum += u64::from(ship.body.id);
                    let (id, frames) = next_life(ship.body.id);
                    fleet.launch(id, frames);
                });
                sum + self.turrets.len() as u64
            }
        }

        struct $fleet(Registry);

        impl Fleet for $fleet {
            fn launch(&mut self, id: u32, frames: u32) {
                $ship::launch(&mut self.0, id, frames);
            }

            #[inline(never)]
            fn frame(&mut self) -> u64 {
                let Self(pools) = self;
                pools.iter_mut::<$turret>().for_each(|(_, turret)| _ = turret.body().step());
                pools.pool::<$ship>().retain(|_, ship| ship.body.step());
                pools.settle();
                let mut sum = 0;
                pools.drain_released::<$ship>(|ship, pools| {
                    sum += u64::from(ship.body.id);
                    let (id, frames) = next_life(ship.body.id);
                    $ship::launch(pools, id, frames);
                });
                sum + pools.iter::<$turret>().len() as u64
            }
        }
    };
}

pooled!(Packed, PackedHost, Ship; Plain);
pooled!(InPlace, InPlaceHost, ShipInPlace, in_place; PlainInPlace);

macro_rules! by_hand {
    ($name:ident, $map:ident) => {
        #[derive(Default)]
        struct $name {
            ships: $map<DefaultKey, (Plain, [DefaultKey; 2])>,
            turrets: $map<DefaultKey, Plain>,
            lost: Vec<u32>,
        }

        impl Fleet for $name {
            #[inline(always)]
            fn launch(&mut self, id: u32, frames: u32) {
                let turrets = [
                    self.turrets.insert(Plain::new(id, 0)),
                    self.turrets.insert(Plain::new(id, 0)),
                ];
                self.ships.insert((Plain::new(id, frames), turrets));
            }

            #[inline(never)]
            fn frame(&mut self) -> u64 {
                self.turrets.values_mut().for_each(|turret| _ = turret.step());
                self.ships.retain(|_, (body, turrets)| {
                    let lives = body.step();
                    if !lives {
                        turrets.iter().for_each(|&turret| _ = self.turrets.remove(turret));
                        self.lost.push(body.id);
                    }
                    lives
                });
                let mut sum = 0;
                while let Some(lost) = self.lost.pop() {
                    sum += u64::from(lost);
                    let (id, frames) = next_life(lost);
                    self.launch(id, frames);
                }
                sum + self.turrets.len() as u64
            }
        }
    };
}

by_hand!(Sparse, SlotMap);
by_hand!(Dense, DenseSlotMap);

fn admiral(name: &'static str, mut fleet: impl Fleet, ships: usize) -> Contestant<'static, usize> {
    (0..ships as u32).map(next_life).for_each(|(id, frames)| fleet.launch(id, frames));
    (0..120).for_each(|_| _ = fleet.frame());
    (name, Box::new(move |&frames| (0..frames).map(|_| fleet.frame()).sum()))
}

fn fleets(tables: &mut Tables, sizes: &[usize]) {
    for &ships in sizes {
        let in_hosts = [
            admiral(PACKED, PackedHost::default(), ships),
            admiral(IN_PLACE, InPlaceHost::default(), ships),
        ];
        let in_registries = [
            admiral(PACKED, Packed(Registry::new()), ships),
            admiral(IN_PLACE, InPlace(Registry::new()), ships),
        ];
        for (work, ours, least) in [
            ("Frame with owners and a drain, in a derived host", in_hosts, Some(0.9)),
            ("Frame with owners and a drain", in_registries, None),
        ] {
            let mut contestants = Vec::from(ours);
            contestants.push(admiral("SlotMap", Sparse::default(), ships));
            contestants.push(admiral("DenseSlotMap", Dense::default(), ships));
            let (frames, goals) = (2 * repeats(ships), [(Against::Peer("SlotMap"), [least; 2])]);
            let times = race(frames, || frames, contestants);
            tables.row(work, Some(ships), &times, at_headline_size(ships, &goals));
        }
    }
}

/// Gives each id a value, or reads it.
macro_rules! side_table {
    ($name:literal, $map:ty, $keys:expr, $inserts:expr, |$replaced:ident| $old:expr) => {{
        let keys: Vec<_> = $keys.collect();
        let mut map: $map = keys.iter().map(|&key| (key, 1)).collect();
        let play: Box<dyn FnMut(&Vec<u32>) -> u64> = if $inserts {
            Box::new(move |ids| {
                let replaced = ids.iter().map(|&id| map.insert(keys[id as usize], id.into()));
                replaced.map(|$replaced| $old).sum()
            })
        } else {
            Box::new(move |ids| ids.iter().map(|&id| map.get(keys[id as usize]).unwrap()).sum())
        };
        ($name, play)
    }};
}

fn side_tables(tables: &mut Tables, sizes: &[usize]) {
    for (work, inserts) in [("SecondaryMap look-up", false), ("SecondaryMap insert", true)] {
        for &live in sizes {
            let (mut pool, mut slots) = (Pool::<Plain>::new(), SlotMap::new());
            let (handles, keys) =
                ((0..live).map(|_| pool.spawn(|_| {})), (0..live).map(|_| slots.insert(())));
            let contestants = vec![
                side_table!("pool-core", SecondaryMap<Plain, u64>, handles, inserts, |it| it.unwrap().unwrap()),
                side_table!("slotmap's", slotmap::SecondaryMap<DefaultKey, u64>, keys, inserts, |it| it.unwrap()),
            ];
            let mut picker = Picker::new(live);
            let times = race(
                live * repeats(live),
                || picker.distinct(live).repeat(repeats(live)),
                contestants,
            );
            tables.row(
                work,
                Some(live),
                &times,
                at_headline_size(live, &[(Against::Fastest, [Some(0.9), None])]),
            );
        }
    }
}

pub(crate) fn all(tables: &mut Tables, sizes: &[usize]) {
    tables.section("A world: ships that own two turrets each, and side tables");
    fleets(tables, sizes);
    side_tables(tables, sizes);
}
