//! The prefabs of a type with no buffers share their idle objects, and no game may be able to tell.
//!
//! The model's objects count their drops, so they never share. Here a type that does plays the same
//! script as one that does not.

use std::fmt::Debug;

use fastrand::Rng;
use pool_core::{
    Fresh, FromTemplate, Handle, Pool, PoolConfig, Poolable, Prefab, Reset, SpawnError, WhenFull,
};

use crate::support::secs;

trait Subject: FromTemplate + Fresh {
    fn value(&mut self) -> &mut u32;
}

macro_rules! subjects {
    ($($name:ident($($field:ty)?) $(in $layout:ident)?;)*) => {$(
        #[derive(Poolable, Clone)]
        #[pool(prefab, tag = 1 $(, $layout)?)]
        struct $name(#[reset = 7] u32, glam::Vec2 $(, $field)?);

        impl Subject for $name {
            fn value(&mut self) -> &mut u32 {
                &mut self.0
            }
        }
    )*};
}

subjects! {
    Shared();
    Shelved(String);
    SharedInPlace() in in_place;
    ShelvedInPlace(String) in in_place;
}

/// Plays a random script, and returns all that a game could see.
fn play<S: Subject>(seed: u64) -> Vec<String> {
    let (mut random, mut seen) = (Rng::with_seed(seed), Vec::new());
    let builder =
        if seed.is_multiple_of(5) { Pool::<S>::without_factory() } else { Pool::builder() };
    let builder = if seed.is_multiple_of(3) { builder.watched() } else { builder };
    let mut pool =
        if seed.is_multiple_of(4) { builder.lifetime(secs(9)) } else { builder }.build().unwrap();
    let (mut prefabs, mut handles, mut saved) =
        (Vec::new(), vec![Handle::dangling()], pool.snapshot());

    for step in 0..400 {
        let mut template = S::fresh();
        *template.value() = 1000 + step;
        let template =
            Prefab::new(template).prewarm(random.usize(..3)).max_live(random.usize(3..12));
        let (prefab, handle) =
            (random.choice(&prefabs).copied(), *random.choice(&handles).unwrap());
        let mut note = |value: &dyn Debug| seen.push(format!("{step}: {value:?}"));
        let mut init = |object: &mut S| note(&std::mem::replace(object.value(), step));
        match (random.u32(..60), prefab) {
            (0..20, Some(prefab)) => handles.extend(pool.try_spawn_from(prefab, init)),
            (20..25, _) => handles.extend(pool.try_spawn(init)),
            (25, _) => handles.extend(pool.try_spawn_with(|it| {
                init(it);
                if step % 2 == 0 { Ok(()) } else { Err(SpawnError::Full) }
            })),
            (26..40, _) => note(&pool.release(handle)),
            (40, _) => note(&pool.detach(handle).is_some()),
            (41, _) => note(&pool.tick(secs(3))),
            (42..45, _) if seed.is_multiple_of(3) => {
                _ = pool.drain_released(|mut it, _| init(&mut it))
            }
            (45, _) => pool.trim(),
            (46, _) => pool.trim_unused(),
            (47, _) => pool.snapshot_into(&mut saved),
            (48..50, _) => note(&pool.restore_lenient(&saved).is_ok()),
            (50, Some(prefab)) => note(&pool.replace_prefab(prefab, template).is_ok()),
            (51, Some(prefab)) if step > 300 => note(&pool.remove_prefab(prefab)),
            (52, _) => {
                let max_idle = random.bool().then(|| random.usize(..12));
                let config = PoolConfig::new().max_idle(max_idle).max_live(random.usize(8..30));
                note(&pool.configure(&config.when_full(WhenFull::RecycleOldest)).is_ok());
            }
            (53, _) => pool.add_idle(S::fresh()),
            (54, _) => handles.extend(pool.try_insert(S::fresh()).ok()),
            (55.., _) if prefabs.len() < 4 => prefabs.extend(pool.add_prefab(template)),
            _ => {}
        }
        handles.drain(..handles.len().saturating_sub(24));
        let live: Vec<_> =
            pool.iter_mut().map(|(it, object)| (it.to_bits(), *object.value())).collect();
        seen.push(format!("{step}: {live:?} {:?}", pool.stats()));
    }
    seen
}

#[test]
fn sharing_changes_no_handle_value_or_count() {
    assert_eq!([Shared::__ARE_IDLE_ALIKE, Shelved::__ARE_IDLE_ALIKE], [true, false]);
    for seed in 0..120 {
        let packed = play::<Shared>(seed).into_iter().zip(play::<Shelved>(seed));
        let in_place = play::<SharedInPlace>(seed).into_iter().zip(play::<ShelvedInPlace>(seed));
        packed
            .chain(in_place)
            .for_each(|(shared, shelved)| assert_eq!(shared, shelved, "seed {seed}"));
    }
}

#[test]
fn what_a_reset_leaves_of_a_template_never_reaches_a_plain_spawn() {
    #[derive(Reset, Clone)]
    struct Skin(#[reset(keep)] u8);

    #[derive(Clone, Default)]
    struct ByHand(u8);

    impl Reset for ByHand {
        fn reset(&mut self) {}
    }

    macro_rules! check {
        ($($(#[$mark:meta])? $field:ty: |$it:ident| $value:expr;)*) => {$({
            #[derive(Poolable, Clone)]
            #[pool(prefab)]
            struct Orc($(#[$mark])? $field);

            let (mut pool, mut $it) = (Pool::<Orc>::new(), Orc::fresh());
            $value = 7;
            let boss = pool.add_prefab(Prefab::new($it)).unwrap();
            let orcs = [pool.spawn(|_| {}), pool.spawn_from(boss, |_| {})];
            for _ in 0..2 {
                pool.release_many(orcs.into_iter().rev());
                pool.spawn_many(2, |_, $it| assert_eq!($value, 0, stringify!($field)));
                pool.spawn_from(boss, |_| {});
                pool.release_all();
            }
        })*};
    }
    check! {
        Skin: |orc| orc.0.0;
        [(u8, Skin); 1]: |orc| orc.0[0].1.0;
        ByHand: |orc| orc.0.0;
        #[reset(with = |_| {})] u8: |orc| orc.0;
    }
}
