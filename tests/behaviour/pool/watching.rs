//! Watched pools, beyond what the models cover.

use pool_core::{
    Cause, LocalRegistry, Pool, Poolable, Registry, RegistryConfig, SpawnError, WhenFull, global,
};

use crate::support::{Item, assert_panics, assert_says, item, secs};

#[derive(Poolable, Debug)]
#[pool(watched, prewarm = 2)]
struct Ship(u32);

#[test]
fn each_way_out_has_its_cause() {
    let builder = Pool::<Ship>::builder().max_live(2).when_full(WhenFull::RecycleOldest);
    let mut ships = builder.build().unwrap();
    let [_, by_hand, timed] = [1, 2, 3].map(|id| ships.spawn(|ship| ship.0 = id));
    ships.release(by_hand);
    ships.release_after(timed, secs(1));
    ships.tick(secs(1));
    let [detached, _] = [4, 5].map(|id| ships.spawn(|ship| ship.0 = id));
    ships.detach(detached);
    ships.release_all();

    let mut seen = Vec::new();
    assert_eq!(ships.drain_released(|ship, _| seen.push((ship.0, ship.cause()))), 4);
    assert_eq!(
        seen,
        [(1, Cause::Evicted), (2, Cause::Released), (3, Cause::Expired), (5, Cause::Cleared)]
    );
}

#[test]
fn draining_a_pool_that_is_not_watched_names_the_attribute() {
    let (mut pools, _isolation) = (LocalRegistry::new(), global::isolate());
    let fix = &["`Item`", "`#[pool(watched)]`", "`watched()`"];
    // The first round comes before the type has a pool.
    for _round in 0..2 {
        assert_panics(fix, || pools.drain_released::<Item>(|_, _| {}));
        assert_panics(fix, || global::drain_released::<Item>(|_| {}));
        assert_panics(fix, || pools.pool::<Item>().drain_released(|_, _| {}));
        assert_panics(fix, || Item::pool().released().len());
    }
}

#[derive(Poolable)]
#[pool(watched)]
struct Coin(u32);

#[test]
fn draining_a_watched_type_creates_no_pool() {
    let (mut pools, _isolation) = (LocalRegistry::new(), global::isolate());
    assert_eq!(pools.drain_released::<Coin>(|_, _| {}) + global::drain_released::<Coin>(|_| {}), 0);
    assert!(pools.report().rows().is_empty() && global::report().rows().is_empty());
}

#[test]
fn any_number_of_systems_can_read_the_releases_before_the_one_drain() {
    let mut coins = Pool::from_iter([1, 2, 3].map(Coin));
    let [first, second, third] = [0, 1, 2].map(|position| coins.handles()[position]);
    coins.release(second);
    coins.release_after(third, secs(0));
    coins.tick(secs(1));
    coins.release_all();

    let expected =
        [(second, Cause::Released, 2), (third, Cause::Expired, 3), (first, Cause::Cleared, 1)];
    for _system in 0..2 {
        assert!(coins.released().map(|coin| (coin.handle(), coin.cause(), coin.0)).eq(expected));
    }
    assert_eq!((coins.drain_released(|_, _| {}), coins.released().len()), (3, 0));
}

#[test]
fn a_drain_ends_when_its_pool_is_removed_or_replaced() {
    let with_two_waiting = || {
        let mut ships = Pool::<Ship>::new();
        (0..2).for_each(|_| _ = ships.spawn(|_| {}));
        ships.release_all();
        ships
    };
    let (mut pools, mut old) = (Registry::new(), Vec::new());
    pools.insert(with_two_waiting());
    let replaced =
        pools.drain_released::<Ship>(|_, pools| old.extend(pools.insert(with_two_waiting())));
    let removed = pools.drain_released::<Ship>(|_, pools| old.extend(pools.remove::<Ship>()));
    assert_eq!((replaced, removed), (1, 1));
    for stats in old.iter().map(Pool::stats) {
        assert_eq!((stats.created, stats.waiting, stats.dropped), (2, 1, 1));
    }
}

#[test]
fn an_evicted_object_cannot_stand_in_for_missing_stock() {
    let builder = Pool::without_factory().watched().max_live(1).when_full(WhenFull::RecycleOldest);
    let mut pool = builder.build().unwrap();
    pool.add_idle(item(0));
    let only = pool.spawn(|_| {});
    assert_eq!((pool.try_spawn(|_| {}), pool.contains(only)), (Err(SpawnError::Empty), true));
}

#[test]
fn the_report_shows_waiting_objects_and_loading_counts_them() {
    let mut pools = Registry::new();
    let ship = pools.spawn::<Ship>(|ship| ship.0 = 7);
    pools.release(ship);
    pools.prewarm();
    assert_eq!(
        pools.report().to_string(),
        "pool  live  idle  waiting  peak  created  dropped  spawned  misses  rejected  suggested prewarm\n\
         Ship     0     1        1     1        2        0        1       0         0                  1"
    );
    let shown = pools.drain_released::<Ship>(|mut ship, _| {
        ship.0 += 1;
        assert_says(format!("{ship:?}"), &["Handle<Ship>(slot 0", "cause: Released", "Ship(8)"]);
    });
    assert_eq!(shown, 1);
}

#[test]
fn a_watched_pool_can_be_warm_for_more_than_its_max_live() {
    #[derive(Poolable)]
    #[pool(watched, prewarm = 3, max_live = 2, when_full = recycle_oldest)]
    struct Wave;

    let play = |config: &RegistryConfig| {
        let mut pools = Registry::new();
        pools.register::<Wave>();
        pools.configure(config).unwrap();
        pools.prewarm();
        for _ in 0..3 {
            pools.spawn_many::<Wave>(3, |_, _| {});
            pools.drain_released::<Wave>(|_, _| {});
        }
        (pools.pool::<Wave>().stats(), pools.report().suggested_config())
    };
    let (cold, suggested) = play(&RegistryConfig::new());
    let (warm, _) = play(&suggested);
    assert_eq!([(cold.misses, cold.created), (warm.misses, warm.created)], [(2, 5), (0, 5)]);
}
