use pool_core::{Handle, Poolable, Reset};

#[derive(Poolable)]
struct Turret;

#[derive(Default)]
struct Mount(TurretHandle);

#[derive(Poolable)]
struct NoHandles {
    #[pool(owns)]
    crew: Vec<u32>,
    #[pool(owns)]
    mount: Mount,
}

#[derive(Poolable)]
#[pool(owns)]
struct Conflicts {
    #[pool(owns)]
    #[reset(keep)]
    kept: TurretHandle,
    #[pool(handle, owns)]
    own: Handle<Self>,
    #[pool(owns, owns)]
    twice: TurretHandle,
    #[reset(owns)]
    misplaced: TurretHandle,
    #[pool(own)]
    misspelt: TurretHandle,
    #[pool(owns = true)]
    valued: TurretHandle,
}

#[derive(Reset)]
struct Part {
    #[pool(owns)]
    angle: f32,
}

#[derive(Reset)]
#[pool(watched)]
struct Watched;

fn main() {}
