//! Random settings and operations.

use std::time::Duration;

use pool_core::{PoolConfig, WhenFull};
use proptest::collection::vec;
use proptest::option::{of, weighted};
use proptest::prelude::*;
use proptest::sample::select;

use super::reference::{FIRST_GENERATION, TAG};
use super::subject::{SITES, Site};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Factory {
    Fresh,
    Custom,
    None,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Config {
    pub(super) in_place: bool,
    pub(super) factory: Factory,
    pub(super) prewarm: usize,
    pub(super) max_live: Option<usize>,
    pub(super) max_idle: Option<usize>,
    pub(super) recycles: bool,
    pub(super) lifetime: Option<Duration>,
    pub(super) on_spawn: bool,
    pub(super) on_release: bool,
    pub(super) watched: bool,
    /// Without them, and with no other extras, the pool stays on its fast path.
    pub(super) uses_timers: bool,
    pub(super) uses_prefabs: bool,
}

/// Picks one of the handles given out so far, live or not.
pub(super) type Pick = usize;

/// A handle for `insert_at`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Wanted {
    /// The life of the same slot that comes this number of lives after a known one.
    After(Pick, u64),
    /// The second life of this slot.
    InSlot(u64),
    Foreign,
}

impl Wanted {
    pub(super) fn bits(self, target: impl Fn(Pick) -> u64) -> u64 {
        let own_tag = u64::from(TAG) << 24;
        match self {
            Self::After(pick, lives) => target(pick).saturating_add(lives * FIRST_GENERATION),
            Self::InSlot(slot) => 2 * FIRST_GENERATION + own_tag + slot,
            Self::Foreign => FIRST_GENERATION + 2 * own_tag,
        }
    }
}

/// What `update` does with one entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Action {
    pub(super) spawn: Option<Option<usize>>,
    pub(super) timer: Option<Option<Duration>>,
    /// A sibling to write to, and whether to release it then.
    pub(super) sibling: Option<(Pick, bool)>,
    pub(super) release: bool,
}

/// What a drain's closure does to the pool.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reaction {
    Nothing,
    Spawn,
    Release(Pick),
}

#[derive(Clone, Debug)]
pub(super) enum Op {
    Spawn {
        prefab: Option<usize>,
        value: u32,
    },
    SpawnWithHandle,
    SpawnMany(usize),
    TrySpawnWith {
        succeeds: bool,
    },
    Insert(u32),
    InsertAt(Wanted, u32),
    Release(Pick),
    ReleaseMany(Vec<Pick>),
    Detach(Pick),
    /// It looks at this many objects, and then drops the iterator.
    DetachAll(usize),
    RetainOrdered {
        modulus: u32,
    },
    ForEachPair,
    TrimUnused,
    Configure(PoolConfig),
    /// Through a registry that holds the pool meanwhile.
    Reconfigure(PoolConfig),
    ReleaseAll,
    Retain {
        modulus: u32,
    },
    Update(Vec<Action>),
    Write(Pick, Pick),
    Sort {
        modulus: u32,
    },
    SetTimer(Pick, Option<Duration>),
    SetLifetime(Option<Duration>),
    Tick(Duration),
    AddIdle,
    PrewarmTo(usize),
    Reserve(usize),
    TrimTo(usize),
    Trim,
    ShrinkSlots,
    Trace(bool),
    AddPrefab {
        prewarm: usize,
        max_live: Option<usize>,
    },
    ReplacePrefab {
        prefab: usize,
        prewarm: usize,
        max_live: Option<usize>,
    },
    RemovePrefab(usize),
    Snapshot,
    SnapshotInto,
    Restore {
        is_lenient: bool,
    },
    /// Applies a packet of `pool-sync`. It has the life and the value of the object in each slot.
    Mirror(std::collections::BTreeMap<u64, (u64, u32)>),
    /// The closure does these in turn, one for each object.
    Drain(Vec<Reaction>),
}

pub(super) type Step = (Op, Option<(Site, usize)>);

pub(super) fn script() -> impl Strategy<Value = (Config, Vec<Step>)> {
    let fuse = weighted(0.6, (select(&SITES[..]), select(&[1, 1, 2, 3][..])));
    let steps = (vec((op(), fuse), 200), 0..200usize, weighted(0.3, 1..6usize));
    let steps = steps.prop_map(|(mut steps, at, max_live)| {
        steps.splice(at..at, max_live.into_iter().flat_map(shrinking_restore).map(|op| (op, None)));
        steps
    });
    (prop_oneof![4 => config(), 1 => config().prop_map(crowded)], steps)
}

/// A restore that has to evict, which random operations seldom arrange.
fn shrinking_restore(max_live: usize) -> [Op; 3] {
    let lower = PoolConfig::new().max_live(max_live).when_full(WhenFull::RecycleOldest);
    [Op::Snapshot, Op::Configure(lower), Op::Restore { is_lenient: true }]
}

fn config() -> impl Strategy<Value = Config> {
    let factory = select(&[Factory::Fresh, Factory::Custom, Factory::None][..]);
    let limits = (0..6usize, of(prop_oneof![0..6usize, 0..24usize]), weighted(0.4, 0..8usize));
    let rarely = || prop::bool::weighted(0.25);
    let flags = (any::<bool>(), rarely(), rarely(), rarely(), any::<bool>(), any::<bool>());
    (factory, limits, weighted(0.3, time()), flags).prop_map(
        |(factory, limits, lifetime, flags)| {
            let (prewarm, max_live, max_idle) = limits;
            let (recycles, on_spawn, on_release, watched, uses_timers, uses_prefabs) = flags;
            let most = [max_live, max_idle, (factory == Factory::None).then_some(0)];
            Config {
                in_place: false,
                factory,
                prewarm: most.into_iter().flatten().fold(prewarm, usize::min),
                max_live,
                max_idle,
                recycles: recycles && max_live.is_some(),
                lifetime,
                on_spawn,
                on_release,
                watched,
                uses_timers,
                uses_prefabs,
            }
        },
    )
}

/// So tight that spawns evict each other's prefabs, and drop them.
fn crowded(config: Config) -> Config {
    let (max_live, max_idle) = (Some(3), Some(config.prewarm % 3));
    Config { prewarm: 0, max_live, max_idle, recycles: true, uses_prefabs: true, ..config }
}

fn changes() -> impl Strategy<Value = PoolConfig> {
    let limit = || weighted(0.4, of(0..12usize));
    let policy = weighted(0.4, select(&[WhenFull::Reject, WhenFull::RecycleOldest][..]));
    (weighted(0.3, 0..6usize), limit(), limit(), policy, weighted(0.2, of(time()))).prop_map(
        |changes| {
            let mut it = PoolConfig::new();
            (it.prewarm, it.max_idle, it.max_live, it.when_full, it.lifetime) = changes;
            it
        },
    )
}

fn time() -> impl Strategy<Value = Duration> {
    prop_oneof![
        30 => (0..12u64).prop_map(|steps| Duration::from_millis(400 * steps)),
        4 => (0..40u64).prop_map(|nanos| Duration::from_nanos(400_000_000 + nanos * nanos)),
        1 => Just(Duration::MAX),
        1 => Just(Duration::MAX - Duration::from_nanos(1)),
    ]
}

fn op() -> impl Strategy<Value = Op> {
    let pick = || 0..16usize;
    let prefab = || weighted(0.4, 0..4usize);
    let action = (
        weighted(0.3, prefab()),
        weighted(0.3, weighted(0.8, time())),
        weighted(0.3, (pick(), any::<bool>())),
        prop::bool::weighted(0.3),
    )
        .prop_map(|(spawn, timer, sibling, release)| Action { spawn, timer, sibling, release });
    let wanted = prop_oneof![
        12 => (pick(), 0..3u64).prop_map(|(pick, lives)| Wanted::After(pick, lives)),
        6 => (0..16u64).prop_map(Wanted::InSlot),
        1 => (60..140u64).prop_map(Wanted::InSlot),
        1 => Just(Wanted::Foreign),
    ];
    let reaction = prop_oneof![
        Just(Reaction::Nothing),
        Just(Reaction::Spawn),
        pick().prop_map(Reaction::Release)
    ];
    prop_oneof![
        40 => (prefab(), 1..100u32).prop_map(|(prefab, value)| Op::Spawn { prefab, value }),
        2 => Just(Op::SpawnWithHandle),
        8 => prop_oneof![0..5usize, 8..12usize].prop_map(Op::SpawnMany),
        6 => any::<bool>().prop_map(|succeeds| Op::TrySpawnWith { succeeds }),
        6 => (1..100u32).prop_map(Op::Insert),
        5 => (wanted, 1..100u32).prop_map(|(wanted, value)| Op::InsertAt(wanted, value)),
        8 => pick().prop_map(Op::Release),
        3 => vec(pick(), 0..5).prop_map(Op::ReleaseMany),
        1 => (0..4usize).prop_map(Op::DetachAll),
        2 => (2..9u32).prop_map(|modulus| Op::RetainOrdered { modulus }),
        1 => Just(Op::ForEachPair),
        3 => Just(Op::TrimUnused),
        3 => changes().prop_map(Op::Configure),
        1 => changes().prop_map(Op::Reconfigure),
        2 => pick().prop_map(Op::Detach),
        1 => Just(Op::ReleaseAll),
        2 => (2..9u32).prop_map(|modulus| Op::Retain { modulus }),
        4 => vec(action, 1..6).prop_map(Op::Update),
        2 => (pick(), pick()).prop_map(|(a, b)| Op::Write(a, b)),
        3 => (2..9u32).prop_map(|modulus| Op::Sort { modulus }),
        14 => (pick(), weighted(0.9, time())).prop_map(|(pick, time)| Op::SetTimer(pick, time)),
        1 => of(time()).prop_map(Op::SetLifetime),
        6 => time().prop_map(|time| Op::Tick(if time.as_secs() < 9 { time / 4 } else { time })),
        6 => Just(Op::AddIdle),
        1 => (0..30usize).prop_map(Op::PrewarmTo),
        1 => (0..30usize).prop_map(Op::Reserve),
        1 => (0..6usize).prop_map(Op::TrimTo),
        1 => Just(Op::Trim),
        2 => Just(Op::ShrinkSlots),
        2 => prop::bool::weighted(0.4).prop_map(Op::Trace),
        3 => (0..4usize, of(0..5usize)).prop_map(|(prewarm, max_live)| Op::AddPrefab { prewarm, max_live }),
        3 => (0..3usize, 0..4usize, of(0..5usize)).prop_map(|(prefab, prewarm, max_live)| Op::ReplacePrefab { prefab, prewarm, max_live }),
        1 => (0..6usize).prop_map(Op::RemovePrefab),
        2 => Just(Op::Snapshot),
        2 => Just(Op::SnapshotInto),
        3 => any::<bool>().prop_map(|is_lenient| Op::Restore { is_lenient }),
        1 => proptest::collection::btree_map(0..12u64, (1..4u64, 0..9u32), 0..7).prop_map(Op::Mirror),
        6 => vec(reaction, 1..4).prop_map(Op::Drain),
    ]
}
