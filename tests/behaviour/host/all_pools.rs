//! Calls over all pools, where one pool or one name must not decide for the others.

use std::time::Duration;

use pool_core::{AnyHandle, Pool, PoolConfig, Poolable, Prefab, Registry, global};

use crate::support::{Item, assert_says, catch, item, secs};

#[test]
fn after_a_panic_in_a_tick_every_clock_has_gone_on_but_a_manual_one() {
    #[derive(Poolable)]
    #[pool(lifetime = 1, on_release = |_| panic!())]
    struct Bomb;
    #[derive(Poolable)]
    #[pool(lifetime = 1)]
    struct Spark;
    #[derive(Poolable)]
    #[pool(lifetime = 3)]
    struct Smoke;
    #[derive(Poolable)]
    #[pool(lifetime = 1, manual)]
    struct Menu;

    let mut pools = Registry::new();
    let smoke = pools.spawn::<Smoke>(|_| {});
    let (_, _, menu) =
        (pools.spawn::<Bomb>(|_| {}), pools.spawn::<Spark>(|_| {}), pools.spawn::<Menu>(|_| {}));
    assert!(catch(|| pools.tick(secs(1))).is_err());
    assert_eq!((pools.tick(secs(0)), pools.pool().time_left(smoke)), (1, Some(secs(2))));
    assert_eq!(pools.pool().time_left(menu), Some(secs(1)));

    let _pools = global::isolate();
    Bomb::pool().spawn(|_| {});
    Spark::pool().spawn(|_| {});
    assert!(catch(|| global::tick(secs(1))).is_err());
    assert_eq!(global::tick(secs(0)), 1);
}

#[test]
fn a_report_says_that_a_pool_is_not_drained_and_does_not_prewarm_for_that() {
    let mut pools = Registry::new();
    pools.insert(Pool::<Item>::builder().watched().max_live(8).build().unwrap());
    for (drains, suggested) in [(true, 8), (false, 16)] {
        for _ in 0..250 {
            pools.spawn_many::<Item>(8, |_, _| {});
            pools.release_all();
            if drains {
                assert!(!pools.report().rows()[0].is_undrained);
                pools.drain_released::<Item>(|_, _| {});
            }
        }
        assert_eq!(pools.report().rows()[0].suggested_prewarm, suggested);
    }
    assert_says(pools.report(), &["`Item` is not drained: 2000 objects wait", "`drain_released`"]);
}

#[test]
fn a_loaded_handle_finds_its_pool_as_pools_come_and_go() {
    #[derive(Poolable)]
    #[pool(name = "Item")]
    struct Namesake;

    let mut pools = Registry::new();
    pools.register::<Namesake>();
    let own = AnyHandle::from(pools.spawn::<Item>(|_| {}));
    let loaded: AnyHandle = postcard::from_bytes(&postcard::to_allocvec(&own).unwrap()).unwrap();
    assert!(!pools.contains_any(loaded), "it asks the first of that name");
    pools.remove::<Namesake>();
    assert!(pools.contains_any(loaded));
    pools.remove::<Item>();
    assert!(!pools.contains_any(loaded));
}

#[test]
fn loading_counts_each_prefabs_waiting_objects_and_follows_changes_between_its_steps() {
    let mut pools = Registry::new();
    let mut pool = Pool::<Item>::builder().watched().lazy().build().unwrap();
    let prefabs = [(); 3].map(|()| pool.add_prefab(Prefab::new(item(1)).prewarm(10)).unwrap());
    (0..4).for_each(|_| _ = pool.spawn_from(prefabs[2], |_| {}));
    pool.release_all();
    pools.insert(pool);

    assert_eq!([3, 0, 9].map(|budget| pools.prewarm_some(budget).done), [7, 7, 16]);
    pools.pool::<Item>().trim_to(0);
    assert_eq!(pools.prewarm_some(1).done, 5);
    pools.pool::<Item>().configure(&PoolConfig::new().prewarm(5)).unwrap();
    assert_eq!(pools.prewarm_some(0).total, 35);
    assert!(pools.prewarm_some(30).is_done());
    assert_eq!(pools.pool::<Item>().stats().idle, 31);
}

#[test]
fn loading_builds_no_more_and_no_less_when_objects_are_released_or_drained_between_its_steps() {
    let mut pools = Registry::new();
    let mut pool = Pool::<Item>::builder().watched().lazy().build().unwrap();
    let prefabs = [(); 2].map(|()| pool.add_prefab(Prefab::new(item(1)).prewarm(10)).unwrap());
    (0..4).for_each(|_| _ = pool.spawn_from(prefabs[1], |_| {}));
    pools.insert(pool);

    assert_eq!(pools.prewarm_some(1).done, 5);
    pools.release_all();
    assert_eq!(pools.prewarm_some(11).done, 16);
    pools.drain_released::<Item>(|_, _| {});
    assert!(pools.prewarm_some(99).is_done());
    assert_eq!(pools.pool::<Item>().stats().idle, 20);
}

#[test]
fn loading_tries_again_for_the_objects_that_max_idle_held_back() {
    let mut pools = Registry::new();
    let mut pool = Pool::<Item>::builder().max_idle(4).lazy().build().unwrap();
    pool.add_prefab(Prefab::new(item(1)).prewarm(4)).unwrap();
    pool.prewarm_to(3);
    pools.insert(pool);

    assert!(pools.prewarm_some(9).is_done());
    assert_eq!(pools.pool::<Item>().stats().idle, 4);
    pools.spawn_many::<Item>(3, |_, _| {});
    assert_eq!([0, 2, 9].map(|budget| pools.prewarm_some(budget).done), [1, 3, 4]);
    assert_eq!(pools.pool::<Item>().stats().idle, 4);
}

#[test]
fn a_step_in_seconds_is_never_negative_and_never_overflows() {
    #[derive(Poolable)]
    #[pool(lifetime = 1)]
    struct Dust;

    let _pools = global::isolate();
    let (mut pool, mut pools) = (Pool::<Dust>::new(), Registry::new());
    let handles = [pool.spawn(|_| {}), pools.spawn(|_| {}), Dust::pool().spawn(|_| {})];
    let mut tick = |seconds| {
        let released =
            [pool.tick_secs(seconds), pools.tick_secs(seconds), global::tick_secs(seconds)];
        let left = [
            pool.time_left(handles[0]),
            pools.pool().time_left(handles[1]),
            Dust::pool().time_left(handles[2]),
        ];
        (released, left)
    };
    for seconds in [0.0, -0.0, -1.0, f32::NAN, f32::NEG_INFINITY] {
        assert_eq!(tick(seconds), ([0; 3], [Some(secs(1)); 3]));
    }
    assert_eq!(tick(0.25), ([0; 3], [Some(Duration::from_millis(750)); 3]));
    assert_eq!(tick(f32::INFINITY), ([1; 3], [None; 3]));
}

#[test]
fn every_holder_trims_what_a_period_did_not_need() {
    let _pools = global::isolate();
    let mut pools = Registry::new();
    for (wave, capacity) in [(100, 128), (7, 7), (0, 0)] {
        pools.spawn_many::<Item>(wave, |_, _| {});
        Item::pool().spawn_many(wave, |_, _| {});
        pools.release_all();
        global::release_all();
        pools.trim_unused();
        global::trim_unused();
        assert_eq!([pools.pool::<Item>().stats().idle, Item::pool().stats().idle], [wave; 2]);
        assert_eq!(Item::pool().capacity(), capacity);
    }
}
