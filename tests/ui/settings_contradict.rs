use pool_core::Poolable;

const WAVE: usize = 64;

#[derive(Poolable)]
#[pool(prewarm = 64, max_live = 32, max_idle = 16)]
struct Literals;

#[derive(Poolable)]
#[pool(when_full = recycle_oldest)]
struct NeverFull;

#[derive(Poolable)]
#[pool(prewarm = WAVE, max_live = WAVE / 2)]
struct Constants<T>(Vec<T>);

#[derive(Poolable)]
#[pool(prewarm = Self::WAVE, max_idle = 1)]
struct Associated;

impl Associated {
    const WAVE: usize = 2;
}

fn main() {}
