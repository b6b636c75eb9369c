//! A type's own `Default` is never silently ignored.

use std::cell::Cell;
use std::sync::Mutex;

use glam::Vec3;
use pool_core::{ConfigError, Fresh, Pool, Poolable, Recycler, Registry, Reset};

use crate::support::{assert_panics, assert_says, catch};

/// The type and the field that stop a pool of `T` from being built.
fn culprit<T: Poolable>() -> Option<String> {
    match Pool::<T>::without_factory().build() {
        Ok(_) => None,
        Err(ConfigError::IgnoredDefault { type_name, field, .. }) => {
            Some(format!("{type_name}.{field}"))
        }
        Err(other) => panic!("{other}"),
    }
}

macro_rules! defaults {
    ($($type:ty = $value:expr;)*) => {$(
        impl Default for $type {
            fn default() -> Self {
                $value
            }
        }
    )*};
}

#[derive(Poolable)]
struct Enemy {
    armour: u32,
    health: i32,
}

#[derive(Reset)]
struct Engine {
    power: f32,
}

defaults! {
    Enemy = Self { armour: 0, health: 100 };
    Engine = Self { power: 1.0 };
}

#[test]
fn every_way_to_build_a_pool_names_the_type_the_field_and_both_fixes() {
    let phrases = ["`Enemy`", "`health`", "`#[pool(from_default)]`", "`#[reset("];
    assert_says(Pool::<Enemy>::builder().build().unwrap_err(), &phrases);
    assert_says(Pool::with_factory(Enemy::default).build().unwrap_err(), &phrases);
    assert_panics(&phrases, || Pool::<Enemy>::new().len());
}

#[test]
fn registries_and_leases_refuse_it_too() {
    assert_panics(&["`health`"], || Registry::new().spawn::<Enemy>(|_| {}));
    assert_panics(&["`health`"], || Recycler::<Enemy>::new().lease().health);
    for _attempt in 0..2 {
        assert_says(
            catch(|| pool_core::lease::<Engine>().power).unwrap_err().message,
            &["`power`"],
        );
    }
}

#[test]
fn it_is_found_in_a_part_however_that_is_held() {
    type Alias = Engine;
    #[derive(Reset)]
    struct Wing(Alias);
    #[derive(Poolable)]
    struct Holder<T>(T);
    #[derive(Poolable)]
    struct Nested(u8, [Box<(u8, Mutex<Wing>)>; 2]);
    #[derive(Poolable)]
    struct Kept(#[reset(keep)] Engine);

    for found in [culprit::<Holder<Engine>>(), culprit::<Nested>(), culprit::<Kept>()] {
        assert_eq!(found.as_deref(), Some("Engine.power"));
    }
}

#[test]
fn it_is_found_in_any_field_that_can_be_compared() {
    #[derive(Poolable)]
    struct Text(String);
    #[derive(Poolable)]
    struct Scale(Vec3);
    #[derive(Poolable)]
    struct Trail([Vec3; 64]);
    #[derive(Poolable)]
    struct NotANumber(f32);
    #[derive(Poolable)]
    struct Generic<T>(Vec<T>, u8);
    #[derive(Poolable)]
    enum State {
        #[reset]
        Alive {
            health: u8,
        },
        _Dead,
    }
    defaults! {
        Text = Self("orc".into());
        Scale = Self(Vec3::ONE);
        Trail = Self([Vec3::ONE; 64]);
        NotANumber = Self(f32::NAN);
        State = Self::Alive { health: 3 };
    }
    impl<T> Default for Generic<T> {
        fn default() -> Self {
            Self(Vec::new(), 1)
        }
    }

    let found = [
        culprit::<Text>(),
        culprit::<Scale>(),
        culprit::<Trail>(),
        culprit::<NotANumber>(),
        culprit::<Generic<u8>>(),
        culprit::<State>(),
    ];
    let expected =
        ["Text.0", "Scale.0", "Trail.0", "NotANumber.0", "Generic<u8>.1", "State.health"];
    assert_eq!(found, expected.map(|it| Some(it.into())));
}

#[test]
fn it_is_found_in_a_short_array_and_after_many_other_fields() {
    #[derive(Poolable)]
    struct Size([f32; 2]);
    #[derive(Poolable)]
    struct Wide(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, String, u8, u8, u8);
    defaults! {
        Size = Self([0.0, 1.0]);
        Wide = Self { 13: 1, ..Self::fresh() };
    }

    assert_eq!(culprit::<Size>().as_deref(), Some("Size.0"));
    assert_eq!(culprit::<Wide>().as_deref(), Some("Wide.13"));
}

#[test]
fn it_is_found_in_a_long_array_and_in_an_array_of_strings() {
    #[derive(Poolable)]
    struct Heights([u8; 100], [u8; 100]);
    #[derive(Poolable)]
    struct Names([String; 2], [String; 2]);
    defaults! {
        Heights = Self([0; 100], [1; 100]);
        Names = Self(Default::default(), [String::new(), "Ace".into()]);
    }
    assert_eq!(culprit::<Heights>().as_deref(), Some("Heights.1"));
    assert_eq!(culprit::<Names>().as_deref(), Some("Names.1"));
}

#[test]
fn a_default_in_another_variant_has_no_field_to_compare() {
    #[derive(Poolable)]
    enum Door {
        #[reset]
        Shut(u8),
        Open(u8),
    }
    defaults!(Door = Self::Open(90););

    assert!(matches!(Door::default(), Door::Open(90)));
    assert_eq!(culprit::<Door>(), None);
}

#[test]
fn each_fix_works() {
    #[derive(Poolable)]
    #[pool(from_default)]
    struct FromDefault(u8, Engine);
    #[derive(Poolable)]
    struct Marked(#[reset = 100] u8, #[reset(default)] Engine);
    defaults! {
        FromDefault = Self(100, Engine::default());
        Marked = Self(7, Engine::default());
    }

    Pool::<FromDefault>::new().spawn(|it| assert_eq!((it.0, it.1.power), (100, 1.0)));
    Pool::<Marked>::new().spawn(|it| assert_eq!((it.0, it.1.power), (100, 1.0)));
}

thread_local! {
    static CALLS: Cell<u32> = const { Cell::new(0) };
}

fn next_number() -> u32 {
    CALLS.replace(CALLS.get() + 1)
}

#[test]
fn a_default_that_is_derived_or_calls_fresh_is_accepted() {
    #[derive(PartialEq)]
    struct Id(u32);
    #[derive(PartialEq)]
    struct Coin(bool);
    #[derive(PartialEq)]
    struct Unknown(f32);
    /// Its first life starts from a default that has been reset.
    #[derive(PartialEq)]
    struct ByHand(u8);
    impl Reset for ByHand {
        fn reset(&mut self) {
            self.0 = 0;
        }
    }
    #[derive(Reset, Default, PartialEq)]
    struct Gun(#[reset = 6] u8, #[reset(fastrand::u8(..2))] u8);
    defaults! {
        Id = Self(next_number());
        Coin = Self(fastrand::bool());
        Unknown = Self(f32::NAN);
        ByHand = Self(9);
    }

    #[derive(Poolable, Default)]
    struct Derived(Id, Coin, Unknown, ByHand, Gun, [Gun; 2], Vec3, #[reset = 1] u8);
    #[derive(Poolable)]
    struct ByFresh(Id, Coin, Unknown, ByHand, Gun, [Vec3; 64], #[reset = 1] u8);
    #[derive(Poolable, Default)]
    enum OtherVariant {
        #[reset]
        First(u8),
        #[default]
        Second,
    }
    defaults!(ByFresh = Self::fresh(););

    fastrand::seed(1);
    for _pool in 0..500 {
        assert_eq!(
            [culprit::<Derived>(), culprit::<ByFresh>(), culprit::<OtherVariant>()],
            [None, None, None]
        );
    }
}

#[test]
fn the_check_runs_once_for_each_pool() {
    #[derive(Poolable)]
    #[pool(prewarm = 10)]
    struct Counted(u32);
    defaults!(Counted = Self(next_number() / 1000););

    let mut pools = Registry::new();
    pools.spawn_many::<Counted>(20, |_, _| {});
    pools.release_all();
    assert_eq!((pools.report().rows().len(), CALLS.get()), (1, 1));
}
