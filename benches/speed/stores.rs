//! A pool against the stores.

use std::time::Instant;

use pool_benches::for_each_store;
use pool_benches::objects::{Large, Object, Owning, Plain};
use pool_benches::scripts::{Frame, Game, Picker, Player, visit};
use pool_benches::stores::{BY_HAND, OwnTimers, Store};
use pool_core::Pool;

use crate::race::{Contestant, percentile, race};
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
    tables.section("A frame");
    rows::<Owning>(tables, sizes, &[(10_000, 1.05), (100_000, 0.9)]);
    rows::<Plain>(tables, sizes, &[(10_000, 1.05), (100_000, 0.9), (1_000_000, 0.75)]);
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

pub(crate) fn churn(tables: &mut Tables, sizes: &[usize]) {
    fn churner<O: Object, S: Store<O> + 'static>(
        live: usize,
    ) -> Contestant<'static, Vec<Vec<u32>>> {
        let mut player = Player::<O, S>::full(live);
        (S::NAME, Box::new(move |batches| batches.iter().map(|ids| player.churn(ids)).sum()))
    }
    fn rows<O: Object>(tables: &mut Tables, sizes: &[usize], targets: &[(usize, f64)]) {
        for &live in sizes {
            let (mut picker, batches) = (Picker::new(live), 4 * repeats(live));
            let script = || (0..batches).map(|_| picker.distinct(live / 16)).collect();
            let times = race(batches * (live / 16), script, for_each_store!(churner::<O>(live)));
            let goals = &goals(live, targets);
            tables.row(&format!("Churn, {}", O::NAME), Some(live), &times, goals);
        }
    }
    tables.section("Churn: one release and one spawn");
    rows::<Owning>(tables, sizes, &[(HEADLINE_SIZE, 0.85)]);
    rows::<Plain>(tables, sizes, &[(HEADLINE_SIZE, 0.8)]);
    rows::<Large>(
        tables,
        &sizes.iter().copied().filter(|&live| live <= 100_000).collect::<Vec<_>>(),
        &[(HEADLINE_SIZE, 0.95)],
    );
}

pub(crate) fn batches(tables: &mut Tables, sizes: &[usize]) {
    fn filler(name: &'static str, fill: fn(&mut Pool<Plain>, usize)) -> Contestant<'static, usize> {
        let mut pool = Pool::new();
        let mut wave = move |count| {
            pool.release_all();
            fill(&mut pool, count);
            pool.as_slice()[count - 1].digest()
        };
        (name, Box::new(move |&count| (0..repeats(count)).map(|_| wave(count)).sum()))
    }
    tables.section("One object of a wave that is spawned and then released");
    for &live in sizes {
        let contestants = vec![
            filler("pool-core", |pool, count| {
                _ = pool.spawn_many(count, |id, it| it.fill(id as u32, 0))
            }),
            filler("a loop of spawn", |pool, count| {
                (0..count).for_each(|id| _ = pool.spawn(|it| it.fill(id as u32, 0)))
            }),
            filler("a loop of insert", |pool, count| {
                (0..count).for_each(|id| _ = pool.insert(Plain::new(id as u32, 0)))
            }),
        ];
        tables.row(
            "spawn_many, plain",
            Some(live),
            &race(live * repeats(live), || live, contestants),
            &[],
        );
    }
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
