//! Objects that are a good part of a thread's stack, or larger than all of it.

use std::thread;

use allocation_counter::measure;
use glam::Vec2;
use pool_core::{Fresh, Pool, Poolable, Prefab, Registry, WhenFull, global, lease};

use crate::support::secs;

/// An overflow aborts the whole test run.
fn on_two_mebibytes(work: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[derive(Poolable, Clone)]
#[pool(rollback, prefab)]
struct Chunk {
    cells: [u8; 256 << 10],
}

fn live_twice(pool: &mut Pool<Chunk>) {
    for _life in 0..2 {
        let chunks = [(); 2].map(|()| pool.spawn(|it| it.cells[9] += 1));
        assert_eq!(pool[chunks[1]].cells[9], 1);
        pool.release(chunks[0]);
        pool.release_all();
    }
}

#[test]
fn a_large_array_is_spawned_and_released_in_every_kind_of_pool() {
    on_two_mebibytes(|| {
        let _pools = global::isolate();
        live_twice(&mut Pool::new());
        live_twice(&mut Chunk::pool());
        live_twice(Registry::new().pool());
        live_twice(&mut Pool::builder().prewarm(1).max_idle(1).lifetime(secs(1)).build().unwrap());
        live_twice(
            &mut Pool::builder().max_live(1).when_full(WhenFull::RecycleOldest).build().unwrap(),
        );
        live_twice(&mut Pool::with_factory(|| Chunk { cells: [7; _] }).build().unwrap());
        assert_eq!(lease::<Chunk>().cells[9], 0);
    });
}

#[test]
fn a_large_array_is_drained() {
    on_two_mebibytes(|| {
        let mut pool = Pool::builder().watched().build().unwrap();
        live_twice(&mut pool);
        assert_eq!(pool.drain_released(|chunk, _| assert_eq!(chunk.cells[9], 1)), 4);
    });
}

#[test]
fn a_large_array_is_rolled_back() {
    on_two_mebibytes(|| {
        let (mut pool, mut other) = (Pool::<Chunk>::new(), Pool::new());
        let chunk = pool.spawn(|it| it.cells[9] = 1);
        other.restore(&pool.snapshot()).unwrap();
        assert_eq!(other[chunk].cells[9], 1);
    });
}

#[test]
fn a_large_array_is_a_prefab() {
    on_two_mebibytes(|| {
        let mut pool = Pool::new();
        // A closure, so that the test's own copies are off the stack before the spawn.
        let mut add = || pool.add_prefab(Prefab::new(Chunk { cells: [7; _] })).unwrap();
        let prefab = add();
        let chunk = pool.spawn_from(prefab, |_| {});
        assert_eq!(pool[chunk].cells[9], 7);
        pool.release(chunk);
    });
}

#[test]
fn only_a_large_array_is_built_on_the_heap() {
    assert_eq!(measure(|| _ = <[u8; 32 << 10]>::fresh()).count_total, 0);
}

#[test]
fn a_boxed_array_is_never_on_the_stack() {
    #[derive(Poolable, Clone)]
    #[pool(rollback)]
    struct Map {
        tiles: Box<[u32; 4 << 20]>,
        rows: Box<[[u8; 4096]; 4096]>,
        #[reset(keep)]
        winds: Box<[Vec2; 1 << 20]>,
        flows: Box<[Vec2; 1 << 20]>,
    }

    on_two_mebibytes(|| {
        let mut pool = Pool::<Map>::new();
        let map = pool.spawn(|it| (it.tiles[9], it.rows[9][9], it.flows[9]) = (1, 1, Vec2::X));
        let saved = pool.snapshot();
        pool.release(map);
        pool.spawn(|it| assert_eq!((it.tiles[9], it.rows[9][9], it.flows[9]), (0, 0, it.winds[9])));
        pool.restore(&saved).unwrap();
        assert_eq!(pool[map].flows[9], Vec2::X);
    });
}

#[test]
fn a_large_array_is_inserted_and_taken_out() {
    on_two_mebibytes(|| assert!(Pool::new().try_insert(Chunk { cells: [7; _] }).is_ok()));
    on_two_mebibytes(|| {
        let mut pool = Pool::<Chunk>::new();
        pool.spawn_many(2, |_, chunk| chunk.cells[9] = 7);
        assert!(matches!(&pool.drain().next(), Some((_, chunk)) if chunk.cells[9] == 7));
        assert!(pool.is_empty());
    });
}
