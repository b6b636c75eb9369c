//! What a checksum covers, and what it does not.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use allocation_counter::measure;
use pool_core::{Handle, Pool, PoolBuilder, Poolable, Prefab, WhenFull};
use serde::Serialize;

use crate::support::{Item, item, secs};

#[derive(Poolable, Clone, Serialize)]
#[pool(prefab, watched, tag = 1, max_live = 9, when_full = recycle_oldest)]
struct Ship(u8, #[pool(owns)] Option<Handle<Item>>);

type Change = fn(&mut Pool<Ship>, [Handle<Ship>; 3]);

fn checksum_after(builder: PoolBuilder<Ship>, change: Change) -> u64 {
    let mut pool = builder.build().unwrap();
    let ships = [(); 3].map(|()| pool.spawn(|_| {}));
    change(&mut pool, ships);
    pool.snapshot().checksum()
}

fn spawn_from(pool: &mut Pool<Ship>, name: &str) -> Handle<Ship> {
    let prefab = pool.add_prefab(Prefab::new(Ship(0, None)).named(name)).unwrap();
    pool.spawn_from(prefab, |_| {})
}

fn time(pool: &mut Pool<Ship>, timers: &[(Handle<Ship>, Duration)]) {
    timers.iter().for_each(|&(ship, delay)| _ = pool.release_after(ship, delay));
}

fn bury(pool: &mut Pool<Ship>, ship: Handle<Ship>, child: u64) {
    pool[ship].1 = Handle::from_bits(child << 36);
    pool.release(ship);
    pool.drain_released(|_, _| {});
}

const NEARLY_A_SECOND: Duration = Duration::from_nanos(999_999_999);

#[test]
fn every_difference_in_the_future_changes_it() {
    let changes: &[Change] = &[
        |_, _| {},
        |pool, [a, ..]| pool[a].0 = 1,
        |pool, [_, b, _]| pool[b].0 = 1,
        |pool, _| {
            pool.sort_by_key({
                let first = &raw const pool.as_slice()[0];
                move |ship| std::ptr::eq(ship, first)
            })
        },
        |pool, [a, ..]| time(pool, &[(a, secs(1))]),
        |pool, [a, ..]| time(pool, &[(a, NEARLY_A_SECOND)]),
        |pool, [a, ..]| time(pool, &[(a, Duration::MAX)]),
        |pool, [a, b, c]| time(pool, &[(a, secs(1)), (c, NEARLY_A_SECOND), (b, secs(1))]),
        |pool, [a, b, c]| time(pool, &[(b, secs(1)), (c, NEARLY_A_SECOND), (a, secs(1))]),
        |pool, [.., c]| _ = pool.release(c),
        |pool, [.., c]| _ = (pool.release_after(c, secs(0)), pool.tick(secs(0))),
        |pool, [.., c]| _ = (pool[c].0 = 1, pool.release(c)),
        |pool, [.., c]| bury(pool, c, 0),
        |pool, [.., c]| bury(pool, c, 1),
        |pool, [.., c]| bury(pool, c, 2),
        |pool, [_, b, c]| [b, c].into_iter().for_each(|ship| bury(pool, ship, 0)),
        |pool, [_, b, c]| [c, b].into_iter().for_each(|ship| bury(pool, ship, 0)),
        |pool, _| _ = pool.spawn(|_| {}),
        |pool, _| _ = spawn_from(pool, "scout"),
        |pool, _| _ = spawn_from(pool, "tanker"),
    ];
    let mut sums: BTreeSet<_> =
        changes.iter().map(|&it| checksum_after(Pool::builder(), it)).collect();
    sums.insert(checksum_after(Pool::builder().tag(2), |_, _| {}));
    sums.insert(checksum_after(Pool::builder().when_full(WhenFull::Reject), |_, _| {}));
    assert_eq!(sums.len(), changes.len() + 2);
}

#[test]
fn stock_stats_settings_and_the_way_there_do_not() {
    let alike: &[[Change; 2]] = &[
        [|_, _| {}, |pool, _| _ = (pool.prewarm_to(9), pool.set_lifetime(Some(secs(1))))],
        [
            |pool, [a, b, c]| time(pool, &[(a, secs(1)), (b, secs(1)), (c, NEARLY_A_SECOND)]),
            |pool, [a, b, c]| {
                pool.tick(secs(12_345));
                time(pool, &[(c, NEARLY_A_SECOND + secs(9)), (a, secs(10)), (b, secs(10))]);
                pool.tick(secs(9));
            },
        ],
        [
            |pool, [a, b, _]| time(pool, &[(a, Duration::MAX), (b, Duration::MAX)]),
            |pool, [a, b, _]| time(pool, &[(b, Duration::MAX), (a, Duration::MAX)]),
        ],
        [
            |pool, _| _ = spawn_from(pool, "scout"),
            |pool, _| _ = (pool.add_prefab(Prefab::new(Ship(0, None))), spawn_from(pool, "scout")),
        ],
    ];
    for &[one, other] in alike {
        assert_eq!(
            checksum_after(Pool::builder(), one),
            checksum_after(Pool::builder().max_live(8), other)
        );
    }
}

fn checksum_of<V: Clone + Serialize + 'static>(value: V) -> u64 {
    #[derive(Poolable, Clone, Serialize)]
    #[pool(tag = 1)]
    struct Holder<V>(Option<V>);

    let mut pool = Pool::<Holder<V>>::new();
    pool.spawn(|it| it.0 = Some(value));
    pool.snapshot().checksum()
}

#[test]
fn floats_count_by_their_bits_and_maps_in_any_order() {
    assert_ne!(checksum_of(0.0f32), checksum_of(-0.0f32));
    assert_ne!(checksum_of((1.0, 1.0)), checksum_of((-1.0, -1.0)));
    assert_eq!(checksum_of(f64::NAN), checksum_of(f64::NAN));
    let map = || (0..100).zip(1..).collect::<HashMap<u8, u8>>();
    assert_eq!(checksum_of(map()), checksum_of(map()));
    assert_ne!(
        checksum_of(HashMap::from([(1, 2), (3, 4)])),
        checksum_of(HashMap::from([(1, 4), (3, 2)]))
    );
}

#[test]
fn a_hash_set_counts_in_any_order_and_a_list_of_them_in_its_own() {
    let set = |items: std::ops::Range<u8>| items.collect::<HashSet<u8>>();
    assert_eq!(checksum_of(set(0..100)), checksum_of(set(0..100)));
    assert_ne!(checksum_of(set(0..100)), checksum_of(set(1..101)));
    assert_ne!(checksum_of(vec![set(0..1), set(1..2)]), checksum_of(vec![set(1..2), set(0..1)]));
}

#[test]
fn so_does_a_hashbrown_set_but_a_set_that_has_only_one_order_counts_as_a_list() {
    let set = |items: std::ops::Range<u8>| items.collect::<hashbrown::HashSet<u8>>();
    assert_eq!(checksum_of(set(0..100)), checksum_of(set(0..100)));
    assert_ne!(checksum_of(set(0..100)), checksum_of(set(1..101)));
    assert_eq!(checksum_of(set(0..0)), checksum_of(Vec::<u8>::new()));
    assert_eq!(checksum_of(set(7..8)), checksum_of(vec![7u8]));
}

#[test]
fn values_of_one_type_that_serialize_differently_differ() {
    #[derive(Clone, Serialize)]
    enum Value {
        Unit,
        OtherUnit,
        Lists(Vec<u8>, Vec<u8>),
        Text(&'static str),
        Wide(i128),
        Maybe(Option<u8>),
        #[serde(serialize_with = "shown")]
        Shown(u8),
        Sparse {
            #[serde(skip_serializing_if = "str::is_empty")]
            a: &'static str,
            #[serde(skip_serializing_if = "str::is_empty")]
            b: &'static str,
        },
    }
    fn shown<S: serde::Serializer>(value: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    use Value::*;
    let values = [
        Unit,
        OtherUnit,
        Lists(vec![0], vec![]),
        Lists(vec![], vec![0]),
        Lists(vec![], vec![]),
        Text(""),
        Text("\0"),
        Text("eight by"),
        Text("eight bx"),
        Text("eight byt"),
        Text("eight bys"),
        Wide(0),
        Wide(1),
        Wide(1 << 64),
        Maybe(None),
        Maybe(Some(0)),
        Shown(1),
        Shown(2),
        Sparse { a: "x", b: "" },
        Sparse { a: "", b: "x" },
    ];
    assert_eq!(BTreeSet::from(values.clone().map(checksum_of)).len(), values.len());
}

#[test]
fn a_warm_checksum_does_not_allocate() {
    let mut pool = Pool::<Item>::builder().prewarm(500).build().unwrap();
    let prefab = pool.add_prefab(Prefab::new(item(1)).named("hall").prewarm(500)).unwrap();
    let (mut saved, mut random) = (pool.snapshot(), fastrand::Rng::with_seed(1));
    let mut frame = |live| {
        pool.release_all();
        for _ in 0..live {
            let handle = pool.spawn_from(prefab, |_| {});
            pool.release_after(handle, Duration::from_nanos(random.u64(..1 << 36)));
        }
        pool.snapshot_into(&mut saved);
        saved.checksum()
    };
    frame(9);
    assert_eq!(measure(|| (0..500).step_by(25).for_each(|live| _ = frame(live))).count_total, 0);
}

#[test]
fn every_nan_has_one_checksum() {
    #[derive(Poolable, Clone, Serialize)]
    #[pool(tag = 1)]
    struct Ratio(f32, f64);

    let checksum = |ratio| Pool::from_iter([ratio]).snapshot().checksum();
    let nan = checksum(Ratio(f32::NAN, f64::NAN));
    assert_eq!(
        checksum(Ratio(std::hint::black_box(0.0) / std::hint::black_box(0.0), -f64::NAN)),
        nan
    );
    assert_eq!(checksum(Ratio(f32::from_bits(u32::MAX), f64::from_bits(u64::MAX))), nan);
    assert_ne!(checksum(Ratio(f32::INFINITY, f64::NAN)), nan);
}
