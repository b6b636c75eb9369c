//! Unmarked collections of other crates, locks and shared pointers keep their memory.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};

use allocation_counter::measure;
use arrayvec::ArrayVec;
use glam::Vec3;
use indexmap::{IndexMap, IndexSet};
use pool_core::{Fresh, Pool, Poolable, Prefab, Reset};
use smallvec::SmallVec;

use super::recycled;
use crate::support::catch;

/// Counts the allocations of a thousand lives, after a first one.
fn allocations_in_later_lives<T: Poolable + Fresh>(live: impl Fn(&mut T)) -> u64 {
    let mut pool = Pool::<T>::new();
    let mut one_life = || {
        let handle = pool.spawn(&live);
        pool.release(handle);
    };
    one_life();
    measure(|| (0..1000).for_each(|_| one_life())).count_total
}

macro_rules! unit {
    ($name:ident $(, $setting:ident)?) => {
        #[derive(Poolable)]
        $(#[pool($setting)])?
        struct $name {
            path: SmallVec<[Vec3; 2]>,
            seen: IndexMap<u32, u32>,
            inbox: Mutex<Vec<u32>>,
            name: Arc<String>,
        }

        let allocations = allocations_in_later_lives::<$name>(|unit| {
            let (inbox, name) = (unit.inbox.get_mut().unwrap(), Arc::get_mut(&mut unit.name).unwrap());
            assert!(unit.path.is_empty() && unit.seen.is_empty() && inbox.is_empty() && name.is_empty());
            unit.path.extend([Vec3::X; 40]);
            unit.seen.extend((0..40).zip(0..));
            inbox.extend(0..40);
            name.push_str("a unit with a name");
        });
        assert_eq!(allocations, 0);
    };
}

#[test]
fn a_thousand_lives_allocate_nothing_after_the_first() {
    unit!(Packed);
    unit!(InPlace, in_place);
}

#[test]
fn collections_are_found_in_aliases_arrays_enums_and_parts() {
    type Path = SmallVec<[u32; 2]>;
    #[derive(Reset)]
    struct Senses(hashbrown::HashMap<u32, u32>, hashbrown::HashSet<u32>, IndexSet<u32>);
    #[derive(Poolable)]
    #[expect(clippy::large_enum_variant, reason = "an array must be longer than 32")]
    enum Scout {
        #[reset]
        Roaming {
            paths: [[Path; 2]; 40],
            senses: Senses,
            log: ArrayVec<u32, 40>,
        },
        _Dead,
    }

    let allocations = allocations_in_later_lives::<Scout>(|scout| {
        let Scout::Roaming { paths, senses, log } = scout else { panic!("it starts roaming") };
        assert!(paths[39][1].is_empty() && log.is_empty());
        assert_eq!((senses.0.len(), senses.1.len(), senses.2.len()), (0, 0, 0));
        paths[39][1].extend(0..40);
        senses.0.extend((0..40).zip(0..));
        senses.1.extend(0..40);
        senses.2.extend(0..40);
        log.extend(0..40);
    });
    assert_eq!(allocations, 0);
}

#[test]
fn a_type_that_is_only_named_like_a_standard_one_starts_as_its_default() {
    #[derive(Debug, PartialEq)]
    struct Duration(i64);

    impl Default for Duration {
        fn default() -> Self {
            Self(-1)
        }
    }

    #[derive(Poolable, Debug, PartialEq)]
    struct Timed(Duration);

    assert_eq!(recycled::<Timed>(|it| it.0 = Duration(40)).0, Duration(-1));
}

#[test]
fn a_type_named_like_the_standard_one_that_it_wraps_starts_as_its_own_default() {
    struct String(std::string::String);

    impl Default for String {
        fn default() -> Self {
            Self("nameless".into())
        }
    }

    impl Deref for String {
        type Target = std::string::String;

        fn deref(&self) -> &Self::Target {
            &self.0
        }
    }

    impl DerefMut for String {
        fn deref_mut(&mut self) -> &mut Self::Target {
            &mut self.0
        }
    }

    #[derive(Poolable, Default)]
    struct Named(String);

    let mut pool = Pool::<Named>::new();
    let first = pool.spawn(|it| it.0.push('!'));
    pool.release(first);
    pool.spawn(|it| assert_eq!(*it.0, "nameless"));
}

#[test]
fn a_collection_beside_a_type_parameter_is_cleared() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Tagged<T>(T, SmallVec<[u8; 1]>);

    assert!(recycled::<Tagged<u8>>(|it| it.1.extend(0..40)).1.capacity() >= 40);
}

#[test]
fn a_generic_collection_is_cleared() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Queue<T>(#[reset(clear)] SmallVec<[T; 1]>);

    assert!(recycled::<Queue<u8>>(|it| it.0.extend(0..40)).0.capacity() >= 40);
}

#[test]
fn leases_and_prefabs_keep_them_too() {
    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    struct Scratch(SmallVec<[u8; 1]>, Arc<String>);

    let mut pool = Pool::new();
    let template = Scratch((0..9).collect(), Arc::new("orc".into()));
    let orc = pool.add_prefab(Prefab::new(template)).unwrap();
    let mut live = || {
        let mut lease = pool_core::lease::<Scratch>();
        assert!(lease.0.is_empty());
        lease.0.extend(0..40);
        pool.spawn_from(orc, |it| {
            assert_eq!((it.0.len(), it.1.as_str()), (9, "orc"));
            it.0.extend(0..40);
        });
        pool.release_all();
    };
    live();
    assert_eq!(measure(|| (0..100).for_each(|_| live())).count_total, 0);
}

/// Gives a struct whose first field is a `Vec<u8>` the traits by which a collection is recognised.
macro_rules! collection {
    ($name:ident) => {
        impl IntoIterator for $name {
            type Item = u8;
            type IntoIter = std::vec::IntoIter<u8>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.into_iter()
            }
        }

        impl FromIterator<u8> for $name {
            fn from_iter<I: IntoIterator<Item = u8>>(items: I) -> Self {
                let mut collection = Self::default();
                collection.0 = items.into_iter().collect();
                collection
            }
        }

        impl Extend<u8> for $name {
            fn extend<I: IntoIterator<Item = u8>>(&mut self, items: I) {
                self.0.extend(items);
            }
        }
    };
}

#[test]
fn no_starting_value_changes() {
    #[derive(Debug, PartialEq)]
    struct Deck(Vec<u8>);
    collection!(Deck);
    impl Default for Deck {
        fn default() -> Self {
            Self(vec![1, 2, 3])
        }
    }
    impl Deck {
        fn clear(&mut self) {
            self.0.clear();
        }
    }

    #[derive(Default, Debug, PartialEq)]
    struct HasNoClear(Vec<u8>, u8);
    collection!(HasNoClear);

    /// The `clear` that it derefs to would miss its second field.
    #[derive(Default, Debug, PartialEq)]
    struct Purse(Vec<u8>, u32);
    collection!(Purse);
    impl Deref for Purse {
        type Target = Vec<u8>;

        fn deref(&self) -> &Vec<u8> {
            &self.0
        }
    }
    impl DerefMut for Purse {
        fn deref_mut(&mut self) -> &mut Vec<u8> {
            &mut self.0
        }
    }

    #[derive(Default, Debug, PartialEq)]
    struct Canvas(u8);
    impl Canvas {
        #[expect(dead_code, reason = "the derive must not call it")]
        fn clear(&mut self, colour: u8) {
            self.0 = colour;
        }
    }

    bitflags::bitflags! {
        #[derive(Debug, PartialEq)]
        struct Layers: u8 { const GROUND = 1; const AIR = 2; }
    }
    impl Default for Layers {
        fn default() -> Self {
            Self::GROUND
        }
    }
    // This trait has a `clear` too, which must not make the derive's call ambiguous.
    use bitflags::Flags as _;

    #[derive(Poolable, Debug, PartialEq)]
    struct Player(Deck, HasNoClear, Purse, Canvas, Layers);

    let player = recycled::<Player>(|it| {
        it.0.extend(0..40);
        (it.1.1, it.2.1, it.3.0) = (1, 1, 1);
        it.4.clear();
    });
    assert!(player.0.0 == [1, 2, 3] && player.0.0.capacity() > 40);
}

#[test]
fn a_shared_value_is_left_to_its_other_holders() {
    #[derive(Poolable)]
    struct Label(Arc<String>, Rc<Vec<u8>>, Rc<String>, Arc<AtomicU32>);

    let mut pool = Pool::<Label>::new();
    let label = pool.insert(Label(
        Arc::new("a".into()),
        Rc::new(vec![1]),
        Rc::new("b".into()),
        Arc::new(1.into()),
    ));
    let Label(text, list, weakly_held, counter) = &pool[label];
    let held = (text.clone(), list.clone(), Rc::downgrade(weakly_held), counter.clone());
    pool.release(label);

    assert_eq!((held.0.as_str(), &held.1[..], held.3.load(Relaxed)), ("a", &[1][..], 1));
    assert!(held.2.upgrade().is_none(), "a weak pointer must not reach the next life");
    pool.spawn(|it| {
        assert_eq!((it.0.len(), it.1.len(), it.2.len(), it.3.load(Relaxed)), (0, 0, 0, 0))
    });
}

#[test]
fn a_pointer_to_a_type_with_only_default_is_reused() {
    #[derive(Poolable)]
    struct Counters(Arc<AtomicU32>, Rc<Vec3>, Arc<RwLock<Vec<u8>>>);

    let allocations = allocations_in_later_lives::<Counters>(|it| {
        assert_eq!((it.0.swap(7, Relaxed), *it.1, it.2.read().unwrap().len()), (0, Vec3::ZERO, 0));
        *Rc::get_mut(&mut it.1).unwrap() = Vec3::X;
        it.2.write().unwrap().push(1);
    });
    assert_eq!(allocations, 0);
}

#[test]
fn a_poisoned_lock_starts_its_next_life_clean() {
    #[derive(Poolable)]
    struct Inbox(Mutex<Vec<u8>>);

    let mut pool = Pool::<Inbox>::new();
    let inbox = pool.spawn(|it| it.0.get_mut().unwrap().push(1));
    _ = catch(|| {
        let _guard = pool[inbox].0.lock();
        panic!("while it is locked");
    });
    assert!(pool[inbox].0.is_poisoned());
    pool.release(inbox);
    pool.spawn(|it| assert!(it.0.lock().unwrap().is_empty()));
}
