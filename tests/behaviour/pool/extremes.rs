//! The ends of every range. Those that take millions of calls to reach are in
//! `tests/full_scale.rs`.

use std::cell::Cell;
use std::process::Command;
use std::time::Duration;

use allocation_counter::measure;
use pool_core::{Handle, HandleError, Pool, Poolable, SecondaryMap, SpawnError, WhenFull};

use crate::support::{Item, assert_panics, catch, secs};

#[derive(Poolable, Clone)]
struct Unit;

#[test]
fn zero_sized_objects_have_handles_timers_and_snapshots() {
    let mut pool = Pool::<Unit>::builder().prewarm(2).build().unwrap();
    let [a, b, c] = [(); 3].map(|()| pool.spawn(|_| {}));
    pool.release_after(b, secs(1));
    let saved = pool.snapshot();
    pool.release(a);
    assert!(pool.get_disjoint_mut([b, c]).is_some() && pool.get_disjoint_mut([b, b]).is_none());
    pool.restore(&saved).unwrap();
    assert_eq!((pool.tick(secs(1)), pool.handles()), (1, &[a, c][..]));
    pool.trim_to(0);
    assert_eq!((pool.stats().created, pool.stats().dropped), (3, 1));
}

#[test]
fn zero_and_huge_limits() {
    let recycling = || Pool::<Item>::builder().when_full(WhenFull::RecycleOldest);
    let mut none = recycling().max_live(0).build().unwrap();
    none.prewarm_to(usize::MAX);
    none.reserve(usize::MAX);
    assert_eq!((none.try_spawn(|_| {}), none.stats().created), (Err(SpawnError::Full), 0));

    let mut keeps_none = recycling().max_live(1).max_idle(0).build().unwrap();
    (0..5).for_each(|_| _ = keeps_none.spawn(|_| {}));
    assert_eq!(keeps_none.stats().created, 1, "an evicted object is reused, not dropped");

    let mut huge = recycling().max_live(usize::MAX).max_idle(usize::MAX).build().unwrap();
    huge.spawn(|_| {});
    huge.trim_to(usize::MAX);
    assert_eq!((huge.len(), huge.would_recycle()), (1, None));
}

#[test]
fn zero_and_huge_durations() {
    let nanosecond = Duration::from_nanos(1);
    let mut pool = Pool::<Item>::new();
    let never = pool.spawn(|_| {});
    pool.release_after(never, Duration::MAX);
    for _ in 0..1000 {
        let [now, nearly_never] = [(); 2].map(|()| pool.spawn(|_| {}));
        pool.release_after(nearly_never, Duration::MAX - nanosecond);
        pool.release_after(now, Duration::ZERO);
        assert_eq!((pool.len(), pool.tick(Duration::ZERO)), (3, 1));
        assert_eq!(pool.tick(Duration::MAX - 2 * nanosecond), 0);
        assert_eq!(pool.time_left(nearly_never), Some(nanosecond));
        assert_eq!(pool.tick(Duration::MAX), 1);
    }
    assert_eq!(pool.time_left(never), Some(Duration::MAX));
}

#[test]
#[cfg(target_os = "linux")]
fn prewarming_stops_when_memory_runs_out() {
    const CAPPED: &str = "POOL_TESTS_MEMORY_IS_CAPPED";
    #[derive(Poolable)]
    struct Page(#[reset([0; 4096])] [u8; 4096]);

    if std::env::var_os(CAPPED).is_some() {
        let mut pool = Pool::<Page>::builder().max_live(1_000_000).build().unwrap();
        pool.reserve(usize::MAX);
        pool.prewarm_to(usize::MAX);
        let built = pool.stats().idle;
        assert!((1000..100_000).contains(&built), "{built}");
        (0..built).for_each(|_| _ = pool.spawn(|_| {}));
        return assert_panics(&["`Page`", "out of memory"], || pool.spawn(|_| {}));
    }
    let child = Command::new("sh")
        .args(["-c", r#"ulimit -v 400000 && exec "$0" prewarming_stops_when_memory_runs_out"#])
        .arg(std::env::current_exe().unwrap())
        .env(CAPPED, "1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&child.stdout).contains("ok. 1 passed"), "{child:?}");
}

#[derive(Poolable)]
#[pool(in_place, tag = 0)]
struct Block([u64; 32]);

fn in_slot<T>(slot: u64) -> Handle<T> {
    Handle::from_bits(1 << 36 | slot).unwrap()
}

#[test]
fn a_far_slot_is_refused_without_taking_memory() {
    let mut packed = Pool::<Unit>::builder().tag(0).build().unwrap();
    let (mut in_place, mut table) = (Pool::<Block>::new(), SecondaryMap::<Unit, [u8; 128]>::new());
    let memory = measure(|| {
        let refusal = packed.insert_at(in_slot(16_777_214), Unit).map_err(SpawnError::from);
        assert_eq!(refusal, Err(SpawnError::Full));
        let refusal = in_place.insert_at(in_slot(1_000_000), Block([0; 32]));
        assert_eq!(refusal.map_err(SpawnError::from), Err(SpawnError::Full));
        assert_eq!(table.insert(in_slot(16_777_214), [0; 128]), Err(HandleError::OutOfReach));
    });
    assert_eq!(memory.count_total, 0);
}

#[test]
fn a_mirror_of_a_large_pool_can_start_at_any_slot() {
    let mut mirror = Pool::<Unit>::builder().tag(0).build().unwrap();
    mirror.insert_at(in_slot(1_000_000), Unit).unwrap();
    assert!(mirror.insert_at(in_slot(4_200_000), Unit).is_err());
    mirror.reserve(10_000);
    mirror.insert_at(in_slot(4_200_000), Unit).unwrap();
    assert_eq!(mirror.len(), 2);
}

#[test]
fn an_in_place_pool_that_is_mostly_gaps_does_not_outgrow_its_peak() {
    let mut pool = Pool::<Block>::new();
    let spike = measure(|| _ = pool.spawn_many(10_000, |_, _| {})).bytes_current;
    let later = measure(|| {
        pool.retain(|handle, _| handle.slot() == 9999);
        pool.trim();
        pool.spawn_many(10, |_, _| {});
    });
    assert!(later.bytes_current < 0, "it took {spike} bytes, and then {later:?}");
}

#[test]
fn a_panic_while_building_a_filler_leaves_no_more_idle_objects_than_allowed() {
    thread_local!(static BUILDS_LEFT: Cell<i32> = const { Cell::new(0) });
    fn build() -> u8 {
        assert_ne!(BUILDS_LEFT.replace(BUILDS_LEFT.get() - 1), 0);
        0
    }
    #[derive(Poolable)]
    #[pool(in_place, watched, max_idle = 0)]
    struct Fragile(#[reset(keep = build())] u8);

    type Spawn = fn(&mut Pool<Fragile>);
    let spawns: [Spawn; 2] = [
        |pool| _ = pool.spawn(|_| {}),
        |pool| _ = pool.try_spawn_with(|_| Ok::<_, SpawnError>(())),
    ];
    for (spawn, builds) in spawns.into_iter().flat_map(|it| [(it, 0), (it, 1)]) {
        let mut pool = Pool::new();
        BUILDS_LEFT.set(builds);
        assert!(catch(|| spawn(&mut pool)).is_err());
        assert_eq!((pool.stats().idle, pool.len()), (0, 0));
    }
}
