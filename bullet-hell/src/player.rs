//! The player, who is an entity like any other, and the pooled shots that it fires by itself.

use bevy::prelude::*;
use pool_bevy::prelude::*;

use crate::enemies::Ship;
use crate::{ARENA, Art, Census, Phase, Step};

const COLOR: LinearRgba = LinearRgba::GREEN;
const SPEED: f32 = 260.0;
const SHOT_SPEED: f32 = 900.0;
/// For how many seconds it can be in touch with bullets.
const FULL_SHIELD: f32 = 6.0;

/// Only its very middle can be hit.
#[derive(Component)]
pub struct Player {
    position: Vec2,
    pub(crate) shield: f32,
    pub(crate) kills: u32,
}

impl Player {
    const NEW: Self = Self { position: Vec2::new(-200.0, -300.0), shield: FULL_SHIELD, kills: 0 };

    /// Whether a bullet there hurts it.
    #[inline]
    pub fn touches(&self, point: Vec2) -> bool {
        point.distance_squared(self.position) < 9.0
    }
}

#[derive(Component)]
struct ShieldBar;

#[derive(Poolable)]
#[pool(prewarm = 64, lifetime = 0.9)]
struct Shot(Vec2);

pub(crate) fn plugin(app: &mut App) {
    app.init_pool::<Shot>()
        .add_systems(Startup, show)
        .add_systems(OnExit(Phase::Over), |mut player: Single<&mut Player>| **player = Player::NEW)
        .add_systems(FixedUpdate, (fly, shoot).chain().in_set(Step::Player))
        .add_systems(Update, follow);
}

fn show(mut commands: Commands, art: Res<Art>) {
    let shots = PoolSprites::with_world(art.0.clone(), |world, mut painter| {
        // Shots are fast enough to stutter, so each is drawn between its last two positions.
        let time = world.resource::<Time<Fixed>>();
        let behind = SHOT_SPEED * time.timestep().saturating_sub(time.overstep()).as_secs_f32();
        painter.paint(|shot: &Shot| Quad {
            position: shot.0 - behind * Vec2::Y,
            size: Vec2::new(3.0, 10.0),
            color: COLOR,
            uv: Art::ARROW,
            ..default()
        });
    });
    commands.spawn((shots, Transform::from_xyz(0.0, 0.0, 0.5)));
    commands.spawn((Player::NEW, art.sprite(Art::ARROW, Vec2::splat(28.0), COLOR)));
    commands.spawn((
        ShieldBar,
        Sprite::from_color(COLOR, Vec2::new(ARENA.x, 12.0)),
        Transform::from_xyz(0.0, -ARENA.y / 2.0, 2.0),
    ));
}

fn fly(
    mut player: Single<&mut Player>,
    keys: Res<ButtonInput<KeyCode>>,
    census: Res<Census>,
    time: Res<Time>,
) {
    let axis = |back, forth| f32::from(keys.pressed(forth)) - f32::from(keys.pressed(back));
    let steering = Vec2::new(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
    );
    let ahead = player.position + steering.normalize_or_zero() * SPEED * time.delta_secs();
    player.position = ahead.clamp(-ARENA / 2.0, ARENA / 2.0);
    if census.touching > 0 {
        player.shield -= time.delta_secs();
    }
}

fn shoot(
    mut player: Single<&mut Player>,
    mut shots: ResMut<Pooled<Shot>>,
    mut ships: ResMut<Pooled<Ship>>,
    time: Res<Time>,
) {
    shots.spawn(|shot| shot.0 = player.position);
    shots.retain(|_, shot| {
        shot.0.y += SHOT_SPEED * time.delta_secs();
        let struck = ships
            .as_mut_slice()
            .iter_mut()
            .find(|it| it.position().distance(shot.0) < it.size / 2.0);
        struck.map(|ship| ship.hull -= 1).is_none()
    });
    // The plugin releases their guns.
    ships.retain(|_, ship| {
        player.kills += u32::from(ship.hull <= 0);
        ship.hull > 0
    });
}

fn follow(
    player: Single<(&Player, &mut Transform)>,
    mut bar: Single<&mut Transform, (With<ShieldBar>, Without<Player>)>,
) {
    let (player, mut transform) = player.into_inner();
    transform.translation = player.position.extend(2.0);
    bar.scale.x = (player.shield / FULL_SHIELD).max(0.0);
}
