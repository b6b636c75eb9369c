//! What a restore leaves with its object, and what it must not mistake for unchanged.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{Hash, Hasher};

use fastrand::Rng;
use pool_core::{Handle, Pool, Poolable, Prefab};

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

#[test]
fn an_equal_key_is_copied_too() {
    /// Only its id is compared.
    #[derive(Clone, Eq)]
    struct Key(u8, String);
    impl PartialEq for Key {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl Ord for Key {
        fn cmp(&self, other: &Self) -> std::cmp::Ordering {
            self.0.cmp(&other.0)
        }
    }
    impl PartialOrd for Key {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            Some(self.cmp(other))
        }
    }
    impl Hash for Key {
        fn hash<H: Hasher>(&self, state: &mut H) {
            self.0.hash(state);
        }
    }
    #[derive(Poolable, Clone)]
    #[pool(rollback)]
    struct Keyed(BTreeSet<Key>, BTreeMap<Key, u8>, HashSet<Key>, HashMap<Key, u8>);

    let keyed = |note: &str| {
        let key = || Key(1, note.into());
        Keyed([key()].into(), [(key(), 0)].into(), [key()].into(), [(key(), 0)].into())
    };
    let mut pool = Pool::from_iter([keyed("saved")]);
    let saved = pool.snapshot();
    pool.as_mut_slice()[0] = keyed("later");
    pool.restore(&saved).unwrap();
    let Keyed(a, b, c, d) = &pool.as_slice()[0];
    assert!(a.iter().chain(b.keys()).chain(c).chain(d.keys()).map(|key| &key.1).eq(["saved"; 4]));
}

#[test]
fn a_rollback_type_with_no_transient_field_needs_no_factory_to_be_restored() {
    #[derive(Poolable, Clone)]
    #[pool(rollback)]
    struct Label(String);

    let mut labels = Pool::<Label>::new();
    let label = labels.spawn(|it| it.0.push('a'));
    let mut bare = Pool::without_factory().build().unwrap();
    bare.restore(&labels.snapshot()).unwrap();
    assert_eq!(bare[label].0, "a");
}
