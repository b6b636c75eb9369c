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
