//! The enemies' bullets: one pool, one entity that draws it, and one system.

use std::fmt::Debug;

use bevy::prelude::*;
use pool_bevy::prelude::*;

use crate::{Art, Census, Player, Step};

/// How large one is drawn.
pub const SIZE: Vec2 = Vec2::splat(2.5);

/// In place, since they overlap and must not change their order.
#[derive(Poolable, Clone, Copy, Debug)]
#[pool(in_place, prewarm = 120_000, lifetime = 10.0, implements(Debug))]
pub struct Bullet {
    /// Where it is.
    pub position: Vec2,
    /// How far it goes in a second.
    pub velocity: Vec2,
    /// That of its gun.
    pub color: LinearRgba,
}

/// What the guns have fired in this step.
#[derive(Resource, Default)]
pub struct Fired(pub Vec<Bullet>);

/// Spawns, moves and draws them.
pub fn plugin(app: &mut App) {
    app.init_pool::<Bullet>()
        .add_systems(Startup, show)
        .add_systems(FixedUpdate, fly.in_set(Step::Bullets));
}

fn show(mut commands: Commands, art: Res<Art>) {
    commands.spawn(PoolSprites::new(art.0.clone(), |bullet: &Bullet| Quad {
        position: bullet.position,
        size: SIZE,
        color: bullet.color,
        uv: Art::DOT,
        ..default()
    }));
}

fn fly(
    mut bullets: ResMut<Pooled<Bullet>>,
    fired: Res<Fired>,
    time: Res<Time>,
    player: Single<&Player>,
    mut census: ResMut<Census>,
) {
    bullets.spawn_many(fired.0.len(), |index, bullet| *bullet = fired.0[index]);
    *census = Census { bullets: bullets.len(), touching: 0 };
    for (_, bullet) in bullets.iter_mut() {
        bullet.position += bullet.velocity * time.delta_secs();
        census.touching += usize::from(player.touches(bullet.position));
    }
}
