//! `#[reset(EXPR)]` is evaluated when a life begins.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use pool_core::{Fresh, Pool, Poolable, Prefab, PrefabFile, Recycler, Registry, Reset, SpawnError};

use crate::support::catch;

thread_local! {
    static CLOCK: Cell<u32> = const { Cell::new(0) };
    static SEEDS: Cell<u32> = const { Cell::new(0) };
}

fn now() -> u32 {
    assert_ne!(CLOCK.get(), u32::MAX, "the clock has stopped");
    CLOCK.get()
}

/// Moves the clock on, and returns the new time.
fn later() -> u32 {
    CLOCK.set(CLOCK.get() + 1);
    now()
}

fn next_seed() -> u32 {
    SEEDS.replace(SEEDS.get() + 1)
}

#[derive(Reset, Clone)]
#[pool(from_file)]
struct Stamp {
    #[reset(now())]
    born: u32,
    size: u32,
}

#[derive(Poolable, Clone)]
#[pool(prefab)]
struct Spark(#[reset(now())] u32);

#[test]
fn every_way_to_spawn_has_the_time_of_the_spawn() {
    #[derive(Poolable)]
    #[pool(in_place)]
    struct Ember(#[reset(now())] u32);

    fn check<T: Poolable>(mut pool: Pool<T>, born: fn(&T) -> u32) {
        let is_new = |object: &mut T| assert_eq!(born(object), now());
        for _wave in 0..3 {
            later();
            pool.spawn(is_new);
            pool.spawn_with_handle(|_, object| is_new(object));
            pool.spawn_many(20, |_, object| is_new(object));
            let init = |object: &mut _| {
                is_new(object);
                Ok::<_, SpawnError>(())
            };
            pool.try_spawn_with(init).unwrap();
            pool.update(|mut entry| _ = entry.try_spawn(|_, object| is_new(object)));
            pool.release_all();
        }
    }
    check(Pool::<Spark>::builder().prewarm(9).build().unwrap(), |it| it.0);
    check(Pool::with_factory(|| Spark(999)).on_spawn(|_| {}).build().unwrap(), |it| it.0);
    check(Pool::<Ember>::new(), |it| it.0);
}

#[test]
fn lives_get_their_values_in_the_order_of_the_spawns() {
    #[derive(Poolable)]
    #[pool(prewarm = 3)]
    struct Seeded(#[reset(next_seed())] u32);

    let mut pool = Pool::<Seeded>::new();
    let mut seeds = Vec::new();
    SEEDS.set(0);
    for _wave in 0..2 {
        pool.spawn_many(3, |_, it| seeds.push(it.0));
        pool.retain(|_, _| false);
    }
    assert_eq!(seeds, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn it_holds_in_parts_however_they_are_held() {
    type Alias = Stamp;
    #[derive(Reset)]
    enum State {
        #[reset]
        New(Alias),
        Old,
    }
    #[derive(Poolable)]
    struct Holder<T>(T, [Box<(u8, Stamp)>; 2], Arc<Mutex<Stamp>>, State);

    let mut pool = Pool::<Holder<Stamp>>::new();
    for life in 0..4 {
        let time = later();
        pool.spawn(|it| {
            let State::New(stamp) = &it.3 else { panic!("it starts new") };
            assert_eq!(
                [it.0.born, it.1[1].1.born, it.2.lock().unwrap().born, stamp.born],
                [time; 4]
            );
            if life == 1 {
                it.3 = State::Old;
            }
        });
        pool.release_all();
    }
}

#[test]
fn it_holds_in_leases() {
    let recycler = Recycler::<Stamp>::new();
    recycler.prewarm_to(2);
    for _lease in 0..3 {
        let time = later();
        assert_eq!((pool_core::lease::<Stamp>().born, recycler.lease().born), (time, time));
    }
}

#[test]
fn a_direct_reset_does_all_of_it() {
    let mut stamp = Stamp::fresh();
    stamp.size = 1;
    let time = later();
    (&mut stamp as &mut dyn Reset).reset();
    assert_eq!((stamp.born, stamp.size), (time, 0));
}

#[test]
fn an_insert_a_restore_and_a_template_in_code_keep_their_values() {
    let mut pool = Pool::new();
    let prefab = pool.add_prefab(Prefab::new(Spark(700))).unwrap();
    let handles = [pool.insert(Spark(500)), pool.spawn_from(prefab, |_| {})];
    let saved = pool.snapshot();
    pool.release_all();
    pool.restore(&saved).unwrap();
    assert_eq!(handles.map(|handle| pool[handle].0), [500, 700]);
}

#[test]
fn a_prefab_from_a_file_evaluates_what_the_file_does_not_set() {
    #[derive(Poolable, Clone)]
    #[pool(from_file)]
    struct Orc {
        #[reset(now())]
        born: u32,
        head: Stamp,
        arms: Vec<Stamp>,
        pet: Option<Stamp>,
    }

    let file: PrefabFile<(Orc,)> = toml::from_str(
        r#"
        Orc.plain = {}
        Orc.fixed = { born = 900, head.size = 1, arms = [{ born = 901 }, {}], pet = {} }
        Orc.variant = { extends = "fixed", head.born = 902 }
        "#,
    )
    .unwrap();
    let mut pools = Registry::new();
    pools.load_prefabs(&[file]).unwrap();
    for _life in 0..3 {
        let time = later();
        let mut births = |name| {
            let orc = pools.spawn_from::<Orc>(pools.find_prefab(name).unwrap(), |_| {});
            let Orc { born, head, arms, pet } = &pools[orc];
            let parts = [head].into_iter().chain(arms).chain(pet).map(|it| it.born);
            [*born].into_iter().chain(parts).collect::<Vec<_>>()
        };
        assert_eq!(births("plain"), [time, time]);
        assert_eq!(births("fixed"), [900, time, 901, time, time]);
        assert_eq!(births("variant"), [900, 902, 901, time, time]);
        pools.release_all();
    }
}

#[test]
fn a_release_lets_go_of_the_old_value() {
    thread_local!(static SOUND: Rc<()> = Rc::new(()));
    #[derive(Default)]
    struct Voice(#[expect(dead_code, reason = "it only holds the sound")] Option<Rc<()>>);
    #[derive(Poolable)]
    struct Siren(
        #[reset(vec![SOUND.with(Rc::clone)])] Vec<Rc<()>>,
        #[reset(Voice(SOUND.with(|it| Some(it.clone()))))] Voice,
    );

    let mut pool = Pool::<Siren>::new();
    let siren = pool.spawn(|_| {});
    assert_eq!(SOUND.with(Rc::strong_count), 3);
    pool.release(siren);
    assert_eq!(SOUND.with(Rc::strong_count), 1);
}

#[test]
fn a_panic_in_the_expression_begins_no_life() {
    let mut pool = Pool::<Spark>::builder().prewarm(3).build().unwrap();
    CLOCK.set(u32::MAX);
    assert!(catch(|| pool.spawn(|_| {})).is_err());
    assert!(catch(|| pool.try_spawn_with(|_| Ok::<_, SpawnError>(()))).is_err());
    CLOCK.set(5);

    let stats = pool.stats();
    assert_eq!((stats.live, stats.idle, stats.dropped), (0, 1, 2));
    pool.spawn(|it| assert_eq!(it.0, 5));
}
