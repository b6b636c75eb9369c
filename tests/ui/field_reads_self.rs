use pool_core::Poolable;

#[derive(Poolable)]
#[pool(factory)]
struct Ghost {
    #[reset(self.lives + 1)]
    lives: u32,
}

fn main() {}
