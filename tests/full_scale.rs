//! Limits that take millions of calls to reach. The ignored tests need `--release`, so they have a
//! binary that is quick to optimise. `.ci/run` runs them.

#[expect(dead_code, reason = "these tests need only a few of the helpers")]
#[path = "behaviour/support.rs"]
mod support;

use pool_core::{HandleError, Pool, Poolable, SecondaryMap, SpawnError};

use support::{Item, assert_panics, assert_says, secs};

#[derive(Poolable)]
struct Unit;

const MOST_LIVE: usize = (1 << 24) - 1;

#[test]
#[ignore = "2^28 spawns"]
fn a_slot_is_retired_when_its_generations_run_out() {
    let mut pool = Pool::<Unit>::new();
    let first = pool.spawn(|_| {});
    let mut last = first;
    for _ in 1..(1 << 28) - 1 {
        pool.release(last);
        last = pool.spawn(|_| {});
    }
    assert_eq!((last.to_bits() >> 36, last.to_bits() as u16), ((1 << 28) - 1, 0));

    pool.release(last);
    let next = pool.spawn(|_| {});
    assert_eq!(next.to_bits(), first.to_bits() + 1, "the first life of a new slot");
    assert_eq!([first, last].map(|dead| pool.check(dead)), [Err(HandleError::Stale); 2]);
    assert_eq!(pool.stats().created, 1);

    while pool.try_spawn(|_| {}).is_ok() {}
    assert_eq!(pool.len(), MOST_LIVE - 1, "the retired slot is never used again");
}

#[test]
#[ignore = "2^24 objects"]
fn a_pool_holds_its_full_count_and_then_is_full() {
    #[derive(Poolable)]
    struct Counter(u32);

    let mut pool = Pool::<Counter>::new();
    let handles: Vec<_> = (0..MOST_LIVE as u32).map(|n| pool.spawn(|it| it.0 = n)).collect();
    assert_eq!(pool.try_spawn(|_| {}), Err(SpawnError::Full));
    assert_panics(&["`Counter`", "16777215 slots"], || pool.spawn(|_| {}));
    assert!(handles.iter().zip(0..).all(|(&handle, n)| pool[handle].0 == n));
    assert!(!pool.contains(Default::default()));

    pool.release(handles[0]);
    assert!(pool.try_spawn(|_| {}).is_ok());
}

#[test]
#[ignore = "2^24 slots"]
fn a_saved_side_table_may_use_every_slot_and_no_more() {
    let load = |slots: usize| {
        let generations: Vec<_> = (1..=slots).map(|slot| u32::from(slot == slots)).collect();
        let save = serde_json::json!({ "tag": 1, "generations": generations, "values": [7] });
        serde_json::from_value::<SecondaryMap<Item, u8>>(save)
    };
    assert!(load(MOST_LIVE).unwrap().values().eq(&[7]));
    assert_says(load(MOST_LIVE + 1).unwrap_err(), &["slot 16777215 is out of range"]);
}

/// Spawns with early releases, and timers that are set again every frame.
fn assert_memory_stays_flat(spawns: u64) {
    const OBJECTS: usize = 100;

    let mut pool = Pool::<Item>::builder().prewarm(OBJECTS).lifetime(secs(60)).build().unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let allocations = allocation_counter::measure(|| {
        while pool.stats().spawned < spawns {
            (pool.len()..OBJECTS).for_each(|_| _ = pool.spawn(|_| {}));
            pool.update(|mut entry| match random.u64(..60) {
                delay @ ..30 => entry.release_after(secs(delay)),
                _ => entry.release(),
            });
            pool.tick(secs(1));
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn memory_stays_flat_over_many_spawns_and_timers() {
    assert_memory_stays_flat(50_000);
}

#[test]
#[ignore = "100 million spawns"]
fn memory_stays_flat_over_a_hundred_million_spawns() {
    assert_memory_stays_flat(100_000_000);
}
