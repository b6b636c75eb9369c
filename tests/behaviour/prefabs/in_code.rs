//! Prefabs, beyond what the model covers.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};

use pool_core::{ConfigError, Handle, Pool, Poolable, Prefab, SpawnError};

use crate::support::{Item, assert_panics, assert_says, item};

#[test]
fn kept_fields_are_cloned_once_and_the_rest_at_every_spawn() {
    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    struct Room {
        #[pool(handle)]
        own: Handle<Self>,
        #[reset(keep)]
        visits: u32,
        #[reset = 1]
        doors: u32,
        loot: Vec<u8>,
    }

    let mut rooms = Pool::<Room>::new();
    let template = Room { own: Handle::default(), visits: 10, doors: 4, loot: vec![1, 2] };
    let hall = rooms.add_prefab(Prefab::new(template)).unwrap();
    let first = rooms.spawn_from(hall, |room| {
        (room.visits, room.doors) = (11, 0);
        room.loot.extend(0..100);
    });
    rooms.release(first);

    let second = rooms.spawn_from(hall, |_| {});
    let room = &rooms[second];
    assert_eq!((room.own, room.visits, room.doors, &room.loot[..]), (second, 11, 4, &[1, 2][..]));
    assert!(room.loot.capacity() >= 100);
    rooms.spawn(|plain| assert_eq!((plain.visits, plain.doors), (0, 1)));
}

#[test]
fn an_enum_takes_its_templates_variant() {
    #[derive(Poolable, Clone, Debug, PartialEq)]
    #[pool(prefab)]
    enum Pickup {
        #[reset]
        Coins(u32, #[reset = 1] u8),
        Key(String),
    }

    let mut pool = Pool::<Pickup>::new();
    for template in [Pickup::Coins(5, 2), Pickup::Key("gold".into())] {
        let prefab = pool.add_prefab(Prefab::new(template.clone())).unwrap();
        for _life in 0..2 {
            pool.spawn_from(prefab, |pickup| assert_eq!(*pickup, template));
            pool.release_all();
        }
    }
}

#[test]
fn a_bad_prefab_is_refused_and_changes_nothing() {
    let mut pool = Pool::<Item>::builder().prewarm(2).max_live(5).max_idle(6).build().unwrap();
    let hall = pool.add_prefab(Prefab::new(item(1)).named("hall").prewarm(1)).unwrap();
    let stats = pool.stats();
    let mut error = |prefab| pool.add_prefab(prefab).unwrap_err();
    let prefab = || Prefab::new(item(2));

    let repeated = error(prefab().named("hall"));
    assert!(matches!(repeated, ConfigError::RepeatedPrefabName { .. }));
    assert_says(repeated, &["\"hall\"", "another name"]);
    assert_says(error(prefab().prewarm(3).max_live(2)), &["(3)", "`max_live` (2)"]);
    assert_says(error(prefab().prewarm(6)), &["(6)", "`max_live` (5)"]);
    assert_says(error(prefab().named("vault").prewarm(4)), &["(7 in all)", "`max_idle` (6)"]);
    assert_eq!(
        (pool.stats(), pool.find_prefab("hall"), pool.find_prefab("vault")),
        (stats, Some(hall), None)
    );
}

#[test]
fn an_id_belongs_to_one_pool_even_if_tags_are_shared() {
    let [(mut ours, own), (_, foreign)] = [(); 2].map(|()| {
        let mut pool = Pool::<Item>::builder().tag(1).build().unwrap();
        let id = pool.add_prefab(Prefab::new(item(1))).unwrap();
        (pool, id)
    });
    assert_ne!(own, foreign);
    let boss = ours.add_prefab(Prefab::new(item(3)).named("boss")).unwrap();
    assert_eq!([boss, own, foreign].map(|id| ours.prefab_name(id)), [Some("boss"), None, None]);
    assert_eq!(ours.try_spawn_from(foreign, |_| {}), Err(SpawnError::UnknownPrefab));
    assert_panics(&["`Item`", "another pool", "`try_spawn_from`"], || {
        ours.spawn_from(foreign, |_| {})
    });

    let second = ours.add_prefab(Prefab::new(item(2))).unwrap();
    let hasher = RandomState::new();
    assert_ne!(hasher.hash_one(own), hasher.hash_one(second));
    assert_eq!(format!("{second:?}"), "PrefabId<Item>(2)");
}

#[test]
fn a_panic_says_whose_limit_was_reached() {
    let mut pool = Pool::<Item>::builder().max_live(2).build().unwrap();
    let boss = pool.add_prefab(Prefab::new(item(1)).named("boss").max_live(1)).unwrap();
    let grunt = pool.add_prefab(Prefab::new(item(2))).unwrap();
    pool.spawn_from(boss, |_| {});
    pool.spawn_from(grunt, |_| {});
    assert_panics(&["prefab \"boss\"", "max_live = 1"], || pool.spawn_from(boss, |_| {}));
    assert_panics(&["its pool is full", "max_live = 2"], || pool.spawn_from(grunt, |_| {}));
}

#[test]
fn an_object_of_a_prefab_is_reset_when_it_is_released() {
    thread_local!(static CLOSED: Cell<u32> = const { Cell::new(0) });
    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    enum Door {
        #[reset]
        Locked(#[reset(with = |key: &mut u32| CLOSED.set(*key))] u32),
    }

    let mut pool = Pool::new();
    let prefab = pool.add_prefab(Prefab::new(Door::Locked(0))).unwrap();
    let door = pool.spawn_from(prefab, |Door::Locked(key)| *key = 7);
    pool.release(door);
    assert_eq!(CLOSED.get(), 7);
}
