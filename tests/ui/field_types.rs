use pool_core::{Handle, Poolable};

struct Texture;

#[derive(Poolable)]
struct Sprite {
    unmarked: Texture,
    #[reset(keep)]
    kept: Texture,
    #[reset(default)]
    defaulted: Texture,
    #[reset(clear)]
    cleared: u8,
    #[reset(shrink_to = 8)]
    shrunk: std::collections::BTreeSet<u8>,
    #[reset = 1]
    literal: f32,
    #[reset = "1.0"]
    text: f32,
    #[reset(with = String::clear)]
    with: Vec<u8>,
    #[pool(handle)]
    own: Option<Handle<Self>>,
}

fn main() {}
