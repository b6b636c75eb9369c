//! Any bytes either fail to load, fail to restore and change nothing, or give sound pools.

#![no_main]

use std::time::Duration;

use pool_core::{
    AnyHandle, Pool, PoolBuilder, Poolable, Prefab, Registry, RegistrySnapshot, SecondaryMap,
    Snapshot, WhenFull,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The types in `tests/saves`, so that those files seed the search.
#[derive(Poolable, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[pool(prefab, max_live = 8, max_idle = 3, lifetime = 2)]
struct Item {
    value: u32,
    buffer: Vec<u8>,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(name = "ship", watched, rollback, max_live = 3, when_full = recycle_oldest, lifetime = 4)]
struct Ship {
    fuel: u32,
    #[pool(owns)]
    cargo: Vec<AnyHandle>,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(in_place, max_live = 6, when_full = recycle_oldest, max_idle = 2, lifetime = 5)]
struct Dust(u8);

type Types = (Ship, Item, Dust);
type World = RegistrySnapshot<Types>;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for policy in [WhenFull::Reject, WhenFull::RecycleOldest] {
        load(bytes).for_each(|snapshot| restore_and_play(&snapshot, policy));
        load(bytes).for_each(|world| restore_world_and_play(&world, policy));
    }
    for map in load::<SecondaryMap<Item, u8>>(bytes) {
        assert!(
            map.capacity() <= 2 * bytes.len() + 4 && map.keys().all(|key| map.contains_key(key))
        );
    }
});

fn load<T: DeserializeOwned>(bytes: &[u8]) -> impl Iterator<Item = T> {
    [postcard::from_bytes(bytes).ok(), serde_json::from_slice(bytes).ok()].into_iter().flatten()
}

fn items(builder: PoolBuilder<Item>, prefab: &str) -> Pool<Item> {
    let mut pool = builder.build().unwrap();
    pool.add_prefab(Prefab::new(Item::default())).unwrap();
    let named = pool.add_prefab(Prefab::new(Item::default()).named(prefab).max_live(4)).unwrap();
    pool.spawn_from(named, |_| {});
    pool
}

fn restore_world_and_play(world: &World, policy: WhenFull) {
    let mut pools = Registry::with_tag(7);
    pools.insert(items(Pool::builder().watched().when_full(policy), "crate"));
    let checksum = |pools: &Registry| pools.snapshot::<Types>().unwrap().checksum();

    let before = (checksum(&pools), pools.report());
    if pools.restore(world).is_err() {
        assert_eq!((checksum(&pools), pools.report()), before);
        if pools.restore_lenient(world).is_err() {
            return assert_eq!((checksum(&pools), pools.report()), before);
        }
    }
    for step in 0..5 {
        let cargo = pools.try_spawn::<Item>(|_| {}).ok();
        let _ = pools.try_spawn::<Ship>(|ship| ship.cargo.extend(cargo.map(AnyHandle::from)));
        let dust = pools.pool::<Dust>();
        dust.spawn(|it| it.0 = step as u8);
        dust.retain(|_, it| it.0 % 3 != 1);
        dust.shrink_slots();
        assert!(dust.iter().all(|(handle, it)| std::ptr::eq(&dust[handle], it)));
        let saved = postcard::to_allocvec(&pools.snapshot::<Types>().unwrap()).unwrap();
        assert_eq!(postcard::from_bytes::<World>(&saved).unwrap().checksum(), checksum(&pools));

        pools.tick(Duration::from_millis(700) * step);
        pools.drain_released::<Ship>(|ship, pools| assert!(!pools.contains(ship.handle())));
        pools.drain_released::<Item>(|item, pools| assert!(!pools.contains(item.handle())));
    }
}

fn restore_and_play(snapshot: &Snapshot<Item>, policy: WhenFull) {
    let mut pool = items(Pool::builder().when_full(policy), "hall");
    let hall = pool.find_prefab("hall").unwrap();

    let before = (pool.snapshot(), pool.stats());
    if pool.restore(snapshot).is_err() {
        return assert_eq!((pool.snapshot(), pool.stats()), before);
    }
    for step in 0..6 {
        let _ = (pool.try_spawn_from(hall, |_| {}), pool.try_spawn(|item| item.value = step));
        pool.sort_by_key(|item| item.value);
        pool.retain(|_, item| item.value % 5 != step);
        pool.tick(Duration::from_millis(700));
        pool.shrink_slots();

        assert!(pool.iter().all(|(handle, item)| std::ptr::eq(&pool[handle], item)));
        let saved = postcard::to_allocvec(&pool.snapshot()).unwrap();
        assert_eq!(postcard::from_bytes(&saved), Ok(pool.snapshot()));
    }
}
