//! Prefabs share a pool's limits fairly, and reuse every buffer.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::ffi::{CStr, CString, OsStr};
use std::io::{Cursor, Write};
use std::num::Wrapping;
use std::ops::{Bound, ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::OnceLock;
use std::task::Poll;

use allocation_counter::measure;
use glam::Vec2;
use pool_core::{Handle, Pool, Poolable, Prefab, PrefabId, Reset, SecondaryMap};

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
    let names = || vec![String::from("a"), String::from("b")];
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

/// A test for each type of field: its name, the type, the template's value, and what a life does to it.
macro_rules! nested {
    ($($name:ident: $type:ty = $template:expr, |$field:ident| $life:expr;)*) => {$(
        #[test]
        fn $name() {
            #[derive(Poolable, Clone)]
            #[pool(prefab)]
            struct Holder($type);

            let template = Holder($template);
            let expected = format!("{:?}", template.0);
            let mut pool = Pool::new();
            let prefab = pool.add_prefab(Prefab::new(template)).unwrap();
            let mut live = || {
                pool.spawn_from(prefab, |Holder($field)| _ = $life);
                pool.release_all();
            };
            live();
            assert_eq!(measure(|| (0..10).for_each(|_| live())).count_total, 0);
            pool.spawn_from(prefab, |it| assert_eq!(format!("{:?}", it.0), expected));
        }
    )*};
}

fn text() -> String {
    "text".into()
}

fn side_table<V>(value: V) -> SecondaryMap<Item, V> {
    let mut table = SecondaryMap::new();
    table.insert(Pool::<Item>::new().spawn(|_| {}), value).unwrap();
    table
}

type Pair = (String, Vec<u8>);

fn pair() -> Pair {
    (text(), vec![1])
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Hand {
    Left,
    Right,
}

#[derive(Reset, Clone, Debug)]
#[pool(rollback)]
enum Order {
    #[reset]
    Wait,
    Patrol(Vec<Vec2>),
}

nested! {
    a_part_in_a_later_variant_is_reused: Order = Order::Patrol(vec![Vec2::X]),
        |order| if let Order::Patrol(path) = order { path.push(Vec2::Y) };
    sets_in_a_hash_map_are_reused: HashMap<u8, HashSet<u8>> = [(1, HashSet::new())].into(),
        |map| map.values_mut().for_each(|set| set.extend(0..50));
    maps_in_a_tree_map_are_reused: BTreeMap<u8, HashMap<u8, Vec2>> = [(1, HashMap::new())].into(),
        |map| map.values_mut().for_each(|inner| inner.extend((0..50).zip([Vec2::X; 50])));
    tuples_in_a_hash_map_are_reused: HashMap<u8, (String, Vec2)> = [(1, (text(), Vec2::X))].into(),
        |map| map.values_mut().for_each(|it| it.0.push('!'));
    values_under_an_enum_are_reused: BTreeMap<Hand, String> =
        [(Hand::Left, text()), (Hand::Right, text())].into(), |map| map.values_mut().for_each(|it| it.push('!'));
    values_under_a_handle_are_reused: HashMap<Handle<Item>, String> = [(Handle::default(), text())].into(),
        |map| map.values_mut().for_each(|it| it.push('!'));
    tuples_in_a_side_table_are_reused: SecondaryMap<Item, Pair> = side_table(pair()),
        |map| map.values_mut().for_each(|it| it.0.push('!'));
    tuples_in_a_boxed_slice_are_reused: Box<[Pair]> = [pair()].into(), |list| list[0].0.push('!');
    tuples_in_a_linked_list_are_reused: LinkedList<Pair> = [pair()].into(),
        |list| list.iter_mut().for_each(|it| it.0.push('!'));
    tuples_in_a_heap_are_reused: BinaryHeap<Reverse<(u8, String)>> = [Reverse((1, text()))].into(),
        |heap| heap.peek_mut().map(|mut it| it.0.1.push('!'));
    tuples_in_a_vec_are_reused: Vec<(Vec2, String)> = vec![(Vec2::X, text())], |list| list[0].1.push('!');
    lists_of_a_foreign_type_in_a_list_are_reused: VecDeque<Vec<Vec2>> = [vec![Vec2::X]].into(),
        |list| list[0].push(Vec2::Y);
    a_map_of_a_foreign_type_in_an_option_is_reused: Option<HashMap<u8, Vec2>> = Some(HashMap::new()),
        |map| map.as_mut().map(|map| map.extend((0..50).zip([Vec2::X; 50])));
    a_tuple_that_is_only_default_is_reused: (Vec2, Vec<u8>) = (Vec2::X, vec![1]), |it| it.1.push(2);
    a_box_that_is_only_default_is_reused: Box<Vec2> = Vec2::X.into(), |it| std::mem::take(&mut it.x);
    a_list_in_a_cell_is_reused: RefCell<Vec<String>> = vec![text()].into(), |it| it.get_mut()[0].push('!');
    both_sides_of_a_result_are_reused: Vec<Result<Pair, Pair>> = vec![Ok(pair()), Err(pair())],
        |list| list.iter_mut().for_each(|(Ok(it) | Err(it))| it.0.push('!'));
    an_error_with_a_foreign_type_is_reused: Option<Result<Vec2, (String, Vec2)>> = Some(Err((text(), Vec2::X))),
        |it| it.as_mut().map(|it| it.as_mut().map_err(|it| it.0.push('!')));
    a_control_flow_is_reused: Vec<ControlFlow<Pair>> = vec![ControlFlow::Break(pair())], |list| list.len();
    bounds_and_polls_are_reused: Vec<(Bound<Pair>, Poll<Pair>)> =
        vec![(Bound::Excluded(pair()), Poll::Ready(pair()))], |list| list.len();
    a_list_in_a_cow_is_reused: Cow<'static, Vec<Pair>> = Cow::Owned(vec![pair()]), |it| it.to_mut()[0].0.push('!');
    a_slice_in_a_cow_is_reused: Cow<'static, [Pair]> = vec![pair()].into(), |it| it.to_mut()[0].0.push('!');
    texts_in_cows_are_reused: (Cow<'static, CStr>, Cow<'static, OsStr>, Cow<'static, Path>) =
        (c"text".to_owned().into(), OsStr::new("text").to_owned().into(), PathBuf::from("text").into()),
        |it| it.2.to_mut().push("more");
    a_boxed_path_is_reused: Option<Box<Path>> = Some(Path::new("a/b").into()), |it| it.is_some();
    cells_that_are_set_once_are_reused: (OnceCell<Pair>, OnceLock<Pair>) = (pair().into(), pair().into()),
        |it| it.0.get_mut().map(|it| it.0.push('!'));
    a_range_is_reused: Range<String> = text()..text(), |it| it.end.push('!');
    a_pinned_box_is_reused: Option<Pin<Box<Wrapping<Pair>>>> = Some(Box::pin(Wrapping(pair()))), |it| it.is_some();
    a_cursor_is_reused: Cursor<Vec<u8>> = Cursor::new(vec![1]), |it| it.write_all(&[2; 50]).unwrap();
}

#[test]
fn a_boxed_path_gets_back_its_spelling() {
    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    struct Asset(Option<Box<Path>>);

    let boxed = |path| Some(Path::new(path).into());
    let mut pool = Pool::new();
    let prefab = pool.add_prefab(Prefab::new(Asset(boxed("a/b/")))).unwrap();
    pool.spawn_from(prefab, |it| it.0 = boxed("a//b"));
    pool.release_all();
    pool.spawn_from(prefab, |it| assert_eq!(it.0.as_ref().unwrap().as_os_str(), "a/b/"));
}

#[test]
fn a_release_still_drops_the_foreign_values_in_a_list() {
    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    struct Guards(
        Vec<(String, Rc<()>)>,
        Option<Rc<()>>,
        (Vec2, Vec<Rc<()>>),
        [VecDeque<Rc<()>>; 1],
        Vec<Result<String, Rc<()>>>,
        Vec<Result<Rc<()>, String>>,
        Vec<Cow<'static, [Rc<()>]>>,
        Cow<'static, Option<Rc<()>>>,
        Grip,
        Pocket,
        (Plain, Vec<Rc<()>>),
    );

    type Plain = (String, HashMap<u8, u8>, HashSet<u8>, BinaryHeap<u8>, SecondaryMap<Item, u8>);

    #[derive(Reset, Clone)]
    struct Pocket(Option<Rc<()>>);

    #[derive(Reset, Clone)]
    #[pool(rollback)]
    enum Grip {
        #[reset]
        Open,
        Closed(Rc<()>),
    }

    let shared = Rc::new(());
    let guard = || Rc::clone(&shared);
    let template = Guards(
        vec![(text(), guard())],
        Some(guard()),
        (Vec2::X, vec![guard()]),
        [[guard()].into()],
        vec![Err(guard())],
        vec![Ok(guard())],
        vec![vec![guard()].into()],
        Cow::Owned(Some(guard())),
        Grip::Closed(guard()),
        Pocket(Some(guard())),
        (Plain::default(), vec![guard()]),
    );
    let mut pool = Pool::new();
    let prefab = pool.add_prefab(Prefab::new(template)).unwrap();
    pool.spawn_from(prefab, |_| assert_eq!(Rc::strong_count(&shared), 23));
    pool.release_all();
    assert_eq!(Rc::strong_count(&shared), 12);
}

#[test]
fn a_table_that_has_grown_keeps_its_entries_and_gets_back_those_that_it_lost() {
    #[derive(Poolable, Clone, Debug, PartialEq)]
    #[pool(prefab)]
    struct Tables(HashSet<String>, HashMap<String, u8>);

    let words = || (0..20).map(|it| it.to_string());
    let template = Tables(words().collect(), words().zip(0..).collect());
    let mut pool = Pool::new();
    let prefab = pool.add_prefab(Prefab::new(template.clone())).unwrap();
    let mut live = |change: fn(&mut Tables)| {
        pool.spawn_from(prefab, |it| {
            assert_eq!(*it, template);
            change(it);
        });
        pool.release_all();
    };
    let grow = |it: &mut Tables| {
        it.0.reserve(500);
        it.1.reserve(500);
    };
    live(grow);
    assert_eq!(measure(|| live(grow)).count_total, 0);
    live(|it| _ = (it.0.remove("7"), it.1.remove("7")));
    live(|it| assert!(it.0.capacity() > 500 && it.1.capacity() > 500));
}
