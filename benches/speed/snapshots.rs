//! Saving a frame and going back to it, against each store's `clone_from`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::hint::black_box;

use pool_benches::objects::{Object, Owning, Plain};
use pool_benches::scripts::{Picker, Player};
use pool_benches::stores::{BY_HAND, ByHand, FRAME, Store};
use pool_core::Pool;
use serde::Serialize;
use slotmap::{DefaultKey, DenseSlotMap, SlotMap};

use crate::race::{Contestant, race};
use crate::stores::repeats;
use crate::table::{Against, NO_TARGET, OTHER_LAYOUT, Tables, at_headline_size};

/// Each step is a snapshot, a few releases and spawns, and a restore that undoes them.
type Script = Vec<Vec<u32>>;

fn contestant<O: Object, S: Store<O> + 'static, C: 'static>(
    mut player: Player<O, S>,
    mut copy: C,
    save: fn(&S, &mut C),
    restore: fn(&mut S, &C),
) -> Contestant<'static, Script> {
    let mut step = move |ids: &Vec<u32>| {
        save(&player.store, &mut copy);
        player.release(ids);
        ids.iter().for_each(|_| _ = player.store.spawn(0, 0));
        restore(&mut player.store, black_box(&copy));
        player.look_up(ids)
    };
    (S::NAME, Box::new(move |script| script.iter().map(&mut step).sum()))
}

fn ours<O: Object + Clone>(live: usize, has_timers: bool) -> Contestant<'static, Script> {
    let mut player = Player::<O, Pool<O>>::full(live);
    let (pool, mut random) = (&mut player.store, fastrand::Rng::with_seed(5));
    for handle in pool.iter().map(|(handle, _)| handle).filter(|_| has_timers).collect::<Vec<_>>() {
        pool.release_after(handle, FRAME * random.u32(10..=110));
    }
    let saved = pool.snapshot();
    contestant(player, saved, Pool::snapshot_into, |pool, saved| pool.restore(saved).unwrap())
}

fn peer<O: Object, S: Store<O> + Clone + 'static>(live: usize) -> Contestant<'static, Script> {
    let player = Player::<O, S>::full(live);
    let copy = player.store.clone();
    contestant(player, copy, |store, copy| copy.clone_from(store), S::clone_from)
}

fn rows<O: Object<InPlace: Clone> + Clone>(
    tables: &mut Tables,
    sizes: &[usize],
    has_timers: bool,
    least: f64,
) {
    for &live in sizes {
        let contestants = vec![
            ours::<O>(live, has_timers),
            ours::<O::InPlace>(live, has_timers),
            peer::<O, ByHand<O>>(live),
            peer::<O, slab::Slab<O>>(live),
            peer::<O, SlotMap<DefaultKey, O>>(live),
            peer::<O, DenseSlotMap<DefaultKey, O>>(live),
            peer::<O, thunderdome::Arena<O>>(live),
        ];
        let (mut picker, steps) = (Picker::new(live), repeats(live));
        let times = race(steps, || (0..steps).map(|_| picker.distinct(4)).collect(), contestants);
        let work = format!(
            "Snapshot and restore, {}{}",
            O::NAME,
            if has_timers { " with timers" } else { "" }
        );
        tables.row(
            &work,
            Some(live),
            &times,
            at_headline_size(
                live,
                &[
                    (Against::FastestCrate, NO_TARGET),
                    (Against::Peer(BY_HAND), [Some(least), None]),
                    (Against::Peer(OTHER_LAYOUT), [None, Some(0.9)]),
                ],
            ),
        );
    }
}

/// The two hashes differ, so there is no result to agree on.
fn checksum_rows<O: Object + Clone + Serialize>(tables: &mut Tables, sizes: &[usize]) {
    for &live in sizes {
        let saved = Player::<O, Pool<O>>::full(live).store.snapshot();
        let mut bytes = Vec::new();
        let serialized = |(): &()| {
            bytes.clear();
            bytes = postcard::to_extend(&saved, std::mem::take(&mut bytes)).unwrap();
            black_box(BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes));
            0
        };
        let ours = |(): &()| {
            black_box(saved.checksum());
            0
        };
        let times = race(
            1,
            || (),
            vec![("pool-core", Box::new(ours)), ("postcard and SipHash", Box::new(serialized))],
        );
        tables.row(&format!("Checksum, {}", O::NAME), Some(live), &times, &[]);
    }
}

pub(crate) fn all(tables: &mut Tables, sizes: &[usize]) {
    tables.section("A snapshot and a restore, against `clone_from` both ways");
    rows::<Owning>(tables, sizes, false, 2.5);
    rows::<Plain>(tables, sizes, false, 0.6);
    rows::<Plain>(tables, sizes, true, 0.35);
    checksum_rows::<Owning>(tables, sizes);
    checksum_rows::<Plain>(tables, sizes);
}
