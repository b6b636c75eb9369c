//! A warm pool does not allocate. The allocator counts this thread only.

use std::sync::Arc;

use allocation_counter::measure;
use pool_core::{
    Pool, PoolBuilder, Poolable, Prefab, Recycler, Registry, SpawnError, WhenFull, global, lease,
};

use crate::support::{Item, item, secs};

const OBJECTS: usize = 100;

fn warm() -> PoolBuilder<Item> {
    Pool::builder().prewarm(OBJECTS)
}

/// Fills the pool, and empties it in every way there is.
fn play(pool: &mut Pool<Item>, with_timers: bool) {
    for _round in 0..3 {
        for value in 0..OBJECTS as u32 {
            let handle = pool.spawn(|it| it.value = value * 37 % 101);
            if with_timers {
                pool.release_after(handle, secs(200 - u64::from(value)));
            }
        }
        pool.sort_by_key(|it| it.value);
        assert!(pool.get_disjoint_mut([pool.handles()[0], pool.handles()[9]]).is_some());
        pool.release(pool.handles()[3]);
        pool.retain(|_, it| it.value % 5 != 0);
        pool.update(|mut entry| {
            if entry.value % 7 == 0 {
                entry.try_spawn(|_, _| {}).unwrap();
                entry.release();
            }
        });
        assert_eq!(pool.tick(secs(150)) > 0, with_timers);
        pool.release_all();
    }
}

#[track_caller]
fn assert_no_allocation(work: impl FnOnce()) {
    assert_eq!(measure(work).count_total, 0);
}

#[test]
fn a_prewarmed_pool_never_allocates_whatever_its_settings() {
    let recycling = warm().max_live(OBJECTS).when_full(WhenFull::RecycleOldest);
    let hooked = warm().max_idle(OBJECTS).on_spawn(|_| {}).on_release(|_| {});
    for (builder, with_timers) in
        [(warm(), false), (recycling, false), (hooked, false), (warm().lifetime(secs(999)), true)]
    {
        let mut pool = builder.build().unwrap();
        assert_no_allocation(|| play(&mut pool, with_timers));
    }
}

#[test]
fn only_the_first_timer_allocates() {
    let mut pool = warm().build().unwrap();
    let first = pool.spawn(|_| {});
    assert!(measure(|| _ = pool.release_after(first, secs(1))).count_total > 0);
    pool.release(first);
    assert_no_allocation(|| play(&mut pool, true));

    let mut pool = warm().build().unwrap();
    pool.set_lifetime(Some(secs(999)));
    assert_no_allocation(|| play(&mut pool, true));
}

#[test]
fn every_way_of_stocking_leaves_a_pool_warm() {
    let stockings: [fn(&mut Pool<Item>); 5] = [
        |pool| pool.prewarm_to(OBJECTS),
        |pool| pool.reserve(OBJECTS),
        |pool| (0..OBJECTS).for_each(|_| pool.add_idle(item(0))),
        |pool| play(pool, false),
        |pool| {
            pool.prewarm_to(10 * OBJECTS);
            pool.trim_to(1);
            pool.prewarm_to(OBJECTS);
        },
    ];
    for stock in stockings {
        let mut pool = Pool::<Item>::new();
        stock(&mut pool);
        assert_no_allocation(|| play(&mut pool, false));
    }
}

#[test]
fn prefabs_and_evictions_do_not_allocate() {
    let mut pool = warm().max_live(OBJECTS).when_full(WhenFull::RecycleOldest).build().unwrap();
    let prefabs = [1, 2].map(|value| {
        let template = Item { value, buffer: vec![0; 64] };
        pool.add_prefab(Prefab::new(template).prewarm(OBJECTS)).unwrap()
    });
    for _ in 0..OBJECTS / 2 {
        pool.spawn_from(prefabs[0], |_| {});
    }
    pool.trim();
    assert_no_allocation(|| {
        for spawn in 0..10 * OBJECTS {
            pool.spawn_from(prefabs[spawn / 150 % 2], |_| {});
        }
        pool.release_all();
    });
}

#[test]
fn trimming_leaves_room_for_live_prefab_objects_to_return() {
    let mut pool = Pool::<Item>::new();
    let prefab = pool.add_prefab(Prefab::new(item(1))).unwrap();
    (0..OBJECTS).for_each(|_| _ = pool.spawn_from(prefab, |_| {}));
    pool.trim_to(0);
    assert_no_allocation(|| pool.release_all());
}

#[test]
fn a_restored_pool_is_warm() {
    let build = || {
        let mut pool = Pool::<Item>::new();
        let prefab = pool.add_prefab(Prefab::new(item(1))).unwrap();
        (pool, prefab)
    };
    let ((mut saved, prefab), (mut pool, own_prefab)) = (build(), build());
    (0..OBJECTS).for_each(|_| _ = saved.spawn_from(prefab, |_| {}));
    pool.restore(&saved.snapshot()).unwrap();
    assert_no_allocation(|| {
        pool.release_all();
        (0..OBJECTS).for_each(|_| _ = pool.spawn_from(own_prefab, |_| {}));
    });
}

#[test]
fn registries_the_singleton_and_leases_do_not_allocate() {
    #[derive(Poolable)]
    #[pool(prewarm = 8, lifetime = 1)]
    struct Dust;

    let _pools = global::isolate();
    let mut registry = Registry::new();
    let recycler = Arc::new(Recycler::<Vec<u8>>::new());
    let mut frame = || {
        registry.spawn::<Dust>(|_| {});
        registry.pools::<(Item, Dust)>().0.spawn(|it| it.buffer.push(1));
        registry.tick(secs(1));
        registry.release_all();
        Dust::pool().spawn(|_| {});
        global::pools::<(Item, Dust)>().0.spawn(|it| it.buffer.push(1));
        global::tick(secs(1));
        global::release_all();
        lease::<Vec<u8>>().push(1);
        [(); 20].map(|()| recycler.lease_owned()).iter_mut().for_each(|list| list.push(1));
    };
    frame();
    assert_no_allocation(|| (0..50).for_each(|_| frame()));
}

#[test]
fn bookkeeping_is_sixteen_bytes_and_at_most_forty_eight_with_timers_and_recycling() {
    let bookkeeping = |builder: PoolBuilder<Item>| {
        let mut pool = None;
        let built = measure(|| pool = builder.prewarm(10_000).build().ok());
        built.bytes_current as f64 / 10_000.0 - size_of::<Item>() as f64
    };
    assert_eq!(bookkeeping(Pool::builder()), 16.0);
    let recycling = Pool::builder().max_live(10_000).when_full(WhenFull::RecycleOldest);
    assert!(bookkeeping(recycling.lifetime(secs(1))) <= 48.0);
}

#[test]
fn trimming_gives_back_all_that_was_reserved_and_never_used() {
    let recycling = Pool::<Item>::builder().max_live(1_000_000).when_full(WhenFull::RecycleOldest);
    let mut pool = recycling.lifetime(secs(1)).watched().build().unwrap();
    let prefab = pool.add_prefab(Prefab::new(item(1))).unwrap();
    let kept = measure(|| {
        pool.reserve(1_000_000);
        pool.prewarm_to(1000);
        pool.trim_to(0);
    });
    assert_eq!(kept.bytes_current, 0);

    let kept = measure(|| {
        (0..1000).for_each(|_| _ = pool.spawn_from(prefab, |_| {}));
        pool.release_all();
        pool.drain_released(|_, _| {});
        pool.trim_to(0);
    });
    assert!(kept.bytes_current <= 1000 * 48, "only the slots stay, which hold the generations");
}

#[test]
fn memory_follows_the_limits_however_many_prefabs_take_turns() {
    let mut pool = Pool::<Item>::builder().max_live(1000).max_idle(64).build().unwrap();
    let prefabs = [(); 200].map(|()| pool.add_prefab(Prefab::new(item(1))).unwrap());
    let kept = measure(|| {
        for prefab in prefabs {
            (0..1000).for_each(|_| _ = pool.spawn_from(prefab, |_| {}));
            pool.release_all();
        }
    });
    assert!(kept.bytes_current < 200_000, "{kept:?}");
}

#[test]
fn growth_is_amortised_and_stops_at_max_live() {
    let mut pool = Pool::<Item>::builder().max_live(5000).build().unwrap();
    let growth = measure(|| (0..5000).for_each(|_| _ = pool.spawn(|_| {})));
    assert!(growth.count_total < 50, "{growth:?}");
    assert_eq!(growth.bytes_current as usize, 5000 * (size_of::<Item>() + 16));
}

#[test]
fn inserts_sorts_and_detaching_drains_do_not_allocate() {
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
