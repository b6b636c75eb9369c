//! Copying field by field, transient fields and lenient restores, in one pool.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use allocation_counter::measure;
use glam::Vec2;
use pool_core::{
    Cause, Pool, PoolBuilder, Poolable, Prefab, Reset, RestoreError, Snapshot, WhenFull,
};
use serde::{Deserialize, Serialize};

use crate::support::{Item, assert_says, secs, values};

#[derive(Reset, Clone, Debug, PartialEq)]
#[pool(rollback)]
struct Cargo<T>(Vec<T>);

#[derive(Reset, Clone, Debug, PartialEq)]
#[pool(rollback)]
enum Orders {
    #[reset]
    Patrol {
        route: Vec<Vec2>,
    },
    Hail(String),
    Wait,
}

#[derive(Poolable, Clone, Debug, PartialEq)]
#[pool(rollback, prefab, lifetime = 9)]
struct Freighter {
    name: String,
    orders: Orders,
    holds: [Cargo<u8>; 2],
    spare: Box<RefCell<Cargo<Vec2>>>,
    log: (u8, VecDeque<u8>, Vec<Vec2>),
    prices: HashMap<u8, u8>,
    visited: HashSet<u8>,
}

impl Freighter {
    fn load(&mut self, amount: u8) {
        self.name.extend((0..amount).map(|_| 'x'));
        if let Orders::Patrol { route } = &mut self.orders {
            route.resize(amount.into(), Vec2::X);
        }
        self.holds[1].0.extend(0..amount);
        self.spare.get_mut().0.resize(amount.into(), Vec2::Y);
        self.log.1.extend(0..amount);
        self.log.2.resize(amount.into(), Vec2::Y);
        self.prices.extend((0..amount).zip(1..));
        self.visited.extend(0..amount);
    }
}

#[test]
fn a_warm_rollback_allocates_nothing_as_the_objects_come_and_go() {
    for has_prefab in [false, true] {
        let mut pool = Pool::<Freighter>::builder().watched().build().unwrap();
        let template = Prefab::new(pool_core::Fresh::fresh());
        let prefab = has_prefab.then(|| pool.add_prefab(template).unwrap());
        let mut saved = pool.snapshot();
        let mut frame = |live: usize, amount: u8| {
            pool.drain_released(|_, _| {});
            for index in 0..live {
                match prefab.filter(|_| index % 2 == 0) {
                    Some(prefab) => pool.spawn_from(prefab, |it| it.load(amount)),
                    None => pool.spawn(|it| it.load(amount)),
                };
            }
            pool.retain(|handle, _| handle.slot() % 5 != 0);
            pool.snapshot_into(&mut saved);
            pool.release_all();
            pool.drain_released(|_, _| {});
            pool.restore(&saved).unwrap();
            assert!(pool.as_slice().iter().all(|it| it.prices.len() == usize::from(amount)));
            pool.release_all();
        };
        (0..3).for_each(|_| frame(40, 50));
        let mut random = fastrand::Rng::with_seed(1);
        let warm = measure(|| (0..50).for_each(|_| frame(random.usize(..40), random.u8(..50))));
        assert_eq!(warm.count_total, 0);
    }
}

#[test]
fn a_copy_by_field_equals_a_clone_whatever_was_there() {
    #[derive(Poolable, Clone, Debug, PartialEq)]
    #[pool(rollback)]
    struct Mixed(
        Vec<Orders>,
        Option<Cargo<u8>>,
        #[reset(keep)] Box<str>,
        #[reset(default)] (Vec2, String),
        Box<RefCell<Cargo<u8>>>,
    );

    let mut random = fastrand::Rng::with_seed(2);
    let mut any = || {
        let text = |random: &mut fastrand::Rng| "ab".repeat(random.usize(..3));
        let order = |random: &mut fastrand::Rng| match random.u8(..3) {
            0 => Orders::Patrol { route: vec![Vec2::X; random.usize(..3)] },
            1 => Orders::Hail(text(random)),
            _ => Orders::Wait,
        };
        let orders = (0..random.u8(..4)).map(|_| order(&mut random)).collect();
        let cargo = random.bool().then(|| Cargo(text(&mut random).into()));
        Mixed(
            orders,
            cargo,
            text(&mut random).into(),
            (Vec2::splat(random.f32()), text(&mut random)),
            Box::new(Cargo(text(&mut random).into()).into()),
        )
    };
    let mut pool = Pool::<Mixed>::new();
    let (handle, mut saved) = (pool.spawn(|_| {}), pool.snapshot());
    for _ in 0..300 {
        let wanted = any();
        pool[handle] = wanted.clone();
        pool.snapshot_into(&mut saved);
        pool[handle] = any();
        pool.restore(&saved).unwrap();
        assert_eq!(pool[handle], wanted);
    }
}

#[derive(Reset, Clone, Serialize, Deserialize)]
#[pool(rollback)]
struct Link {
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
    moves: u32,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(rollback, factory, tag = 1)]
struct Actor(Link);

fn actors() -> Pool<Actor> {
    static ENTITIES: AtomicU32 = AtomicU32::new(1);
    Pool::with_factory(|| Actor(Link { entity: ENTITIES.fetch_add(1, Relaxed), moves: 0 }))
        .build()
        .unwrap()
}

#[test]
fn a_transient_id_stays_with_its_object_and_is_never_shared() {
    let mut pool = actors();
    let handles = [1, 2, 3, 4].map(|moves| pool.spawn(|it| it.0.moves = moves));
    let entities = handles.map(|handle| pool[handle].0.entity);
    let saved = pool.snapshot();

    pool.release(handles[0]);
    pool.detach(handles[1]);
    pool.sort_by_key(|it| it.0.moves);
    pool.restore(&saved).unwrap();
    pool.spawn(|_| {});
    assert_eq!(handles.map(|handle| pool[handle].0.moves), [1, 2, 3, 4]);
    assert_eq!([2, 3].map(|survivor| pool[handles[survivor]].0.entity), entities[2..]);
    assert_eq!(pool.as_slice().iter().map(|it| it.0.entity).collect::<HashSet<_>>().len(), 5);

    let mut peer = actors();
    peer.restore(&saved).unwrap();
    assert!(peer.as_slice().iter().all(|it| it.0.entity > entities[3]), "from its own factory");
    assert_eq!(peer.snapshot().checksum(), saved.checksum());
}

#[test]
fn a_pool_with_no_factory_needs_stock_for_transient_fields() {
    let mut full = actors();
    (0..2).for_each(|_| _ = full.spawn(|_| {}));
    let mut pool = Pool::<Actor>::without_factory().build().unwrap();
    let mut restore_with = |entity| {
        pool.add_idle(Actor(Link { entity, moves: 0 }));
        pool.restore(&full.snapshot())
    };
    assert_says(restore_with(7).unwrap_err(), &["needs 2 objects", "has 1", "`add_idle`"]);
    restore_with(8).unwrap();
    assert!(pool.as_slice().iter().map(|it| it.0.entity).eq([7, 8]));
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

fn recycling(max_live: usize) -> PoolBuilder<Item> {
    Pool::builder().max_live(max_live).when_full(WhenFull::RecycleOldest)
}

/// Objects spawned as 1 to 4, and then sorted the other way round.
fn four_in(builder: PoolBuilder<Item>) -> Snapshot<Item> {
    let mut pool = builder.build().unwrap();
    (1..=4).for_each(|value| _ = pool.spawn(|it| it.value = value));
    pool.sort_by_key(|it| std::cmp::Reverse(it.value));
    pool.snapshot()
}

#[test]
fn a_lenient_restore_evicts_the_surplus_oldest_first() {
    for (saved, evicted) in [(four_in(recycling(4)), [1, 2]), (four_in(Pool::builder()), [4, 3])] {
        let mut pool = recycling(2).watched().lifetime(secs(1)).build().unwrap();
        assert!(matches!(pool.restore(&saved), Err(RestoreError::TooManyLive { .. })));
        pool.restore_lenient(&saved).unwrap();

        let mut seen = Vec::new();
        pool.drain_released(|it, _| seen.push((it.value, it.cause())));
        assert_eq!(seen, evicted.map(|value| (value, Cause::Evicted)));
        pool.spawn(|_| {});
        assert_eq!((pool.len(), pool.stats().peak_live), (2, 2));
    }
    let mut rejecting = Pool::<Item>::builder().max_live(2).build().unwrap();
    let refused = rejecting.restore_lenient(&four_in(Pool::builder()));
    assert!(matches!(refused, Err(RestoreError::TooManyLive { live: 4, max_live: 2, .. })));
}

#[test]
fn waiting_objects_need_a_watched_pool_and_their_prefabs() {
    let mut watched = Pool::<Item>::builder().watched().build().unwrap();
    let [gone, _] = [1, 2].map(|value| watched.spawn(|it| it.value = value));
    watched.release(gone);

    let mut pool = Pool::<Item>::new();
    assert_says(
        pool.restore(&watched.snapshot()).unwrap_err(),
        &["1 released", "`restore_lenient`"],
    );
    pool.restore_lenient(&watched.snapshot()).unwrap();
    assert_eq!((values(&pool), pool.stats().waiting, pool.stats().idle), (vec![2], 0, 1));
    pool.spawn(|it| assert_eq!(it.value, 0));

    let hall = watched.add_prefab(Prefab::new(Item::default()).named("hall")).unwrap();
    let room = watched.spawn_from(hall, |_| {});
    watched.release(room);
    assert_says(pool.restore_lenient(&watched.snapshot()).unwrap_err(), &["the prefab \"hall\""]);
}

#[test]
fn a_waiting_object_keeps_its_prefab_though_the_prefabs_are_reordered() {
    let [mut old, mut new] = [["hall", "cave"], ["cave", "hall"]].map(|names| {
        let mut pool = Pool::<Item>::builder().watched().build().unwrap();
        for name in names {
            pool.add_prefab(Prefab::new(Item::default()).named(name)).unwrap();
        }
        pool
    });
    old.spawn_from(old.find_prefab("hall").unwrap(), |_| {});
    old.release_all();
    new.restore(&old.snapshot()).unwrap();
    let hall = new.find_prefab("hall");
    assert_eq!(new.drain_released(|room, _| assert_eq!(room.prefab(), hall)), 1);
}

#[test]
fn snapshots_differ_if_an_object_a_timer_or_a_prefab_does() {
    let snapshot = |value, seconds, name: &'static str| {
        let mut pool = Pool::<Item>::builder().tag(1).lifetime(secs(seconds)).build().unwrap();
        pool.add_prefab(Prefab::new(Item::default()).named(name)).unwrap();
        pool.spawn(|it| it.value = value);
        pool.snapshot()
    };
    let saved = snapshot(7, 1, "hall");
    assert_eq!(snapshot(7, 1, "hall"), saved);
    for other in [snapshot(8, 1, "hall"), snapshot(7, 2, "hall"), snapshot(7, 1, "cave")] {
        assert_ne!(other, saved);
    }
    assert_says(format!("{saved:?}"), &["Snapshot", "value: 7", "hall"]);
}
