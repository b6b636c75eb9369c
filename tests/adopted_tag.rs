//! Automatic tags come from one counter, so this has a process of its own.

use pool_core::{HandleError, Pool, Poolable, Snapshot};

#[derive(Poolable, Clone, serde::Deserialize)]
struct Ship;

#[test]
fn a_tag_that_came_from_a_save_is_not_given_to_the_next_pool() {
    let save = r#"{"version": 1, "tag": 257, "live": [], "future_handles": [], "retired_slots": [],
        "timers": [], "recycles": false, "spawn_order": [], "prefabs": []}"#;
    let mut loaded = Pool::<Ship>::new();
    loaded.restore(&serde_json::from_str::<Snapshot<Ship>>(save).unwrap()).unwrap();
    let saved = loaded.spawn(|_| {});

    let mut second = Pool::<Ship>::new();
    let own = second.spawn(|_| {});
    assert_eq!([saved, own].map(|handle| handle.to_bits() >> 24 & 0xfff), [257, 258]);
    assert_eq!(second.check(saved), Err(HandleError::Foreign));
}
