//! `#[pool(from_default)]`.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{HashMap, LinkedList};
use std::ffi::{CString, OsString};
use std::rc::Rc;

use allocation_counter::measure;
use glam::Vec2;
use pool_core::{Fresh, LocalRegistry, Pool, Poolable, Reset};

use super::recycled;

#[derive(Poolable, Debug, PartialEq)]
#[pool(from_default, prewarm = 1)]
struct Enemy {
    health: u32,
    facing: Vec2,
    name: String,
    path: Vec<Vec2>,
    scores: HashMap<u32, u32>,
    #[reset = 5]
    armour: u32,
    #[reset(clear)]
    loot: Vec<u8>,
}

impl Default for Enemy {
    fn default() -> Self {
        let (name, path, scores) = ("grunt".into(), vec![Vec2::Y], HashMap::new());
        Self { health: 100, facing: Vec2::X, name, path, scores, armour: 1, loot: vec![1] }
    }
}

fn play(enemy: &mut Enemy) {
    (enemy.health, enemy.facing, enemy.armour) = (0, Vec2::ZERO, 0);
    enemy.name.push_str(" of the northern wastes");
    enemy.path.extend([Vec2::ONE; 50]);
    enemy.scores.extend((0..50).zip(0..));
    enemy.loot.push(2);
}

#[test]
fn unmarked_fields_start_from_the_default_in_their_own_buffers() {
    let enemy = recycled(play);
    assert_eq!(enemy, Enemy { armour: 5, loot: Vec::new(), ..Enemy::default() });
    assert!(
        enemy.name.capacity() > 20 && enemy.path.capacity() > 50 && enemy.scores.capacity() >= 50
    );
}

#[test]
fn a_release_does_not_allocate_though_the_default_does() {
    let mut pool = Pool::<Enemy>::new();
    let enemy = pool.spawn(play);
    assert_eq!(measure(|| _ = pool.release(enemy)).count_total, 0);
}

#[test]
fn nor_does_it_for_tuples_arrays_and_other_text() {
    #[derive(Poolable)]
    #[pool(from_default, prewarm = 1)]
    struct Sign((Vec2, String), [String; 1], LinkedList<u8>, Cow<'static, str>, OsString, CString);
    impl Default for Sign {
        fn default() -> Self {
            let text = || String::from("text");
            Self(
                (Vec2::X, text()),
                [text()],
                [1].into(),
                text().into(),
                text().into(),
                c"text".into(),
            )
        }
    }

    let mut pool = Pool::<Sign>::new();
    let sign = pool.spawn(|it| it.0.1.clear());
    assert_eq!(measure(|| _ = pool.release(sign)).count_total, 0);
    pool.spawn(|it| assert_eq!(it.0.1, "text"));
}

#[test]
fn no_two_lives_share_what_the_default_makes_anew() {
    #[derive(Poolable, Default)]
    #[pool(from_default)]
    struct Shared(Rc<Cell<u8>>);
    #[derive(Poolable)]
    #[pool(from_default)]
    struct Listed(Vec<Rc<Cell<u8>>>);
    impl Default for Listed {
        fn default() -> Self {
            Self(vec![Rc::default()])
        }
    }
    #[derive(Poolable, Default)]
    #[pool(from_default)]
    struct Paired((String, Rc<Cell<u8>>));
    #[derive(Poolable, Default)]
    #[pool(from_default)]
    struct Arrayed([Rc<Cell<u8>>; 1]);

    let mut pools = LocalRegistry::new();
    for _life in 0..3 {
        pools.spawn::<Shared>(|it| assert_eq!(it.0.replace(1), 0));
        pools.spawn::<Listed>(|it| assert_eq!(it.0[0].replace(1), 0));
        pools.spawn::<Paired>(|it| assert_eq!(it.0.1.replace(1), 0));
        pools.spawn::<Arrayed>(|it| assert_eq!(it.0[0].replace(1), 0));
        pools.release_all();
    }
}

#[test]
fn parts_generic_types_and_fields_that_are_not_clone_work() {
    #[derive(Debug, PartialEq)]
    struct Brain(u8);
    #[derive(Reset, Debug, PartialEq)]
    #[pool(from_default)]
    struct Head(Brain, String);
    impl Default for Head {
        fn default() -> Self {
            Self(Brain(7), String::new())
        }
    }
    #[derive(Poolable, Debug, PartialEq)]
    #[pool(from_default)]
    struct Bag<T>(Vec<T>, Head);
    impl Default for Bag<u8> {
        fn default() -> Self {
            Self(vec![3], Head::fresh())
        }
    }

    let bag = recycled::<Bag<u8>>(|it| (it.0.extend([0; 50]), it.1.0 = Brain(0)).1);
    assert!(bag == Bag::default() && bag.0.capacity() > 50);
    let mut head = Head::fresh();
    for _life in 0..2 {
        head.0 = Brain(0);
        head.reset();
        assert_eq!(head.0, Brain(7));
    }
}
