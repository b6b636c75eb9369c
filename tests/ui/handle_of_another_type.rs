use pool_core::{Pool, Poolable};

#[derive(Poolable)]
struct Bullet;

#[derive(Poolable)]
struct Enemy;

fn main() {
    let bullet = Pool::<Bullet>::new().spawn(|_| {});
    Pool::<Enemy>::new().release(bullet);
}
