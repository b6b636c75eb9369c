use pool_core::{Host, Pool};

struct Ship;

#[derive(Host)]
struct Game {
    ships: Pool<Ship>,
}

fn main() {}
