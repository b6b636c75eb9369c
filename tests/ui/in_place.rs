use pool_core::{Poolable, Reset};

struct Texture;

#[derive(Poolable)]
#[pool(in_place, factory)]
struct Sprite(#[reset(keep)] Texture);

#[derive(Reset)]
#[pool(in_place)]
struct Part(u8);

fn main() {}
