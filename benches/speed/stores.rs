//! A pool against the stores.

use std::time::Instant;

use pool_benches::for_each_store;
use pool_benches::objects::{Large, Object, Owning, Plain};
use pool_benches::scripts::{Frame, Game, Picker, Player, visit};
use pool_benches::stores::{BY_HAND, OwnTimers, Store};
use pool_core::Pool;

use crate::race::{Contestant, Times, percentile, race};
use crate::table::{Against, Goal, HEADLINE_SIZE, NO_TARGET, Tables, heading, time};

/// How often a round repeats its work, so that it outlasts the refilling of the caches.
pub(crate) fn repeats(live: usize) -> usize {
    (200_000 / live).max(1)
}

/// A contestant that has played the `opening` frames, and goes on from there.
pub(crate) fn gamer<O: Object, S: Store<O> + 'static>(
    live: usize,
    opening: &[Frame],
) -> Contestant<'static, Vec<Frame>> {
    play(S::NAME, Player::<O, S>::empty(live), opening)
}

fn play<O: Object, S: Store<O> + 'static>(
    name: &'static str,
    mut player: Player<O, S>,
    opening: &[Frame],
) -> Contestant<'static, Vec<Frame>> {
    opening.iter().for_each(|frame| _ = player.frame(frame));
    (name, Box::new(move |frames| frames.iter().map(|frame| player.frame(frame)).sum()))
}

pub(crate) const OPENING: usize = 120;

/// `targets` pairs a size with the least ratio to the store by hand, in place.
fn goals(live: usize, targets: &[(usize, f64)]) -> Vec<Goal> {
    let targets = targets.iter().filter(|&&(size, _)| size == live);
    let both = |&(_, least)| {
        [(Against::FastestCrate, NO_TARGET), (Against::Peer(BY_HAND), [None, Some(least)])]
    };
    targets.flat_map(both).collect()
}

pub(crate) fn frames(tables: &mut Tables, sizes: &[usize]) {
    fn rows<O: Object>(tables: &mut Tables, sizes: &[usize], targets: &[(usize, f64)]) {
        for &live in sizes {
            let mut game = Game::new(live, Game::MIXED_LIVES);
            let (opening, frames) = (game.frames(OPENING), Game::WAVE as usize * repeats(live));
            let times =
                race(frames, || game.frames(frames), for_each_store!(gamer::<O>(live, &opening)));
            let goals = &goals(live, targets);
            tables.row(&format!("Frame, {}", O::NAME), Some(live), &times, goals);
        }
    }
    tables.section("A frame in waves");
    rows::<Owning>(tables, sizes, &[(HEADLINE_SIZE, 0.95)]);
    rows::<Plain>(tables, sizes, &[(HEADLINE_SIZE, 1.0)]);
}

pub(crate) fn steady_frames(tables: &mut Tables, sizes: &[usize]) {
    fn gamer<O: Object, S: Store<O> + 'static>(
        live: usize,
        opening: &[Frame],
    ) -> Contestant<'static, Vec<Frame>> {
        play(S::NAME, Player::<O, S>::with_capacity(live, live + live / 10), opening)
    }
    fn rows<O: Object>(tables: &mut Tables, sizes: &[usize], targets: &[(usize, f64)]) {
        for &live in sizes {
            let mut game = Game::steady(live);
            let (opening, frames) = (game.frames(OPENING), Game::WAVE as usize * repeats(live));
            let times =
                race(frames, || game.frames(frames), for_each_store!(gamer::<O>(live, &opening)));
            let goals = &goals(live, targets);
            tables.row(&format!("Steady frame, {}", O::NAME), Some(live), &times, goals);
        }
    }
    tables.section("A steady frame");
    rows::<Owning>(tables, sizes, &[(HEADLINE_SIZE, 0.97)]);
    rows::<Plain>(tables, sizes, &[(HEADLINE_SIZE, 1.0), (100_000, 0.97)]);
}

pub(crate) fn tracing(tables: &mut Tables, _: &[usize]) {
    fn row<O: Object>(tables: &mut Tables) {
        let mut game = Game::new(HEADLINE_SIZE, Game::MIXED_LIVES);
        let (opening, frames) =
            (game.frames(OPENING), Game::WAVE as usize * repeats(HEADLINE_SIZE));
        let mut traced = Player::<O, Pool<O>>::empty(HEADLINE_SIZE);
        traced.store.trace(true);
        let contestants = vec![
            play("tracing", traced, &opening),
            play("not tracing", Player::<O, Pool<O>>::empty(HEADLINE_SIZE), &opening),
        ];
        let times = race(frames, || game.frames(frames), contestants);
        let work = format!("Frame while tracing, {}, {}", O::NAME, O::LAYOUT);
        tables.row(&work, None, &times, &[(Against::Fastest, [Some(0.7); 2])]);
    }
    tables.section("Tracing");
    row::<Owning>(tables);
    row::<<Owning as Object>::InPlace>(tables);
    row::<Plain>(tables);
    row::<<Plain as Object>::InPlace>(tables);
}

pub(crate) fn hitches(tables: &mut Tables, _: &[usize]) {
    fn rows<O: Object>() {
        let mut game = Game::new(HEADLINE_SIZE, Game::MIXED_LIVES);
        let opening = game.frames(OPENING);
        let mut gamers = for_each_store!(gamer::<O>(HEADLINE_SIZE, &opening));
        gamers
            .insert(2, ("packed with timers", gamer::<O, OwnTimers<O>>(HEADLINE_SIZE, &opening).1));
        let mut laps = vec![Vec::new(); gamers.len()];
        for _second in 0..60 {
            let frames: Vec<_> = (0..60).map(|_| game.frames(1)).collect();
            let mut agreed = None;
            for ((_, play), laps) in gamers.iter_mut().zip(&mut laps) {
                let mut checksum = 0;
                for frame in &frames {
                    let began = Instant::now();
                    checksum += play(frame);
                    laps.push(began.elapsed().as_nanos() as f64);
                }
                assert_eq!(checksum, *agreed.get_or_insert(checksum));
            }
        }
        for ((name, _), laps) in gamers.iter().zip(laps) {
            let cells = [0.5, 0.99, 1.0].map(|fraction| time(percentile(laps.clone(), fraction)));
            println!("| {name}, {} | {} |", O::NAME, cells.join(" | "));
        }
    }
    tables.section("Single frames: 3,600 of them, with 10,000 live");
    heading(&["Store", "Median", "99th percentile", "Worst"]);
    rows::<Owning>();
    rows::<Plain>();
}

pub(crate) fn churner<O: Object, S: Store<O> + 'static>(
    live: usize,
) -> Contestant<'static, Vec<Vec<u32>>> {
    let mut player = Player::<O, S>::full(live);
    (S::NAME, Box::new(move |batches| batches.iter().map(|ids| player.churn(ids)).sum()))
}

/// Times one release and one spawn. Each script is a list of batches, and each batch has the ids of
/// one object in sixteen.
pub(crate) fn race_churn(live: usize, contestants: Vec<Contestant<'_, Vec<Vec<u32>>>>) -> Times {
    let (mut picker, batches) = (Picker::new(live), 4 * repeats(live));
    let script = || (0..batches).map(|_| picker.distinct(live / 16)).collect();
    race(batches * (live / 16), script, contestants)
}

pub(crate) fn churn(tables: &mut Tables, sizes: &[usize]) {
    fn rows<O: Object>(tables: &mut Tables, sizes: &[usize], targets: &[(usize, f64)]) {
        for &live in sizes {
            let times = race_churn(live, for_each_store!(churner::<O>(live)));
            let goals = &goals(live, targets);
            tables.row(&format!("Churn, {}", O::NAME), Some(live), &times, goals);
        }
    }
    tables.section("Churn: one release and one spawn");
    rows::<Owning>(tables, sizes, &[(HEADLINE_SIZE, 0.88)]);
    rows::<Plain>(tables, sizes, &[(HEADLINE_SIZE, 0.75)]);
    rows::<Large>(
        tables,
        &sizes.iter().copied().filter(|&live| live <= 100_000).collect::<Vec<_>>(),
        &[(HEADLINE_SIZE, 0.95)],
    );
}

pub(crate) fn look_ups(tables: &mut Tables, sizes: &[usize]) {
    fn seeker<O: Object, S: Store<O> + 'static>(live: usize) -> Contestant<'static, Vec<u32>> {
        let mut player = Player::<O, S>::full(live);
        (S::NAME, Box::new(move |ids| player.look_up(ids)))
    }
    fn rows<O: Object>(tables: &mut Tables, sizes: &[usize], targets: &[(usize, f64)]) {
        const LOOK_UPS: usize = 200_000;
        let mut random = fastrand::Rng::with_seed(3);
        for &live in sizes {
            let script = || (0..LOOK_UPS).map(|_| random.u32(..live as u32)).collect();
            let times = race(LOOK_UPS, script, for_each_store!(seeker::<O>(live)));
            tables.row(&format!("Look-up, {}", O::NAME), Some(live), &times, &goals(live, targets));
        }
    }
    tables.section("One random look-up");
    rows::<Owning>(tables, sizes, &[(HEADLINE_SIZE, 1.0)]);
    rows::<Plain>(tables, sizes, &[(HEADLINE_SIZE, 0.9)]);
}

pub(crate) fn iteration(tables: &mut Tables, sizes: &[usize]) {
    fn walker<O: Object, S: Store<O> + 'static>(
        peak: usize,
        gone: &[u32],
    ) -> Contestant<'static, usize> {
        let mut player = Player::<O, S>::full(peak);
        player.release(gone);
        (S::NAME, Box::new(move |&passes| (0..passes).map(|_| player.iterate()).sum()))
    }
    fn bare_vec<O: Object>(ids: &[u32]) -> Contestant<'static, usize> {
        #[inline(never)]
        fn iterate<O: Object>(objects: &mut [O]) -> u64 {
            objects.iter_mut().map(visit).sum()
        }
        let mut objects: Vec<_> = ids.iter().map(|&id| O::new(id, 0)).collect();
        ("Vec", Box::new(move |&passes| (0..passes).map(|_| iterate(&mut objects)).sum()))
    }
    fn rows<O: Object>(tables: &mut Tables, sizes: &[usize]) {
        for percent in [100, 50, 10] {
            for &peak in sizes {
                let ids = Picker::new(peak).distinct(peak);
                let (live, gone) = ids.split_at(peak * percent / 100);
                let mut contestants = for_each_store!(walker::<O>(peak, gone));
                contestants.insert(2, bare_vec::<O>(live));
                let passes = 2 * repeats(peak);
                let times = race(passes * live.len(), || passes, contestants);
                let least =
                    [(100, 0.95), (50, 1.1)].into_iter().find(|&(share, _)| share == percent);
                let targets = least
                    .filter(|_| O::NAME == Plain::NAME)
                    .map(|(_, least)| (HEADLINE_SIZE, least));
                let goals = &goals(peak, targets.as_slice());
                tables.row(
                    &format!("Iterate at {percent}%, {}", O::NAME),
                    Some(peak),
                    &times,
                    goals,
                );
            }
        }
    }
    tables.section("Iteration: one live object, at a share of the peak");
    rows::<Owning>(tables, sizes);
    rows::<Plain>(tables, sizes);
}
