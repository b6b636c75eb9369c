//! Explaining a desync.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use pool_core::{Handle, Poolable, Prefab, Registry, Reset};
use pool_sync::differences;
use serde::Serialize;

#[derive(Poolable, Clone, Serialize)]
#[pool(prefab, watched, max_live = 9, when_full = recycle_oldest)]
struct Ship {
    engine: Engine,
    route: Vec<u8>,
    stock: HashMap<String, u8>,
    seen: HashSet<u8>,
    target: Option<(u8, u8)>,
    #[pool(owns)]
    drone: Handle<Drone>,
}

#[derive(Reset, Clone, Serialize)]
struct Engine {
    #[reset = 1.0]
    heat: f32,
}

#[derive(Poolable, Clone, Serialize)]
#[pool(in_place)]
struct Drone(u8);

type Change = fn(&mut Registry, [ShipHandle; 3]);

fn world(tag: u8, change: impl FnOnce(&mut Registry, [ShipHandle; 3])) -> Registry {
    let mut pools = Registry::with_tag(tag);
    let ships = [(); 3].map(|()| pools.spawn::<Ship>(|ship| ship.seen.extend(0..20)));
    change(&mut pools, ships);
    pools
}

fn between(worlds: [Registry; 2]) -> Vec<String> {
    let [ours, theirs] = worlds.map(|it| it.snapshot::<(Ship, Drone)>().unwrap());
    let found: Vec<_> = differences(&ours, &theirs).iter().map(ToString::to_string).collect();
    assert_eq!(found.is_empty(), ours.checksum() == theirs.checksum());
    found
}

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn each_kind_of_difference_has_its_sentence() {
    let nothing: Change = |_, _| {};
    let cases: &[(Change, Change, &[&str])] = &[
        (nothing, nothing, &[]),
        (
            |it, ships| it[ships[0]].engine.heat = f32::NAN,
            |it, ships| it[ships[0]].engine.heat = -f32::NAN,
            &[],
        ),
        (
            nothing,
            |it, ships| it[ships[1]].engine.heat = 1.0000001,
            &["Ship 1, life 1: engine.heat is 1.0 here and 1.0000001 there"],
        ),
        (
            |it, ships| it[ships[0]].engine.heat = 0.0,
            |it, ships| it[ships[0]].engine.heat = -0.0,
            &["Ship 0, life 1: engine.heat is 0.0 here and -0.0 there"],
        ),
        (
            |it, ships| it[ships[0]].route = vec![1],
            |it, ships| it[ships[0]].route = vec![2, 3],
            &[
                "Ship 0, life 1: the length of route is 1 here and 2 there",
                "Ship 0, life 1: route[0] is 1 here and 2 there",
            ],
        ),
        (
            |it, ships| it[ships[0]].route = vec![1, 2, 3],
            |it, ships| it[ships[0]].route = vec![3, 1, 2],
            &["Ship 0, life 1: route has the same items here as there, but in another order"],
        ),
        (
            nothing,
            |it, ships| _ = it[ships[2]].stock.insert("ore".into(), 4),
            &["Ship 2, life 1: stock[\"ore\"] is missing here and 4 there"],
        ),
        (
            nothing,
            |it, ships| _ = it[ships[2]].seen.remove(&7),
            &["Ship 2, life 1: seen[7] is present here and missing there"],
        ),
        (
            nothing,
            |it, ships| it[ships[0]].target = Some((1, 2)),
            &["Ship 0, life 1: target is None here and Some([1, 2]) there"],
        ),
        (
            nothing,
            |it, _| _ = it.spawn::<Drone>(|_| {}),
            &["Drone 0, life 1: it is missing here and live there"],
        ),
        (
            nothing,
            |it, ships| _ = it.release_after(ships[0], SECOND),
            &["Ship 0, life 1: its timer is missing here and 1s there"],
        ),
        (
            |it, ships| ships[..2].iter().for_each(|&ship| _ = it.release_after(ship, SECOND)),
            |it, ships| {
                ships[..2].iter().rev().for_each(|&ship| _ = it.release_after(ship, SECOND))
            },
            &["Ship: in the order of expiry, slot 0 comes before slot 1 here, and after it there"],
        ),
        (nothing, |it, _| it.pool::<Ship>().retain_ordered(|_, _| true), &[]),
        (
            |it, ships| it[ships[0]].route.push(1),
            |it, ships| {
                it[ships[0]].route.push(1);
                it.pool::<Ship>().sort_by_key(|ship| ship.route.len())
            },
            &[
                "Ship: in the order of iteration, slot 0 comes before slot 1 here, and after it there",
            ],
        ),
        (
            nothing,
            |it, ships| _ = it.release(ships[2]),
            &[
                "Ship 2, life 1: it is live here and waiting for a drain (Released) there",
                "Ship: handle 1 of those to come is a new slot here and slot 2, life 2 there",
            ],
        ),
        (
            |it, _| _ = it.spawn::<Ship>(|_| {}),
            spawn_scout,
            &["Ship 3, life 1: its prefab is none here and \"scout\" there"],
        ),
    ];
    for (ours, theirs, expected) in cases {
        assert_eq!(between([world(1, ours), world(1, theirs)]), *expected);
    }
    assert_eq!(
        between([world(1, nothing), world(2, nothing)]),
        [
            "Ship: its tag is 1 here and 2 there; create both registries with one `Registry::with_tag`"
        ]
    );
}

fn spawn_scout(pools: &mut Registry, _: [ShipHandle; 3]) {
    let scout = Prefab::new(<Ship as pool_core::Fresh>::fresh()).named("scout");
    let scout =
        pools.find_prefab("scout").unwrap_or_else(|| pools.pool().add_prefab(scout).unwrap());
    pools.spawn_from(scout, |_| {});
}

#[test]
fn every_desync_of_random_games_is_explained() {
    let play = |seed, slip| {
        world(1, |pools, ships| {
            let mut random = Rng::with_seed(seed);
            for step in 0..12 {
                let ship = random.choice(ships).unwrap();
                match (random.u8(..9), step == slip) {
                    (_, true) => {}
                    (0, _) => _ = pools.pool().release(ship),
                    (1, _) => _ = pools.release_after(ship, SECOND),
                    (2, _) => _ = pools.tick(SECOND / 2),
                    (3, _) => _ = pools.drain_released::<Ship>(|_, _| {}),
                    (4, _) => spawn_scout(pools, ships),
                    (5, _) => pools.pool::<Drone>().shrink_slots(),
                    (6, _) => pools.pool::<Drone>().release_all(),
                    _ => {
                        let drone = pools.spawn(|_| {});
                        pools.get_mut(ship).into_iter().for_each(|ship| ship.drone = drone);
                    }
                }
            }
        })
    };
    let found: Vec<_> =
        (0..400).map(|seed| between([play(seed, 99), play(seed, seed % 12)])).collect();
    let unexplained = found.iter().flatten().find(|it| it.contains("not in anything"));
    assert_eq!(unexplained, None);
    assert!((100..380).contains(&found.iter().filter(|it| !it.is_empty()).count()));
}
