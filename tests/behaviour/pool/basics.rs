//! Settings, messages, iterators and trait impls, which the model leaves out.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use pool_core::{ConfigError, Handle, Iter, IterMut, Pool, Poolable, SpawnError, WhenFull};

use crate::support::{Item, assert_panics, assert_says, catch, item, secs, values};

fn pool_of(numbers: impl IntoIterator<Item = u32>) -> (Pool<Item>, Vec<Handle<Item>>) {
    let mut pool = Pool::<Item>::new();
    let handles = numbers.into_iter().map(|value| pool.spawn(|it| it.value = value)).collect();
    (pool, handles)
}

#[test]
fn contradictory_settings_name_both_sides() {
    let builder = Pool::<Item>::builder;
    let error = |builder: pool_core::PoolBuilder<Item>| builder.build().unwrap_err();
    assert_says(error(builder().prewarm(9).max_live(8)), &["`prewarm` (9)", "`max_live` (8)"]);
    assert_says(error(builder().prewarm(9).max_idle(8)), &["`prewarm` (9", "`max_idle` (8)"]);
    assert_says(error(builder().when_full(WhenFull::RecycleOldest)), &["when_full", "max_live"]);

    let no_factory = error(Pool::without_factory().prewarm(1));
    assert_eq!(no_factory, ConfigError::PrewarmWithoutFactory);
    assert_says(no_factory, &["prewarm", "without_factory", "add_idle"]);
    assert_eq!(builder().prewarm(8).max_live(8).max_idle(8).build().unwrap().stats().idle, 8);
}

#[test]
fn the_builder_overrides_attributes_and_clamps_an_inherited_prewarm() {
    #[derive(Poolable)]
    #[pool(prewarm = 10, max_live = 20, lifetime = 1)]
    struct Spark;

    let mut pool = Pool::<Spark>::builder().max_live(4).lifetime(secs(9)).build().unwrap();
    assert_eq!(pool.stats().idle, 4);
    let spark = pool.spawn(|_| {});
    assert_eq!(pool.time_left(spark), Some(secs(9)));

    assert_eq!(Pool::<Spark>::builder().max_idle(3).build().unwrap().stats().idle, 3);
    assert_eq!(Pool::<Spark>::builder().lazy().build().unwrap().stats().idle, 0);
    assert_eq!(Pool::<Spark>::without_factory().build().unwrap().stats().idle, 0);
    assert_eq!(Pool::<Spark>::default().stats().idle, 10);
}

#[test]
fn hooks_run_in_order_and_see_the_object_before_its_reset() {
    #[derive(Poolable)]
    #[pool(on_spawn = |it| it.log.push("type spawn"), on_release = Self::say_goodbye)]
    struct Logged {
        log: Vec<&'static str>,
    }
    impl Logged {
        fn say_goodbye(&mut self) {
            self.log.push("type release");
        }
    }

    let last_life = Arc::new(Mutex::new(Vec::new()));
    let copy = Arc::clone(&last_life);
    let mut pool = Pool::<Logged>::builder()
        .on_spawn(|it| it.log.push("first"))
        .on_spawn(|it| it.log.push("second"))
        .on_release(move |it| copy.lock().unwrap().clone_from(&it.log))
        .build()
        .unwrap();
    pool.spawn(|it| it.log.push("init"));
    pool.release_all();
    assert_eq!(
        *last_life.lock().unwrap(),
        ["init", "type spawn", "first", "second", "type release"]
    );

    pool.spawn(|it| it.log.push("dropped with the pool"));
    drop(pool);
    assert_eq!(last_life.lock().unwrap()[0], "init");
}

#[test]
fn an_idle_object_holds_no_arc() {
    #[derive(Poolable)]
    struct Holder(Option<Arc<()>>);

    let shared = Arc::new(());
    let mut pool = Pool::<Holder>::new();
    let holder = pool.spawn(|it| it.0 = Some(Arc::clone(&shared)));
    pool.release(holder);
    assert_eq!(Arc::strong_count(&shared), 1);
}

#[test]
fn a_failed_spawn_names_the_type_the_cause_and_the_fix() {
    let mut full = Pool::<Item>::builder().max_live(1).build().unwrap();
    full.spawn(|_| {});
    assert_panics(&["`Item`", "max_live = 1", "`try_spawn`"], || full.spawn(|_| {}));
    let mut closed = Pool::<Item>::builder().max_live(0).build().unwrap();
    assert_panics(&["`max_live` is 0"], || closed.spawn(|_| {}));
    assert_says(SpawnError::Full, &["full", "max_live"]);

    let mut empty = Pool::<Item>::without_factory().build().unwrap();
    assert_panics(&["`Item`", "no factory", "add_idle", "`try_spawn`"], || empty.spawn(|_| {}));
}

#[test]
fn indexing_with_a_dead_handle_says_why() {
    let (mut pool, handles) = pool_of([1, 2]);
    pool[handles[1]].value += 5;
    pool.get_mut(handles[1]).unwrap().value += 10;
    assert_eq!(pool[handles[1]].value, 17);

    pool.release(handles[0]);
    assert!(pool.get_mut(handles[0]).is_none());
    assert_panics(&["`Item`", "stale", "`get`"], || pool[handles[0]].value);
    assert_panics(&["`Item`", "stale", "`get_mut`"], || pool[handles[0]].value = 1);
    assert_panics(&["foreign"], || Pool::<Item>::new()[handles[1]].value);
}

#[test]
fn iterators_are_exact_and_double_ended() {
    let (mut pool, handles) = pool_of([1, 2, 3, 4]);
    pool.release(handles[3]);
    assert_eq!(pool.handles(), &handles[..3]);

    let mut iter = pool.iter();
    assert_eq!((iter.len(), iter.next_back()), (3, Some((handles[2], &item(3)))));
    assert_eq!(iter.clone().nth(1), Some((handles[1], &item(2))));
    assert_eq!(iter.map(|(_, item)| item.value).sum::<u32>(), 3);

    for (_, item) in &mut pool {
        item.value *= 10;
    }
    pool.iter_mut().rev().take(1).for_each(|(_, item)| item.value += 1);
    pool.as_mut_slice()[0].value += 2;
    pool.update(|mut entry| entry.value += 100);
    assert_eq!(values(&pool), [112, 120, 131]);
    assert_eq!((Iter::<Item>::default().len(), IterMut::<Item>::default().len()), (0, 0));
}

#[test]
fn disjoint_borrows_come_in_the_order_asked() {
    let (mut pool, handles) = pool_of([0, 1, 2, 3, 4]);
    let [a, b, c] = pool.get_disjoint_mut([handles[4], handles[0], handles[2]]).unwrap();
    assert_eq!([a.value, b.value, c.value], [4, 0, 2]);
    assert!(pool.get_disjoint_mut([handles[1], handles[2], handles[1]]).is_none());
    assert!(pool.get_disjoint_mut([]).is_some());
}

#[test]
fn a_sort_that_panics_late_moves_nothing() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut pool, handles) = pool_of((0..300).map(|_| random.u32(..50)));
    let before = values(&pool);
    let mut calls = 0;
    let sort = || {
        pool.sort_by_key(|item| {
            calls += 1;
            assert!(calls < 2000);
            item.value
        });
    };
    assert!(catch(sort).is_err());
    assert_eq!((values(&pool), pool.handles()), (before.clone(), &handles[..]));

    pool.sort_by_key(|item| item.value);
    let mut stable: Vec<_> = handles.iter().copied().zip(before).collect();
    stable.sort_by_key(|&(_, value)| value);
    assert!(pool.handles().iter().map(|&handle| (handle, pool[handle].value)).eq(stable));
}

#[test]
fn a_pool_is_as_thread_safe_as_its_type() {
    #[derive(Poolable)]
    struct Local(Rc<Cell<u8>>);
    fn thread_safe<T: Send + Sync>(_: &T) {}

    let mut local = Pool::<Local>::new();
    let handle = local.spawn(|it| it.0.set(3));
    thread_safe(&handle);
    thread_safe(&Pool::<Item>::new());
    thread_safe(&pool_core::Recycler::<Cell<u8>>::new());
    assert_eq!(local[handle].0.get(), 3);
}

#[test]
fn debug_output_shows_what_matters() {
    let builder = Pool::<Item>::builder().tag(3).max_live(7);
    assert_says(format!("{builder:?}"), &["max_live: Some(7)"]);
    let mut pool = builder.build().unwrap();
    pool.spawn(|it| it.value = 4);
    assert_says(
        format!("{pool:?}"),
        &["Pool<Item> { stats: Stats { live: 1,", "max_live: Some(7)"],
    );
    assert_eq!(format!("{:?}", pool.handles()), "[Handle<Item>(slot 0, generation 1, tag 3)]");
    let shown = "Item { value: 4, buffer: [] }";
    pool.update(|entry| assert_eq!(format!("{entry:?}"), shown));
}
