use pool_core::{Pool, Poolable};

#[derive(Poolable)]
struct Bullet(f32);

fn main() {
    let mut bullets = Pool::<Bullet>::new();
    let handle = bullets.spawn(|_| {});
    let bullet = &bullets[handle];
    bullets.release(handle);
    println!("{}", bullet.0);
}
