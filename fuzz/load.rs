//! Any bytes either fail to load, fail to restore and change nothing, or give a sound pool.

#![no_main]

use std::time::Duration;

use pool_core::{Pool, Poolable, Prefab, Snapshot, WhenFull};
use serde::{Deserialize, Serialize};

/// The type in `tests/saves`, so that those files seed the search.
#[derive(Poolable, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[pool(prefab, max_live = 8, max_idle = 3, lifetime = 2)]
struct Item {
    value: u32,
    buffer: Vec<u8>,
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for snapshot in [postcard::from_bytes(bytes).ok(), serde_json::from_slice(bytes).ok()] {
        for policy in [WhenFull::Reject, WhenFull::RecycleOldest] {
            snapshot.iter().for_each(|snapshot| restore_and_play(snapshot, policy));
        }
    }
});

fn restore_and_play(snapshot: &Snapshot<Item>, policy: WhenFull) {
    let mut pool = Pool::<Item>::builder().when_full(policy).build().unwrap();
    let hall = pool.add_prefab(Prefab::new(Item::default()).named("hall").max_live(2)).unwrap();
    pool.add_prefab(Prefab::new(Item::default())).unwrap();
    pool.spawn_from(hall, |_| {});

    let before = (pool.snapshot(), pool.stats());
    if pool.restore(snapshot).is_err() {
        return assert_eq!((pool.snapshot(), pool.stats()), before);
    }
    for step in 0..6 {
        let _ = (pool.try_spawn_from(hall, |_| {}), pool.try_spawn(|item| item.value = step));
        pool.sort_by_key(|item| item.value);
        pool.retain(|_, item| item.value % 5 != step);
        pool.tick(Duration::from_millis(700));

        assert!(pool.iter().all(|(handle, item)| std::ptr::eq(&pool[handle], item)));
        let saved = postcard::to_allocvec(&pool.snapshot()).unwrap();
        assert_eq!(postcard::from_bytes(&saved), Ok(pool.snapshot()));
    }
}
