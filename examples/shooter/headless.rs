//! Plays on autopilot with no window, and reports how the pools did.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::thread;
use std::time::{Duration, Instant};

use pool_core::Registry;
use pool_inspect::Inspector;

use crate::Files;
use crate::game::{FRAME, FRAMES_PER_LEVEL, Game};
use crate::objects::{Bullet, Enemy, Missile, Shot, Spark, Turret};

const FRAMES: u32 = 36_000;

pub(crate) fn play(
    mut game: Game,
    files: &Files,
    inspector: Option<Inspector>,
) -> Result<(), String> {
    if let Some(inspector) = inspector {
        play_in_real_time(game, inspector);
    }
    let Run { frame_times, most_live, allocations } = run(&mut game, FRAMES);
    let percentile = |percent: usize| frame_times[(frame_times.len() - 1) * percent / 100];

    println!("{}\n", game.pools.report());
    println!("played       {FRAMES} frames ({:.0?} of game time)", FRAME * FRAMES);
    println!("score        {:?}", game.score);
    println!("most live    {most_live} objects");
    println!(
        "frame time   median {:.0?}, 99th percentile {:.0?}, worst {:.0?}",
        percentile(50),
        percentile(99),
        percentile(100)
    );
    println!("checksum     {:016x}", checksum(&game));
    println!("allocations  {allocations} after warm-up");
    game.pools
        .leaks(FRAME * FRAMES_PER_LEVEL)
        .iter()
        .for_each(|leak| println!("leak         {leak}"));
    files.write(&game)
}

/// It goes on until it is interrupted.
fn play_in_real_time(mut game: Game, mut inspector: Inspector) -> ! {
    loop {
        let next = Instant::now() + FRAME;
        game.step(game.autopilot());
        inspector.frame(&mut game.pools);
        thread::sleep(next.saturating_duration_since(Instant::now()));
    }
}

struct Run {
    /// Shortest first.
    frame_times: Vec<Duration>,
    most_live: usize,
    allocations: u64,
}

/// The only warm-up is prewarming: every frame is counted.
fn run(game: &mut Game, frames: u32) -> Run {
    let mut frame_times = Vec::with_capacity(frames as usize);
    let mut most_live = 0;
    let counted = allocation_counter::measure(|| {
        for _ in 0..frames {
            let began = Instant::now();
            game.step(game.autopilot());
            frame_times.push(began.elapsed());
            most_live = most_live.max(live_objects(&game.pools));
        }
    });
    frame_times.sort();
    Run { frame_times, most_live, allocations: counted.count_total }
}

fn live_objects(pools: &Registry) -> usize {
    let weapons = pools.count::<Bullet>() + pools.count::<Shot>() + pools.count::<Missile>();
    weapons + pools.count::<Enemy>() + pools.count::<Turret>() + pools.count::<Spark>()
}

fn checksum(game: &Game) -> u64 {
    let pools = &game.pools;
    let positions = (pools.iter::<Enemy>().map(|(_, enemy)| enemy.position))
        .chain(pools.iter::<Bullet>().map(|(_, bullet)| bullet.position))
        .chain(pools.iter::<Spark>().map(|(_, spark)| spark.position))
        .chain(pools.iter::<Shot>().map(|(_, shot)| shot.position))
        .chain(pools.iter::<Missile>().map(|(_, missile)| missile.position));

    let mut hasher = DefaultHasher::new();
    game.score.hash(&mut hasher);
    positions.for_each(|position| position.to_array().map(f32::to_bits).hash(&mut hasher));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowded_level_allocates_nothing_and_the_next_starts_empty() {
        let mut game = Game::new(crate::SEED);
        game.pools.prewarm();
        let level = run(&mut game, FRAMES_PER_LEVEL);
        assert!(level.most_live >= 10_000, "{}", level.most_live);
        assert!(game.score.splits > 0 && game.score.lost_targets > 0, "{:?}", game.score);
        let debris = 40 * u64::from(game.score.kills);
        assert!(game.pools.pool::<Spark>().stats().spawned > debris, "bullets burst too");

        let next = run(&mut game, 1);
        assert_eq!((game.score.level, next.most_live), (2, 1));
        assert_eq!(level.allocations + next.allocations, 0);
    }

    #[test]
    fn the_planted_leak_is_the_only_one_and_its_line_is_found() {
        let mut game = Game::new(crate::SEED);
        game.has_leak = true;
        game.pools.trace(true);
        run(&mut game, FRAMES_PER_LEVEL + 300);
        let [leak] = &game.pools.leaks(FRAME * FRAMES_PER_LEVEL)[..] else { panic!("not one") };
        let line = include_str!("game.rs").lines().nth(leak.site.line() as usize - 1);
        assert!(leak.site.file().ends_with("game.rs") && line.unwrap().ends_with("// the leak"));
    }

    /// It was recorded on Linux, and other systems' sines may differ in the last bit.
    #[test]
    #[cfg(target_os = "linux")]
    #[ignore = "36,000 frames"]
    fn every_release_plays_the_same_game() {
        let mut game = Game::new(crate::SEED);
        run(&mut game, FRAMES);
        assert_eq!(checksum(&game), 0x7752_2062_3fa4_37c8);
    }

    #[test]
    fn the_seed_decides_the_checksum() {
        let [first, again, other] = [1, 1, 2].map(|seed| {
            let mut game = Game::new(seed);
            run(&mut game, 200);
            checksum(&game)
        });
        assert!(first == again && first != other);
    }
}
