//! Prefabs from files.

mod families;
mod formats;
mod mistakes;
mod nothing_lost;
mod patches;
mod reloading;

use glam::Vec2;
use pool_core::{AnyHandle, Handle, Poolable, PrefabFile, Registry, RegistryError, Reset};
use serde::{Deserialize, Serialize};

#[derive(Poolable, Clone, Debug, Serialize, Deserialize)]
#[pool(from_file, rollback, watched, tag = 1)]
struct Ship {
    #[reset = 100]
    hull: u32,
    #[reset(keep)]
    sprite: String,
    shield: Shield,
    #[pool(owns)]
    mounts: Vec<Mount>,
    #[pool(owns)]
    escort: Option<ShipHandle>,
}

#[derive(Reset, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[pool(from_file)]
struct Shield {
    #[reset = 5]
    strength: u32,
    recharge: f32,
}

#[derive(Reset, Clone, Debug, Serialize, Deserialize)]
#[pool(from_file)]
struct Mount {
    offset: Vec2,
    #[pool(owns)]
    turret: TurretHandle,
}

#[derive(Poolable, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[pool(from_file, in_place, tag = 1)]
struct Turret {
    range: f32,
    damage: u32,
    r#type: Ammo,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Ammo {
    #[default]
    Shell,
    Beam {
        width: u8,
    },
}

/// It has no `Deserialize`, and nor have some of its fields.
#[derive(Poolable, Clone)]
#[pool(from_file, name = "space station")]
struct Station {
    #[pool(owns)]
    guns: [TurretHandle; 2],
    #[pool(owns)]
    cargo: Vec<AnyHandle>,
    target: ShipHandle,
    spare: Mount,
    motto: &'static str,
}

type Fleet = (Ship, (Turret, Station));

const SHIPS: &str = r#"
[Turret.light]
range = 120

[Turret.heavy]
extends = "light"
damage = 40
type = { Beam = { width = 3 } }

[Ship.frigate]
hull = 300
sprite = "frigate.png"
shield = { recharge = 0.5 }
mounts = [{ offset = [0, 4], turret = "heavy" }, { offset = [1, 1] }, { offset = [0, -4], turret = "light" }]
pool.prewarm = 8
"#;

fn file(text: &str) -> PrefabFile<Fleet> {
    toml::from_str::<PrefabFile<Fleet>>(text).unwrap().named("ships.toml")
}

fn load(pools: &mut Registry, text: &str) -> Result<(), RegistryError> {
    pools.load_prefabs(&[file(text)])
}

fn loaded(text: &str) -> Registry {
    let mut pools = Registry::new();
    load(&mut pools, text).unwrap();
    pools
}

fn spawn<T: Poolable>(pools: &mut Registry, name: &str) -> Handle<T> {
    pools.spawn_from(pools.find_prefab(name).unwrap(), |_| {})
}

fn scrap(pools: &mut Registry) {
    pools.release_all();
    pools.drain_released::<Ship>(|_, _| {});
}
