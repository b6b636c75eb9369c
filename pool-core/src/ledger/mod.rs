//! Who is live, where, until when and in what order.
//!
//! The ledger never sees an object and runs no user code. It is plain data, so a copy of it is a
//! few slice copies.

mod bit_set;
mod column;
mod ended;
mod membership;
mod outline;
mod slots;
mod spawn_order;
mod timers;
mod wheel;

pub(crate) use self::column::Column;
use self::column::Storage;
pub use self::ended::Cause;
pub(crate) use self::ended::{Departure, Orphan, Waiting};
use self::membership::Membership;
pub(crate) use self::outline::Outline;
#[cfg(feature = "serde")]
pub(crate) use self::outline::{Life, TimerOutline};
#[cfg(feature = "serde")]
pub(crate) use self::slots::LATEST_FIRST_GENERATION;
pub(crate) use self::slots::{HandleList, InPlace, Slots, WORD, Word, last_live, slots_of};
use self::spawn_order::SpawnOrder;
#[cfg(feature = "serde")]
pub(crate) use self::timers::SortBuffer;
use self::timers::Timers;
pub(crate) use self::timers::{Deadline, Moment};
pub(crate) use self::wheel::Front;
use crate::handle::{Handle, MAX_SLOTS, Tag};
use crate::prefab::Source;
use crate::util::{Queue, Reserved};

/// Declares the per-slot columns, and all that is done to each of them alike.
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

columns!(timers: Timers, spawn_order: SpawnOrder, membership: Membership);

impl Columns {
    /// Records a life that is beginning.
    #[inline(always)]
    pub(crate) fn record(&mut self, slot: usize, source: Source, deadline: Option<Deadline>) {
        self.timers.record(slot, deadline);
        self.spawn_order.push(slot);
        self.membership.record(slot, source);
    }

    /// Like [`Self::record`], for several plain lives.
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

/// Invariant: each column that is in use has a cell for every slot.
pub(crate) struct Ledger {
    pub(crate) slots: Slots,
    pub(crate) columns: Columns,
    /// One for each of the stock's waiting objects, in the same order.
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

    /// Becomes a copy of `other`, in the memory that it already has.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.slots.copy_from(&other.slots);
        self.columns.copy_from(&other.columns);
        self.waiting.copy_from(&other.waiting);
        self.orphans.copy_from(&other.orphans);
    }

    /// Where the object of a live handle came from.
    #[inline]
    pub(crate) fn source_of(&self, handle: Handle<()>) -> Source {
        self.columns.membership.source_of(handle.index())
    }

    /// How many live and waiting objects come from no prefab.
    #[inline]
    pub(crate) fn plain_in_use(&self) -> usize {
        self.slots.live() - self.columns.membership.live() + self.waiting.plain()
    }

    /// The handle that the next spawn gives out, unless every slot is live or retired.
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

    /// Adds free slots until there are so many.
    #[cold]
    pub(crate) fn add_slots(&mut self, handles: &mut (impl HandleList + ?Sized), slots: usize) {
        self.slots.add_up_to(handles, slots);
        self.columns.storages().for_each(|column| column.cover(slots));
    }

    /// Forgets the free slots above the last that a live or waiting object has.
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

    /// Starts or stops keeping the spawn order. A new one begins as the order of a walk.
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

    pub(crate) fn set_prefab_count(&mut self, prefabs: usize) {
        self.columns.membership.set_prefab_count(prefabs, self.slots.count());
    }

    /// Each live object and then each waiting one, with where it came from.
    pub(crate) fn lives(
        &self,
        handles: &(impl HandleList + ?Sized),
    ) -> impl Iterator<Item = (Handle<()>, Source)> {
        let live = self.slots.live_handles(handles).map(|it| (it, self.source_of(it)));
        live.chain(self.waiting.iter().map(|it| (it.handle, it.source)))
    }

    /// Gives every prefab a `new` index, below `prefabs`.
    pub(crate) fn renumber_prefabs(&mut self, prefabs: usize, new: impl Fn(Source) -> Source) {
        self.waiting.renumber(&new);
        self.columns.membership.renumber(prefabs, new);
    }

    /// Makes room for `live` objects at once.
    pub(crate) fn reserve(&mut self, live: usize) -> Reserved {
        let slots = self.slots.needed_for(live);
        self.slots.reserve(slots)?;
        self.columns.storages().try_for_each(|column| column.reserve(slots))
    }

    /// Frees what `live` objects do not need. Slots that have been used stay, since they remember
    /// the generations.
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
