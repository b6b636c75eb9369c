//! Ships and their guns, from `assets/enemies.toml`.

use std::f32::consts::TAU;
use std::fmt::Debug;

use bevy::prelude::*;
use pool_bevy::prelude::*;

use crate::bullets::{Bullet, Fired};
use crate::{Art, Step};

/// The angle between two bullets that fly abreast.
const SPREAD: f32 = 0.007;

#[derive(Poolable, Clone, Debug)]
#[pool(from_file, implements(Debug))]
pub(crate) struct Ship {
    home: [f32; 2],
    #[reset = 56.0]
    pub(crate) size: f32,
    pub(crate) hull: i32,
    #[pool(owns)]
    guns: Vec<GunHandle>,
    steps: u32,
}

#[derive(Poolable, Clone, Debug)]
#[pool(from_file, implements(Debug))]
struct Gun {
    arms: u16,
    width: u16,
    spin: f32,
    speed: f32,
    fires: u32,
    rests: u32,
    color: [u8; 3],
}

impl Ship {
    fn age(&self) -> f32 {
        self.steps as f32 / 60.0
    }

    /// It drops in from above, and then sways.
    pub(crate) fn position(&self) -> Vec2 {
        let (sway, drop) = (40.0 * (0.7 * self.age()).sin(), 300.0 * (-3.0 * self.age()).exp());
        Vec2::from(self.home) + Vec2::new(sway, drop)
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_pool::<Ship>()
        .init_pool::<Gun>()
        .load_prefab_file::<(Ship, Gun)>("enemies.toml")
        .init_resource::<Fired>()
        .add_systems(Startup, show)
        .add_systems(Update, recall.run_if(on_message::<PrefabsLoaded>))
        .add_systems(FixedUpdate, (reinforce, fire).chain().in_set(Step::Enemies));
}

/// Releases the ships after an edit to the file, so that `reinforce` brings them back changed.
fn recall(mut ships: ResMut<Pooled<Ship>>) {
    ships.release_all();
}

fn show(mut commands: Commands, art: Res<Art>) {
    let quad = |ship: &Ship| Quad {
        position: ship.position(),
        rotation: Rot2::radians(ship.age()),
        size: Vec2::splat(ship.size),
        color: LinearRgba::rgb(0.8, 0.8, 0.9),
        uv: Art::HEXAGON,
    };
    commands.spawn((PoolSprites::new(art.0.clone(), quad), Transform::from_xyz(0.0, 0.0, 1.0)));
}

/// A ship comes, with its guns, whenever the last of its kind has been shot down.
fn reinforce(world: &mut World) {
    for name in ["left", "right", "boss"] {
        let ships = world.resource::<Pooled<Ship>>();
        let is_absent =
            |&prefab: &_| ships.handles().iter().all(|&it| ships.prefab_of(it) != Some(prefab));
        if let Some(prefab) = ships.find_prefab(name).filter(is_absent) {
            // The file may set a `max_live` that leaves no room for this ship or its guns.
            _ = Pools::new(world).try_spawn_from(prefab, |_| {});
        }
    }
}

fn fire(mut ships: ResMut<Pooled<Ship>>, guns: Res<Pooled<Gun>>, mut fired: ResMut<Fired>) {
    fired.0.clear();
    for ship in ships.as_mut_slice() {
        ship.steps += 1;
        let is_firing =
            |gun: &&Gun| ship.steps % gun.fires.saturating_add(gun.rests).max(1) < gun.fires;
        for gun in ship.guns.iter().map(|&gun| &guns[gun]).filter(is_firing) {
            let (position, color) = (
                ship.position(),
                Color::srgb_u8(gun.color[0], gun.color[1], gun.color[2]).to_linear(),
            );
            for arm in 0..gun.arms {
                let aim = gun.spin * ship.age() + TAU * f32::from(arm) / f32::from(gun.arms);
                let velocity =
                    |place| Vec2::from_angle(aim + SPREAD * f32::from(place)) * gun.speed;
                fired.0.extend((0..gun.width).map(|place| Bullet {
                    position,
                    velocity: velocity(place),
                    color,
                }));
            }
        }
    }
}
