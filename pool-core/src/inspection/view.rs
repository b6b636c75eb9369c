//! The pools, as the inspector reads them.

#![allow(missing_docs, missing_debug_implementations, reason = "hidden from users")]

use core::any::TypeId;
use core::fmt::Debug;
use core::time::Duration;

use super::Inspectable;
use crate::holders::all_pools::any_pool::AnyPool;
use crate::holders::all_pools::caster;
use crate::ledger::Moment;
use crate::{AnyHandle, Handle, Origin, PoolConfig, RegistryConfig, ReportRow, WhenFull};

#[cfg(feature = "std")]
pub fn singleton() -> crate::bounds::Singleton {
    crate::bounds::Singleton::current()
}

/// [`Report::suggested_config`](crate::Report::suggested_config), and every other setting that has changed
/// since its pool was built, so that it can take the place of the config that the game has now.
pub fn suggested_config(pools: &(impl Inspectable + ?Sized)) -> RegistryConfig {
    let (report, mut config) = (pools.__report(), RegistryConfig::new());
    pools.__for_each(&mut |pool| {
        let (row, raw) = (ReportRow::of(pool.0.raw()), pool.0.raw());
        let mut changes = PoolConfig::between(&raw.built_with, &raw.settings);
        changes.prewarm = row.can_prewarm.then_some(row.suggested_prewarm);
        config.pools.insert(report.label(&row), changes);
    });
    config
}

#[derive(Clone, Copy)]
pub struct PoolView<'a>(pub(super) &'a dyn AnyPool);

#[derive(Clone, Copy)]
pub struct PoolFacts {
    pub id: TypeId,
    pub row: ReportRow,
    pub evicted: u64,
    /// How far it has been ticked.
    pub clock: Duration,
    pub prewarm: usize,
    pub max_live: Option<usize>,
    pub max_idle: Option<usize>,
    pub lifetime: Option<Duration>,
    pub when_full: WhenFull,
    pub is_watched: bool,
    pub is_manual: bool,
    pub is_in_place: bool,
    pub is_tracing: bool,
}

pub struct ObjectView<'a> {
    pool: &'a dyn AnyPool,
    position: usize,
    pub handle: Handle<()>,
    pub prefab: Option<Option<&'a str>>,
    pub time_left: Option<Duration>,
    pub origin: Option<Origin>,
    /// If its type lists `Debug`.
    pub fields: Option<&'a dyn Debug>,
}

impl<'a> PoolView<'a> {
    pub fn facts(self) -> PoolFacts {
        let (pool, settings) = (self.0.raw(), &self.0.raw().settings);
        PoolFacts {
            id: pool.pooled().id,
            row: ReportRow::of(pool),
            evicted: pool.counts.evicted,
            clock: pool.ledger.columns.timers.since(Moment::default()),
            prewarm: settings.prewarm,
            max_live: settings.max_live,
            max_idle: settings.max_idle,
            lifetime: settings.lifetime,
            when_full: settings.when_full,
            is_watched: settings.watched,
            is_manual: settings.manual,
            is_in_place: pool.ledger.slots.is_in_place(),
            is_tracing: pool.is_tracing(),
        }
    }

    /// The live objects by slot, from this one on. That order stands still while others come and go.
    pub fn objects(self, first_slot: usize) -> impl Iterator<Item = ObjectView<'a>> {
        let (pool, ledger) = (self.0.raw(), &self.0.raw().ledger);
        (first_slot..ledger.slots.count()).filter_map(move |slot| {
            let handle = ledger.slots.handle_of(slot)?;
            Some(ObjectView {
                pool: self.0,
                position: ledger.slots.position(handle)?,
                handle,
                prefab: ledger
                    .source_of(handle)
                    .prefab()
                    .map(|it| pool.catalogue.get(it).name.as_deref()),
                time_left: ledger.columns.timers.time_left(slot),
                origin: pool.origin(handle),
                fields: caster::get::<dyn Debug>(self.0, handle),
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
