use pool_core::{Pool, Poolable, Prefab, Registry};

#[derive(Poolable, Clone)]
#[pool(factory)]
struct Mesh(#[reset(keep)] u32);

fn main() {
    let mut meshes = Pool::<Mesh>::new();
    meshes.add_prefab(Prefab::new(Mesh(1)));
    Registry::new().pools::<Mesh>();
}
