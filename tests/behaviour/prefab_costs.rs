//! Prefabs share a pool's limits fairly, and reuse every buffer.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::{CStr, CString, OsStr};
use std::path::PathBuf;

use allocation_counter::measure;
use pool_core::{Pool, Poolable, Prefab, PrefabId, Reset};

use crate::support::{Item, item};

/// Returns the misses.
fn waves(pool: &mut Pool<Item>, prefab: Option<PrefabId<Item>>, size: usize, count: usize) -> u64 {
    let before = pool.stats().misses;
    for _wave in 0..count {
        for _ in 0..size {
            match prefab {
                Some(prefab) => pool.spawn_from(prefab, |_| {}),
                None => pool.spawn(|_| {}),
            };
        }
        pool.release_all();
        assert!(pool.stats().idle <= 64);
    }
    pool.stats().misses - before
}

#[test]
fn idle_objects_that_are_no_longer_used_make_way() {
    let mut pool = Pool::<Item>::builder().max_idle(64).build().unwrap();
    let [a, b, c] = [1, 2, 3].map(|it| pool.add_prefab(Prefab::new(item(it))).ok());
    assert_eq!(waves(&mut pool, a, 100, 1), 100);
    assert_eq!(waves(&mut pool, b, 1, 1000), 1);
    assert_eq!(waves(&mut pool, None, 50, 20), 50);
    assert_eq!(waves(&mut pool, b, 1, 1), 0, "the stalest went first");
    assert_eq!(waves(&mut pool, c, 64, 20), 64);
}

#[test]
fn plain_objects_that_cannot_be_built_again_stay() {
    let mut pool = Pool::<Item>::without_factory().max_idle(64).build().unwrap();
    (0..64).for_each(|_| pool.add_idle(item(0)));
    let prefab = pool.add_prefab(Prefab::new(item(1))).ok();
    waves(&mut pool, prefab, 10, 2);
    assert_eq!(waves(&mut pool, None, 64, 1), 0);
}

#[derive(Reset, Clone, Debug, PartialEq)]
#[pool(rollback)]
struct Inventory(Vec<String>);

#[derive(Poolable, Clone, Debug)]
#[pool(prefab)]
struct Everything {
    scratch: HashMap<u32, u32>,
    pair: (Vec<u8>, String),
    foreign_pair: (Vec<u8>, Cow<'static, str>),
    names: Vec<String>,
    queue: VecDeque<Vec<u8>>,
    title: Option<String>,
    #[allow(clippy::box_collection)]
    boxes: (Box<str>, Box<[u8]>, Box<Vec<String>>),
    rows: [Vec<String>; 2],
    list: LinkedList<u8>,
    heap: BinaryHeap<String>,
    tree: BTreeMap<String, Vec<u8>>,
    tags: BTreeSet<String>,
    table: HashMap<String, String>,
    set: HashSet<String>,
    path: PathBuf,
    c_string: CString,
    c_str: Box<CStr>,
    os_str: Box<OsStr>,
    part: Inventory,
}

#[test]
fn a_warm_prefab_allocates_for_no_standard_type() {
    let (text, names) = (|| String::from("text"), || vec![String::from("a"), String::from("b")]);
    let template = Everything {
        scratch: HashMap::new(),
        pair: (vec![1], text()),
        foreign_pair: (vec![1], text().into()),
        names: names(),
        queue: [vec![1]].into(),
        title: Some(text()),
        boxes: (text().into(), [1].into(), names().into()),
        rows: [names(), names()],
        list: [1, 2].into(),
        heap: names().into(),
        tree: [(text(), vec![1])].into(),
        tags: names().into_iter().collect(),
        table: names().into_iter().zip(names()).collect(),
        set: names().into_iter().collect(),
        path: text().into(),
        c_string: c"text".into(),
        c_str: c"text".into(),
        os_str: OsStr::new("text").into(),
        part: Inventory(names()),
    };
    let expected = format!("{template:?}");
    let mut pool = Pool::new();
    let prefab = pool.add_prefab(Prefab::new(template)).unwrap();
    let mut live = || {
        pool.spawn_from(prefab, |it| {
            it.scratch.extend((0..50).zip(0..));
            it.names[0].push('!');
            it.tree.values_mut().for_each(|value| value.push(2));
            it.table.values_mut().for_each(|value| value.push('!'));
            it.part.0[1].clear();
        });
        pool.release_all();
    };
    live();
    assert_eq!(measure(|| (0..10).for_each(|_| live())).count_total, 0);

    pool.spawn_from(prefab, |it| {
        (it.title, it.names, it.tree, it.tags) = Default::default();
        it.table.remove("a");
        it.set = ["a".into(), "c".into()].into();
    });
    pool.release_all();
    pool.spawn_from(prefab, |it| assert_eq!(format!("{it:?}"), expected));
    assert_eq!(pool.stats().created, 1);
}
