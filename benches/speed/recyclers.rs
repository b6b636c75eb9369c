//! Leases against the recyclers: take an owning object, fill it, read it, give it back.

use std::hint::black_box;
use std::ops::{Deref, DerefMut};
use std::thread;

use lockfree_object_pool::{LinearObjectPool, MutexObjectPool, SpinLockObjectPool};
use pool_benches::objects::{Object, Owning};
use pool_core::{Recycler, Reset};

use crate::race::{Contestant, race};
use crate::table::{Against, NO_TARGET, Tables};

const LEASES: u32 = 100_000;
const IDLE: usize = 64;

/// Every recycler's trait is the same reset.
#[derive(Reset, Default)]
struct Scratch(Owning);

struct Allocator;

impl opool::PoolAllocator<Scratch> for Allocator {
    #[inline]
    fn allocate(&self) -> Scratch {
        Scratch::default()
    }

    #[inline]
    fn reset(&self, scratch: &mut Scratch) {
        scratch.reset();
    }
}

impl lifeguard::Recycleable for Scratch {
    fn new() -> Self {
        Self::default()
    }

    #[inline]
    fn reset(&mut self) {
        self.0.reset();
    }
}

impl sharded_slab::Clear for Scratch {
    #[inline]
    fn clear(&mut self) {
        self.0.reset();
    }
}

impl poolshark::Poolable for Scratch {
    fn empty() -> Self {
        Self::default()
    }

    #[inline]
    fn reset(&mut self) {
        self.0.reset();
    }

    #[inline]
    fn capacity(&self) -> usize {
        self.0.trail.capacity()
    }
}

// SAFETY: the discriminant comes from poolshark's own macro, as its docs ask of a type with no
// parameters. Its thread-local pools take no type without this.
#[allow(unsafe_code)]
unsafe impl poolshark::IsoPoolable for Scratch {
    const DISCRIMINANT: Option<poolshark::Discriminant> =
        poolshark::Discriminant::new(poolshark::location_id!());
}

#[inline(always)]
fn live(scratch: &mut Scratch, id: u32) -> u64 {
    let object = black_box(&mut scratch.0);
    object.fill(id, 0);
    black_box(object).digest()
}

/// Takes `HELD` leases, uses each, and gives them all back.
#[inline(always)]
fn hold<const HELD: usize, L: DerefMut<Target = Scratch>>(take: impl Fn() -> L, id: u32) -> u64 {
    let mut leases: [L; HELD] = std::array::from_fn(|_| take());
    leases.iter_mut().map(|lease| live(lease, id)).sum()
}

/// `sharded-slab` takes an object back only when it is told to.
struct Cleared<'a>(sharded_slab::pool::RefMut<'a, Scratch>, &'a sharded_slab::Pool<Scratch>);

impl Deref for Cleared<'_> {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl DerefMut for Cleared<'_> {
    fn deref_mut(&mut self) -> &mut Scratch {
        &mut self.0
    }
}

impl Drop for Cleared<'_> {
    fn drop(&mut self) {
        self.1.clear(self.0.key());
    }
}

fn on_this_thread<'a>(name: &'static str, once: impl Fn(u32) -> u64 + 'a) -> Contestant<'a, u32> {
    (name, Box::new(move |&leases| (0..leases).map(&once).sum()))
}

fn on_threads<'a>(
    threads: u32,
    name: &'static str,
    once: impl Fn(u32) -> u64 + Sync + 'a,
) -> Contestant<'a, u32> {
    let play = move |&leases: &u32| {
        let share = || (0..leases).map(&once).sum::<u64>();
        thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(share)).collect();
            share() + others.into_iter().map(|other| other.join().unwrap()).sum::<u64>()
        })
    };
    (name, Box::new(play))
}

fn thread_safe_peers<const HELD: usize>(threads: u32) -> Vec<Contestant<'static, u32>> {
    let opool = opool::Pool::new(IDLE, Allocator);
    let object_pool = object_pool::Pool::new(IDLE, Scratch::default);
    let linear = LinearObjectPool::new(Scratch::default, Scratch::reset);
    let spin = SpinLockObjectPool::new(Scratch::default, Scratch::reset);
    let mutex = MutexObjectPool::new(Scratch::default, Scratch::reset);
    let sharded = sharded_slab::Pool::<Scratch>::new();
    let shark = poolshark::global::Pool::<Scratch>::new(IDLE, 1024);
    vec![
        on_threads(threads, "opool", move |id| hold::<HELD, _>(|| opool.get(), id)),
        on_threads(threads, "object-pool", move |id| {
            let pull = || {
                let mut scratch = object_pool.pull(Scratch::default);
                scratch.reset();
                scratch
            };
            hold::<HELD, _>(pull, id)
        }),
        on_threads(threads, "lockfree linear", move |id| hold::<HELD, _>(|| linear.pull(), id)),
        on_threads(threads, "lockfree spin", move |id| hold::<HELD, _>(|| spin.pull(), id)),
        on_threads(threads, "lockfree mutex", move |id| hold::<HELD, _>(|| mutex.pull(), id)),
        on_threads(threads, "sharded-slab", move |id| {
            hold::<HELD, _>(|| Cleared(sharded.create().unwrap(), &sharded), id)
        }),
        on_threads(threads, "poolshark", move |id| hold::<HELD, _>(|| shark.take(), id)),
    ]
}

fn one_thread_peers<const HELD: usize>() -> Vec<Contestant<'static, u32>> {
    let opool = opool::LocalPool::new(IDLE, Allocator);
    let lifeguard = lifeguard::Pool::<Scratch>::with_size(IDLE);
    vec![
        on_this_thread("opool local", move |id| hold::<HELD, _>(|| opool.get(), id)),
        on_this_thread("lifeguard", move |id| hold::<HELD, _>(|| lifeguard.new(), id)),
        on_this_thread("poolshark local", |id| {
            hold::<HELD, _>(poolshark::local::LPooled::<Scratch>::take, id)
        }),
    ]
}

fn recycler<const HELD: usize>(threads: u32) -> Contestant<'static, u32> {
    let recycler = Recycler::<Scratch>::new().max_idle(IDLE);
    on_threads(threads, "pool-core", move |id| hold::<HELD, _>(|| recycler.lease(), id))
}

fn row<const HELD: usize>(
    tables: &mut Tables,
    work: &str,
    ours: Contestant<'_, u32>,
    threads: u32,
) {
    let mut contestants = vec![ours];
    contestants.extend(if threads == 1 { one_thread_peers::<HELD>() } else { Vec::new() });
    contestants.extend(thread_safe_peers::<HELD>(threads));
    let times = race(LEASES as usize, || LEASES / HELD as u32, contestants);
    tables.row(work, None, &times, &[(Against::Fastest, NO_TARGET)]);
}

pub(crate) fn leases(tables: &mut Tables, _: &[usize]) {
    let by_type = on_threads(1, "pool-core", |id| hold::<1, _>(pool_core::lease::<Scratch>, id));

    tables.section("One lease");
    row::<1>(tables, "Recycler, one thread", recycler::<1>(1), 1);
    row::<1>(tables, "lease(), one thread", by_type, 1);
    row::<4>(tables, "Recycler, four held at once", recycler::<4>(1), 1);
    row::<16>(tables, "Recycler, sixteen held at once", recycler::<16>(1), 1);
    row::<1>(tables, "Recycler, two threads", recycler::<1>(2), 2);
}
