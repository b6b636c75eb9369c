//! Read-only views of a host's pools, for the `pool-inspect` crate.

#![allow(missing_docs, missing_debug_implementations, reason = "hidden from users")]

use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt::Debug;
use core::time::Duration;

use crate::config::{PoolConfig, RegistryConfig};
#[cfg(feature = "std")]
use crate::global::singleton::Singleton;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::host::lending::AnyPool;
use crate::host::report::{Report, ReportRow};
use crate::host::{Host, trait_objects};
use crate::object::survey::{RebuiltField, rebuilt_fields};
use crate::pool::ledger::timers::Moment;
use crate::pool::raw::trace::Origin;
use crate::pool::stats::Stats;
use crate::settings::{Settings, WhenFull};

#[cfg(feature = "std")]
pub fn singleton() -> Singleton {
    Singleton::current()
}

#[track_caller]
pub fn for_each_pool<H: Host + ?Sized>(host: &H, visit: &mut dyn FnMut(PoolView<'_>)) {
    host.__for_each(&mut |pool| visit(PoolView(pool)));
}

/// Returns a config that can replace the one the game has now. For each pool, it has the settings
/// that differ from those that the pool was built with, taking the [next
/// `prewarm`](PoolFacts::next_prewarm) as the pool's `prewarm`. A pool with no such settings is
/// left out.
pub fn suggested_config(pools: &[PoolFacts]) -> RegistryConfig {
    let report = Report::new(pools.iter().map(|it| it.row).collect());
    let changed = pools.iter().filter(|it| it.changes != PoolConfig::new());
    RegistryConfig {
        pools: changed.map(|it| (report.label(&it.row), it.changes.clone())).collect(),
    }
}

#[derive(Clone, Copy)]
pub struct PoolView<'a>(&'a dyn AnyPool);

/// The counters that the inspector reads even when no page is open.
#[derive(Clone, Copy)]
pub struct PoolCounts {
    pub id: TypeId,
    pub stats: Stats,
    pub evicted: u64,
    /// The total time by which the pool has been ticked.
    pub clock: Duration,
}

pub struct PoolFacts {
    pub row: ReportRow,
    pub evicted: u64,
    changes: PoolConfig,
    pub prewarm: usize,
    /// The `prewarm` to suggest for the next run. If the pool can prewarm and the row's
    /// `suggested_prewarm` is above the current `prewarm`, this is 1.25 times `suggested_prewarm`,
    /// capped by the pool's limits. Otherwise it is the current `prewarm`. It is never lower than
    /// that, because a game in progress may not have reached its peak yet.
    pub next_prewarm: usize,
    pub max_live: Option<usize>,
    pub max_idle: Option<usize>,
    pub lifetime: Option<Duration>,
    pub when_full: WhenFull,
    pub is_watched: bool,
    pub is_manual: bool,
    pub is_in_place: bool,
    pub is_tracing: bool,
    pub rebuilt_fields: Vec<RebuiltField>,
}

pub struct ObjectView<'a> {
    pool: &'a dyn AnyPool,
    position: usize,
    pub handle: Handle<()>,
    pub prefab: Option<Option<&'a str>>,
    pub time_left: Option<Duration>,
    pub origin: Option<Origin>,
    /// The object itself, if its type lists `Debug` in `#[pool(implements(..))]`.
    pub fields: Option<&'a dyn Debug>,
}

impl<'a> PoolView<'a> {
    pub fn counts(self) -> PoolCounts {
        let pool = self.0.raw();
        let clock = pool.ledger.columns.timers.since(Moment::default());
        PoolCounts {
            id: pool.pooled().id,
            stats: pool.stats(),
            evicted: pool.counts.evicted,
            clock,
        }
    }

    pub fn facts(self) -> PoolFacts {
        let (pool, settings) = (self.0.raw(), &self.0.raw().settings);
        let row = ReportRow::of(pool);
        let next_prewarm = match row.suggested_prewarm {
            peak if row.can_prewarm && peak > settings.prewarm => {
                (peak + peak / 4).min(settings.idle_limit()).min(settings.stock_limit())
            }
            _ => settings.prewarm,
        };
        PoolFacts {
            row,
            next_prewarm,
            evicted: pool.counts.evicted,
            changes: PoolConfig::between(
                &pool.built_with,
                &Settings { prewarm: next_prewarm, ..*settings },
            ),
            prewarm: settings.prewarm,
            max_live: settings.max_live,
            max_idle: settings.max_idle,
            lifetime: settings.lifetime,
            when_full: settings.when_full,
            is_watched: settings.watched,
            is_manual: settings.manual,
            is_in_place: pool.ledger.slots.is_in_place(),
            is_tracing: pool.is_tracing(),
            rebuilt_fields: rebuilt_fields(pool.pooled().surveyor),
        }
    }

    /// Yields the live objects in slot order, starting at `first_slot`. An object keeps its slot
    /// for its whole life, so spawning and releasing other objects does not reorder it.
    pub fn objects(self, first_slot: usize) -> impl Iterator<Item = ObjectView<'a>> {
        let (pool, ledger) = (self.0.raw(), &self.0.raw().ledger);
        (first_slot..ledger.slots.count()).filter_map(move |slot| {
            let handle = ledger.slots.handle_of(slot)?;
            Some(ObjectView {
                pool: self.0,
                position: ledger.slots.position(handle)?,
                handle,
                prefab: ledger
                    .provenance_of(handle)
                    .source
                    .prefab()
                    .map(|it| pool.catalogue.name(it)),
                time_left: ledger.columns.timers.time_left(slot),
                origin: pool.origin(handle),
                fields: trait_objects::get::<dyn Debug>(self.0, handle),
            })
        })
    }
}

impl ObjectView<'_> {
    pub fn for_each_child(&self, visit: &mut dyn FnMut(AnyHandle)) {
        self.pool.raw().for_each_child(self.position, &mut |child| {
            if !child.untyped.dangles() {
                visit(child);
            }
        });
    }
}
