//! A crate with no `std`, that knows `pool-core` by another name.

#![no_std]

extern crate alloc;

use alloc::string::String;
use alloc::vec::Vec;

/// A pooled type.
#[derive(pools::Poolable, Clone)]
#[pool(crate = pools, prefab, prewarm = 2, lifetime = 1.0)]
pub struct Sprite {
    #[reset = "sprite"]
    name: String,
    frames: Frames,
}

#[derive(pools::Reset, Clone)]
#[pool(crate = ::pools)]
struct Frames(Vec<u8>);

#[test]
fn a_registry_recycles_it() {
    let mut pools = pools::Registry::new();
    pools.spawn::<Sprite>(|sprite| sprite.frames.0.push(1));
    assert_eq!(pools.tick(core::time::Duration::from_secs(1)), 1);
    let sprite: SpriteHandle = pools.spawn(|_| {});
    let Sprite { name, frames } = &pools[sprite];
    assert!(name == "sprite" && frames.0.is_empty() && frames.0.capacity() > 0);
}

/// An owner.
#[derive(pools::Poolable, Clone)]
#[pool(crate = pools, watched, rollback)]
pub struct Stage(#[pool(owns)] Vec<SpriteHandle>);

#[test]
fn a_world_cascades_drains_and_rolls_back() {
    let (mut pools, mut depths) = (pools::Registry::new(), pools::SecondaryMap::new());
    let sprite = pools.spawn::<Sprite>(|_| {});
    let stage = pools.spawn::<Stage>(|stage| stage.0.push(sprite));
    depths.insert(stage, 3).unwrap();
    let saved = pools.snapshot::<(Stage, Sprite)>().unwrap();

    pools.release(stage);
    pools.drain_released::<Stage>(|stage, _| assert_eq!(depths.remove(stage.handle()), Some(3)));
    assert!(depths.is_empty() && !pools.contains(sprite));
    pools.restore(&saved).unwrap();
    assert!(pools.contains(sprite));
}

#[test]
fn a_checksum_is_the_one_that_std_gives() {
    #[derive(pools::Poolable, Clone, serde::Serialize)]
    #[pool(crate = pools, prefab, tag = 1)]
    struct Mine(u64);

    let mut mines = pools::Pool::new();
    let prefab = mines.add_prefab(pools::Prefab::new(Mine(0))).unwrap();
    for (id, nanos) in (0..).zip([9, 3, 9, 1, 3]) {
        let mine = mines.spawn_from(prefab, |mine| mine.0 = id);
        mines.release_after(mine, core::time::Duration::new(60, nanos));
    }
    let mut saved = mines.snapshot();
    assert_eq!(saved.checksum(), 4_994_714_755_146_343_496);
    let warm = allocation_counter::measure(|| mines.snapshot_into(&mut saved));
    assert_eq!(warm.count_total, 0);

    let mut fired = Vec::new();
    mines.restore(&saved).unwrap();
    mines.tick_with(core::time::Duration::from_secs(61), |_, mine| fired.push(mine.0));
    assert_eq!(fired, [3, 1, 4, 0, 2]);
}

#[test]
fn objects_stay_in_place() {
    #[derive(pools::Poolable, Clone)]
    #[pool(crate = pools, in_place, watched, lifetime = 1.0)]
    struct Tile(u8);

    let mut tiles = pools::Pool::new();
    let handles = [0, 1, 2].map(|value| tiles.insert(Tile(value)));
    tiles.release(handles[0]);
    let saved = tiles.snapshot();
    assert_eq!((tiles.tick_secs(1.0), tiles.drain_released(|_, _| {})), (2, 3));
    tiles.restore(&saved).unwrap();
    tiles.insert(Tile(3));
    assert!(tiles.iter().map(|(_, tile)| tile.0).eq([3, 1, 2]));
}

#[test]
fn a_loop_reaches_the_world_and_a_trait_its_objects() {
    #[derive(pools::Poolable, Debug)]
    #[pool(crate = pools, implements(core::fmt::Debug))]
    struct Tile;

    let mut pools = pools::Registry::new();
    let first = pools.spawn::<Tile>(|_| {});
    pools.for_each_handle::<Tile>(|_, pools| _ = pools.spawn::<Tile>(|_| {}));
    let shown = pools.get_dyn::<dyn core::fmt::Debug>(first.into());
    assert_eq!((pools.count::<Tile>(), &*alloc::format!("{shown:?}")), (2, "Some(Tile)"));
}

#[test]
fn the_derive_is_right_by_default() {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

    static SEEDS: AtomicU32 = AtomicU32::new(0);

    #[derive(pools::Reset)]
    #[pool(crate = pools)]
    struct Hand(#[pool(owns)] SpriteHandle, #[reset(SEEDS.fetch_add(1, Relaxed))] u32);

    #[derive(pools::Poolable)]
    #[pool(crate = pools, prewarm = 1)]
    struct Knight(Hand, smallvec::SmallVec<[u8; 1]>, alloc::sync::Arc<String>);

    #[derive(pools::Poolable)]
    #[pool(crate = pools)]
    struct Squire(u32);

    impl Default for Squire {
        fn default() -> Self {
            Self(100)
        }
    }

    let mut pools = pools::Registry::new();
    pools.pool::<Knight>();
    for life in 0..3 {
        let (sprite, seed) = (pools.spawn::<Sprite>(|_| {}), SEEDS.load(Relaxed));
        let knight = pools.spawn::<Knight>(|knight| {
            assert_eq!((knight.0.1, knight.1.len(), knight.1.spilled()), (seed, 0, life > 0));
            knight.0.0 = sprite;
            knight.1.extend(0..9);
        });
        assert!(pools.release(knight) && !pools.contains(sprite));
    }
    assert!(pools::Pool::<Squire>::builder().build().is_err());
}

#[test]
fn a_derived_host_releases_children_without_allocating() {
    use pools::{Host, Pool};

    #[derive(pools::Poolable)]
    #[pool(crate = pools, prewarm = 1)]
    struct Fuse;

    #[derive(pools::Poolable)]
    #[pool(crate = pools, prewarm = 1, lifetime = 1)]
    struct Bomb(#[pool(owns)] FuseHandle);

    #[derive(Default, Host)]
    #[pool(crate = pools)]
    struct Game(Pool<Bomb>, Pool<Fuse>);

    let mut game = Game::default();
    let first_frame = allocation_counter::measure(|| {
        game.0.spawn(|bomb| bomb.0 = game.1.spawn(|_| {}));
        assert_eq!(game.tick_secs(1.0), 2);
    });
    assert_eq!(first_frame.count_total, 0);
}
