//! Copying field by field, and lenient restores, in one pool.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{Hash, Hasher};
use std::iter::Peekable;
use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

use allocation_counter::measure;
use glam::Vec2;
use pool_core::{
    Cause, Handle, LocalRegistry, Pool, PoolBuilder, Poolable, Prefab, Reset, RestoreError,
    SecondaryMap, Snapshot, WhenFull,
};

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
        #[reset(keep = Ok(String::new()))] Result<String, u8>,
        (Box<[Orders]>, LinkedList<Orders>, VecDeque<Orders>),
        BTreeMap<u8, (Vec2, Orders)>,
        HashMap<u8, (Vec2, Orders)>,
    );

    let mut random = fastrand::Rng::with_seed(2);
    let mut any = || {
        let text = |random: &mut fastrand::Rng| "ab".repeat(random.usize(..3));
        let order = |random: &mut fastrand::Rng| match random.u8(..3) {
            0 => Orders::Patrol { route: vec![Vec2::X; random.usize(..3)] },
            1 => Orders::Hail(text(random)),
            _ => Orders::Wait,
        };
        let orders: Vec<_> = (0..random.u8(..4)).map(|_| order(&mut random)).collect();
        let keyed: Vec<_> =
            orders.iter().map(|it| (random.u8(..4), (Vec2::X, it.clone()))).collect();
        let cargo = random.bool().then(|| Cargo(text(&mut random).into()));
        Mixed(
            orders.clone(),
            cargo,
            text(&mut random).into(),
            (Vec2::splat(random.f32()), text(&mut random)),
            Box::new(Cargo(text(&mut random).into()).into()),
            if random.bool() { Ok(text(&mut random)) } else { Err(random.u8(..)) },
            (orders.clone().into(), orders.iter().cloned().collect(), orders.into()),
            keyed.iter().cloned().collect(),
            keyed.into_iter().collect(),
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

#[test]
fn a_heap_comes_back_in_its_own_order() {
    #[derive(Poolable, Clone)]
    #[pool(rollback)]
    struct Agenda(BinaryHeap<String>, BinaryHeap<u8>);

    let mut random = fastrand::Rng::with_seed(3);
    let mut pool = Pool::<Agenda>::new();
    let (handle, mut saved) = (pool.spawn(|_| {}), pool.snapshot());
    for _ in 0..40 {
        let mut add = |agenda: &mut Agenda| {
            agenda.0.push(random.u8(..5).to_string());
            agenda.1.push(random.u8(..5));
            format!("{:?}", (&agenda.0, &agenda.1))
        };
        let wanted = add(&mut pool[handle]);
        pool.snapshot_into(&mut saved);
        add(&mut pool[handle]);
        pool.restore(&saved).unwrap();
        assert_eq!(format!("{:?}", (&pool[handle].0, &pool[handle].1)), wanted);
    }
}

#[test]
fn a_table_that_has_not_grown_comes_back_in_its_own_order() {
    #[derive(Poolable, Clone, Debug)]
    #[pool(rollback)]
    struct Tables(HashSet<String>, HashMap<String, u8>, HashSet<u8>, HashMap<u8, u8>);

    // Each gets a hasher of its own, and so an order of its own.
    let tables = || {
        let (words, numbers) = ((0..40).map(|it| it.to_string()), 0..40);
        Tables(
            words.clone().collect(),
            words.zip(0..).collect(),
            numbers.clone().collect(),
            numbers.zip(0..).collect(),
        )
    };
    let mut pool = Pool::from_iter([tables()]);
    let (wanted, saved) = (format!("{:?}", pool.as_slice()), pool.snapshot());
    pool.as_mut_slice()[0] = tables();
    pool.restore(&saved).unwrap();
    assert_eq!(format!("{:?}", pool.as_slice()), wanted);
}

#[test]
fn a_type_may_be_named_like_a_collection_that_it_is_not() {
    type Vec<T> = std::vec::Vec<(u8, T, Vec2)>;
    type Option<T> = (T, Vec2);
    const LEN: usize = 2;
    #[derive(Clone, Default, Debug, PartialEq)]
    struct HashMap<T, const N: usize>(T);

    #[derive(Poolable, Clone, Debug, PartialEq)]
    #[pool(rollback, prefab)]
    struct Odd(Vec<(String, Vec2)>, Option<Vec<u8>>, HashMap<(u8, Vec2), LEN>);

    #[derive(Reset, Clone)]
    #[allow(clippy::type_complexity)]
    #[pool(rollback)]
    struct _TooLongForStd(Box<[(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8)]>);

    let wanted = Odd(
        vec![(1, ("a".into(), Vec2::X), Vec2::Y)],
        (vec![(2, 3, Vec2::X)], Vec2::Y),
        HashMap((4, Vec2::X)),
    );
    let mut pool = Pool::<Odd>::new();
    let (handle, mut saved) = (pool.spawn(|_| {}), pool.snapshot());
    pool[handle] = wanted.clone();
    pool.snapshot_into(&mut saved);
    pool[handle].reset();
    pool.restore(&saved).unwrap();
    assert_eq!(pool[handle], wanted);
}

#[test]
fn a_parameter_need_be_clone_only_where_a_value_of_it_is_held() {
    #[derive(Poolable, Debug)]
    struct NotClone;

    #[derive(Poolable)]
    #[pool(rollback)]
    struct Index<T, V, const N: usize>(
        Vec<(Handle<T>, Option<Rc<T>>)>,
        SecondaryMap<T, V>,
        PhantomData<T>,
        Option<std::array::IntoIter<V, N>>,
    );

    impl<T, V: Clone, const N: usize> Clone for Index<T, V, N> {
        fn clone(&self) -> Self {
            Self(self.0.clone(), self.1.clone(), PhantomData, None)
        }
    }

    #[derive(Reset, Clone)]
    #[pool(rollback)]
    struct Views<'a, 'b, T>(Vec<&'a T>, #[reset(clear)] Vec<&'b T>);

    /// Its second field is `Clone` only if the items are too.
    #[derive(Reset)]
    #[pool(rollback)]
    struct Reader<'a, I: Iterator>(&'a str, Option<Peekable<I>>);

    impl<I: Iterator<Item: Clone> + Clone> Clone for Reader<'_, I> {
        fn clone(&self) -> Self {
            Self(self.0, self.1.clone())
        }
    }

    #[derive(Poolable, Clone)]
    #[pool(rollback)]
    struct Viewer(Views<'static, 'static, u8>, Reader<'static, Range<u8>>);

    let mut pools = LocalRegistry::new();
    let index = pools.spawn::<Index<NotClone, u8, 1>>(|it| it.0.push(Default::default()));
    let viewer = pools.spawn::<Viewer>(|it| it.0.1.push(&7));
    let saved = pools.snapshot::<(Index<NotClone, u8, 1>, Viewer)>().unwrap();
    pools.release_all();
    pools.restore(&saved).unwrap();
    assert_eq!((pools[index].0.len(), pools[viewer].0.1[0]), (1, &7));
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
    let mut without_hall = Pool::<Item>::builder().watched().build().unwrap();
    assert_says(
        without_hall.restore_lenient(&watched.snapshot()).unwrap_err(),
        &["the prefab \"hall\""],
    );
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
