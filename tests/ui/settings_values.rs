use pool_core::Poolable;

#[derive(Poolable)]
#[pool(prewarm = -1, max_idle = 1.5, max_live = 99999999999999999999, tag = 256)]
struct Counts;

#[derive(Poolable)]
#[pool(lifetime = -0.5)]
struct Negative;

#[derive(Poolable)]
#[pool(lifetime = 1e30)]
struct Endless;

#[derive(Poolable)]
#[pool(lifetime = 500ms, when_full = recycle_oldset)]
struct Unit;

#[derive(Poolable)]
#[pool(when_full = WhenFull::RecycleOldest, alias = Shot, crate = 1)]
struct Words;

#[derive(Poolable)]
#[pool(when_full = "reject", on_spawn = "Self::wake", on_release = 1, crate = "pool_core")]
struct Quoted;

fn main() {}
