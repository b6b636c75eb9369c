use pool_core::{Pool, Poolable};

#[derive(Poolable)]
#[pool(prewarm = N, max_live = 4)]
struct Wave<const N: usize>;

fn main() {
    assert_eq!(Pool::<Wave<4>>::new().stats().idle, 4);
}
