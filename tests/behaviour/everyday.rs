//! The everyday calls, where the model does not reach: other holders, children, and costs.

use std::time::Duration;

use allocation_counter::measure;
use pool_core::{Cause, Pool, Poolable, Registry, SpawnError, WhenFull, global};

use crate::support::{Item, assert_panics, assert_says, catch, item, secs, values};

#[derive(Poolable)]
#[pool(watched, max_live = 2, when_full = recycle_oldest)]
struct Carrier(#[pool(owns)] pool_core::Handle<Item>);

#[test]
fn inserted_objects_keep_their_values_and_none_pile_up() {
    let mut pool: Pool<Item> = (1..=3).map(item).collect();
    pool.extend([item(4)]);
    assert_eq!(values(&pool), [1, 2, 3, 4]);
    for value in 0..100 {
        let handle = pool.insert(item(value));
        pool.release(handle);
    }
    assert_eq!(pool.stats().idle, 1);
    let handles = pool.handles().to_vec();
    let by_value = pool.into_iter();
    assert_eq!(by_value.len(), 4);
    assert!(by_value.eq(handles.into_iter().zip((1..=4).map(item))));
}

#[test]
fn a_refused_object_comes_back() {
    let mut pool = Pool::<Item>::without_factory().max_live(1).build().unwrap();
    pool.insert(item(1));
    let error = pool.try_insert(item(2)).unwrap_err();
    assert_says(
        format!("{error} {error:?}"),
        &["is full", "`max_live`", "InsertError { cause: Full"],
    );
    assert_eq!(SpawnError::from(error.clone()), SpawnError::Full);
    assert_eq!(error.into_inner(), item(2));
    assert_panics(&["`Item`", "max_live = 1", "`try_insert`"], || pool.insert(item(3)));
    assert_panics(&["`try_insert`"], || pool.extend([item(3)]));
    assert_panics(&["`try_spawn`"], || pool.spawn_with_handle(|_, _| {}));
}

#[test]
fn a_failed_spawn_leaves_the_future_alone_and_a_good_one_is_a_plain_spawn() {
    let builder = || Pool::<Item>::builder().tag(1).max_live(3).when_full(WhenFull::RecycleOldest);
    let (mut pool, mut twin) = (builder().build().unwrap(), builder().build().unwrap());
    for value in 0..8 {
        let failed = pool.try_spawn_with(|it| (it.buffer.push(1), Err(SpawnError::Empty)).1);
        assert_eq!((failed, pool.snapshot()), (Err(SpawnError::Empty), twin.snapshot()));
        let spawned = pool.try_spawn_with(|it| (it.value = value, Ok::<_, SpawnError>(())).1);
        assert_eq!(spawned, twin.try_spawn(|it| it.value = value));
    }
}

#[test]
fn every_new_way_out_takes_the_children_but_for_a_drain() {
    type Way = fn(&mut Pool<Carrier>);
    let ways: [(Way, &[Cause]); 5] = [
        (|pool| _ = pool.insert(Carrier(Default::default())), &[Cause::Evicted]),
        (|pool| _ = pool.try_spawn_with(|_| Ok::<_, SpawnError>(())), &[Cause::Evicted]),
        (|pool| pool.retain_ordered(|_, _| false), &[Cause::Released; 2]),
        (
            |pool| {
                let last = pool.handles()[1];
                pool.update(|mut entry| assert!(entry.release_sibling(last)));
            },
            &[Cause::Released],
        ),
        (|pool| assert_eq!(pool.drain().len(), 2), &[]),
    ];
    for (leave, causes) in ways {
        let mut pools = Registry::new();
        for value in 0..2 {
            let cargo = pools.insert_object(item(value));
            pools.try_insert_object(Carrier(cargo)).unwrap();
        }
        leave(pools.pool());
        assert_eq!(pools.settle(), causes.len());
        let mut seen = Vec::new();
        pools.drain_released::<Carrier>(|it, _| seen.push(it.cause()));
        assert_eq!(seen, causes);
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

#[test]
fn a_step_in_seconds_is_never_negative_and_never_overflows() {
    #[derive(Poolable)]
    #[pool(lifetime = 1)]
    struct Dust;

    let _pools = global::isolate();
    let (mut pool, mut pools) = (Pool::<Dust>::new(), Registry::new());
    let handles = [pool.spawn(|_| {}), pools.spawn(|_| {}), Dust::pool().spawn(|_| {})];
    let mut tick = |seconds| {
        let released =
            [pool.tick_secs(seconds), pools.tick_secs(seconds), global::tick_secs(seconds)];
        let left = [
            pool.time_left(handles[0]),
            pools.pool().time_left(handles[1]),
            Dust::pool().time_left(handles[2]),
        ];
        (released, left)
    };
    for seconds in [0.0, -0.0, -1.0, f32::NAN, f32::NEG_INFINITY] {
        assert_eq!(tick(seconds), ([0; 3], [Some(secs(1)); 3]));
    }
    assert_eq!(tick(0.25), ([0; 3], [Some(Duration::from_millis(750)); 3]));
    assert_eq!(tick(f32::INFINITY), ([1; 3], [None; 3]));
}

#[test]
fn every_holder_trims_what_a_period_did_not_need() {
    let _pools = global::isolate();
    let mut pools = Registry::new();
    for (wave, capacity) in [(100, 128), (7, 7), (0, 0)] {
        pools.spawn_many::<Item>(wave, |_, _| {});
        Item::pool().spawn_many(wave, |_, _| {});
        pools.release_all();
        global::release_all();
        pools.trim_unused();
        global::trim_unused();
        assert_eq!([pools.pool::<Item>().stats().idle, Item::pool().stats().idle], [wave; 2]);
        assert_eq!(Item::pool().capacity(), capacity);
    }
}

#[test]
fn none_of_them_allocates_when_warm() {
    let mut pool = Pool::<Item>::builder().prewarm(100).lifetime(secs(9)).build().unwrap();
    let counted = measure(|| {
        pool.spawn_many(98, |index, it| it.value = index as u32 * 37 % 101);
        pool.insert(item(1));
        pool.try_spawn_with(|_| Ok::<_, SpawnError>(())).unwrap();
        pool.sort_by(|a, b| b.value.cmp(&a.value));
        pool.retain_ordered(|_, it| it.value % 3 > 0);
        assert!(pool.as_slice().is_sorted_by(|a, b| a.value >= b.value));
        pool.for_each_pair(|(_, a), (_, b)| a.value ^= b.value);
        pool.trim_unused();
        assert!(pool.drain().count() > 60);
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_long_wave_is_a_loop_of_spawns_even_if_one_panics() {
    type Wave = fn(&mut Pool<Item>, usize, &mut dyn FnMut(usize, &mut Item));
    let waves: [Wave; 2] = [
        |pool, count, init| assert_eq!(pool.spawn_many(count, init), count),
        |pool, count, init| (0..count).for_each(|index| _ = pool.spawn(|it| init(index, it))),
    ];
    for (lifetime, panics_at) in [(None, 99), (None, 5), (Some(secs(2)), 99), (Some(secs(2)), 5)] {
        let [many, looped] = waves.map(|wave| {
            let builder = Pool::builder().tag(1).max_live(30).when_full(WhenFull::RecycleOldest);
            let mut pool = builder.build().unwrap();
            pool.set_lifetime(lifetime);
            wave(&mut pool, 20, &mut |_, _| {});
            pool.release_all();
            pool.spawn(|_| {});
            pool.tick(secs(1));
            let mut init = |index: usize, it: &mut Item| {
                assert_ne!(index, panics_at);
                it.value = index as u32;
            };
            assert_eq!(catch(|| wave(&mut pool, 35, &mut init)).is_err(), panics_at == 5);
            (pool.snapshot(), pool.stats())
        });
        assert_eq!(many, looped);
    }
}
