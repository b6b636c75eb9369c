//! A pool's timers against a countdown that each store steps in its `retain`.

use std::ops::RangeInclusive;

use pool_benches::for_each_store;
use pool_benches::objects::{Object, Owning, Plain};
use pool_benches::scripts::Game;
use pool_benches::stores::{OwnTimers, SharedLifetime, Store};

use crate::race::race;
use crate::stores::{OPENING, gamer, repeats};
use crate::table::{Against, HEADLINE_SIZE, Tables};

/// `targets` pairs a size with the least ratio at that size.
fn rows<O: Object, S: Store<O> + 'static>(
    tables: &mut Tables,
    sizes: &[usize],
    (work, lifetimes): (&str, RangeInclusive<u32>),
    targets: &[(usize, f64)],
) {
    for &live in sizes {
        let mut game = Game::new(live, lifetimes.clone());
        let (opening, frames) = (game.frames(OPENING), Game::WAVE as usize * repeats(live));
        let mut contestants = for_each_store!(gamer::<O>(live, &opening));
        contestants[0].0 = "our retain";
        contestants.insert(0, gamer::<O, S>(live, &opening));
        let times = race(frames, || game.frames(frames), contestants);

        let targets = targets.iter().filter(|&&(size, _)| size == live);
        let goals: Vec<_> = targets.map(|&(_, least)| (Against::Fastest, Some(least))).collect();
        tables.row(&format!("{work}, {}", O::NAME), Some(live), &times, &goals);
    }
}

pub(crate) fn frames(tables: &mut Tables, sizes: &[usize]) {
    fn all<O: Object>(tables: &mut Tables, sizes: &[usize]) {
        let least = |ratio| [(HEADLINE_SIZE, ratio)];
        let own = ("A timer each", Game::MIXED_LIVES);
        rows::<O, OwnTimers<O>>(tables, sizes, own, &[(HEADLINE_SIZE, 0.8), (100_000, 0.65)]);

        let readme = ("Lifetime of 60 frames", 60..=60);
        rows::<O, SharedLifetime<O, 60, false>>(tables, sizes, readme, &least(0.95));
        let far_off = ("That and a far-off timer", 60..=60);
        rows::<O, SharedLifetime<O, 60, true>>(tables, sizes, far_off, &least(0.95));
        let short = ("Lifetime of 20 frames", 20..=20);
        rows::<O, SharedLifetime<O, 20, false>>(tables, sizes, short, &least(0.8));
    }
    tables.section("A frame with timers, against a countdown in each store");
    all::<Owning>(tables, sizes);
    all::<Plain>(tables, sizes);
}
