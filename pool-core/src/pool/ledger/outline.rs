//! The *outline* of a ledger: its content as simple lists, independent of how it is stored.
//! Snapshots are compared and saved in this form.

use alloc::vec::Vec;
use core::time::Duration;

use super::Ledger;
use super::ended::{Orphan, ReleasedEntry};
use crate::handle::{Handle, Tag};
use crate::pool::layout::packed::HandleList;
use crate::pool::prefab::source::{Edition, Provenance, Source};

/// Two ledgers that will behave alike from now on have equal outlines. A *position* here is an
/// index into `live`.
#[derive(Debug, PartialEq)]
pub(crate) struct Outline {
    pub(crate) tag: Tag,
    pub(crate) first_generation: u32,
    pub(crate) live: Vec<Life>,
    pub(crate) future_handles: Vec<Handle<()>>,
    pub(crate) retired_slots: Vec<u32>,
    /// The timers, in the order that they will fire.
    pub(crate) timers: Vec<TimerOutline>,
    pub(crate) recycles: bool,
    /// The positions of the live objects, oldest first. It is empty unless the pool recycles.
    pub(crate) spawn_order: Vec<u32>,
    pub(crate) waiting: Vec<ReleasedEntry>,
    pub(crate) orphans: Vec<Orphan>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Life {
    pub(crate) handle: Handle<()>,
    pub(crate) provenance: Provenance,
}

#[derive(Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Timer")
)]
pub(crate) struct TimerOutline {
    pub(crate) position: u32,
    pub(crate) left: Duration,
}

impl Ledger {
    pub(crate) fn outline(&self, handles: &impl HandleList) -> Outline {
        let Self { slots, columns, waiting, orphans } = self;
        let life = |handle| Life { handle, provenance: as_saved(self.provenance_of(handle)) };
        let live: Vec<_> = slots.live_handles(handles).map(life).collect();
        let mut positions = alloc::vec![0; slots.count()];
        live.iter().zip(0..).for_each(|(life, position)| positions[life.handle.index()] = position);
        let position_of = |slot: usize| positions[slot];
        let mut timers = Vec::new();
        columns.timers.in_firing_order(&mut Vec::new(), |slot, left| {
            timers.push(TimerOutline { position: position_of(slot), left });
        });
        let order = &columns.spawn_order;
        Outline {
            tag: slots.tag(),
            first_generation: slots.first_generation,
            live,
            future_handles: slots.future_handles(handles).collect(),
            retired_slots: slots.retired().map(|slot| slot as u32).collect(),
            timers,
            recycles: order.is_kept(),
            spawn_order: order.oldest_first().map(position_of).collect(),
            waiting: waiting
                .iter()
                .map(|&it| ReleasedEntry { provenance: as_saved(it.provenance), ..it })
                .collect(),
            orphans: orphans.iter().copied().collect(),
        }
    }

    /// Builds the ledger and the list of handles for a pool that is not `in_place`. The outline
    /// must obey the rules in `save/validate.rs`. `prefabs` is the number of prefabs in the pool.
    #[cfg(feature = "serde")]
    pub(crate) fn from_outline(outline: &Outline, prefabs: usize) -> (Self, Vec<Handle<()>>) {
        let Outline { tag, live, retired_slots, timers, recycles, spawn_order, .. } = outline;
        let slot_at = |position: u32| live[position as usize].handle.index();

        let future = &outline.future_handles;
        let listed = live.iter().map(|life| life.handle).chain(future.iter().copied());
        let count = live.len() + future.len() + retired_slots.len();

        let (mut ledger, mut handles) = (Self::new(*tag, false), Vec::new());
        ledger.slots.fill(&mut handles, listed, live.len(), count);
        ledger.slots.first_generation = outline.first_generation;
        ledger.set_prefab_count(prefabs);
        if !timers.is_empty() {
            ledger.use_timers();
        }

        let columns = &mut ledger.columns;
        live.iter().for_each(|life| {
            columns.membership.record(life.handle.index(), life.provenance.source)
        });
        timers.iter().for_each(|timer| columns.timers.start(slot_at(timer.position), timer.left));
        if *recycles {
            columns
                .spawn_order
                .keep(ledger.slots.count(), spawn_order.iter().copied().map(slot_at));
        }
        outline.waiting.iter().for_each(|&entry| ledger.waiting.push(entry));
        outline.orphans.iter().for_each(|&orphan| ledger.orphans.push(orphan));
        (ledger, handles)
    }
}

/// The provenance as an outline holds it. A prefab's edition (the version of its template) means
/// nothing outside this run of the game, so it becomes `FIRST`. A plain object's edition is kept,
/// because it marks an object that became plain when its prefab was removed.
fn as_saved(provenance: Provenance) -> Provenance {
    match provenance.source {
        Source::Plain => provenance,
        source => Provenance { source, edition: Edition::FIRST },
    }
}
