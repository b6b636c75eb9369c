use pool_core::{Pool, Poolable};

#[derive(Poolable)]
#[pool(prewarm = N, max_live = 4)]
struct Wave<const N: usize>;

fn main() {
    let _ = Pool::<Wave<5>>::new();
}
