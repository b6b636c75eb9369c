//! Structs and enums of every shape.

use pool_core::{Fresh, Pool, Poolable, Reset};

use super::recycled;

#[test]
fn tuple_unit_and_empty_structs() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Pair(#[reset = 1] u8, Vec<u8>);
    #[derive(Reset, Debug, PartialEq)]
    struct Unit;
    #[derive(Reset, Debug, PartialEq)]
    struct Empty {}
    #[derive(Poolable, Debug, PartialEq)]
    struct All(Pair, Unit, Empty);

    assert!(recycled::<All>(|it| it.0 = Pair(2, vec![3])).0.1.capacity() > 0);
}

#[test]
fn an_enum_returns_to_its_marked_variant() {
    #[derive(Poolable, Debug, PartialEq)]
    enum State<T> {
        Dead,
        #[reset]
        Walking {
            #[reset = 1.5]
            speed: f32,
            path: Vec<T>,
            #[reset(keep = 4)]
            legs: u8,
        },
        Riding(Box<Self>),
    }

    let walking = |speed, path| State::Walking { speed, path, legs: 4 };
    assert_eq!(recycled(|it| *it = State::Riding(Box::new(State::Dead))), walking(1.5, vec![]));
    let it = recycled(|it| *it = walking(9.0, vec![1]));
    assert!(matches!(it, State::Walking { path, .. } if path.capacity() > 0));
}

#[test]
fn enums_with_one_variant_no_data_or_a_factory() {
    #[derive(Poolable, Clone, Debug, PartialEq)]
    #[pool(prefab)]
    enum Single {
        #[reset]
        Only(Vec<u8>, Light, Built),
    }
    #[derive(Reset, Clone, Debug, PartialEq)]
    enum Light {
        Red = 1,
        #[reset]
        Green = 2,
    }
    #[derive(Reset, Clone, Debug, Default, PartialEq)]
    #[pool(factory)]
    enum Built {
        #[default]
        Other,
        #[reset]
        Start(#[reset = 3] u8),
    }

    let Single::Only(list, light, built) =
        recycled(|it| *it = Single::Only(vec![1], Light::Red, Built::Other));
    assert_eq!((list.capacity(), light, built), (1, Light::Green, Built::Start(3)));
}

#[test]
fn an_enum_can_hold_its_own_handle() {
    #[derive(Poolable)]
    enum Shot {
        #[reset]
        Flying(#[pool(handle)] ShotHandle),
        Spent,
    }

    let mut pool = Pool::<Shot>::new();
    pool.spawn(|it| *it = Shot::Spent);
    pool.release_all();
    let shot = pool.spawn(|_| {});
    assert!(matches!(pool[shot], Shot::Flying(own) if own == shot));
}

#[test]
fn raw_identifiers_and_drop() {
    #[derive(Poolable, Debug, PartialEq)]
    struct r#Match {
        #[reset = 2]
        r#type: u8,
        r#loop: r#Enum,
    }
    #[derive(Reset, Debug, PartialEq)]
    enum r#Enum {
        #[reset]
        r#Try { r#fn: Vec<u8> },
    }
    impl Drop for Match {
        fn drop(&mut self) {
            self.r#type = 0;
        }
    }

    let it = recycled::<Match>(|it| (it.r#type, it.r#loop) = (1, Enum::Try { r#fn: vec![1] }));
    assert!(matches!(&it.r#loop, Enum::Try { r#fn } if r#fn.capacity() > 0));
    assert_eq!(MatchHandle::default(), pool_core::Handle::default());
}

#[test]
fn long_arrays_and_cfg() {
    #[derive(Poolable, Debug, PartialEq)]
    #[cfg_attr(test, pool(prewarm = 1))]
    struct Chunk {
        blocks: [u8; 100],
        lists: [Vec<u8>; 40],
        #[cfg(not(test))]
        absent: NoSuchType,
        #[cfg_attr(test, reset = 7)]
        #[cfg_attr(not(test), reset = 8)]
        chosen: u8,
    }

    let it = recycled::<Chunk>(|it| (it.blocks[99], it.lists[39], it.chosen) = (1, vec![1], 0));
    assert!(it.chosen == 7 && it.lists[39].capacity() > 0);
}

#[test]
fn two_hundred_fields() {
    macro_rules! wide {
        ($($type:ty),*) => {
            #[derive(Reset)]
            struct Wide($($type, $type, $type, $type, $type, #[reset = 1] u8, u8, u8, u8, u8,)*);
        };
    }
    type V = Vec<u8>;
    wide!(V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V);

    let mut wide = Wide::fresh();
    (wide.0, wide.194, wide.195, wide.199) = (vec![1], vec![1], 9, 9);
    wide.reset();
    assert_eq!(
        (wide.0.len(), wide.194.len(), wide.194.capacity(), wide.195, wide.199),
        (0, 0, 1, 1, 0)
    );
}
