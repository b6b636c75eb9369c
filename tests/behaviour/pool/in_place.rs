//! What the models do not cover of `#[pool(in_place)]` and `insert_at`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use allocation_counter::measure;
use fastrand::Rng;
use pool_core::{Handle, Pool, PoolBuilder, Poolable, Prefab, Snapshot, SpawnError, WhenFull};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::support::{Item, assert_says, item, secs};

/// An [`Item`] in the other layout. Building one allocates.
#[derive(Poolable, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[pool(in_place, prefab, rollback)]
struct Tile {
    value: u32,
    #[reset(keep = Vec::with_capacity(8))]
    buffer: Vec<u8>,
}

fn tile(value: u32) -> Tile {
    Tile { value, buffer: Vec::new() }
}

/// Gaps of every length, and full words, among this many slots. An object's value is its slot.
fn scattered(builder: PoolBuilder<Tile>, slots: usize) -> Pool<Tile> {
    let mut pool = builder.build().unwrap();
    pool.spawn_many(slots, |slot, tile| tile.value = slot as u32);
    pool.retain(|_, tile| is_kept(tile.value));
    pool
}

fn is_kept(slot: u32) -> bool {
    [slot % 3 == 1, true, true, false, false, slot.is_multiple_of(61)][slot as usize / 90 % 6]
}

fn values<'a>(objects: impl Iterator<Item = (Handle<Tile>, &'a Tile)>) -> Vec<u32> {
    objects
        .inspect(|(handle, it)| assert_eq!(handle.slot(), it.value))
        .map(|it| it.1.value)
        .collect()
}

fn as_other<A: Serialize, B: DeserializeOwned>(saved: &Snapshot<A>) -> Snapshot<B> {
    postcard::from_bytes(&postcard::to_allocvec(saved).unwrap()).unwrap()
}

#[test]
fn every_iteration_goes_in_slot_order_from_either_end() {
    let mut pool = scattered(Pool::builder(), 10_000);
    let kept: Vec<_> = (0..10_000).filter(|&slot| is_kept(slot)).collect();
    assert_eq!(values(pool.iter()), kept);
    assert!(values(pool.iter().rev()).iter().eq(kept.iter().rev()));
    assert!(values(pool.iter().step_by(7)).iter().eq(kept.iter().step_by(7)));
    assert_eq!(values(pool.par_iter().collect::<Vec<_>>().into_iter()), kept);
    assert_eq!(pool.par_iter_mut().map(|(_, it)| it.value).collect::<Vec<_>>(), kept);
    let mut folded = Vec::new();
    pool.iter_mut().skip(3).for_each(|(_, it)| folded.push(it.value));
    assert_eq!(folded, kept[3..]);

    let (mut iter, mut expected, mut random) = (pool.iter_mut(), kept.iter(), Rng::with_seed(1));
    for _ in 0..kept.len() + 9 {
        let (got, wanted) = if random.bool() {
            (iter.next(), expected.next())
        } else {
            (iter.next_back(), expected.next_back())
        };
        assert_eq!((got.map(|it| it.1.value), iter.len()), (wanted.copied(), expected.len()));
    }
}

#[test]
fn a_packed_pool_is_iterated_in_parallel_too() {
    let mut pool: Pool<Item> = (0..500).map(item).collect();
    pool.retain(|_, it| it.value % 3 == 0);
    pool.par_iter_mut().for_each(|(handle, it)| it.value += handle.slot());
    assert!(pool.par_iter().collect::<Vec<_>>().into_iter().eq(&pool));
    assert!(pool.iter().all(|(handle, it)| it.value == 2 * handle.slot()));
}

#[test]
fn a_spawn_takes_the_lowest_free_slot_however_far_apart_they_are() {
    let mut pool = Pool::<Tile>::new();
    let handles: Vec<_> = (0..20_000).map(|_| pool.spawn(|_| {})).collect();
    for freed in [[19_999, 0, 8192, 4095], [4096, 63, 64, 12_345]] {
        freed.iter().for_each(|&slot| assert!(pool.release(handles[slot as usize])));
        assert!(BTreeSet::from(freed).into_iter().all(|slot| pool.spawn(|_| {}).slot() == slot));
    }
    assert_eq!(pool.spawn(|_| {}).slot(), 20_000);
}

#[test]
fn a_retired_slot_is_skipped_and_stays_so_in_a_save() {
    let mut pool = Pool::<Tile>::builder().tag(0).prewarm(2).build().unwrap();
    let last_life = Handle::from_bits(u64::MAX << 36).unwrap();
    pool.insert_at(last_life, tile(0)).unwrap();
    assert!(pool.release(last_life));
    let mut loaded = Pool::<Tile>::new();
    loaded.restore(&as_other(&pool.snapshot())).unwrap();
    for pool in [&mut pool, &mut loaded] {
        assert_eq!([(); 3].map(|()| pool.spawn(|_| {}).slot()), [1, 2, 3]);
        assert_eq!(
            pool.insert_at(last_life, tile(0)).map_err(Into::into),
            Err(SpawnError::StaleHandle)
        );
        assert_eq!((pool.iter().count(), pool.stats().idle), (3, 0));
    }
}

#[test]
fn a_refused_handle_names_the_fix_and_gives_the_object_back() {
    let mut pool = Pool::<Tile>::builder().tag(0).max_live(4).build().unwrap();
    let live = pool.insert(tile(1));
    for (bits, fix) in [
        (live.to_bits(), "get_mut"),
        (live.to_bits() + (1 << 24), "tag = N"),
        (live.to_bits() + 9999, "max_live"),
    ] {
        let refusal = pool.insert_at(Handle::from_bits(bits).unwrap(), tile(7)).unwrap_err();
        assert_says(&refusal, &[fix]);
        assert_eq!((refusal.into_inner(), &pool[live], pool.len()), (tile(7), &tile(1), 1));
    }
}

#[test]
fn a_save_of_either_layout_loads_under_the_other() {
    let builder = || Pool::builder().watched().max_live(900).when_full(WhenFull::RecycleOldest);
    let mut tiles = scattered(builder(), 900);
    let handles: Vec<_> = tiles.iter().map(|(handle, _)| handle).collect();
    handles.iter().for_each(|&it| _ = tiles.release_after(it, secs(u64::from(it.slot() % 7))));
    let saved = tiles.snapshot();

    let mut items = Pool::<Item>::builder()
        .watched()
        .max_live(900)
        .when_full(WhenFull::RecycleOldest)
        .build()
        .unwrap();
    items.restore(&as_other(&saved)).unwrap();
    assert_eq!(items.snapshot().checksum(), saved.checksum());
    items.sort_by_key(|it| it.value % 10);

    let mut back = builder().build().unwrap();
    back.restore(&as_other(&items.snapshot())).unwrap();
    assert_eq!(back.snapshot(), saved);
    assert_eq!(back.tick(secs(3)), tiles.tick(secs(3)));
    assert_eq!(back.spawn_many(900, |_, _| {}), tiles.spawn_many(900, |_, _| {}));
    assert_eq!(back.snapshot(), tiles.snapshot());
}

#[test]
fn a_transient_field_stays_with_its_life_wherever_the_object_waits() {
    static SPRITES: AtomicU32 = AtomicU32::new(1);

    #[derive(Poolable, Clone)]
    #[pool(in_place, rollback, watched, max_idle = 40)]
    struct Actor {
        value: u32,
        #[reset(keep = SPRITES.fetch_add(1, Relaxed))]
        #[pool(transient)]
        sprite: u32,
    }

    let (mut pool, mut random) = (Pool::<Actor>::new(), Rng::with_seed(2));
    let state =
        |pool: &Pool<Actor>| pool.iter().map(|(it, actor)| (it, actor.value)).collect::<Vec<_>>();
    let mut saves = vec![(pool.snapshot(), state(&pool), 0)];
    // Of each life that is live or waiting, and has been so since it was last seen.
    let mut sprites = BTreeMap::new();
    for step in 0..4000 {
        match random.u8(..10) {
            0..4 => _ = pool.spawn_many(random.usize(..30), |_, it| it.value = step),
            4..6 => pool.retain(|_, _| random.u8(..4) > 0),
            6 => {
                _ = pool.drain_released(|it, _| {
                    assert_eq!(sprites.remove(&it.handle()).unwrap_or(it.sprite), it.sprite)
                })
            }
            7 => saves.push((pool.snapshot(), state(&pool), pool.stats().waiting)),
            _ => {
                let (saved, lives, waiting) = random.choice(saves.iter().rev().take(4)).unwrap();
                pool.restore(saved).unwrap();
                assert_eq!((&state(&pool), pool.stats().waiting), (lives, *waiting));
                let mut copy = Pool::<Actor>::new();
                copy.restore(saved).unwrap();
                let mut goes_on: BTreeSet<_> = lives.iter().map(|it| it.0).collect();
                copy.drain_released(|it, _| _ = goes_on.insert(it.handle()));
                sprites.retain(|handle, _| goes_on.contains(handle));
            }
        }
        assert!(
            pool.iter()
                .all(|(it, actor)| *sprites.entry(it).or_insert(actor.sprite) == actor.sprite)
        );
        assert_eq!(sprites.values().collect::<BTreeSet<_>>().len(), sprites.len());
    }
}

#[test]
fn a_prewarmed_pool_never_allocates_whatever_its_settings() {
    const OBJECTS: usize = 200;
    let warm = || Pool::<Tile>::builder().prewarm(OBJECTS);
    let recycling = warm().max_live(OBJECTS).when_full(WhenFull::RecycleOldest);
    let hooked = warm().max_idle(OBJECTS).on_spawn(|_| {}).on_release(|_| {});
    let builders = [warm(), recycling, hooked, warm().lifetime(secs(1)), warm().watched(), warm()];
    for (index, builder) in builders.into_iter().enumerate() {
        let mut pool = builder.build().unwrap();
        let prefab =
            (index == 5).then(|| pool.add_prefab(Prefab::new(tile(1)).prewarm(9)).unwrap());
        let play = |pool: &mut Pool<Tile>| {
            pool.spawn_many(OBJECTS, |value, it| it.value = value as u32);
            pool.retain(|_, it| it.value % 5 != 0);
            if index == 4 {
                pool.drain_released(|_, _| {});
            }
            prefab.into_iter().for_each(|prefab| _ = pool.spawn_from(prefab, |_| {}));
            pool.update(|mut entry| {
                if entry.value % 7 == 0 {
                    entry.try_spawn(|_, _| {}).unwrap();
                    entry.release();
                }
            });
            pool.retain_ordered(|_, it| it.value % 11 != 0);
        };
        let clear = |pool: &mut Pool<Tile>| {
            pool.tick(secs(1));
            pool.release_all();
            if index == 4 {
                pool.drain_released(|_, _| {});
            }
        };
        assert_eq!(
            measure(|| (play(&mut pool), clear(&mut pool), play(&mut pool)).0).count_total,
            0,
            "{index}"
        );

        let mut saved = pool.snapshot();
        let mut roll_back = || {
            pool.snapshot_into(&mut saved);
            clear(&mut pool);
            pool.restore(&saved).unwrap();
            _ = saved.checksum();
        };
        roll_back();
        assert_eq!(measure(roll_back).count_total, 0, "{index}");
    }
}

#[test]
fn trimming_frees_the_idle_objects_and_then_the_fillers() {
    let mut pool = scattered(Pool::builder(), 5000);
    let (live, kept) = (pool.len(), values(pool.iter()));
    pool.trim();
    assert_eq!((pool.stats().idle, pool.stats().dropped), (0, 5000 - live as u64));
    assert_eq!(values(pool.iter()), kept);

    pool.release_all();
    let freed = -measure(|| pool.trim()).bytes_current as usize;
    assert!(freed >= 4900 * (size_of::<Tile>() + 8), "{freed}");
}

#[test]
fn a_drain_and_a_consumed_pool_run_from_either_end_in_both_layouts() {
    let mut tiles: Pool<Tile> = (0..6).map(tile).collect();
    let mut items: Pool<Item> = (0..6).map(item).collect();
    let turns = |drain: &mut dyn DoubleEndedIterator<Item = u32>| {
        [drain.next_back(), drain.next(), drain.next(), drain.next_back()]
    };
    assert_eq!(turns(&mut tiles.drain().map(|it| it.1.value)), [5, 0, 1, 4].map(Some));
    assert_eq!(turns(&mut items.drain().map(|it| it.1.value)), [5, 0, 1, 4].map(Some));
    assert!(tiles.is_empty() && items.is_empty());

    tiles.extend((0..3).map(tile));
    items.extend((0..3).map(item));
    assert!(tiles.into_iter().rev().map(|it| it.1.value).eq([2, 1, 0]));
    assert!(items.into_iter().rev().map(|it| it.1.value).eq([2, 1, 0]));
}

#[test]
fn values_are_the_live_objects_in_either_layout() {
    let (mut tiles, mut items) = (Pool::<Tile>::new(), Pool::<Item>::new());
    tiles.spawn_many(4, |index, tile| tile.value = index as u32);
    items.spawn_many(4, |index, item| item.value = index as u32);
    tiles.retain(|_, tile| tile.value != 1);
    items.retain(|_, item| item.value != 1);

    tiles.values_mut().for_each(|tile| tile.value += 10);
    items.values_mut().for_each(|item| item.value += 10);
    assert!(tiles.values().map(|tile| tile.value).eq([10, 12, 13]));
    assert!(items.values().rev().map(|item| item.value).eq([12, 13, 10]));
}

#[test]
fn batches_and_retain_agree_with_single_calls_across_full_and_partial_words() {
    let [mut batched, mut single] = [(); 2].map(|()| scattered(Pool::builder().tag(1), 900));
    let mut random = Rng::with_seed(1);
    for _ in 0..50 {
        let handles: Vec<_> = single.iter().map(|(handle, _)| handle).collect();
        let (gone, modulus) =
            (random.choose_multiple(handles.iter().copied(), 90), random.u32(2..99));
        let spared = |handle: Handle<Tile>| !handle.slot().is_multiple_of(modulus);
        assert_eq!(batched.release_many(gone.iter().chain(&gone).copied()), gone.len());
        batched.spawn_many(300, |index, tile| tile.value = index as u32);
        gone.iter().for_each(|&handle| _ = single.release(handle));
        (0..300).for_each(|index| _ = single.spawn(|tile| tile.value = index));

        let (before, mut visited): (Vec<_>, _) =
            (single.iter().map(|it| it.0).collect(), Vec::new());
        batched.retain(|handle, _| {
            visited.push(handle);
            spared(handle)
        });
        before.iter().filter(|&&it| !spared(it)).for_each(|&it| _ = single.release(it));
        assert!(visited == before && batched.iter().eq(&single));
    }
}
