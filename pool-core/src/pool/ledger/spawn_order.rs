//! The order in which the live objects were spawned, for a pool that recycles its oldest.

use super::column::{Column, PerSlot, Storage};
use crate::util::list::{Links, List};

/// A linked list of slots.
///
/// Invariant: while the order is kept, the list holds every live slot, oldest first.
#[derive(Default)]
pub(crate) struct SpawnOrder {
    links: PerSlot<Links>,
    list: List,
}

impl SpawnOrder {
    pub(crate) fn is_kept(&self) -> bool {
        self.links.is_in_use()
    }

    /// Starts keeping the order. `slots` is the number of slots, and `oldest_first` yields the live
    /// ones.
    pub(super) fn keep(&mut self, slots: usize, oldest_first: impl Iterator<Item = usize>) {
        self.links.start_using(slots);
        oldest_first.for_each(|slot| self.push(slot));
    }

    pub(super) fn discard(&mut self) {
        self.links.stop_using();
        self.list = List::default();
    }

    #[inline(always)]
    pub(crate) fn oldest(&self) -> Option<usize> {
        self.list.first()
    }

    pub(crate) fn oldest_first(&self) -> impl Iterator<Item = usize> {
        self.list.iter(&self.links)
    }

    /// Records `slot` as the newest spawn, if the order is kept.
    #[inline(always)]
    pub(super) fn push(&mut self, slot: usize) {
        if slot < self.links.len() {
            self.list.push(&mut self.links, slot);
        }
    }
}

impl Column for SpawnOrder {
    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.links
    }

    #[inline(always)]
    fn forget(&mut self, slot: usize) {
        if slot < self.links.len() {
            self.list.remove(&mut self.links, slot);
        }
    }

    fn copy_from(&mut self, other: &Self) {
        self.links.copy_from(&other.links);
        self.list = other.list;
    }
}
