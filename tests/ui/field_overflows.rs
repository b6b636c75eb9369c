use pool_core::Poolable;

#[derive(Poolable)]
struct Sprite {
    #[reset = 256]
    alpha: u8,
}

fn main() {}
