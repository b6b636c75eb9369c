//! A `transient` field stays with its object through a restore.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use pool_core::{Handle, Pool, Poolable, Prefab};
use serde::{Deserialize, Serialize};

use crate::support::assert_says;

#[derive(Poolable, Clone)]
#[pool(rollback, watched, prefab)]
struct Actor {
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
    value: u32,
}

/// Each life's entity and value: the live ones, then the waiting ones, which it drains.
fn lives(pool: &mut Pool<Actor>) -> Vec<(Handle<Actor>, u32, u32)> {
    let mut lives: Vec<_> = pool.iter().map(|(handle, it)| (handle, it.entity, it.value)).collect();
    pool.drain_released(|it, _| lives.push((it.handle(), it.entity, it.value)));
    lives
}

#[test]
fn a_life_keeps_its_object_whether_it_is_live_or_waits() {
    for seed in 0..200 {
        let (mut random, mut pool, mut entity_of) =
            (Rng::with_seed(seed), Pool::new(), HashMap::new());
        let prefab = pool.add_prefab(Prefab::new(Actor { entity: 0, value: 0 })).unwrap();
        let mut play = |pool: &mut Pool<Actor>| {
            for _ in 0..random.u32(..20) {
                let entity = entity_of.len() as u32 + 1;
                let init = |it: &mut Actor| (it.entity, it.value) = (entity, 100 * entity);
                match (random.u32(..4), random.choice(pool.handles()).copied()) {
                    (0, _) => _ = entity_of.insert(pool.spawn(init), entity),
                    (1, _) => _ = entity_of.insert(pool.spawn_from(prefab, init), entity),
                    (2, Some(handle)) => pool[handle].value += 1,
                    (_, handle) => _ = pool.release(handle.unwrap_or_default()),
                }
            }
        };
        play(&mut pool);
        let earlier = pool.snapshot();
        let mut twin = Pool::new();
        twin.add_prefab(Prefab::new(Actor { entity: 0, value: 0 })).unwrap();
        twin.restore(&earlier).unwrap();
        play(&mut pool);
        let later = pool.snapshot();

        pool.restore(&earlier).unwrap();
        if seed % 2 == 0 {
            pool.restore(&later).unwrap();
            pool.restore(&earlier).unwrap();
        }
        let (found, expected) = (lives(&mut pool), lives(&mut twin));
        let state = |lives: &[(_, u32, u32)]| Vec::from_iter(lives.iter().map(|it| (it.0, it.2)));
        assert_eq!(state(&found), state(&expected));
        assert!(
            found.iter().all(|(handle, entity, _)| entity_of[handle] == *entity),
            "seed {seed}"
        );
    }
}

/// It needs no `rollback`.
#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(factory, tag = 1)]
struct Puppet {
    moves: u32,
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
}

fn puppets() -> Pool<Puppet> {
    static ENTITIES: AtomicU32 = AtomicU32::new(1);
    Pool::with_factory(|| Puppet { entity: ENTITIES.fetch_add(1, Relaxed), moves: 0 })
        .build()
        .unwrap()
}

#[test]
fn a_transient_id_stays_with_its_object_and_is_never_shared() {
    let mut pool = puppets();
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

    let mut peer = puppets();
    peer.restore(&saved).unwrap();
    assert!(peer.as_slice().iter().all(|it| it.entity > entities[3]), "from its own factory");
    assert_eq!(peer.snapshot().checksum(), saved.checksum());
}

#[test]
fn a_pool_with_no_factory_needs_stock_for_transient_fields() {
    let mut full = puppets();
    (0..2).for_each(|_| _ = full.spawn(|_| {}));
    let mut pool = Pool::<Puppet>::without_factory().build().unwrap();
    let mut restore_with = |entity| {
        pool.add_idle(Puppet { entity, moves: 0 });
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
