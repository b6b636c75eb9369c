//! Inserting, spawning many objects at once, and spawns that can fail.

use pool_core::{Pool, SpawnError, WhenFull};

use crate::support::{Item, assert_panics, assert_says, catch, item, secs, values};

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
