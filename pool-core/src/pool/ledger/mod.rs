//! The *ledger*: a pool's bookkeeping of which handles are live, where their objects are, when they
//! expire, and in what order they were spawned.
//!
//! A *life* is the time from one spawn of an object to its release. A *slot* is the index in a
//! handle. Later lives reuse the slot. A *column* stores one fact for each slot. An object's
//! *provenance* says which template built it, and the object is *plain* if it comes from no prefab.
//!
//! The objects themselves are tracked by the *stock*, in `pool/stock`.
//!
//! The ledger never sees an object and runs no user code. It holds only simple data, so copying it
//! takes a few slice copies.

pub(crate) mod column;
pub(crate) mod ended;
mod membership;
pub(crate) mod outline;
mod spawn_order;
pub(crate) mod timers;
pub(crate) mod wheel;

use self::column::{Column, Storage};
use self::ended::{Orphan, Waiting};
use self::membership::{Editions, Membership};
use self::spawn_order::SpawnOrder;
use self::timers::{Deadline, Timers};
use super::layout::Slots;
use super::layout::packed::HandleList;
use super::prefab::source::{Provenance, Source};
use crate::handle::{Handle, MAX_SLOTS, Tag};
use crate::util::queue::Queue;
use crate::util::vec::Reserved;

/// Declares the `Columns` struct, and the methods that do the same thing to every column.
macro_rules! columns {
    ($($name:ident: $type:ty),*) => {
        #[derive(Default)]
        pub(crate) struct Columns {
            $(pub(crate) $name: $type),*
        }

        impl Columns {
            /// Drops every record of a live slot whose life is ending.
            #[inline(always)]
            pub(crate) fn forget(&mut self, slot: usize) {
                $(self.$name.forget(slot);)*
            }

            fn copy_from(&mut self, other: &Self) {
                $(self.$name.copy_from(&other.$name);)*
            }

            fn storages(&mut self) -> impl Iterator<Item = &mut dyn Storage> {
                [$(self.$name.storage()),*].into_iter()
            }
        }
    };
}

columns!(timers: Timers, spawn_order: SpawnOrder, membership: Membership, editions: Editions);

impl Columns {
    /// Records a life that is beginning.
    #[inline(always)]
    pub(crate) fn record(
        &mut self,
        slot: usize,
        provenance: Provenance,
        deadline: Option<Deadline>,
    ) {
        self.timers.record(slot, deadline);
        self.spawn_order.push(slot);
        self.record_provenance(slot, provenance);
    }

    #[inline(always)]
    fn record_provenance(&mut self, slot: usize, provenance: Provenance) {
        self.membership.record(slot, provenance.source);
        self.editions.record(slot, provenance.edition);
    }

    #[inline]
    fn provenance_of(&self, slot: usize) -> Provenance {
        Provenance { source: self.membership.source_of(slot), edition: self.editions.of(slot) }
    }

    /// Like [`Self::record`], for several plain objects that are spawned together.
    #[inline]
    pub(crate) fn record_run(
        &mut self,
        slots: impl Iterator<Item = usize> + Clone,
        deadline: Option<Deadline>,
    ) {
        self.timers.record_run(slots.clone(), deadline);
        if self.spawn_order.is_kept() {
            slots.for_each(|slot| self.spawn_order.push(slot));
        }
    }
}

/// All the bookkeeping of one pool that a snapshot copies.
///
/// Invariant: each column that is in use has an entry for every slot.
pub(crate) struct Ledger {
    pub(crate) slots: Slots,
    pub(crate) columns: Columns,
    /// One record for each of the stock's waiting objects, in the same order.
    pub(crate) waiting: Waiting,
    pub(crate) orphans: Queue<Orphan>,
}

impl Ledger {
    pub(crate) fn new(tag: Tag, is_in_place: bool) -> Self {
        Self {
            slots: Slots::new(tag, is_in_place),
            columns: Columns::default(),
            waiting: Waiting::new(),
            orphans: Queue::new(),
        }
    }

    /// Makes this ledger a copy of `other`, reusing its memory.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.slots.copy_from(&other.slots);
        self.columns.copy_from(&other.columns);
        self.waiting.copy_from(&other.waiting);
        self.orphans.copy_from(&other.orphans);
    }

    /// Which template built the object of a live handle.
    #[inline]
    pub(crate) fn provenance_of(&self, handle: Handle<()>) -> Provenance {
        self.columns.provenance_of(handle.index())
    }

    /// Whether the pool has never had a prefab, and no live object comes from one. The second check
    /// finds objects of a removed prefab, which a restore can bring in from another pool.
    pub(crate) fn is_all_plain(&self) -> bool {
        self.columns.membership.prefab_count() == 0 && self.columns.editions.are_all_first()
    }

    /// How many live and waiting objects come from no prefab.
    #[inline]
    pub(crate) fn plain_in_use(&self) -> usize {
        self.slots.live() - self.columns.membership.live() + self.waiting.plain()
    }

    /// The handle that the next spawn gives out. A slot is added if none is free. Returns `None` if
    /// the pool already has as many slots as a handle can address.
    #[inline(always)]
    pub(crate) fn provide_upcoming(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
    ) -> Option<Handle<()>> {
        if self.slots.free() == 0 {
            self.add_slots(
                handles,
                Some(self.slots.count() + 1).filter(|&slots| slots <= MAX_SLOTS)?,
            );
        }
        Some(self.slots.upcoming(handles))
    }

    /// Adds free slots until there are `slots` in all.
    #[cold]
    pub(crate) fn add_slots(&mut self, handles: &mut (impl HandleList + ?Sized), slots: usize) {
        self.slots.add_up_to(handles, slots);
        self.columns.storages().for_each(|column| column.cover(slots));
    }

    /// Removes slots from the end. It stops at a slot that belongs to a live or waiting object, is
    /// retired (has run out of generations), or has a generation above `LATEST_FIRST_GENERATION`.
    pub(crate) fn shrink_slots(&mut self, handles: &mut (impl HandleList + ?Sized)) {
        let least = self.waiting.iter().map(|it| it.handle.index() + 1).max().unwrap_or(0);
        self.slots.forget_last_free(handles, least);
        let slots = self.slots.count();
        self.columns.storages().for_each(|column| column.cover(slots));
    }

    /// Kills every live handle.
    pub(crate) fn end_all_lives(&mut self, handles: &mut (impl HandleList + ?Sized)) {
        self.slots.vacate_all(handles, |slot| self.columns.forget(slot));
    }

    /// Starts or stops keeping the spawn order. When it starts, the objects that are already live
    /// count as spawned in iteration order.
    pub(crate) fn keep_spawn_order(
        &mut self,
        is_wanted: bool,
        handles: &(impl HandleList + ?Sized),
    ) {
        let order = &mut self.columns.spawn_order;
        if !is_wanted {
            order.discard();
        } else if !order.is_kept() {
            order.keep(self.slots.count(), self.slots.live_handles(handles).map(Handle::index));
        }
    }

    pub(crate) fn use_timers(&mut self) {
        self.columns.timers.start_using(self.slots.count());
    }

    pub(crate) fn use_editions(&mut self) {
        self.columns.editions.start_using(self.slots.count());
    }

    pub(crate) fn set_prefab_count(&mut self, prefabs: usize) {
        self.columns.membership.set_prefab_count(prefabs, self.slots.count());
    }

    /// The provenance of each live object, and then of each waiting one.
    #[cfg(feature = "serde")]
    pub(crate) fn provenances(
        &self,
        handles: &(impl HandleList + ?Sized),
    ) -> impl Iterator<Item = Provenance> {
        let live = self.slots.live_handles(handles).map(|handle| self.provenance_of(handle));
        live.chain(self.waiting.iter().map(|entry| entry.provenance))
    }

    /// How many live and waiting objects come from this prefab. O(waiting).
    pub(crate) fn in_use_of(&self, prefab: usize) -> usize {
        let waiting =
            self.waiting.iter().filter(|it| it.provenance.source == Source::Prefab(prefab));
        self.columns.membership.live_of(prefab) + waiting.count()
    }

    /// Renumbers the prefabs. `count` is the new number of prefabs. `new_index` maps each old index
    /// to the new one, or to `None` if that prefab has been removed.
    pub(crate) fn renumber_prefabs(
        &mut self,
        count: usize,
        new_index: impl Fn(usize) -> Option<usize>,
    ) {
        let renumbered = |provenance: Provenance| provenance.renumbered(&new_index);
        self.waiting.renumber(renumbered);
        self.use_editions();
        self.set_prefab_count(count.max(self.columns.membership.prefab_count()));
        for slot in 0..self.slots.count() {
            let provenance = renumbered(self.columns.provenance_of(slot));
            self.columns.membership.forget(slot);
            self.columns.editions.forget(slot);
            self.columns.record_provenance(slot, provenance);
        }
        self.set_prefab_count(count);
    }

    /// Reserves enough memory for `live` objects to be live at the same time. It adds no slots.
    pub(crate) fn reserve(&mut self, live: usize) -> Reserved {
        let slots = self.slots.needed_for(live);
        self.slots.reserve(slots)?;
        self.columns.storages().try_for_each(|column| column.reserve(slots))
    }

    /// Frees the memory that is not needed to hold `live` objects. Existing slots stay, because
    /// they remember their generations.
    pub(crate) fn shrink_to(&mut self, live: usize) {
        let slots = self.slots.needed_for(live);
        self.slots.shrink_to(slots);
        self.columns.storages().for_each(|column| column.shrink_to(slots));
    }
}

impl Clone for Ledger {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.slots.tag(), false);
        copy.copy_from(self);
        copy
    }
}
