use pool_core::{Pool, Poolable};

#[derive(Poolable)]
#[pool(in_place)]
struct Tile(u8);

fn main() {
    let mut tiles = Pool::<Tile>::new();
    _ = tiles.as_slice();
    _ = tiles.as_mut_slice();
    _ = tiles.handles();
    tiles.sort_by_key(|tile| tile.0);
    tiles.sort_by(|a, b| a.0.cmp(&b.0));
}
