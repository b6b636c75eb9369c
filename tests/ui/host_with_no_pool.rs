use pool_core::{Host, Pool, Poolable};

#[derive(Poolable)]
struct Ship;

#[derive(Host)]
struct Game {
    ships: Option<Pool<Ship>>,
}

#[derive(Host)]
enum Screen {
    Menu,
    Level(Pool<Ship>),
}

fn main() {}
