//! A pool's timers against a countdown that each store steps in its `retain`.

use std::ops::RangeInclusive;

use pool_benches::for_each_store;
use pool_benches::objects::{Object, Owning, Plain};
use pool_benches::scripts::Game;
use pool_benches::stores::{BY_HAND, OwnTimers, SharedLifetime, Store};

use crate::race::race;
use crate::stores::{OPENING, gamer, repeats};
use crate::table::{Against, HEADLINE_SIZE, OUR_RETAIN, Tables};

/// `Packed` and `InPlace` are one store in each layout. `targets` gives the goal at some sizes.
fn rows<O: Object, Packed: Store<O> + 'static, InPlace: Store<O::InPlace> + 'static>(
    tables: &mut Tables,
    sizes: &[usize],
    (work, lifetimes): (&str, RangeInclusive<u32>),
    targets: &[(usize, [Option<f64>; 2])],
) {
    for &live in sizes {
        let mut game = Game::new(live, lifetimes.clone());
        let (opening, frames) = (game.frames(OPENING), Game::WAVE as usize * repeats(live));
        let mut contestants = for_each_store!(gamer::<O>(live, &opening));
        contestants[0].0 = OUR_RETAIN;
        contestants[1] = gamer::<O::InPlace, InPlace>(live, &opening);
        contestants.swap(0, 1);
        contestants.insert(0, gamer::<O, Packed>(live, &opening));
        let times = race(frames, || game.frames(frames), contestants);

        let targets = targets.iter().filter(|&&(size, _)| size == live);
        let goals: Vec<_> = targets.map(|&(_, least)| (Against::Peer(BY_HAND), least)).collect();
        tables.row(&format!("{work}, {}", O::NAME), Some(live), &times, &goals);
    }
}

pub(crate) fn frames(tables: &mut Tables, sizes: &[usize]) {
    fn all<O: Object>(tables: &mut Tables, sizes: &[usize]) {
        let least = |ratio| [(HEADLINE_SIZE, [Some(ratio), None])];
        let own = ("A timer each", Game::MIXED_LIVES);
        rows::<O, OwnTimers<O>, OwnTimers<_>>(
            tables,
            sizes,
            own,
            &[least(0.8)[0], (100_000, [Some(0.65), Some(0.75)])],
        );

        let readme = ("Lifetime of 60 frames", 60..=60);
        rows::<O, SharedLifetime<O, 60, false>, SharedLifetime<_, 60, false>>(
            tables,
            sizes,
            readme,
            &least(0.95),
        );
        let far_off = ("That and a far-off timer", 60..=60);
        rows::<O, SharedLifetime<O, 60, true>, SharedLifetime<_, 60, true>>(
            tables,
            sizes,
            far_off,
            &least(0.95),
        );
        let short = ("Lifetime of 20 frames", 20..=20);
        rows::<O, SharedLifetime<O, 20, false>, SharedLifetime<_, 20, false>>(
            tables,
            sizes,
            short,
            &least(0.8),
        );
    }
    tables.section("A frame with timers, against a countdown in each store");
    all::<Owning>(tables, sizes);
    all::<Plain>(tables, sizes);
}
