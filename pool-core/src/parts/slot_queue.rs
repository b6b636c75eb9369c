//! A first-in, first-out queue of slots, which any slot can leave in O(1).

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::iter;

use super::{cell, reserve_total};

const END: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Links {
    earlier: u32,
    later: u32,
}

/// A doubly linked list through a column. The links of a slot that is not queued mean nothing.
pub(crate) struct SlotQueue {
    links: Vec<Links>,
    first: u32,
    last: u32,
}

impl SlotQueue {
    pub(crate) const fn new() -> Self {
        Self { links: Vec::new(), first: END, last: END }
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<usize> {
        linked(self.first)
    }

    #[inline]
    pub(crate) fn last(&self) -> Option<usize> {
        linked(self.last)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        iter::successors(self.first(), |&slot| linked(self.links[slot].later))
    }

    /// Adds a slot that is not queued.
    #[inline]
    pub(crate) fn push(&mut self, slot: usize) {
        *cell(&mut self.links, slot) = Links { earlier: self.last, later: END };
        *self.link_after(self.last) = slot as u32;
        self.last = slot as u32;
    }

    /// Removes a slot that is queued.
    #[inline]
    pub(crate) fn remove(&mut self, slot: usize) {
        let Links { earlier, later } = self.links[slot];
        *self.link_after(earlier) = later;
        *self.link_before(later) = earlier;
    }

    // `END` is beyond the column, so its links are the queue's own two ends.

    #[inline]
    fn link_after(&mut self, slot: u32) -> &mut u32 {
        self.links.get_mut(slot as usize).map_or(&mut self.first, |links| &mut links.later)
    }

    #[inline]
    fn link_before(&mut self, slot: u32) -> &mut u32 {
        self.links.get_mut(slot as usize).map_or(&mut self.last, |links| &mut links.earlier)
    }

    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        reserve_total(&mut self.links, slots)
    }
}

#[inline]
fn linked(link: u32) -> Option<usize> {
    (link != END).then_some(link as usize)
}
