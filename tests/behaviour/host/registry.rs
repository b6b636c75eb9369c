//! `Registry` and `LocalRegistry`.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Mutex;

use pool_core::{
    Fresh, Handle, LocalRegistry, Pool, Poolable, Prefab, Progress, Registry, Report, Reset,
    SpawnError,
};

use crate::support::{Item, assert_panics, assert_says, item, secs, values};

#[derive(Poolable)]
#[pool(prewarm = 4, max_live = 5, lifetime = 1.0)]
pub(crate) struct Shell;

#[derive(Poolable)]
#[pool(prewarm = 2, manual, lifetime = 1.0)]
pub(crate) struct Music;

#[derive(Poolable)]
#[pool(factory)]
pub(crate) struct Texture(#[reset(keep)] pub(crate) u32);

#[derive(Poolable)]
pub(crate) struct Numbered<const N: usize>(pub(crate) usize);

#[derive(Poolable)]
struct OnOneThread(Rc<u8>);

#[derive(Poolable)]
struct SendOnly(Cell<u8>);

pub(crate) fn names(report: &Report) -> Vec<String> {
    report.rows().iter().map(|row| row.short_name()).collect()
}

#[test]
fn objects_are_reached_by_handle() {
    let mut pools = Registry::new();
    let first = pools.spawn::<Item>(|it| it.value = 1);
    let second = pools.try_spawn::<Item>(|it| it.value = 2).unwrap();
    pools[first].value += 4;
    pools.iter_mut::<Item>().take(1).for_each(|(_, item)| item.value += 6);
    pools.get_mut(first).unwrap().value += 100;
    assert_eq!((pools[first].value, pools.get(second)), (111, Some(&item(2))));
    assert_eq!(pools.iter::<Item>().len(), 2);

    assert!(pools.contains(first) && pools.release(first));
    assert!(
        !pools.contains(first) && !pools.release(first) && !pools.release_after(first, secs(0))
    );
    assert_panics(&["stale"], || pools[first].value);
    assert!(pools.release_after(second, secs(2)));
    assert_eq!((pools.tick(secs(1)), pools.tick(secs(1))), (0, 1));
}

#[test]
fn reading_and_releasing_never_register() {
    let mut pools = Registry::default();
    let handle = Handle::<Shell>::default();
    assert!(pools.get(handle).is_none() && pools.get_mut(handle).is_none());
    assert!(!pools.release(handle) && !pools.release_after(handle, secs(1)));
    assert!(pools.iter::<Shell>().next().is_none() && pools.remove::<Shell>().is_none());
    assert_panics(&["`Shell`", "no pool"], || size_of_val(&pools[handle]));
    assert_panics(&["`Shell`", "no pool"], || pools[handle] = Shell);
    assert!(pools.get_pool::<Shell>().is_none());
}

#[test]
fn first_use_prewarms_but_after_register_only_loading_does() {
    let mut pools = Registry::new();
    assert_eq!(pools.pool::<Music>().stats().idle, 2);
    pools.register::<Shell>();
    pools.spawn::<Shell>(|_| {});
    pools.register::<Shell>();
    assert_eq!(pools.pool::<Shell>().stats().created, 1);

    let steps = [0, 2, 2, 2].map(|budget| pools.prewarm_some(budget));
    assert_eq!(steps, [3, 5, 6, 6].map(|done| Progress { done, total: 6 }));
    assert_eq!(steps.map(Progress::is_done), [false, false, true, true]);
    assert_eq!((steps[0].fraction(), Progress::default().fraction()), (0.5, 1.0));
    assert_eq!(pools.pool::<Shell>().stats().created, 4);
}

#[test]
fn loading_builds_prefabs_and_does_not_wait_for_what_cannot_be_built() {
    let mut pool = Pool::<Item>::builder().prewarm(2).max_idle(6).lazy().build().unwrap();
    let hall = pool.add_prefab(Prefab::new(item(1)).prewarm(4)).unwrap();
    pool.spawn_from(hall, |_| {});
    let mut pools = Registry::new();
    pools.insert(pool);
    assert_eq!(pools.prewarm_some(3), Progress { done: 4, total: 6 });
    assert_eq!(pools.pool::<Item>().stats().idle, 3);

    (0..2).for_each(|_| pools.pool::<Item>().add_idle(item(0)));
    assert_eq!(pools.prewarm_some(9), Progress { done: 6, total: 6 });
    assert_eq!(pools.pool::<Item>().stats().idle, 6);
}

#[test]
fn calls_over_all_pools_skip_manual_ones() {
    let mut pools = Registry::new();
    let music = pools.spawn::<Music>(|_| {});
    while pools.try_spawn::<Shell>(|_| {}) != Err(SpawnError::Full)
        && pools.iter::<Shell>().len() < 9
    {}
    let timed = pools.spawn::<Item>(|_| {});
    pools.release_after(timed, secs(1));
    assert_eq!(pools.tick_except::<(Music, Item)>(secs(1)), 5);
    pools.spawn::<Shell>(|_| {});
    assert_eq!(pools.tick(secs(1)), 2);

    let item = pools.spawn::<Item>(|_| {});
    pools.insert(Pool::<Numbered<0>>::builder().manual().build().unwrap());
    let also_manual = pools.spawn::<Numbered<0>>(|_| {});
    pools.release_all();
    assert!(pools.contains(music) && pools.contains(also_manual) && !pools.contains(item));

    pools.trim();
    assert_eq!((pools.pool::<Shell>().stats().idle, pools.pool::<Item>().stats().idle), (4, 0));
    pools.pool::<Shell>().trim_to(0);
    pools.prewarm();
    assert_eq!(pools.pool::<Shell>().stats().idle, 4);
}

#[test]
fn a_factory_type_works_once_its_pool_is_inserted() {
    let mut pools = Registry::new();
    let fix = &["`Texture`", "factory", "`insert`"];
    assert_panics(fix, || pools.spawn::<Texture>(|_| {}));
    assert_panics(fix, || pools.register::<Texture>());
    assert_panics(fix, || pools.pools::<(Item, Texture)>().0.len());

    let build = |id| Pool::with_factory(move || Texture(id)).build().unwrap();
    assert!(pools.insert(build(1)).is_none());
    pools.register::<Texture>();
    let texture = pools.spawn::<Texture>(|_| {});
    assert_eq!(pools.insert(build(2)).unwrap()[texture].0, 1);
    let texture = pools.pools::<(Texture,)>().0.spawn(|_| {});
    assert_eq!(pools.remove::<Texture>().unwrap()[texture].0, 2);
}

#[test]
fn eight_pools_can_be_borrowed_at_once_but_none_twice() {
    type N<const I: usize> = Numbered<I>;
    let mut pools = Registry::new();
    assert_panics(&["`Item`", "twice"], || pools.pools::<(Item, Shell, Item)>().0.len());
    assert!(pools.report().rows().is_empty());

    let all = pools.pools::<(N<7>, N<6>, N<5>, N<4>, N<3>, N<2>, N<1>, N<0>)>();
    let (seven, zero) = (all.0.spawn(|it| it.0 = 7), all.7.spawn(|it| it.0 = 0));
    assert_eq!((pools[seven].0, pools[zero].0, pools.iter::<N<3>>().len()), (7, 0, 0));
}

/// Calls `$each::<N>($arguments)` for enough types to collide in any table keyed by type.
macro_rules! for_64_types {
    ($each:ident $arguments:tt) => {
        $crate::host::registry::for_64_types!($each $arguments, 0 8 16 24 32 40 48 56)
    };
    ($each:ident $arguments:tt, $($n:literal)*) => {{$(
        $each::<$n> $arguments; $each::<{ $n + 1 }> $arguments;
        $each::<{ $n + 2 }> $arguments; $each::<{ $n + 3 }> $arguments;
        $each::<{ $n + 4 }> $arguments; $each::<{ $n + 5 }> $arguments;
        $each::<{ $n + 6 }> $arguments; $each::<{ $n + 7 }> $arguments;
    )*}};
}
pub(crate) use for_64_types;

#[test]
fn many_types_keep_their_own_pools_and_their_order() {
    fn spawn<const N: usize>(pools: &mut Registry) {
        pools.spawn::<Numbered<N>>(|it| it.0 = N);
    }
    fn remove_if_odd<const N: usize>(pools: &mut Registry) {
        assert_eq!(pools.get_pool::<Numbered<N>>().unwrap().as_slice()[0].0, N);
        assert!(N.is_multiple_of(2) || pools.remove::<Numbered<N>>().is_some());
    }

    let mut pools = Registry::new();
    for_64_types!(spawn(&mut pools));
    for_64_types!(remove_if_odd(&mut pools));
    pools.insert(Pool::<Numbered<0>>::new());
    let even: Vec<_> = (0..64).step_by(2).map(|n| format!("Numbered<{n}>")).collect();
    assert_eq!(names(&pools.report()), even);
}

#[test]
fn pools_are_dropped_in_the_order_registered() {
    static DROPPED: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    #[derive(Poolable)]
    #[pool(prewarm = 1)]
    struct Noisy<const N: usize>;
    impl<const N: usize> Drop for Noisy<N> {
        fn drop(&mut self) {
            DROPPED.lock().unwrap().push(N);
        }
    }

    Registry::new().pools::<(Noisy<3>, Noisy<1>, Noisy<4>, Noisy<0>, Noisy<2>, Noisy<5>)>();
    assert_eq!(*DROPPED.lock().unwrap(), [3, 1, 4, 0, 2, 5]);
}

#[test]
fn a_registry_crosses_threads_and_a_local_one_holds_any_type() {
    let mut shared = Registry::new();
    let handle = shared.spawn::<Item>(|it| it.value = 3);
    std::thread::scope(|scope| drop(scope.spawn(|| assert_eq!(shared[handle].value, 3))));

    let mut local = LocalRegistry::new();
    let handle = local.spawn::<OnOneThread>(|it| it.0 = Rc::new(4));
    assert_eq!(*local[handle].0, 4);
    assert_eq!(local.remove::<OnOneThread>().unwrap().len(), 1);
}

#[test]
fn a_hand_written_type_works_in_generic_code() {
    struct ByHand(u8);
    impl Reset for ByHand {
        fn reset(&mut self) {
            *self = Self::fresh();
        }
    }
    impl Fresh for ByHand {
        fn fresh() -> Self {
            Self(9)
        }
    }
    impl Poolable for ByHand {}
    fn spawn_twice<T: Poolable + Fresh + Send + Sync>(pools: &mut Registry) -> [Handle<T>; 2] {
        [pools.spawn(|_| {}), T::pool().spawn(|_| {})]
    }

    let mut pools = Registry::new();
    let [here, global] = spawn_twice::<ByHand>(&mut pools);
    assert_eq!((pools[here].0, ByHand::pool()[global].0), (9, 9));
}

#[test]
fn the_report_is_a_table_with_a_usable_suggestion() {
    mod other {
        #[derive(pool_core::Poolable)]
        pub(super) struct Music;
    }
    let mut pools = Registry::new();
    pools.insert(Pool::<Item>::builder().max_idle(3).build().unwrap());
    (0..12).for_each(|_| _ = pools.spawn::<Item>(|_| {}));
    (0..7).for_each(|_| _ = pools.try_spawn::<Shell>(|_| {}));
    pools.pool::<Item>().release_all();
    assert_eq!(
        pools.report().to_string(),
        "pool   live  idle  peak  created  dropped  spawned  misses  rejected  suggested prewarm\n\
         Item      0     3    12       12        9       12      12         0                  3\n\
         Shell     5     0     5        5        0        5       1         2                  5"
    );
    assert_says(format!("{pools:?}"), &["Shell", "rejected: 2"]);

    pools.pools::<(Music, other::Music)>();
    assert_says(pools.report(), &["registry::Music", "other::Music", "\nItem ", "\nShell "]);
}

#[test]
fn the_suggested_prewarm_leaves_out_prefabs() {
    let mut pools = Registry::new();
    let pool = pools.pool::<Item>();
    let prefab = pool.add_prefab(Prefab::new(item(1))).unwrap();
    for _life in 0..2 {
        (0..5).for_each(|_| _ = pool.spawn_from(prefab, |_| {}));
        (0..2).for_each(|_| _ = pool.spawn(|_| {}));
        pool.release_all();
    }
    assert_eq!(pools.report().rows()[0].suggested_prewarm, 2);
}

#[test]
fn the_suggested_prewarm_leaves_out_restored_prefabs() {
    let [(mut saved, prefab), (mut loaded, _)] = [(); 2].map(|()| {
        let mut pool = Pool::<Item>::new();
        let prefab = pool.add_prefab(Prefab::new(item(1))).unwrap();
        (pool, prefab)
    });
    let timed = saved.spawn_from(prefab, |_| {});
    saved.release_after(timed, secs(1));
    loaded.restore(&saved.snapshot()).unwrap();

    let mut pools = Registry::new();
    pools.insert(loaded);
    assert_eq!(pools.report().rows()[0].suggested_prewarm, 0);
}

#[test]
fn discovery_registers_what_each_holder_can_hold_sorted_by_name() {
    let _pools = pool_core::global::isolate();
    pool_core::global::discover();
    let reports = [
        (Registry::discover().report(), [false, false]),
        (pool_core::global::report(), [true, false]),
        (LocalRegistry::discover().report(), [true, true]),
    ];
    for (report, [holds_send_only, holds_rc]) in reports {
        let names = names(&report);
        let has = |name: &str| names.iter().any(|found| found.starts_with(name));
        assert!(names.is_sorted() && has("Item") && has("Shell"));
        assert!(!has("Texture") && !has("Numbered"));
        assert_eq!([has("SendOnly"), has("OnOneThread")], [holds_send_only, holds_rc]);
        assert!(report.rows().iter().all(|row| row.stats.created == 0));
    }
}

#[test]
fn a_registry_has_each_way_to_spawn() {
    let mut pools = Registry::new();
    let first = pools.spawn_with_handle::<Item>(|handle, it| it.value = handle.generation());
    assert_eq!(pools.spawn_many::<Item>(2, |index, it| it.value = 5 + index as u32), 2);
    let last = pools.try_spawn_with(|_: &mut Item| Ok::<_, SpawnError>(())).unwrap();
    assert_eq!(
        (values(pools.pool()), pools[first].value, pools[last].value),
        (vec![1, 5, 6, 0], 1, 0)
    );
}
