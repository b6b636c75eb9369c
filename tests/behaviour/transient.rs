//! A `transient` field stays with its object.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use pool_core::{Pool, Poolable, Prefab};
use serde::{Deserialize, Serialize};

use crate::support::assert_says;

/// It needs no `rollback`.
#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(factory, tag = 1)]
struct Actor {
    moves: u32,
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
}

fn actors() -> Pool<Actor> {
    static ENTITIES: AtomicU32 = AtomicU32::new(1);
    Pool::with_factory(|| Actor { entity: ENTITIES.fetch_add(1, Relaxed), moves: 0 })
        .build()
        .unwrap()
}

#[test]
fn a_transient_id_stays_with_its_object_and_is_never_shared() {
    let mut pool = actors();
    let handles = [1, 2, 3, 4].map(|moves| pool.spawn(|it| it.moves = moves));
    let entities = handles.map(|handle| pool[handle].entity);
    let saved = pool.snapshot();

    pool.release(handles[0]);
    pool.detach(handles[1]);
    pool.sort_by_key(|it| it.moves);
    pool.restore(&saved).unwrap();
    pool.spawn(|_| {});
    assert_eq!(handles.map(|handle| pool[handle].moves), [1, 2, 3, 4]);
    assert_eq!([2, 3].map(|survivor| pool[handles[survivor]].entity), entities[2..]);
    assert_eq!(pool.as_slice().iter().map(|it| it.entity).collect::<HashSet<_>>().len(), 5);

    let mut peer = actors();
    peer.restore(&saved).unwrap();
    assert!(peer.as_slice().iter().all(|it| it.entity > entities[3]), "from its own factory");
    assert_eq!(peer.snapshot().checksum(), saved.checksum());
}

#[test]
fn a_pool_with_no_factory_needs_stock_for_transient_fields() {
    let mut full = actors();
    (0..2).for_each(|_| _ = full.spawn(|_| {}));
    let mut pool = Pool::<Actor>::without_factory().build().unwrap();
    let mut restore_with = |entity| {
        pool.add_idle(Actor { entity, moves: 0 });
        pool.restore(&full.snapshot())
    };
    assert_says(restore_with(7).unwrap_err(), &["needs 2 objects", "has 1", "`add_idle`"]);
    restore_with(8).unwrap();
    assert!(pool.as_slice().iter().map(|it| it.entity).eq([7, 8]));
}

#[test]
fn a_prefabs_skipped_mesh_survives_a_load() {
    #[derive(Poolable, Clone, Serialize, Deserialize)]
    #[pool(prefab, rollback)]
    struct Room {
        #[reset(keep)]
        #[pool(transient)]
        #[serde(skip)]
        mesh: Vec<u8>,
        doors: u8,
    }

    let [(mut old, hall), (mut new, new_hall)] = [(); 2].map(|()| {
        let mut pool = Pool::new();
        let hall = pool.add_prefab(Prefab::new(Room { mesh: vec![1; 9], doors: 2 })).unwrap();
        (pool, hall)
    });
    let room = old.spawn_from(hall, |room| room.doors = 5);
    let save = serde_json::to_string(&old.snapshot()).unwrap();
    new.restore(&serde_json::from_str(&save).unwrap()).unwrap();
    assert_eq!((new[room].mesh.len(), new[room].doors), (9, 5));
    new.release(room);
    new.spawn_from(new_hall, |room| assert_eq!((room.mesh.len(), room.doors), (9, 2)));
}
