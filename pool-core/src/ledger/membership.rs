//! Which live object came from which prefab.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::column::{Cells, Column, Storage};
use crate::prefab::Source;

/// Invariant: the counts agree with the cells, and a slot that is not live has no prefab.
#[derive(Default)]
pub(crate) struct Membership {
    /// The prefab's index plus one.
    of_slot: Cells<Option<NonZeroU32>>,
    live_of_prefab: Vec<u32>,
    live: usize,
}

impl Membership {
    /// The live objects of all prefabs.
    #[inline]
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    pub(crate) fn live_of(&self, prefab: usize) -> usize {
        self.live_of_prefab[prefab] as usize
    }

    #[inline]
    pub(crate) fn source_of(&self, slot: usize) -> Source {
        let cell = self.of_slot.get(slot).copied().flatten();
        cell.map_or(Source::Plain, |number| Source::Prefab(number.get() as usize - 1))
    }

    /// Any prefab beyond the new count must have no live objects.
    pub(super) fn set_prefab_count(&mut self, prefabs: usize, slots: usize) {
        self.live_of_prefab.resize(prefabs, 0);
        if prefabs > 0 { self.of_slot.start_using(slots) } else { self.of_slot.stop_using() }
    }

    #[inline]
    pub(super) fn record(&mut self, slot: usize, source: Source) {
        if let Source::Prefab(prefab) = source {
            self.of_slot[slot] = NonZeroU32::new(prefab as u32 + 1);
            self.live_of_prefab[prefab] += 1;
            self.live += 1;
        }
    }

    /// Gives every prefab a new index, below `prefabs`.
    pub(super) fn renumber(&mut self, prefabs: usize, new: impl Fn(Source) -> Source) {
        self.live_of_prefab.clear();
        self.live_of_prefab.resize(prefabs, 0);
        self.live = 0;
        for slot in 0..self.of_slot.len() {
            let source = new(self.source_of(slot));
            self.of_slot[slot] = None;
            self.record(slot, source);
        }
    }
}

impl Column for Membership {
    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.of_slot
    }

    #[inline(always)]
    fn forget(&mut self, slot: usize) {
        if let Source::Prefab(prefab) = self.source_of(slot) {
            self.of_slot[slot] = None;
            self.live_of_prefab[prefab] -= 1;
            self.live -= 1;
        }
    }

    fn copy_from(&mut self, other: &Self) {
        self.of_slot.copy_from(&other.of_slot);
        self.live_of_prefab.clone_from(&other.live_of_prefab);
        self.live = other.live;
    }
}
