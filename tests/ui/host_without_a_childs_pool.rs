use std::collections::HashMap;

use pool_core::{Handle, Host, Pool, Poolable};

#[derive(Poolable)]
struct Turret;

#[derive(Poolable)]
struct TurretBase;

#[derive(Poolable)]
struct Ship {
    #[pool(owns)]
    base: TurretBaseHandle,
    #[pool(owns)]
    turrets: Vec<Option<TurretHandle>>,
}

#[derive(Poolable)]
struct Room;

#[derive(Poolable)]
struct Level {
    #[pool(owns)]
    rooms: HashMap<u32, Handle<Room>>,
}

// A handle that is not owned needs no pool.
#[derive(Poolable)]
struct Missile {
    target: TurretHandle,
    #[pool(owns)]
    decoy: Option<Handle<Missile>>,
}

type Levels = Pool<Level>;

#[derive(Host)]
struct Game {
    ships: Pool<Ship>,
    bases: Pool<TurretBase>,
    levels: Levels,
    missiles: Pool<Missile>,
}

fn main() {}
