use pool_core::{Poolable, Registry};

#[derive(Poolable, Clone)]
struct Ship;

#[derive(Poolable)]
struct NotClone;

fn main() {
    let pools = Registry::new();
    let _ = pools.snapshot::<(Ship, NotClone)>();
    let _ = pools.snapshot::<(Ship,)>().unwrap().checksum();
}
