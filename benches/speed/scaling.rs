//! How costs grow with the number of objects, and shrink with the number of cores.

use std::hint::black_box;
use std::time::{Duration, Instant};

use pool_benches::objects::{Object, Plain};
use pool_core::{Pool, Registry, WhenFull};
use rayon::prelude::*;

use crate::race::{Contestant, percentile, race};
use crate::table::{Tables, heading, time};
use crate::world::Ship;

const LEAVING: usize = 1000;
const STEP: Duration = Duration::from_millis(1);

/// Makes `LEAVING` objects leave, and returns how long that alone took.
type Round = Box<dyn FnMut() -> Duration>;

fn spawn(pool: &mut Pool<Plain>, count: usize) {
    (0..count).for_each(|id| _ = pool.spawn(|object| object.fill(id as u32, 0)));
}

fn timed_tick(pool: &mut Pool<Plain>) -> Duration {
    let began = Instant::now();
    assert_eq!(pool.tick(STEP), LEAVING);
    began.elapsed()
}

fn shared_lifetime(live: usize) -> Round {
    let waves = live / LEAVING;
    let mut pool = Pool::builder().lifetime(STEP * waves as u32).build().unwrap();
    for _ in 1..waves {
        spawn(&mut pool, LEAVING);
        pool.tick(STEP);
    }
    Box::new(move || {
        spawn(&mut pool, LEAVING);
        timed_tick(&mut pool)
    })
}

fn scattered_timers(live: usize) -> Round {
    let (mut pool, mut random) = (Pool::new(), fastrand::Rng::with_seed(4));
    Box::new(move || {
        while pool.len() < live {
            let handle = pool.spawn(|_| {});
            pool.release_after(handle, Duration::from_secs(random.u64(1000..1_000_000)));
        }
        for share in pool.handles().to_vec().chunks(live / LEAVING) {
            pool.release_after(share[random.usize(..share.len())], STEP / random.u32(1..1000));
        }
        timed_tick(&mut pool)
    })
}

fn evictions(live: usize) -> Round {
    let mut pool =
        Pool::builder().max_live(live).when_full(WhenFull::RecycleOldest).build().unwrap();
    spawn(&mut pool, live);
    Box::new(move || {
        let began = Instant::now();
        spawn(&mut pool, LEAVING);
        began.elapsed()
    })
}

fn settling(live: usize) -> Round {
    let (mut pools, mut random) = (Registry::new(), fastrand::Rng::with_seed(6));
    Box::new(move || {
        (pools.iter::<Ship>().len()..live).for_each(|_| Ship::launch(&mut pools, 0, 0));
        let ships = pools.pool::<Ship>();
        (0..LEAVING / 2).for_each(|_| _ = ships.release(*random.choice(ships.handles()).unwrap()));
        ships.drain_released(|_, _| {});
        let began = Instant::now();
        assert_eq!(pools.settle(), LEAVING);
        began.elapsed()
    })
}

/// Its time is scaled to `LEAVING` objects.
fn snapshots(live: usize) -> Round {
    let mut pool = Pool::builder().lifetime(STEP).build().unwrap();
    spawn(&mut pool, live);
    let mut saved = pool.snapshot();
    Box::new(move || {
        let began = Instant::now();
        pool.snapshot_into(&mut saved);
        pool.restore(&saved).unwrap();
        began.elapsed() / (live / LEAVING) as u32
    })
}

pub(crate) fn growth(tables: &mut Tables, _: &[usize]) {
    tables
        .section("Growth: the time for one object, of 1,000 that leave or of all that are copied");
    heading(&["Work", "100,000 live", "1,000,000 live", "Growth"]);
    for (work, start) in [
        ("Tick, one lifetime", shared_lifetime as fn(usize) -> Round),
        ("Tick, scattered timers", scattered_timers),
        ("Evicting spawn", evictions),
        ("Settling, scattered children", settling),
        ("Snapshot and restore, with timers", snapshots),
    ] {
        let mut pools = [100_000, 1_000_000].map(start);
        let rounds: Vec<_> = (0..301).map(|_| pools.each_mut().map(|round| round())).collect();
        let [small, large] = [0, 1].map(|size| {
            percentile(
                rounds.iter().map(|it| it[size].as_nanos() as f64 / LEAVING as f64).collect(),
                0.5,
            )
        });
        println!("| {work} | {} | {} | {:.2} |", time(small), time(large), large / small);
    }
}

/// A few hundred nanoseconds of arithmetic.
fn orbit(object: &mut Plain) -> u64 {
    for _ in 0..16 {
        let [x, y, z] = object.position;
        let pull = (x * x + y * y + z * z + 1.0).sqrt().recip();
        for axis in 0..3 {
            object.velocity[axis] -= object.position[axis] * pull;
        }
        object.step();
    }
    object.digest()
}

pub(crate) fn cores(tables: &mut Tables, _: &[usize]) {
    const LIVE: usize = 100_000;
    fn updater(name: &'static str, update: fn(&mut [Plain]) -> u64) -> Contestant<'static, ()> {
        let mut pool = Pool::new();
        spawn(&mut pool, LIVE);
        (name, Box::new(move |()| update(black_box(pool.as_mut_slice()))))
    }

    let two = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let times = two.install(|| {
        let both = updater("two cores", |objects| objects.par_iter_mut().map(orbit).sum());
        race(
            LIVE,
            || (),
            vec![both, updater("one core", |objects| objects.iter_mut().map(orbit).sum())],
        )
    });
    tables.section("A heavy update of `as_mut_slice()`: one object of 100,000");
    tables.row("Two cores, with rayon", None, &times, &[]);
}
