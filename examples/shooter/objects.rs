//! Everything that is pooled. The attributes are all the pooling code there is. `implements(Debug)` lets
//! the inspector show the fields.

use std::collections::VecDeque;
use std::fmt::Debug;

use glam::Vec2;
use pool_core::{Poolable, Reset};

/// Fires rings of bullets, and splits in two when shot down.
#[derive(Poolable, Clone, Debug)]
#[pool(from_file, prewarm = 96, max_live = 96)]
#[pool(implements(Debug))]
pub(crate) struct Enemy {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    #[reset = 32.0]
    pub(crate) radius: f32,
    #[reset = 8]
    pub(crate) health: i32,
    pub(crate) age: u32,
    #[reset([122, 92, 255])]
    pub(crate) colour: [u8; 3],
    #[pool(owns)]
    pub(crate) mounts: Vec<Mount>,
}

#[derive(Reset, Clone, Debug)]
#[pool(from_file)]
pub(crate) struct Mount {
    pub(crate) offset: Vec2,
    #[pool(owns)]
    pub(crate) turret: TurretHandle,
}

/// Aims at the player, and goes with the enemy that carries it.
#[derive(Poolable, Clone, Debug)]
#[pool(from_file)]
#[pool(implements(Debug))]
pub(crate) struct Turret {
    #[reset = 10.0]
    pub(crate) size: f32,
    /// The frames between its bullets, or 0 to hold its fire.
    pub(crate) reload: u32,
    pub(crate) speed: f32,
}

/// An enemy's bullet. It bursts into sparks when its time is up.
#[derive(Poolable, Debug)]
#[pool(watched, prewarm = 16_384, max_live = 16_384, when_full = recycle_oldest, lifetime = 2.5)]
#[pool(implements(Debug))]
pub(crate) struct Bullet {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
}

/// Only for show, so in a crowd the oldest makes way.
#[derive(Poolable, Debug)]
#[pool(prewarm = 4096, max_live = 4096, when_full = recycle_oldest, lifetime = 0.3)]
#[pool(implements(Debug))]
pub(crate) struct Spark {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    #[reset = 1.0]
    pub(crate) brightness: f32,
}

/// The player's shot.
#[derive(Poolable, Debug)]
#[pool(prewarm = 64, lifetime = 1.0)]
#[pool(implements(Debug))]
pub(crate) struct Shot {
    pub(crate) position: Vec2,
    #[reset(Vec2::new(0.0, -800.0))]
    pub(crate) velocity: Vec2,
}

/// The player's homing missile.
#[derive(Poolable, Debug)]
#[pool(prewarm = 32, lifetime = 4.0)]
#[pool(implements(Debug))]
pub(crate) struct Missile {
    pub(crate) position: Vec2,
    pub(crate) velocity: Vec2,
    /// The enemy may die first. Then this stops resolving, even once that enemy is reused.
    pub(crate) target: EnemyHandle,
    /// Emptied between lives; its buffer is kept.
    pub(crate) trail: VecDeque<Vec2>,
}

/// Floats up from a kill. It is `manual`, so that a new level does not cut it short.
#[derive(Poolable, Debug)]
#[pool(manual, prewarm = 16, max_live = 40, lifetime = 0.7)]
#[pool(implements(Debug))]
pub(crate) struct Popup {
    pub(crate) position: Vec2,
}
