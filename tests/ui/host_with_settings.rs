use pool_core::{Host, Pool, Poolable};

#[derive(Poolable)]
struct Ship;

#[derive(Host)]
#[pool(tag = 1)]
struct Game {
    #[pool(prewarm = 64)]
    ships: Pool<Ship>,
}

fn main() {}
