//! The columns that record which template built each live object.

use alloc::vec::Vec;
use core::mem;
use core::num::NonZeroU32;

use super::column::{Column, PerSlot, Storage};
use crate::pool::prefab::source::{Edition, Source};

/// The prefab that each live object comes from.
///
/// Invariant: a slot that is not live has no prefab. `live_of_prefab` counts the slots of each
/// prefab, and `live` is the sum of those counts.
#[derive(Default)]
pub(crate) struct Membership {
    /// The prefab's index plus one, so that `None` takes no extra space.
    of_slot: PerSlot<Option<NonZeroU32>>,
    live_of_prefab: Vec<u32>,
    live: usize,
}

impl Membership {
    /// How many live objects come from any prefab.
    #[inline]
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    pub(crate) fn live_of(&self, prefab: usize) -> usize {
        self.live_of_prefab[prefab] as usize
    }

    pub(super) fn prefab_count(&self) -> usize {
        self.live_of_prefab.len()
    }

    #[inline]
    pub(super) fn source_of(&self, slot: usize) -> Source {
        let number = self.of_slot.get(slot).copied().flatten();
        number.map_or(Source::Plain, |number| Source::Prefab(number.get() as usize - 1))
    }

    /// Sets the number of prefabs. A prefab that this removes must have no live objects.
    pub(super) fn set_prefab_count(&mut self, prefabs: usize, slots: usize) {
        self.live_of_prefab.resize(prefabs, 0);
        if prefabs > 0 { self.of_slot.start_using(slots) } else { self.of_slot.stop_using() }
    }

    #[inline]
    pub(crate) fn record(&mut self, slot: usize, source: Source) {
        if let Source::Prefab(prefab) = source {
            self.of_slot[slot] = NonZeroU32::new(prefab as u32 + 1);
            self.live_of_prefab[prefab] += 1;
            self.live += 1;
        }
    }

    /// Forgets the life in a live `slot`, and returns its source.
    #[inline(always)]
    pub(crate) fn take(&mut self, slot: usize) -> Source {
        let Some(number) = self.of_slot.get_mut(slot).and_then(Option::take) else {
            return Source::Plain;
        };
        let prefab = number.get() as usize - 1;
        self.live_of_prefab[prefab] -= 1;
        self.live -= 1;
        Source::Prefab(prefab)
    }
}

impl Column for Membership {
    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.of_slot
    }

    #[inline(always)]
    fn forget(&mut self, slot: usize) {
        self.take(slot);
    }

    fn copy_from(&mut self, other: &Self) {
        self.of_slot.copy_from(&other.of_slot);
        self.live_of_prefab.clone_from(&other.live_of_prefab);
        self.live = other.live;
    }
}

/// The edition of each live object's template. An edition tells apart the templates that one prefab
/// has had. The column takes no memory until a template has been replaced or removed.
#[derive(Default)]
pub(crate) struct Editions {
    of_slot: PerSlot<Edition>,
    /// How many live objects have an edition other than the first.
    later: usize,
}

impl Editions {
    pub(super) fn are_all_first(&self) -> bool {
        self.later == 0
    }

    /// Whether editions are being recorded. If not, every live object has the first edition, and no
    /// live object comes from a template that has been replaced or removed.
    pub(crate) fn are_in_use(&self) -> bool {
        self.of_slot.is_in_use()
    }

    pub(super) fn start_using(&mut self, slots: usize) {
        self.of_slot.start_using(slots);
    }

    #[inline]
    pub(super) fn of(&self, slot: usize) -> Edition {
        self.of_slot.get(slot).copied().unwrap_or(Edition::FIRST)
    }

    /// Records the edition of a new life. The column must be in use, unless this is the first
    /// edition.
    #[inline]
    pub(super) fn record(&mut self, slot: usize, edition: Edition) {
        if edition != Edition::FIRST {
            self.of_slot[slot] = edition;
            self.later += 1;
        }
    }
}

impl Column for Editions {
    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.of_slot
    }

    #[inline(always)]
    fn forget(&mut self, slot: usize) {
        if self.later > 0 {
            let edition = mem::replace(&mut self.of_slot[slot], Edition::FIRST);
            self.later -= usize::from(edition != Edition::FIRST);
        }
    }

    fn copy_from(&mut self, other: &Self) {
        self.of_slot.copy_from(&other.of_slot);
        self.later = other.later;
    }
}
