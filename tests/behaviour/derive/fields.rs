//! Each field attribute.

use std::borrow::Cow;

use pool_core::{Fresh, Handle, Pool, Poolable, Reset};

use super::recycled;

#[test]
fn literals_and_expressions() {
    const LIVES: u8 = 3;
    #[derive(Poolable, Debug, PartialEq)]
    struct Values {
        #[reset = 1.5]
        float: f32,
        #[reset = true]
        flag: bool,
        #[reset(false)]
        word: bool,
        #[reset = b"ab"]
        bytes: &'static [u8],
        #[reset(-9.81)]
        negative: f64,
        #[reset(LIVES)]
        constant: u8,
        #[reset(Self::START + 1)]
        associated: u8,
        #[reset(vec![1, 2])]
        from_macro: Vec<u8>,
        #[reset([1, 2].map(|n| n * 2))]
        with_closure: [u8; 2],
        #[reset(Result::<u8, u8>::Ok(u8::from(LIVES == 3)))]
        generic_call: Result<u8, u8>,
        #[reset(None)]
        nothing: Option<u8>,
    }
    impl Values {
        const START: u8 = 6;
    }

    let it = recycled::<Values>(|it| {
        (it.float, it.flag, it.word, it.bytes, it.negative) = (0.0, false, true, b"", 0.0);
        (it.constant, it.associated, it.with_closure) = (0, 0, [0; 2]);
        (it.from_macro, it.generic_call, it.nothing) = (vec![], Err(0), Some(1));
    });
    assert_eq!(
        (it.float, it.flag, it.word, it.bytes, it.negative),
        (1.5, true, false, &b"ab"[..], -9.81)
    );
    assert_eq!((it.constant, it.associated, it.with_closure), (3, 7, [2, 4]));
    assert_eq!((it.from_macro, it.generic_call, it.nothing), (vec![1, 2], Ok(1), None));
}

#[test]
fn a_string_literal_is_text_and_keeps_the_buffer() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Names(
        #[reset = "1 + 1"] &'static str,
        #[reset = "cow"] Cow<'static, str>,
        #[reset = "owned"] String,
        #[reset("boxed")] Box<str>,
        #[reset(keep = "kept")] String,
    );

    let it = recycled::<Names>(|it| {
        (it.0, it.1, it.2, it.3) = ("", "".into(), "x".repeat(99), "".into())
    });
    assert_eq!([it.0, &it.1, &it.2, &it.3, &it.4], ["1 + 1", "cow", "owned", "boxed", "kept"]);
    assert!(it.2.capacity() >= 99);
}

/// Its `Default` is not empty.
#[derive(Debug, PartialEq)]
struct Stocked(Vec<u8>);

impl Default for Stocked {
    fn default() -> Self {
        Self(vec![1])
    }
}

impl Stocked {
    fn clear(&mut self) {
        self.0.clear();
    }
}

impl Reset for Stocked {
    fn reset(&mut self) {
        self.clear();
    }
}

#[test]
fn a_field_that_starts_from_default_is_reset_once() {
    #[derive(Poolable, Debug, PartialEq)]
    struct Bags(
        Stocked,
        #[reset(clear)] Stocked,
        #[reset(with = Stocked::clear)] Stocked,
        #[reset(default)] Stocked,
        #[reset(keep)] Stocked,
    );

    let it = recycled::<Bags>(|it| {
        [&mut it.0, &mut it.1, &mut it.2, &mut it.3].into_iter().for_each(|bag| bag.0.push(2))
    });
    assert_eq!(
        [it.0.0, it.1.0, it.2.0, it.3.0, it.4.0],
        [vec![], vec![], vec![], vec![1], vec![1]]
    );
}

#[test]
fn fresh_wins_over_default() {
    #[derive(Debug, Default, PartialEq)]
    struct OnlyFresh(u8);
    impl Fresh for OnlyFresh {
        fn fresh() -> Self {
            Self(5)
        }
    }
    #[derive(Reset, Debug, Default, PartialEq)]
    struct Part(#[reset = 6] u8, Vec<u8>);
    #[derive(Poolable, Debug, PartialEq)]
    struct Whole(OnlyFresh, Part, #[reset(keep)] Part, #[reset(default)] Part);

    let it = recycled::<Whole>(|it| (it.0.0, it.1, it.3.0) = (1, Part(1, vec![1]), 1));
    assert_eq!([it.0.0, it.1.0, it.2.0, it.3.0], [5, 6, 6, 0]);
    assert!(it.1.1.capacity() > 0);
}

#[test]
fn shrink_to_caps_the_kept_buffer_and_with_coerces() {
    fn zero(cells: &mut [u8]) {
        cells.fill(0);
    }
    #[derive(Poolable, Debug, PartialEq)]
    struct Buffers {
        #[reset(shrink_to = 4 * 4)]
        capped: Vec<u8>,
        #[reset(with = zero)]
        cells: [u8; 3],
        #[reset(with = |list| list.resize(2, 0))]
        pair: Vec<u8>,
    }

    let it = recycled::<Buffers>(|it| {
        it.capped.resize(1000, 1);
        it.cells[1] = 1;
        it.pair.push(1);
    });
    assert_eq!((it.capped.capacity(), it.pair), (16, vec![0, 0]));
}

#[test]
fn kept_fields_survive_and_the_own_handle_is_set_before_the_initialiser() {
    #[derive(Poolable)]
    struct Tracked {
        #[pool(handle)]
        own: TrackedHandle,
        #[reset(keep = 10)]
        lives: u32,
    }

    assert_eq!(Tracked::fresh().own, Handle::default());
    let mut pool = Pool::<Tracked>::new();
    for lives in 11..14 {
        let mut seen = Handle::default();
        let handle =
            pool.spawn(|it| (seen, it.own, it.lives) = (it.own, Handle::default(), it.lives + 1));
        assert_eq!((seen, pool[handle].lives), (handle, lives));
        assert!(pool.release(handle), "the pool never reads the field");
    }
}

#[test]
fn a_factory_type_needs_no_starting_values() {
    struct Device(u8);
    #[derive(Reset)]
    #[pool(factory)]
    struct Part(#[reset(keep)] Device, u8);
    #[derive(Poolable)]
    #[pool(factory)]
    struct Whole(Part, #[reset(with = |device| device.0 = 0)] Device, glam::Vec2);

    let build = || Whole(Part(Device(1), 2), Device(3), glam::Vec2::ONE);
    let mut pool = Pool::with_factory(build).build().unwrap();
    pool.spawn(|it| assert_eq!((it.0.0.0, it.0.1, it.1.0, it.2), (1, 0, 0, glam::Vec2::ZERO)));
}
