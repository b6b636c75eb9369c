use pool_core::Poolable;

#[derive(Poolable)]
struct Bullet {
    #[reset = -1.0]
    negative: f32,
    #[reset = 1.0f32]
    suffixed: f32,
    #[reset = None]
    word: Option<u8>,
    #[reset = glam::Vec3::ZERO]
    path: glam::Vec3,
}

fn main() {}
