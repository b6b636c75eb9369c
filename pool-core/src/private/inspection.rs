//! Views of a host's pools, for the `pool-inspect` crate. No method here visits all of a pool's
//! objects. The inspector asks for a range of slots at a time, and so decides how much work to do
//! in one frame.

#![allow(missing_docs, missing_debug_implementations, reason = "hidden from users")]

use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt::Debug;
use core::ops::Range;
use core::time::Duration;

use crate::config::PoolConfig;
#[cfg(feature = "std")]
use crate::global::singleton::Singleton;
use crate::handle::any::AnyHandle;
use crate::handle::{Handle, MAX_SLOTS};
use crate::host::lending::{AnyPool, SKIP_NONE};
use crate::host::report::ReportRow;
use crate::host::{Host, trait_objects};
use crate::object::survey::{RebuiltField, rebuilt_fields};
use crate::object::visit::Visit;
use crate::pool::ledger::timers::Moment;
use crate::pool::raw::RawPool;
use crate::pool::raw::trace::Origin;
use crate::pool::stats::Stats;
use crate::settings::Settings;

#[cfg(feature = "std")]
pub fn singleton() -> Singleton {
    Singleton::current()
}

#[track_caller]
pub fn for_each_pool<H: Host + ?Sized>(host: &H, visit: &mut dyn FnMut(PoolView<'_>)) {
    host.__for_each(&mut |pool| visit(PoolView { pool, raw: pool.raw() }));
}

/// Like `trace(false)`, but the pools keep the origins that they have recorded. An object's
/// *origin* says where it was spawned.
#[track_caller]
pub fn pause_tracing<H: Host + ?Sized>(host: &mut H) {
    host.__for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().make_next_stop_a_pause());
    // The stop goes through the host, because the host must not trace the pools that join it later.
    host.trace(false);
}

/// Leaves out the part of an `AnyHandle` that names the pooled type.
pub fn untyped(handle: AnyHandle) -> Handle<()> {
    handle.untyped
}

#[derive(Clone, Copy)]
pub struct PoolView<'a> {
    pool: &'a dyn AnyPool,
    raw: &'a RawPool,
}

/// The counters that the inspector reads even when no browser is showing its page.
#[derive(Clone, Copy)]
pub struct PoolCounts {
    pub id: TypeId,
    pub stats: Stats,
    pub evicted: u64,
    /// How many of the rejected spawns were for a prefab that was at its own `max_live`.
    pub rejected_by_prefabs: u64,
    /// The total time by which the pool has been ticked.
    pub clock: Duration,
}

pub struct PoolFacts {
    pub row: ReportRow,
    pub counts: PoolCounts,
    pub settings: Settings,
    /// The settings that differ from those that the pool was built with.
    pub changes: PoolConfig,
    /// The highest `prewarm` that `max_live` allows, or 0 if the pool has no factory.
    pub most_prewarm: usize,
    /// How many more objects the pool and its prefabs together are allowed to prewarm.
    pub room_to_prewarm: usize,
    pub is_in_place: bool,
    pub is_tracing: bool,
    pub has_timers: bool,
    pub rebuilt_fields: Vec<RebuiltField>,
}

pub struct PrefabFacts {
    pub name: Option<String>,
    pub is_from_file: bool,
    pub prewarm: usize,
    /// The highest `prewarm` that the prefab's and the pool's `max_live` allow.
    pub most_prewarm: usize,
    pub max_live: Option<usize>,
    pub live: usize,
    pub misses: u64,
    /// Spawns that failed because the prefab was at its own `max_live`.
    pub rejected: u64,
    /// The most objects that the prefab had in use at any miss, which is only an estimate in a
    /// watched pool. A *miss* is a spawn that found no idle object and had to build one.
    pub most_needed: usize,
}

pub struct ObjectView<'a> {
    raw: &'a RawPool,
    position: usize,
    pub handle: Handle<()>,
    /// The name of the object's prefab. It is `None` if the object comes from no prefab, and
    /// `Some(None)` if the prefab has no name.
    pub prefab: Option<Option<&'a str>>,
    pub time_left: Option<Duration>,
    pub origin: Option<Origin>,
    /// The object itself, if its type lists `Debug` in `#[pool(implements(..))]`.
    pub fields: Option<&'a dyn Debug>,
    /// The length of the object's longest collection field, or 0 if `fields` is `None`.
    pub longest_list: usize,
}

impl<'a> PoolView<'a> {
    pub fn id(self) -> TypeId {
        self.raw.pooled().id
    }

    pub fn type_name(self) -> &'static str {
        self.raw.pooled().name.type_name
    }

    pub fn counts(self) -> PoolCounts {
        PoolCounts {
            id: self.id(),
            stats: self.raw.stats(),
            evicted: self.raw.counts.evicted,
            rejected_by_prefabs: self.raw.counts.rejected_by_prefabs,
            clock: self.raw.ledger.columns.timers.since(Moment::default()),
        }
    }

    pub fn row(self) -> ReportRow {
        ReportRow::of(self.raw)
    }

    pub fn facts(self) -> PoolFacts {
        let (pool, settings) = (self.raw, self.raw.settings);
        let most_idle = settings.idle_limit().min(MAX_SLOTS);
        PoolFacts {
            row: self.row(),
            counts: self.counts(),
            settings,
            changes: PoolConfig::between(&pool.built_with, &settings),
            most_prewarm: if pool.can_prewarm() { settings.stock_limit() } else { 0 },
            room_to_prewarm: most_idle.saturating_sub(pool.planned_beside(None)),
            is_in_place: pool.ledger.slots.is_in_place(),
            is_tracing: pool.is_tracing(),
            has_timers: settings.lifetime.is_some() || pool.ledger.columns.timers.are_in_use(),
            rebuilt_fields: rebuilt_fields(pool.pooled().surveyor),
        }
    }

    pub fn prefab_count(self) -> usize {
        self.raw.catalogue.len()
    }

    /// The prefab at an `index` below [`Self::prefab_count`]. Returns `None` if that prefab has
    /// been removed, or came from a prefab file that no longer defines it.
    pub fn prefab(self, index: usize) -> Option<PrefabFacts> {
        let (pool, entry) = (self.raw, self.raw.catalogue.entry(index));
        let own_limit = pool.settings.most_needed(entry.max_live).unwrap_or(MAX_SLOTS);
        (!pool.catalogue.is_removed(index) && !entry.label.is_away).then(|| PrefabFacts {
            name: entry.label.name.clone(),
            is_from_file: entry.is_from_file,
            prewarm: entry.prewarm,
            most_prewarm: own_limit.min(pool.settings.stock_limit()),
            max_live: entry.max_live,
            live: pool.ledger.columns.membership.live_of(index),
            misses: entry.counts.misses,
            rejected: entry.counts.rejected,
            most_needed: entry.counts.most_needed,
        })
    }

    pub fn slot_count(self) -> usize {
        self.raw.ledger.slots.count()
    }

    /// Returns how many slots the record of origins covers. An object in a later slot has no known
    /// origin.
    pub fn traced_slots(self) -> usize {
        self.raw.traced_slots()
    }

    /// The live handles in these `slots`, in slot order. An object keeps its slot for its whole
    /// life, so spawning and releasing other objects does not move it to another range.
    pub fn live_in(self, slots: Range<usize>) -> impl DoubleEndedIterator<Item = Handle<()>> + 'a {
        let all = &self.raw.ledger.slots;
        (slots.start..slots.end.min(all.count()))
            .filter_map(|slot| all.handle_of(slot).filter(|&it| all.position(it).is_some()))
    }

    /// Whether the object is live, or `None` if the handle is for another pool's type.
    pub fn is_live(self, handle: AnyHandle) -> Option<bool> {
        let is_own = handle.pool.matches(self.raw.pooled());
        is_own.then(|| self.raw.ledger.slots.position(handle.untyped).is_some())
    }

    /// The origin of a live object that has no timer, and so may be a leak.
    pub fn origin_if_untimed(self, handle: Handle<()>) -> Option<Origin> {
        let origin = self.raw.recorded_origin(handle)?;
        self.raw.ledger.columns.timers.time_left(handle.index()).is_none().then_some(origin)
    }

    pub fn object(self, handle: Handle<()>) -> Option<ObjectView<'a>> {
        let (raw, ledger) = (self.raw, &self.raw.ledger);
        Some(ObjectView {
            raw,
            position: ledger.slots.position(handle)?,
            handle,
            prefab: ledger.provenance_of(handle).source.prefab().map(|it| raw.catalogue.name(it)),
            time_left: ledger.columns.timers.time_left(handle.index()),
            origin: raw.recorded_origin(handle),
            fields: trait_objects::get::<dyn Debug>(self.pool, handle),
            longest_list: trait_objects::longest_list::<dyn Debug>(self.pool, handle),
        })
    }
}

impl ObjectView<'_> {
    /// Visits every handle in the object's `owns` fields, even one that refers to no live object.
    pub fn for_each_child(&self, visit: Visit<'_>) {
        self.raw.for_each_child(self.position, visit);
    }
}
