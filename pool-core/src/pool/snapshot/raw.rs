//! The part of a snapshot that does not depend on the object type: everything but the objects.

use alloc::vec::Vec;
use core::mem;

use crate::handle::{Handle, Tag};
use crate::pool::layout::in_place::WORD;
use crate::pool::ledger::Ledger;
use crate::pool::ledger::outline::Outline;
use crate::pool::prefab::catalogue::{Catalogue, Label};
use crate::util::vec::{Reserved, reserve_total};

/// A snapshot without its objects.
///
/// Whether the pool is packed or `in_place`, its `Snapshot` keeps the objects in one list with no
/// gaps: first the live ones in the order of iteration, and then the waiting ones. An object's
/// *index* is its position in that list. A *waiting* object has been released from a `watched` pool
/// but not yet drained.
#[derive(Clone)]
pub(crate) struct RawSnapshot {
    pub(crate) ledger: Ledger,
    /// For a packed pool, its [`HandleList`](crate::pool::layout::packed::HandleList).
    pub(crate) handles: Vec<Handle<()>>,
    /// For an `in_place` pool, `ranks[n]` is how many of the first `64 * n` slots are live. With
    /// these counts, `index_of` is O(1).
    pub(crate) ranks: Vec<u32>,
    /// The pool's prefabs, in the order added.
    pub(crate) prefabs: Vec<Label>,
}

impl RawSnapshot {
    /// The snapshot of a pool that has never been used. It does not allocate.
    pub(crate) fn of_unused_pool(tag: Tag) -> Self {
        let ledger = Ledger::new(tag, false);
        Self { ledger, handles: Vec::new(), ranks: Vec::new(), prefabs: Vec::new() }
    }

    /// Copies a pool's ledger and prefab labels. The caller copies the objects and `handles`,
    /// because the pool stores its handles as `Handle<T>`, and `T` is not known here.
    pub(crate) fn copy_from(&mut self, ledger: &Ledger, catalogue: &Catalogue) {
        self.ledger.copy_from(ledger);
        self.count_ranks();
        if !catalogue.labels().eq(&self.prefabs) {
            self.prefabs = catalogue.labels().cloned().collect();
        }
    }

    /// Brings `ranks` in line with the ledger.
    pub(crate) fn count_ranks(&mut self) {
        self.ranks.clear();
        self.ranks.extend(self.ledger.slots.in_place.words().iter().scan(0, |before, word| {
            Some(mem::replace(before, *before + word.live().count_ones()))
        }));
    }

    /// How many objects are live or waiting.
    #[inline]
    pub(crate) fn object_count(&self) -> usize {
        self.ledger.slots.live() + self.ledger.waiting.len()
    }

    /// The live handles, in the order of their indices.
    pub(crate) fn live_handles(&self) -> impl Iterator<Item = Handle<()>> {
        self.ledger.slots.live_handles(&self.handles)
    }

    /// The index of the object, if it is live.
    #[inline]
    pub(crate) fn index_of(&self, handle: Handle<()>) -> Option<usize> {
        let slots = &self.ledger.slots;
        let position = slots.position(handle)?;
        if !slots.is_in_place() {
            return Some(position);
        }
        let before = slots.in_place.live_in(position / WORD) & ((1 << (position % WORD)) - 1);
        Some((self.ranks[position / WORD] + before.count_ones()) as usize)
    }

    /// Whether a handle is live both here and in a pool's `ledger`, and comes from the same prefab
    /// in both.
    pub(crate) fn has_life(
        &self,
        handle: Handle<()>,
        ledger: &Ledger,
        prefabs: &Catalogue,
    ) -> bool {
        let is_live = |ledger: &Ledger| ledger.slots.position(handle).is_some();
        let saved = || {
            self.ledger
                .provenance_of(handle)
                .renumbered(|it| prefabs.match_saved(&self.prefabs, it))
        };
        is_live(&self.ledger)
            && is_live(ledger)
            && saved().source == ledger.provenance_of(handle).source
    }

    /// Takes the prefab at `index` off the list, and gives its objects to the prefab `heir`. With
    /// no heir, they become plain objects that are never reused.
    pub(crate) fn remove_prefab(&mut self, index: usize, heir: Option<usize>) {
        self.prefabs.remove(index);
        self.ledger.renumber_prefabs(self.prefabs.len(), |prefab| {
            let prefab = if prefab == index { heir? } else { prefab };
            Some(prefab - usize::from(prefab > index))
        });
    }

    /// A copy with no waiting objects, for restoring into a pool that is not watched.
    pub(crate) fn without_waiting(&self) -> Self {
        let mut copy = self.clone();
        while copy.ledger.waiting.pop().is_some() {}
        copy
    }

    pub(crate) fn outline(&self) -> Outline {
        self.ledger.outline(&self.handles)
    }

    pub(crate) fn has_room_for(&self, ledger: &Ledger) -> bool {
        self.ledger.slots.capacity() >= ledger.slots.count()
            && self.ledger.waiting.capacity() >= ledger.waiting.len()
            && self.ledger.orphans.capacity() >= ledger.orphans.len()
    }

    /// Reserves room for `live` objects, and for as many waiting objects and orphans as `ledger`
    /// has room for.
    pub(crate) fn reserve_like(&mut self, ledger: &Ledger, live: usize) -> Reserved {
        let slots = ledger.slots.needed_for(live);
        if ledger.slots.is_in_place() {
            reserve_total(&mut self.ranks, slots.div_ceil(WORD))?;
        } else {
            reserve_total(&mut self.handles, slots)?;
        }
        self.ledger.reserve(live)?;
        self.ledger.waiting.reserve(ledger.waiting.capacity())?;
        self.ledger.orphans.reserve(ledger.orphans.capacity())
    }
}
