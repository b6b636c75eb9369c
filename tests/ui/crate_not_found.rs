use pool_core::Poolable;

#[derive(Poolable)]
#[pool(crate = no_such_crate)]
struct Lost(u8);

fn main() {}
