//! Parameters of every kind.

use std::borrow::Cow;
use std::marker::PhantomData;

use pool_core::{Fresh, Handle, Pool, Poolable, Prefab, Reset};

use super::recycled;

/// It is neither `Reset`, `Fresh` nor `Default`.
#[derive(Clone, Debug, PartialEq)]
struct Opaque;

#[test]
fn type_and_const_parameters_with_defaults_and_where_clauses() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Grid<Cell: Copy, Tag = Opaque, const N: usize = 2>
    where
        Tag: Clone,
    {
        cells: [Cell; N],
        tags: Vec<Tag>,
        marker: PhantomData<Tag>,
        #[reset(N)]
        size: usize,
    }

    let it = recycled::<Grid<u8>>(|it| (it.cells, it.tags, it.size) = ([1, 2], vec![Opaque], 0));
    assert!(it.size == 2 && it.tags.capacity() > 0);
    let with_defaults: GridHandle<u8> = Pool::<Grid<u8, Opaque, 2>>::new().spawn(|_| {});
    assert_ne!(with_defaults, Handle::default());
}

#[test]
fn associated_types() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Queue<I: Iterator, Last = <I as Iterator>::Item, First = Last> {
        waiting: Vec<I::Item>,
        current: I::Item,
        ends: (First, Last),
    }

    type Bytes = std::ops::Range<u8>;
    let it =
        recycled::<Queue<Bytes>>(|it| (it.waiting, it.current, it.ends) = (vec![1], 1, (1, 1)));
    assert!(it.waiting.capacity() > 0);
    assert_eq!(QueueHandle::<Bytes>::default(), Handle::<Queue<Bytes, u8, u8>>::default());
}

#[test]
fn marked_generic_fields_ask_only_for_what_they_use() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Marked<K, D, W, S> {
        #[reset(keep)]
        kept: K,
        #[reset(default)]
        defaulted: D,
        #[reset(with = Vec::clear)]
        with: Vec<W>,
        #[reset(shrink_to = 8)]
        shrunk: Vec<W>,
        #[reset = "name"]
        text: S,
    }

    let it = recycled::<Marked<u8, glam::Vec2, Opaque, String>>(|it| {
        (it.defaulted, it.with, it.shrunk) = (glam::Vec2::X, vec![Opaque], vec![Opaque]);
        it.text.push('!');
    });
    assert_eq!(it.text, "name");
}

#[test]
fn recursive_types() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Tree<T> {
        value: T,
        children: Vec<Tree<T>>,
        next: Option<Box<Self>>,
        parent: Handle<Self>,
    }

    let it = recycled::<Tree<u8>>(|it| {
        (it.value, it.children, it.next) = (1, vec![Tree::fresh()], Some(Box::new(Tree::fresh())));
    });
    assert!(it.children.capacity() > 0);
}

#[test]
fn a_lifetime_works_with_reset() {
    #[derive(Reset, Debug, PartialEq)]
    struct Parser<'a, T> {
        rest: &'a str,
        #[reset = "start"]
        state: Cow<'a, str>,
        seen: Vec<&'a T>,
    }

    let text = String::from("input");
    let mut parser = Parser { rest: &text, state: text.as_str().into(), seen: vec![&text] };
    parser.reset();
    assert!(parser == Parser::fresh() && parser.state == "start" && parser.seen.capacity() > 0);
}

#[test]
fn generic_factory_and_prefab_types() {
    #[derive(Poolable, Clone)]
    #[pool(factory, prefab, prewarm = N, max_live = 2 * N)]
    struct Skinned<S, T, const N: usize>(#[reset(keep)] S, Vec<T>);

    let mut pools = pool_core::Registry::new();
    pools.insert(Pool::with_factory(|| Skinned::<_, u8, 3>(Opaque, Vec::new())).build().unwrap());
    let pool = pools.pool::<Skinned<Opaque, u8, 3>>();
    let prefab = pool.add_prefab(Prefab::new(Skinned(Opaque, vec![4]))).unwrap();
    pool.spawn_from(prefab, |it| assert_eq!((&it.0, &it.1), (&Opaque, &vec![4])));
    assert_eq!(pool.stats().idle, 3);
}
