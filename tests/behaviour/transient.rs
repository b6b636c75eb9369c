//! A `transient` field stays with its object, wherever its part is.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::io::Cursor;
use std::mem::ManuallyDrop;
use std::num::{Saturating, Wrapping};
use std::ops::{Bound, ControlFlow, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::pin::Pin;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::Poll;

use allocation_counter::measure;
use glam::Vec2;
use pool_core::{Handle, Pool, Poolable, Prefab, Reset, SecondaryMap};
use serde::{Deserialize, Serialize};

use crate::support::{Item, assert_says};

#[derive(Reset, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[pool(rollback)]
struct Link {
    moves: u32,
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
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

const fn link(entity: u32, moves: u32) -> Link {
    Link { entity, moves }
}

/// Saves the one object, puts the other in its place, and restores it.
fn restored<T: Poolable + Clone>(saved: T, later: T) -> T {
    let mut pool = Pool::without_factory().build().unwrap();
    let handle = pool.insert(saved);
    let snapshot = pool.snapshot();
    pool[handle] = later;
    pool.restore(&snapshot).unwrap();
    pool.detach(handle).unwrap()
}

/// `around` puts a link into an object, and `without` is one that has lost it, if it can.
#[track_caller]
fn check_place<T: Poolable + Clone + Debug>(around: fn(Link) -> T, without: Option<T>) {
    let show = |object: T| format!("{object:?}");
    let (saved, later) = (around(link(7, 1)), around(link(8, 2)));
    assert_eq!(show(restored(saved.clone(), later)), show(around(link(8, 1))));
    if let Some(without) = without {
        assert_eq!(show(restored(saved.clone(), without)), show(around(link(0, 1))));
    }

    let mut pool = Pool::without_factory().tag(1).build().unwrap();
    pool.insert(saved);
    let mut snapshot = pool.snapshot();
    assert_says(format!("{snapshot:?}"), &["entity: 0"]);
    pool.restore(&snapshot).unwrap();
    let allocations = measure(|| {
        pool.snapshot_into(&mut snapshot);
        pool.restore(&snapshot).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
    assert_says(format!("{snapshot:?}"), &["entity: 0"]);
    let refused = Pool::without_factory().build().unwrap().restore(&snapshot);
    assert_says(refused.unwrap_err(), &["`transient`"]);
}

/// A test for each type of field: its name, the type, a value around `link`, and one without it.
macro_rules! places {
    (|$link:ident| $($name:ident: $type:ty = $around:expr $(, or $without:expr)?;)*) => {$(
        #[test]
        fn $name() {
            #[derive(Poolable, Clone, Debug)]
            #[pool(rollback, factory)]
            #[allow(unused_parens)]
            struct Holder(#[reset(keep)] $type);

            check_place(|$link| Holder($around), None $(.or(Some(Holder($without))))?);
        }
    )*};
}

/// A key that is not known to be all in its `Eq`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Tile(u32);

#[derive(Reset, Clone, Debug)]
#[pool(rollback)]
enum Mount {
    #[reset]
    Empty,
    Armed(Link),
}

#[derive(Reset, Clone, Debug)]
#[pool(rollback)]
struct Wing(Link);

/// It contains itself, and holds its link only further down.
#[derive(Reset, Clone, Debug)]
#[pool(rollback)]
struct Tree(Vec<Tree>, Option<Box<Tree>>, Vec<Vec<Wing>>);

#[derive(Reset, Clone, Debug)]
#[pool(rollback)]
struct Tagged<T>(T, Link);

/// A link beside a parameter, under one as its key, and in a part that has one.
#[derive(Reset, Clone, Debug)]
#[pool(rollback)]
struct Generic<T: Ord, I: Iterator<Item: Clone + Debug>>(
    Vec<(Option<I::Item>, Link)>,
    BTreeMap<T, Link>,
    Option<Box<[Tagged<T>; 1]>>,
);

/// Each parameter stands in one kind of type alone, the last of which a macro passes on.
macro_rules! with_last_field {
    ($last:ty) => {
        #[derive(Reset, Clone, Debug)]
        #[pool(rollback)]
        #[allow(unused_parens)]
        struct Spelled<A, B, C, D>(Vec<(A, Link)>, Vec<[(B, Link); 1]>, (Vec<(C, Link)>), $last);
    };
}
with_last_field!(Vec<(D, Link)>);

type Aliased = Option<BTreeMap<u8, Vec<(Link, &'static str)>>>;
type Replies = Vec<Result<Link, Link>>;
type OrTile<T> = Result<T, Tile>;
type LinkOrTile = OrTile<Link>;
type TileOrLink = Result<Tile, Link>;
type FastMap<K, V> = HashMap<K, V, std::hash::BuildHasherDefault<std::hash::DefaultHasher>>;

/// The first slot's handles in two lives.
fn lives() -> [Handle<Item>; 2] {
    let mut pool = Pool::<Item>::builder().tag(1).build().unwrap();
    [(); 2].map(|()| {
        pool.release_all();
        pool.spawn(|_| {})
    })
}

fn side_table(life: usize, link: Link) -> SecondaryMap<Item, Link> {
    let mut table = SecondaryMap::new();
    table.insert(lives()[life], link).unwrap();
    table
}

fn cursor_at<T>(position: u32, inner: T) -> Cursor<T> {
    let mut cursor = Cursor::new(inner);
    cursor.set_position(position.into());
    cursor
}

places! { |link|
    in_an_option: Option<Link> = Some(link), or None;
    in_a_result: Result<Link, (u8, u8)> = Ok(link), or Err((0, 0));
    in_an_error: Result<u8, Link> = Err(link), or Ok(0);
    in_a_control_flow: [ControlFlow<Link, (Vec2, Link)>; 2] =
        [ControlFlow::Break(link), ControlFlow::Continue((Vec2::X, link))],
        or [ControlFlow::Continue((Vec2::X, self::link(9, 9))), ControlFlow::Break(self::link(9, 9))];
    in_a_poll: Poll<Link> = Poll::Ready(link), or Poll::Pending;
    in_bounds: [Bound<Link>; 3] = [Bound::Included(link), Bound::Excluded(link), Bound::Unbounded],
        or [Bound::Unbounded, Bound::Included(self::link(9, 9)), Bound::Included(self::link(9, 9))];
    in_a_cow: Cow<'static, Link> = Cow::Owned(link);
    in_a_cow_of_a_slice: Cow<'static, [(Vec2, Link)]> = vec![(Vec2::X, link)].into(), or [][..].into();
    in_cells_that_are_set_once: (OnceCell<Link>, OnceLock<Link>, OnceCell<u8>) =
        (link.into(), link.into(), OnceCell::new()), or (OnceCell::new(), OnceLock::new(), 1.into());
    in_ranges: (Range<Link>, RangeFrom<Link>, RangeTo<Link>, RangeToInclusive<Link>) =
        (link..Link { moves: 5, ..link }, link.., ..link, ..=link);
    in_an_inclusive_range: RangeInclusive<Link> = link..=Link { moves: link.moves + 5, ..link };
    in_plain_wrappers: ManuallyDrop<Wrapping<Saturating<Link>>> = ManuallyDrop::new(Wrapping(Saturating(link)));
    in_a_pinned_box: Pin<Box<(Vec2, Link)>> = Box::pin((Vec2::X, link));
    in_a_cursor: Cursor<Vec<Link>> = cursor_at(link.moves, vec![link]), or Cursor::default();
    in_a_vec: Vec<Link> = [link].into(), or [].into();
    in_a_deque: VecDeque<Link> = [link].into(), or [].into();
    in_a_linked_list: LinkedList<Link> = [link].into(), or [].into();
    in_a_boxed_slice: Box<[Link]> = [link].into(), or [].into();
    in_a_heap: BinaryHeap<Reverse<Link>> = [Reverse(link)].into(), or [].into();
    in_a_tree_map: BTreeMap<u8, Link> = [(1, link)].into(), or [(2, self::link(9, 9))].into();
    in_a_hash_map: HashMap<u8, Link> = [(1, link)].into(), or [(2, self::link(9, 9))].into();
    in_a_side_table: SecondaryMap<Item, Link> = side_table(0, link), or side_table(1, self::link(9, 9));
    in_cells: Box<RefCell<[Cell<Link>; 1]>> = Box::new([link.into()].into());
    in_a_tuple_with_a_foreign_type: (Vec2, Link) = (Vec2::X, link);
    in_parentheses: ((Vec2, Link)) = (Vec2::X, link);
    in_a_list_of_such_tuples: Box<[(Vec2, Option<Link>)]> = [(Vec2::X, Some(link))].into(), or [].into();
    in_a_result_of_such_a_tuple: Result<(Vec2, Link), u8> = Ok((Vec2::X, link)), or Err(0);
    in_an_error_of_such_a_tuple: Vec<Result<Vec2, (Vec2, Link)>> = vec![Err((Vec2::X, link))], or vec![Ok(Vec2::X)];
    in_a_renamed_result_of_such_a_tuple: OrTile<(Vec2, Link)> = Ok((Vec2::X, link)), or Err(Tile(0));
    in_a_renamed_map_of_such_tuples: FastMap<(i32, i32), [(Link, Vec2); 1]> =
        [((1, 1), [(link, Vec2::X)])].into_iter().collect(), or FastMap::default();
    under_a_compound_key: BTreeMap<(Option<u8>, [i16; 2], &'static str), Link> =
        [((None, [1, 2], "a"), link)].into(), or [].into();
    in_a_generic_part: Generic<u8, Range<u8>> =
        Generic(vec![(None, link)], [(1, link)].into(), Some(Box::new([Tagged(1, link)]))),
        or Generic(vec![], [].into(), None);
    beside_a_parameter_however_it_is_spelled: Spelled<u8, u8, u8, u8> =
        Spelled(vec![(1, link)], vec![[(2, link)]], vec![(3, link)], vec![(4, link)]);
    behind_an_alias: Aliased = Some([(1, vec![(link, "a")])].into()), or None;
    on_both_sides_behind_an_alias: Replies = vec![Ok(link), Err(link)], or vec![];
    opposite_a_foreign_type_behind_an_alias: (LinkOrTile, Vec<TileOrLink>) =
        (Ok(link), vec![Err(link)]), or (Err(Tile(0)), vec![Ok(Tile(0))]);
    in_a_later_variant: Mount = Mount::Armed(link), or Mount::Empty;
    in_a_part_of_an_optional_part: Option<Wing> = Some(Wing(link)), or None;
    in_a_type_that_contains_itself: Tree =
        Tree(vec![Tree(vec![], None, vec![vec![Wing(link)]])], None, vec![]), or Tree(vec![], None, vec![]);
}

#[test]
fn a_cow_keeps_them_whichever_side_borrows() {
    #[derive(Poolable, Clone)]
    #[pool(rollback, factory)]
    struct Cows(#[reset(keep)] Cow<'static, Link>, Cow<'static, [Link]>);

    let borrowed =
        |link: &'static Link| Cows(Cow::Borrowed(link), std::slice::from_ref(link).into());
    let owned = |link: &Link| Cows(Cow::Owned(*link), vec![*link].into());
    for saved in [borrowed, owned] {
        for later in [borrowed, owned] {
            let Cows(one, many) =
                restored(saved(&const { link(7, 1) }), later(&const { link(8, 2) }));
            assert_eq!((*one, &*many), (link(8, 1), &[link(8, 1)][..]));
        }
    }
}

#[test]
fn a_type_without_one_comes_back_in_the_state_that_it_had() {
    #[derive(Poolable, Clone)]
    #[pool(rollback, factory)]
    struct States(Cow<'static, u8>, Cow<'static, [u8]>, #[reset(keep)] RangeInclusive<u8>);

    let mut spent = 1..=1;
    spent.next();
    let saved = States(Cow::Borrowed(&1), Cow::Borrowed(&[1]), spent.clone());
    let States(one, many, range) = restored(saved, States(Cow::Owned(2), vec![2].into(), 2..=3));
    assert!(matches!((one, many), (Cow::Borrowed(1), Cow::Borrowed([1]))));
    assert_eq!(range, spent);
}

#[test]
fn a_type_that_contains_itself_need_not_have_one() {
    #[derive(Poolable, Clone)]
    #[pool(rollback)]
    struct Node(Vec<Node>, Option<Box<Node>>, Vec<Result<Node, Node>>);

    let mut pool = Pool::<Node>::new();
    pool.spawn(|node| node.0.push(node.clone()));
    let mut bare = Pool::without_factory().build().unwrap();
    bare.restore(&pool.snapshot()).unwrap();
    assert_eq!(bare.as_slice()[0].0.len(), 1);
}

#[test]
fn a_map_that_has_changed_comes_back_in_order_and_its_survivors_keep_theirs() {
    #[derive(Poolable, Clone, Debug)]
    #[pool(rollback)]
    struct Maps(HashMap<u32, Link>, HashMap<Tile, Link>, BTreeMap<u32, Link>, BTreeMap<Tile, Link>);

    let maps = |keys: std::ops::Range<u32>, entity, moves| {
        let plain = || keys.clone().map(|key| (key, link(entity + key, moves)));
        let tiles = || plain().map(|(key, link)| (Tile(key), link));
        Maps(plain().collect(), tiles().collect(), plain().collect(), tiles().collect())
    };
    for later in [0..20, 10..30] {
        let saved = maps(0..20, 100, 1);
        let mut wanted = saved.clone();
        let plain = wanted.0.iter_mut().chain(&mut wanted.2).map(|(&key, link)| (key, link));
        let tiles = wanted.1.iter_mut().chain(&mut wanted.3).map(|(tile, link)| (tile.0, link));
        for (key, link) in plain.chain(tiles) {
            link.entity = if later.contains(&key) { 200 + key } else { 0 };
        }
        assert_eq!(format!("{:?}", restored(saved, maps(later, 200, 2))), format!("{wanted:?}"));
    }
}

#[test]
fn a_variant_that_a_reused_snapshot_changes_to_is_blanked_too() {
    #[derive(Poolable, Clone, Debug)]
    #[pool(rollback)]
    struct Ship(Mount);

    let mut pool = Pool::<Ship>::new();
    let (ship, mut saved) = (pool.spawn(|_| {}), pool.snapshot());
    pool[ship].0 = Mount::Armed(link(7, 1));
    pool.snapshot_into(&mut saved);
    assert_says(format!("{saved:?}"), &["moves: 1, entity: 0"]);
}

#[test]
fn a_part_that_a_later_life_needs_again_has_the_templates_or_the_defaults() {
    type Parts = (Vec<Link>, Option<Link>, BTreeMap<u8, Link>, HashMap<u8, Link>, Mount);

    fn parts(link: Link) -> Parts {
        (vec![link], Some(link), [(1, link)].into(), [(1, link)].into(), Mount::Armed(link))
    }

    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    struct Room(Parts);

    #[derive(Poolable)]
    #[pool(from_default)]
    struct Cave(Parts);

    impl Default for Cave {
        fn default() -> Self {
            Self(parts(link(5, 2)))
        }
    }

    let (mut rooms, mut caves) = (Pool::new(), Pool::<Cave>::new());
    let prefab = rooms.add_prefab(Prefab::new(Room(parts(link(5, 2))))).unwrap();
    let live = |it: &mut Parts| {
        assert_eq!(format!("{it:?}"), format!("{:?}", parts(link(5, 2))));
        it.reset();
    };
    for _life in 0..2 {
        rooms.spawn_from(prefab, |it| live(&mut it.0));
        caves.spawn(|it| live(&mut it.0));
        rooms.release_all();
        caves.release_all();
    }
}
