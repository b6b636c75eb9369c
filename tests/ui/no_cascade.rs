use pool_core::{Pool, Poolable, Prefab};

struct Texture;

// Six mistakes give six errors, and the code in `main` gives none.
#[derive(Poolable)]
#[pool(prewram = 8, max_lvie = 9, when_full = recycle_oldest)]
struct Bullet {
    #[reset(kep)]
    texture: Texture,
    #[reset = true]
    speed: f32,
}

#[derive(Poolable, Clone)]
#[pool(prefabs)]
enum Pickup {
    Coin,
}

fn main() {
    let shot: BulletHandle = Pool::<Bullet>::new().spawn(|bullet| bullet.speed = 1.0);
    Bullet::pool().release(shot);
    Pool::<Pickup>::new().add_prefab(Prefab::new(Pickup::Coin)).unwrap();
}
