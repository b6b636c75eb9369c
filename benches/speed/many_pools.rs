//! Costs that must not grow with the number of pools, or of prefabs.

use std::hint::black_box;

use pool_core::{AnyHandle, Handle, Pool, Poolable, Prefab, Registry};

use crate::race::{Contestant, race};
use crate::table::Tables;

#[derive(Poolable)]
struct Owner<const TENS: u8, const ONES: u8>(#[pool(owns)] Handle<Self>);

/// Spawns an owner and its child, and returns the child.
type Launch = fn(&mut Registry) -> AnyHandle;

fn launch<const TENS: u8, const ONES: u8>(pools: &mut Registry) -> AnyHandle {
    let child = pools.spawn::<Owner<TENS, ONES>>(|_| {});
    pools.spawn::<Owner<TENS, ONES>>(|owner| owner.0 = child);
    child.into()
}

macro_rules! launches {
    ($($tens:literal)*) => { [$(launches!(@$tens: 0 1 2 3 4 5 6 7 8 9)),*] };
    (@$tens:literal: $($ones:literal)*) => { [$(launch::<$tens, $ones> as Launch),*] };
}

const LAUNCHES: [[Launch; 10]; 10] = launches!(0 1 2 3 4 5 6 7 8 9);

fn seeker(name: &'static str, is_loaded: bool) -> Contestant<'static, usize> {
    let mut pools = Registry::new();
    let load = |it| postcard::from_bytes(&postcard::to_allocvec(&it).unwrap()).unwrap();
    let own = LAUNCHES.as_flattened().iter().map(|launch| launch(&mut pools));
    let handles: Vec<_> = own.map(|it| if is_loaded { load(it) } else { it }).collect();
    let seek = move |count| {
        handles.iter().cycle().take(count).filter(|&&it| black_box(&pools).contains_any(it)).count()
    };
    (name, Box::new(move |&count| seek(count) as u64))
}

fn clearer(name: &'static str, types: usize) -> Contestant<'static, usize> {
    let mut pools = Registry::new();
    let mut level = move || {
        LAUNCHES.as_flattened()[..types].iter().for_each(|launch| _ = launch(&mut pools));
        pools.release_all();
        types as u64
    };
    (name, Box::new(move |&families| (0..families / types).map(|_| level()).sum()))
}

/// Prewarms the `prefabs` 200 objects at a time, while ten objects of each wait for a drain.
fn loader(name: &'static str, prefabs: usize) -> Contestant<'static, usize> {
    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    struct Room;

    let mut rooms = Pool::builder().lazy().watched().build().unwrap();
    for _ in 0..prefabs {
        let prefab = rooms.add_prefab(Prefab::new(Room).prewarm(20)).unwrap();
        (0..10).for_each(|_| _ = rooms.spawn_from(prefab, |_| {}));
    }
    rooms.release_all();
    let mut pools = Registry::new();
    pools.insert(rooms);
    let mut load = move || {
        pools.pool::<Room>().trim_to(0);
        while !pools.prewarm_some(200).is_done() {}
        pools.pool::<Room>().stats().idle as u64
    };
    (name, Box::new(move |&objects| (0..objects / prefabs / 10).map(|_| load()).sum()))
}

pub(crate) fn all(tables: &mut Tables, _: &[usize]) {
    const UNITS: usize = 100_000;
    tables.section("Many pools, and many prefabs");
    for (work, contestants) in [
        (
            "`contains_any` of a loaded handle, in 100 pools",
            [seeker("loaded", true), seeker("one that was not loaded", false)],
        ),
        (
            "An owner and child in each of 100 pools, and `release_all`",
            [clearer("100", 100), clearer("each of 10", 10)],
        ),
        (
            "Prewarming one object, among 10,000 prefabs",
            [loader("10,000", 10_000), loader("among 1,000", 1000)],
        ),
    ] {
        tables.row(work, None, &race(UNITS, || UNITS, contestants.into()), &[]);
    }
}
