use pool_core::{Pool, Poolable};

#[derive(Poolable)]
struct Tagged<T> {
    tag: T,
}

fn main() {
    let _ = Pool::<Tagged<glam::Vec2>>::new();
}
