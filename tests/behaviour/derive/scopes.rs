//! Generated code in unfriendly scopes. The crates in `consumers/` cover whole-crate cases.

use super::recycled;

#[test]
fn inside_macro_rules() {
    macro_rules! particle {
        ($name:ident { $($(#[$mark:meta])* $field:ident: $type:ty),* }, $value:expr, $text:literal, $count:expr, $policy:ident, $hook:path) => {
            #[derive(pool_core::Poolable, Debug, PartialEq)]
            #[pool(prewarm = $count, max_live = $count, when_full = $policy, on_spawn = $hook)]
            struct $name {
                $($(#[$mark])* $field: $type,)*
                #[reset($value * 2)]
                doubled: i8,
                #[reset = $text]
                text: String,
                sized: [u8; ($value * -2) as usize],
            }
        };
    }
    fn nothing(_: &mut Spark) {}
    particle!(Spark { #[reset = 4] heat: u8, #[reset(clear)] trail: Vec<u8> }, 1 - 3, "hot", 1, recycle_oldest, nothing);

    let it = recycled::<Spark>(|it| (it.heat, it.trail, it.doubled) = (0, vec![1], 0));
    assert_eq!((it.heat, it.trail.capacity(), it.doubled, it.text.as_str()), (4, 1, -4, "hot"));
    assert_eq!(it.sized, [0; 4]);
    assert_eq!(SparkHandle::default(), pool_core::Handle::default());
}

#[test]
fn nested_arrays_of_a_foreign_type_may_come_from_a_macro() {
    macro_rules! trail {
        ($points:ty) => {
            #[derive(pool_core::Poolable, Debug, PartialEq)]
            struct Trail($points);
        };
    }
    trail!([[glam::Vec2; 64]; 2]);
    assert_eq!(recycled::<Trail>(|it| it.0[1][63].x = 1.0).0, [[glam::Vec2::ZERO; 64]; 2]);
}

#[no_implicit_prelude]
#[expect(dead_code, non_camel_case_types, unused_macros, reason = "these only shadow std's names")]
mod shadowed {
    struct Some;
    struct Option;
    struct Default;
    struct Clone;
    struct Reset;
    struct Fresh;
    struct Handle;
    struct Duration;
    struct usize;
    mod core {}
    mod std {}
    macro_rules! assert {
        () => {};
    }

    const TWO: ::core::primitive::usize = 2;

    #[derive(
        ::pool_core::Poolable, ::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq,
    )]
    #[pool(prefab, prewarm = TWO - 1, max_live = TWO, lifetime = 1.0, tag = 1)]
    pub(super) struct Hostile {
        pub(super) list: ::std::vec::Vec<u8>,
        #[reset(default)]
        pub(super) number: u8,
        #[reset = "text"]
        pub(super) text: &'static str,
    }

    /// Methods that generated code must not call by accident.
    impl Hostile {
        fn reset(&mut self) {}
        fn fresh() {}
        fn clone_from(&mut self) {}
    }
}

#[test]
fn with_no_prelude_and_every_name_shadowed() {
    let it = recycled::<shadowed::Hostile>(|it| (it.list, it.number, it.text) = (vec![1], 1, ""));
    assert_eq!((it.list.capacity(), it.text), (1, "text"));
}

mod engine {
    pub(super) use pool_core as pools;
}

#[test]
fn with_the_crate_re_exported() {
    #[derive(engine::pools::Poolable, Debug, PartialEq)]
    #[pool(crate = self::engine::pools)]
    struct Wrapped(Vec<u8>);

    assert_eq!(recycled::<Wrapped>(|it| it.0 = vec![1]).0.capacity(), 1);
}

#[test]
fn macro_fragments_in_types_and_defaults() {
    macro_rules! gauge {
        ($object:ty, $number:expr) => {
            #[derive(pool_core::Poolable)]
            #[pool(crate = $crate::derive::scopes::engine::pools)]
            struct Gauge<const N: i32 = $number>(Option<&'static $object>, #[reset(N)] i32);
        };
    }
    gauge!(dyn std::fmt::Debug + Sync, -1);

    let gauge: Gauge = pool_core::Fresh::fresh();
    assert!(gauge.0.is_none() && gauge.1 == -1);
}

#[test]
#[deny(warnings)]
fn the_users_own_allowances_cover_the_generated_code() {
    #[deprecated]
    type Old = u8;
    #[derive(pool_core::Poolable, Debug, PartialEq)]
    #[allow(non_camel_case_types, deprecated)]
    struct odd<t>(
        t,
        Old,
        #[allow(overflowing_literals)]
        #[reset = 0xFF]
        i8,
    );

    assert_eq!(recycled::<odd<u8>>(|it| (it.0, it.1, it.2) = (1, 1, 1)), odd(0, 0, -1));
}

#[test]
fn beside_a_blanket_trait_with_common_method_names() {
    #[expect(dead_code, reason = "it only has to be in scope")]
    trait Fluent: Sized {
        fn finish(self) {}
        fn build() {}
        fn reset(self) {}
        fn copy(self) {}
        fn visit(self) {}
    }
    impl<T> Fluent for T {}

    #[derive(pool_core::Poolable, Clone, Debug, PartialEq)]
    #[pool(rollback, prefab)]
    struct Mover(glam::Vec2, #[pool(owns)] smallvec::SmallVec<[MoverHandle; 2]>);

    assert_eq!(recycled::<Mover>(|it| it.0.x = 1.0).0, glam::Vec2::ZERO);
}
