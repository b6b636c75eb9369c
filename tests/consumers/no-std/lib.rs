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
