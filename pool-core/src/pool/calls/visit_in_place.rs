//! The walks of an `in_place` pool that release some objects. They go in slot order.

use super::visit::Entry;
use crate::ledger::{WORD, slots_of};
use crate::{Cause, Handle, Pool, Poolable};

impl<T: Poolable> Pool<T> {
    #[inline]
    pub(super) fn retain_in_place(
        &mut self,
        cause: Cause,
        mut keep: impl FnMut(Handle<T>, &mut T) -> bool,
    ) {
        for word in 0..self.raw.ledger.slots.in_place.words().len() {
            let mut unvisited = self.raw.ledger.slots.in_place.live_in(word);
            self.raw.ledger.slots.in_place.fetch_handles(word + 1);
            'word: while unvisited != 0 {
                // Scanning slices for the next release keeps their loads out of the inner loop.
                let handles = &self.raw.ledger.slots.in_place.handles()[word * WORD..];
                let objects = &mut self.raw.objects.cells[word * WORD..];
                let len = handles.len().min(objects.len());
                let (handles, objects) = (&handles[..len], &mut objects[..len]);
                let index = loop {
                    let index = unvisited.trailing_zeros() as usize;
                    unvisited &= unvisited - 1;
                    if !keep(handles[index].cast(), &mut objects[index]) {
                        break index;
                    } else if unvisited == 0 {
                        break 'word;
                    }
                };
                let slot = word * WORD + index;
                self.leave(self.handle_at(slot), slot, cause);
            }
        }
    }

    pub(super) fn retain_ordered_in_place(
        &mut self,
        mut keep: impl FnMut(Handle<T>, &mut T) -> bool,
    ) {
        let words = 0..self.raw.ledger.slots.in_place.words().len();
        self.raw.ledger.slots.in_place.clear_marks();
        for word in words.clone() {
            for slot in slots_of(word, self.raw.ledger.slots.in_place.live_in(word)) {
                if !keep(self.handle_at(slot), &mut self.raw.objects.cells[slot]) {
                    self.raw.ledger.slots.in_place.mark(slot);
                }
            }
        }
        for word in words {
            for slot in slots_of(word, self.raw.ledger.slots.in_place.words()[word].marked) {
                self.leave(self.handle_at(slot), slot, Cause::Released);
            }
        }
    }

    /// An entry marks the slot of each object that it spawns, and of each sibling that it releases.
    #[inline]
    pub(super) fn update_in_place(&mut self, mut visit: impl FnMut(Entry<'_, T>)) {
        self.raw.ledger.slots.in_place.clear_marks();
        for word in 0..self.raw.ledger.slots.in_place.words().len() {
            for slot in slots_of(word, self.raw.ledger.slots.in_place.live_in(word)) {
                if self.raw.ledger.slots.in_place.words()[word].marked >> (slot % WORD) & 1 == 0 {
                    visit(Entry { pool: self, position: slot, unvisited: &mut (0..0) });
                }
            }
        }
    }
}
