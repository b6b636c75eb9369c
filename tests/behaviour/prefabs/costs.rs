//! Prefabs share a pool's limits fairly, and reuse their buffers.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::path::Path;
use std::rc::Rc;

use allocation_counter::measure;
use glam::Vec2;
use pool_core::{Pool, Poolable, Prefab, PrefabId, Reset, SecondaryMap};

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

type Pair = (String, Vec<u8>);

fn pair() -> Pair {
    (text(), vec![1])
}

#[derive(Reset, Clone, Debug)]
#[pool(rollback)]
enum Order {
    #[reset]
    Wait,
    Patrol(Vec<Vec2>),
}

nested! {
    a_string_is_reused: String = text(), |it| it.push('!');
    strings_in_a_list_are_reused: Vec<String> = vec![text()], |list| list[0].push('!');
    lists_in_a_deque_are_reused: VecDeque<Vec<u8>> = [vec![1]].into(), |list| list[0].push(2);
    a_string_in_an_option_is_reused: Option<String> = Some(text()), |it| it.as_mut().map(|it| it.push('!'));
    lists_in_an_array_are_reused: [Vec<String>; 1] = [vec![text()]], |rows| rows[0][0].push('!');
    tuples_in_a_list_are_reused: Vec<Pair> = vec![pair()], |list| list[0].0.push('!');
    a_tuple_with_a_list_of_a_foreign_type_is_reused: (String, Vec<Vec2>) = (text(), vec![Vec2::X]),
        |it| it.1.push(Vec2::Y);
    a_list_in_a_cell_is_reused: RefCell<Vec<String>> = vec![text()].into(), |it| it.get_mut()[0].push('!');
    a_part_is_reused: Box<Inventory> = Inventory(vec![text()]).into(), |it| it.0[0].push('!');
    a_part_in_a_later_variant_is_reused: Order = Order::Patrol(vec![Vec2::X]),
        |order| if let Order::Patrol(path) = order { path.push(Vec2::Y) };
    a_table_that_has_grown_is_reused: HashMap<u32, u32> = HashMap::new(), |it| it.extend((0..50).zip(0..));
    a_map_in_an_option_is_reused: Option<HashMap<u8, Vec2>> = Some(HashMap::new()),
        |map| map.as_mut().map(|map| map.extend((0..50).zip([Vec2::X; 50])));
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
fn a_table_that_has_grown_keeps_its_memory_and_gets_back_the_entries_that_it_lost() {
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
    live(|it| _ = (it.0.remove("7"), it.1.remove("7")));
    live(|it| assert!(it.0.capacity() > 500 && it.1.capacity() > 500));
}
