use pool_core::{Host, Pool, Poolable};

#[derive(Poolable)]
struct Ship;

type Fleet = Pool<Ship>;

#[derive(Host)]
struct Game {
    ours: Pool<Ship>,
    score: u32,
    theirs: Fleet,
}

fn main() {}
