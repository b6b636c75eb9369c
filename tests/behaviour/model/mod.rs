//! Random operations on a pool and on a naive reference, with panics injected into user code. After
//! every step the two must agree on all that can be seen, down to the order of calls into user
//! code.
//!
//! A script has 200 steps and skips about a tenth, so `PROPTEST_CASES=60000` runs over ten million.
//! `MODEL_SEED` chooses other scripts.

mod actual;
mod entering;
mod expected;
mod prefabs;
mod reference;
mod rollback;
mod script;
mod subject;
mod tuning;
mod world;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use pool_core::{Handle, HandleError, WhenFull};
use proptest::test_runner::{self, RngAlgorithm, TestRng, TestRunner};

use self::actual::{Actual, body_of};
use self::reference::{Reference, Tally};
use self::rollback::Saved;
use self::script::{Config, Factory, Op, Pick, Step};
use self::subject::{BLOWN, Calls, HALF_DONE, InPlace, PROBE, Packed, Site, Subject};
use crate::support::catch;

type Target<'a> = &'a dyn Fn(Pick) -> u64;

/// The sites that have panicked, for each kind of operation.
type Coverage = BTreeMap<String, BTreeSet<Site>>;

#[derive(Debug, Default, PartialEq)]
struct Seen(Vec<String>);

impl Seen {
    fn note(&mut self, value: impl Debug) {
        self.0.push(format!("{value:?}"));
    }
}

fn cases() -> u32 {
    std::env::var("PROPTEST_CASES").map_or(500, |cases| cases.parse().unwrap())
}

fn seed() -> u64 {
    std::env::var("MODEL_SEED").map_or(0, |seed| seed.parse().unwrap())
}

#[test]
fn a_pool_matches_the_reference_through_every_call_and_panic() {
    match_the_reference::<Packed>();
}

#[test]
fn so_does_one_whose_objects_stay_in_place() {
    match_the_reference::<InPlace>();
}

/// The reference knows of no fillers, so this only holds the pool to itself.
#[test]
fn a_panic_in_building_a_filler_leaves_a_pool_consistent() {
    let panicked = RefCell::new(BTreeSet::new());
    for_each_script(cases() / 4, |config, steps| {
        let (mut run, mut panics) = (Run::<InPlace>::new(config), 0);
        for (op, fuse) in steps {
            let skips = matches!(
                op,
                Op::SpawnWithHandle
                    | Op::AddPrefab { .. }
                    | Op::ReplacePrefab { .. }
                    | Op::Snapshot
                    | Op::SnapshotInto
            );
            let Some(op) = run.within_config(op).filter(|_| !skips) else { continue };
            PROBE.with_borrow_mut(|it| it.calls.fuse = fuse.map(|_| (Site::Filler, 1)));
            let known = run.known.clone();
            if let Err(panic) =
                catch(|| run.actual.apply(&op, &|pick| picked(&known, pick), &mut Seen::default()))
            {
                assert_eq!(panic.message, BLOWN);
                panicked.borrow_mut().insert(kind_of(&op));
                panics += 1;
            }
            let (pool, stats) = (&run.actual.pool, run.actual.pool.stats());
            assert_eq!(pool.iter().count(), stats.live);
            assert!(
                pool.iter()
                    .all(|(handle, it)| (it.own(), it.prefab()) == (handle, None)
                        && it.0 != HALF_DONE)
            );
            let owned = PROBE.with_borrow(|it| it.created - it.dropped) as usize;
            // An object that was to be dropped stays on as the filler that could not be built.
            let stayed = owned.checked_sub(stats.live + stats.idle + stats.waiting);
            assert!(stayed.is_some_and(|it| it <= panics), "{op:?}");
            run.known.extend(pool.iter().map(|(handle, _)| handle.to_bits()));
        }
    });
    for op in ["Detach", "InsertAt", "Release", "TrimTo", "TrySpawnWith"] {
        assert!(panicked.borrow().contains(op), "{op}");
    }
}

fn for_each_script(cases: u32, play: impl Fn(Config, Vec<Step>)) {
    let config = test_runner::Config { failure_persistence: None, ..Default::default() };
    let seed = [seed().to_le_bytes(), [1; 8]].concat();
    let config = test_runner::Config { cases, max_shrink_iters: 200, ..config };
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, &seed))
        .run(&script::script(), |(config, steps)| {
            play(config, steps);
            Ok(())
        })
        .unwrap();
}

fn match_the_reference<S: Subject>() {
    let coverage = RefCell::default();
    for_each_script(cases(), |config, steps| {
        Run::<S>::new(config).play(steps, &mut coverage.borrow_mut())
    });
    assert_every_site_panicked(&coverage.into_inner(), S::IS_IN_PLACE);
}

fn kind_of(op: &impl Debug) -> String {
    format!("{op:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

fn assert_every_site_panicked(coverage: &Coverage, is_in_place: bool) {
    use Site::*;
    let release = [TypeOnRelease, PoolOnRelease, Reset, Drop];
    let spawn = [Factory, Clone, CloneFrom, Init, TypeOnSpawn, PoolOnSpawn];
    let plain_spawn = [Factory, Init, TypeOnSpawn, PoolOnSpawn];
    let reachable: &[(&str, &[&[Site]])] = &[
        ("Spawn", &[&spawn, &release]),
        ("SpawnMany", &[&plain_spawn, &release]),
        ("TrySpawnWith", &[&plain_spawn, &release]),
        ("Insert", &[&[TypeOnSpawn, PoolOnSpawn], &release]),
        ("InsertAt", &[&[TypeOnSpawn, PoolOnSpawn], &release]),
        ("Release", &[&release]),
        ("ReleaseMany", &[&[Visit], &release]),
        ("DetachAll", &[&[Drop]]),
        ("RetainOrdered", &[&[Visit], &release]),
        ("ForEachPair", &[&[Visit]]),
        ("TrimUnused", &[&[Drop]]),
        ("Configure", &[&release]),
        ("Detach", &[&[Drop]]),
        ("ReleaseAll", &[&[Visit], &release]),
        ("Retain", &[&[Visit], &release]),
        ("Update", &[&[Visit], &spawn, &release]),
        ("Sort", &[&[SortKey]]),
        ("Tick", &[&[Visit], &release]),
        ("AddIdle", &[&[Factory, Reset, Drop]]),
        ("PrewarmTo", &[&[Factory, Reset]]),
        ("TrimTo", &[&[Drop]]),
        ("Trim", &[&[Drop]]),
        ("AddPrefab", &[&[Clone, Reset]]),
        ("ReplacePrefab", &[&[Clone, Reset, Drop]]),
        ("RemovePrefab", &[&[Drop]]),
        ("Reconfigure", &[&release]),
        ("Snapshot", &[&[Clone]]),
        ("SnapshotInto", &[&[Clone, CloneFrom]]),
        ("Drain", &[&[Visit], &plain_spawn, &release]),
        ("Restore", &[&[Clone, CloneFrom], &release]),
        ("Mirror", &[&[Clone, CloneFrom, Reset, Drop]]),
    ];
    for &(op, sites) in reachable.iter().filter(|(op, _)| !is_in_place || *op != "Sort") {
        assert_eq!(coverage.get(op), Some(&sites.concat().into_iter().collect()), "{op}");
    }
}

fn picked(known: &[u64], pick: Pick) -> u64 {
    *known.iter().rev().cycle().nth(pick).unwrap()
}

struct Run<S> {
    actual: Actual<S>,
    reference: Reference,
    saved: Option<Saved>,
    /// Recent handles, live and dead, newest last.
    known: Vec<u64>,
    has_run_out_of_time: bool,
}

impl<S: Subject> Run<S> {
    fn new(mut config: Config) -> Self {
        config.in_place = S::IS_IN_PLACE;
        if config.in_place && config.factory == Factory::Fresh {
            config.factory = Factory::Custom;
        }
        PROBE.take();
        let known = vec![Handle::<()>::default().to_bits()];
        Self {
            actual: Actual::new(config),
            reference: Reference::new(config),
            saved: None,
            known,
            has_run_out_of_time: false,
        }
    }

    fn play(mut self, steps: Vec<Step>, coverage: &mut Coverage) {
        for (op, fuse) in steps {
            let Some(op) = self.within_config(op) else { continue };
            let blown = coverage.entry(kind_of(&op)).or_default();
            // Some sites are reached too seldom to leave to chance.
            let untried = self.rehearse(&op).into_iter().find(|site| !blown.contains(site));
            // A refused prefab drops its template, which is not the pool's work.
            let fuse = (untried.map(|site| (site, 1)).or(fuse))
                .filter(|fuse| !matches!((&op, fuse), (Op::AddPrefab { .. }, (Site::Drop, _))));
            if self.step(&op, fuse) {
                blown.insert(fuse.unwrap().0);
            }
            self.compare();
        }
    }

    /// The calls into user code that `op` would make.
    fn rehearse(&self, op: &Op) -> Vec<Site> {
        let (mut reference, target) = (self.reference.clone(), |pick| picked(&self.known, pick));
        reference.calls = Calls::default();
        _ = reference.apply(op, &target, &mut self.saved.clone(), &mut Seen::default());
        reference.calls.log
    }

    fn within_config(&mut self, mut op: Op) -> Option<Op> {
        let Config { uses_timers, uses_prefabs, watched, .. } = self.reference.config;
        match &mut op {
            Op::SetTimer(..) | Op::SetLifetime(_) if !uses_timers => return None,
            Op::Configure(changes) | Op::Reconfigure(changes) if !uses_timers => {
                changes.lifetime = None
            }
            Op::SpawnWithHandle
                if self.reference.rejection(None, self.reference.oldest()).is_some() =>
            {
                return None;
            }
            Op::Sort { .. } if S::IS_IN_PLACE => return None,
            Op::Drain(_) if !watched => return None,
            Op::AddPrefab { .. } | Op::ReplacePrefab { .. } if !uses_prefabs => return None,
            Op::Update(actions) if !uses_timers => {
                actions.iter_mut().for_each(|it| it.timer = None)
            }
            _ => {}
        }
        Some(op)
    }

    /// Returns whether the fuse blew.
    fn step(&mut self, op: &Op, fuse: Option<(Site, usize)>) -> bool {
        let target = |pick| picked(&self.known, pick);
        let (mut seen, mut expected) = (Seen::default(), Seen::default());

        let (created, dropped) = PROBE.with_borrow_mut(|probe| {
            probe.calls = Calls { log: Vec::new(), fuse };
            (probe.created, probe.dropped)
        });
        let panic = catch(|| self.actual.apply(op, &target, &mut seen)).err();
        let calls = PROBE.with_borrow_mut(|probe| std::mem::take(&mut probe.calls));
        assert_eq!(panic.as_ref().map_or(BLOWN, |panic| &panic.message), BLOWN);
        self.actual.note_new_prefab();

        // How often a sort asks for keys is its own business; after a panic, nothing has moved.
        if panic.is_some() && matches!(op, Op::Sort { .. }) {
            return true;
        }
        self.reference.calls = Calls { log: Vec::new(), fuse };
        let outcome = self.reference.apply(op, &target, &mut self.saved, &mut expected);
        assert_eq!((panic.is_some(), seen), (outcome.is_err(), expected), "{op:?}");
        self.actual.editions = self.reference.stocks[1..].iter().map(|it| it.edition).collect();
        match op {
            Op::Sort { .. } => {}
            // A snapshot's clones are not the pool's objects.
            Op::Snapshot | Op::SnapshotInto => {
                PROBE.with_borrow_mut(|it| (it.created, it.dropped) = (created, dropped))
            }
            _ => assert_eq!(calls.log, self.reference.calls.log, "{op:?}"),
        }
        panic.is_some()
    }

    fn compare(&mut self) {
        let (pool, reference) = (&self.actual.pool, &self.reference);
        self.has_run_out_of_time |= reference.now.clock == std::time::Duration::MAX;
        assert_eq!(pool.len(), reference.now.live.len());
        assert_eq!(pool.is_empty(), reference.now.live.is_empty());
        assert!(
            pool.iter().rev().map(|(it, _)| it.to_bits()).eq(reference
                .now
                .live
                .iter()
                .rev()
                .map(|it| it.handle))
        );
        for ((handle, subject), life) in pool.iter().zip(&reference.now.live) {
            assert_eq!((handle.to_bits(), subject.own()), (life.handle, handle));
            // A removed prefab's objects go on as plain ones.
            let body = subject.prefab().filter(|it| reference.has_prefab(it % body_of(0, 1)));
            assert_eq!(
                (subject.0, body),
                (life.value, life.prefab.map(|it| body_of(it, life.edition)))
            );
            if !self.known.contains(&life.handle) {
                self.known.push(life.handle);
            }
        }
        self.known.drain(..self.known.len().saturating_sub(48));

        for &bits in &self.known {
            let handle = Handle::from_bits(bits).unwrap();
            let life = reference.position(bits).map(|position| reference.now.live[position]);
            assert_eq!(pool.get(handle).map(|it| it.0), life.map(|it| it.value));
            assert_eq!(pool.check(handle), life.map(drop).ok_or(HandleError::Stale));
            assert_eq!(pool.time_left(handle), life.and_then(|it| it.time_left()));
            let prefab = life.and_then(|it| it.prefab).map(|index| self.actual.prefabs[index]);
            assert_eq!(pool.prefab_of(handle), prefab);

            let (origin, born) =
                (pool.origin(handle), reference.traced.as_ref().and_then(|it| it.get(&bits)));
            assert_eq!(origin.map(|it| it.site.file().ends_with("actual.rs")), born.map(|_| true));
            if !self.has_run_out_of_time {
                assert_eq!(origin.map(|it| it.age), born.map(|&it| reference.now.clock - it));
            }
        }
        let oldest = reference.oldest().map(|life| life.handle);
        assert_eq!(pool.would_recycle().map(Handle::to_bits), oldest);

        let stats = pool.stats();
        let pool_core::Stats {
            peak_live,
            created,
            dropped,
            spawned,
            released,
            misses,
            rejected,
            ..
        } = stats;
        let tally = Tally { peak_live, created, dropped, spawned, released, misses, rejected };
        assert_eq!(
            (stats.live, stats.idle, stats.waiting, &tally),
            (pool.len(), reference.idle(), reference.now.waiting.len(), &reference.tally)
        );
        let counted =
            PROBE.with_borrow(|it| [it.created, it.dropped].map(|it| it - reference.strays));
        assert_eq!(counted, [created, dropped + reference.dropped_templates]);
        assert!(pool.capacity() >= stats.live + stats.idle + stats.waiting);

        let Config { max_live, max_idle, lifetime, recycles, .. } = reference.config;
        assert_eq!(
            (
                pool.max_live(),
                pool.max_idle(),
                pool.lifetime(),
                pool.when_full() == WhenFull::RecycleOldest
            ),
            (max_live, max_idle, lifetime, recycles)
        );
    }
}
