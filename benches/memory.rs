//! Allocations in a warm frame, and bytes of bookkeeping, from a counting allocator.

use std::time::Duration;

use allocation_counter::measure;
use pool_benches::for_each_store;
use pool_benches::objects::{Object, Owning};
use pool_benches::scripts::{Frame, Game, Player};
use pool_benches::stores::Store;
use pool_core::{Pool, PoolBuilder, Poolable, Prefab, Registry, WhenFull, global, lease};

const LIVE: usize = 10_000;
const FRAMES: usize = 120;
const STEP: Duration = Duration::from_millis(20);

fn main() {
    println!("\n### Memory: 10,000 owning objects\n");
    println!(
        "| Store | Allocations in a warm frame | Bookkeeping, bytes for each object |\n|---|--:|--:|"
    );
    let frames = Game::new(LIVE, Game::MIXED_LIVES).frames(4 * FRAMES);
    let _rows = for_each_store!(store_row::<Owning>(&frames));

    let lifetime = |builder: PoolBuilder<Shot>| builder.lifetime(STEP * 50);
    let recycling =
        |builder: PoolBuilder<Shot>| builder.max_live(LIVE).when_full(WhenFull::RecycleOldest);
    pool_row("timers", lifetime(Pool::builder()), false, 0);
    pool_row("recycling", recycling(Pool::builder()), false, 100);
    pool_row("timers and recycling", lifetime(recycling(Pool::builder())), false, 100);
    pool_row("a prefab", Pool::builder(), true, 0);
    pool_row("all three", lifetime(recycling(Pool::builder())), true, 100);

    let mut registry = Registry::new();
    frame_row("Registry", "", || {
        (0..LIVE).for_each(|_| _ = registry.spawn::<Shot>(Shot::fire));
        registry.tick(STEP);
        registry.release_all();
    });
    frame_row("the singleton", "", || {
        (0..LIVE).for_each(|_| _ = Shot::pool().spawn(Shot::fire));
        global::tick(STEP);
        global::release_all();
    });
    frame_row("leases", "", || (0..LIVE).for_each(|_| lease::<Shot>().fire()));
}

#[derive(Poolable, Clone)]
#[pool(prefab)]
struct Shot(Vec<u32>, String);

impl Shot {
    fn fire(&mut self) {
        self.0.push(1);
        self.1.push('!');
    }
}

/// Warms up, then counts the allocations of a frame. One in any frame shows as 1.
fn frame_row(name: &str, bookkeeping: &str, mut frame: impl FnMut()) {
    (0..3 * FRAMES).for_each(|_| frame());
    let allocations = measure(|| (0..FRAMES).for_each(|_| frame())).count_total;
    println!("| {name} | {} | {bookkeeping} |", allocations.div_ceil(FRAMES as u64));
}

fn bytes_beside<T>(allocated: i64) -> String {
    format!("{:.0}", allocated as f64 / LIVE as f64 - size_of::<T>() as f64)
}

fn store_row<O: Object, S: Store<O>>(frames: &[Frame]) {
    let mut store = None;
    let empty = measure(|| store = Some(S::with_capacity(LIVE)));
    let (mut player, mut frames) = (Player::<O, S>::empty(LIVE), frames.iter());
    frame_row(S::NAME, &bytes_beside::<O>(empty.bytes_current), || {
        _ = player.frame(frames.next().unwrap())
    });
}

fn pool_row(name: &str, builder: PoolBuilder<Shot>, has_prefab: bool, evictions: usize) {
    let (mut pool, mut prefab) = (builder.build().unwrap(), None);
    let prewarming = measure(|| match has_prefab {
        true => {
            prefab =
                pool.add_prefab(Prefab::new(Shot(Vec::new(), String::new())).prewarm(LIVE)).ok()
        }
        false => pool.prewarm_to(LIVE),
    });
    frame_row(
        &format!("pool-core with {name}"),
        &bytes_beside::<Shot>(prewarming.bytes_current),
        || {
            pool.tick(STEP);
            (0..100)
                .for_each(|_| _ = pool.handles().first().copied().map(|first| pool.release(first)));
            for _ in pool.len()..LIVE + evictions {
                match prefab {
                    Some(prefab) => pool.spawn_from(prefab, Shot::fire),
                    None => pool.spawn(Shot::fire),
                };
            }
        },
    );
}
