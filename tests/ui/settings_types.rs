use pool_core::Poolable;

const SECONDS: f32 = 3.0;
const WAVE: u32 = 8;

fn sleep(_: &mut u8) {}

fn computed() -> usize {
    8
}

#[derive(Poolable)]
#[pool(lifetime = SECONDS, prewarm = WAVE, max_live = 8)]
struct Numbers;

#[derive(Poolable)]
#[pool(max_live = computed())]
struct NotConstant;

#[derive(Poolable)]
#[pool(on_release = sleep)]
struct Hooks;

#[derive(Poolable)]
#[pool(prefab)]
struct NotClone(u8);

fn main() {}
