//! The same idea for several pools at once: random families of owners in a registry, a derived host
//! and the singleton, with panics in hooks and in drains, against a naive reference.

mod reference;

use std::collections::BTreeSet;

use fastrand::Rng;
use pool_core::{Registry, global};

use self::reference::Reference;
use super::subject::{BLOWN, Calls, PROBE, Site};
use super::{Seen, cases, kind_of, seed};
use crate::support::catch;

const KINDS: usize = 4;

/// The order of the derived host's pools.
const FIELD_ORDER: [usize; KINDS] = [2, 0, 3, 1];

macro_rules! layout {
    ($module:ident $(, $attribute:ident)?) => {
        #[path = "."]
        mod $module {
            use crate::model::subject::{Site, call};

            #[derive(pool_core::Poolable, Clone, serde::Serialize, serde::Deserialize)]
            #[pool(rollback, from_file, tag = super::reference::TAG, on_release = |_| call(Site::TypeOnRelease))]
            $(#[pool($attribute)])?
            pub(crate) struct Node<const KIND: usize> {
                #[pool(owns)]
                children: Vec<pool_core::AnyHandle>,
                #[pool(owns)]
                from_prefab: Vec<pool_core::Handle<Node<{ super::reference::RECYCLING }>>>,
            }

            #[allow(clippy::duplicate_mod, reason = "a layout belongs to a type")]
            pub(super) mod actual;
        }
    };
}

layout!(packed);
layout!(in_place, in_place);

trait World {
    fn view(&mut self, kind: usize) -> View;
    fn contains(&self, id: Id) -> bool;
    fn apply(&mut self, op: &Op, seen: &mut Seen);
}

/// A pool, and the bits of a handle in it.
type Id = (usize, u64);

/// What can be seen of one pool.
#[derive(Debug, PartialEq)]
struct View {
    /// Each object's bits and children.
    live: Vec<(u64, Vec<Id>)>,
    waiting: usize,
}

#[derive(Clone, Debug)]
enum Op {
    Spawn {
        kind: usize,
        children: Vec<Id>,
    },
    /// Loads a timed prefab with this many recycled children, or else removes it.
    Load(Option<usize>),
    SpawnFamily,
    /// Makes shared children and cycles.
    Adopt {
        owner: Id,
        child: Id,
    },
    Release(Id),
    ReleaseAny(Id),
    /// Through the borrowed pool, which settles nothing.
    ReleaseInPool(Id),
    Detach(Id),
    Tick,
    ReleaseAll,
    Settle,
    /// The closure does these in turn, one for each object.
    Drain {
        kind: usize,
        ops: Vec<Op>,
    },
    /// Likewise, for each live one.
    ForEach {
        kind: usize,
        ops: Vec<Op>,
    },
    /// Keeps those with an even number of children, through `retain` or else `update`.
    Cull {
        kind: usize,
        by_update: bool,
    },
    Snapshot,
    /// It goes through a saved game, if it says so.
    Restore {
        is_saved: bool,
    },
}

fn any_op(random: &mut Rng, known: &[Id], depth: usize) -> Op {
    let recent = &known[known.len().saturating_sub(14)..];
    let id = |random: &mut Rng| *random.choice(recent).unwrap();
    let kind = random.usize(..KINDS);
    match random.usize(..49) {
        0..16 => Op::Spawn { kind, children: (0..random.usize(..3)).map(|_| id(random)).collect() },
        16..20 => Op::Adopt { owner: id(random), child: id(random) },
        20..22 => Op::Release(id(random)),
        22..24 => Op::ReleaseAny(id(random)),
        24..26 => Op::ReleaseInPool(id(random)),
        26 => Op::Detach(id(random)),
        27..29 => Op::Tick,
        29 => Op::ReleaseAll,
        30 => Op::Snapshot,
        31 => Op::Restore { is_saved: random.bool() },
        32..38 if depth < 2 => {
            let ops = (0..3).map(|_| any_op(random, known, depth + 1)).collect();
            Op::Drain { kind: kind % reference::WATCHED_KINDS, ops }
        }
        40..43 if depth < 2 => {
            // An inner loop that spawned would double the pool at each turn of the outer one.
            let fits = |op: &Op| depth == 0 || !matches!(op, Op::Spawn { .. } | Op::SpawnFamily);
            let ops = std::iter::repeat_with(|| any_op(random, known, depth + 1)).filter(fits);
            Op::ForEach { kind, ops: ops.take(3).collect() }
        }
        43 => Op::Cull { kind, by_update: random.bool() },
        44 => Op::Load(Some(random.usize(..6)).filter(|&it| it < 5)),
        45..49 => Op::SpawnFamily,
        _ => Op::Settle,
    }
}

/// Returns the operations in which something panicked, and where.
fn play<W: World>(
    seed: u64,
    is_in_place: bool,
    order: [usize; KINDS],
    start: fn([usize; KINDS]) -> W,
) -> BTreeSet<(String, Site)> {
    let mut random = Rng::with_seed(seed);
    let (mut actual, mut reference) = (start(order), Reference::new(order, is_in_place));
    let (mut known, mut panicked) = (vec![(0, u64::MAX)], BTreeSet::new());

    for _ in 0..200 {
        let op = any_op(&mut random, &known, 0);
        let site = if random.bool() { Site::TypeOnRelease } else { Site::Visit };
        let fuse = (random.u8(..4) == 0).then(|| (site, random.usize(1..4)));
        PROBE.with_borrow_mut(|probe| probe.calls = Calls { log: Vec::new(), fuse });
        reference.calls = Calls { log: Vec::new(), fuse };

        let (mut seen, mut expected) = (Seen::default(), Seen::default());
        let panic = catch(|| actual.apply(&op, &mut seen)).err().map(|panic| panic.message);
        let blown = reference.apply(&op, &mut expected).err().map(|_| BLOWN.to_owned());
        assert_eq!((&panic, seen), (&blown, expected), "seed {seed}: {op:?}");
        assert_eq!(PROBE.take().calls.log, reference.calls.log, "seed {seed}: {op:?}");
        if panic.is_some() {
            panicked.insert((kind_of(&op), site));
        }

        for kind in 0..KINDS {
            let view = reference.view(kind);
            assert_eq!(actual.view(kind), view, "seed {seed}: {op:?}");
            let live = view.live.iter().map(|&(bits, _)| (kind, bits));
            known.extend(live.filter(|id| !known.contains(id)).collect::<Vec<_>>());
        }
        let &id = random.choice(&known).unwrap();
        assert_eq!(actual.contains(id), reference.position(id).is_some());
    }
    panicked
}

#[test]
fn every_kind_of_host_matches_the_reference_through_every_cascade_and_panic() {
    let mut panicked = BTreeSet::new();
    for seed in (seed() << u32::BITS..).take(cases() as usize / 4) {
        let (seed, mut order) = (super::seed().wrapping_add(seed), FIELD_ORDER);
        panicked.extend(play(seed, false, order, |it| {
            packed::actual::Actual::new(packed::actual::Derived::new(), it)
        }));
        panicked.extend(play(seed, true, order, |it| {
            in_place::actual::Actual::new(in_place::actual::Derived::new(), it)
        }));
        Rng::with_seed(seed).shuffle(&mut order);
        panicked.extend(play(seed, false, order, |it| {
            packed::actual::Actual::new(Registry::new(), it)
        }));
        panicked.extend(play(seed, true, order, |it| {
            in_place::actual::Actual::new(Registry::new(), it)
        }));
        let _pools = global::isolate();
        panicked.extend(play(!seed, false, order, |it| {
            packed::actual::Actual::new(packed::actual::Singleton, it)
        }));
        let _pools = global::isolate();
        panicked.extend(play(!seed, true, order, |it| {
            in_place::actual::Actual::new(in_place::actual::Singleton, it)
        }));
    }
    let hooks = [
        "Cull",
        "Drain",
        "ForEach",
        "Release",
        "ReleaseAll",
        "ReleaseAny",
        "ReleaseInPool",
        "Settle",
        "Spawn",
        "SpawnFamily",
        "Tick",
    ];
    let reachable = hooks
        .map(|op| (op, Site::TypeOnRelease))
        .into_iter()
        .chain(["Cull", "Drain", "ForEach"].map(|op| (op, Site::Visit)));
    assert_eq!(panicked, reachable.map(|(op, site)| (op.to_owned(), site)).collect());
}
