//! The packed layout: a two-way map between handles and positions. The parent module has a diagram.

use alloc::vec::Vec;
use core::ops::Range;

use crate::handle::{Handle, MAX_SLOTS};

/// The entry in the table for a slot that has no handle. No handle has generation 0, so none
/// matches it.
const RETIRED: u64 = 0;

/// The handles of the live objects, then the handles to give out next.
///
/// A pool lends this list out as a slice of typed handles. So the list is stored beside the
/// objects, where the type is known, and the ledger borrows it through this trait.
pub(crate) trait HandleList {
    fn handle_at(&self, position: usize) -> Handle<()>;
    /// Stores `handle` at `position`. If the position is one past the end, the list grows.
    fn put_handle(&mut self, position: usize, handle: Handle<()>);
    fn pop_handle(&mut self);
}

/// The table that maps each slot to its position.
///
/// Invariant: `table[handles[p].index()] == handles[p].to_bits() ^ p` for every position `p` of the
/// [`HandleList`], and every other entry of `table` is `RETIRED`.
///
/// So `table[h.index()] ^ h.to_bits()` is the position of `h` if its tag and generation match, and
/// is far out of range if they do not, because those two are in the handle's high bits. One
/// comparison with the live count then checks the whole handle.
#[derive(Default)]
pub(crate) struct Packed {
    pub(super) table: Vec<u64>,
}

impl Packed {
    /// The position of the handle's object, if the handle is live. For any other handle the result
    /// is at least the live count, so the caller must compare the two. Returns `None` if the slot
    /// does not exist.
    #[inline]
    pub(crate) fn candidate_position(&self, handle: Handle<()>) -> Option<usize> {
        let position = self.table.get(handle.index())? ^ handle.to_bits();
        Some(usize::try_from(position).unwrap_or(usize::MAX))
    }

    /// The position of the handle that `slot` has now.
    #[inline]
    pub(crate) fn position_of_slot(&self, slot: usize) -> usize {
        (self.table[slot] as usize ^ slot) & MAX_SLOTS
    }

    /// The handle that a slot has now, or will give out next if it is free. A retired slot has
    /// none.
    #[inline]
    pub(super) fn handle_of(&self, slot: usize) -> Option<Handle<()>> {
        Handle::from_bits(self.table[slot] ^ self.position_of_slot(slot) as u64)
    }

    /// Kills the live `handle` at `position`, and fills the gap with the last live handle, which is
    /// at `last`. The freed slot's next handle is stored at `last`, so the next spawn gives it out.
    /// If the slot has no generation left, `handle` itself is stored there, and the caller must
    /// retire the slot.
    #[inline(always)]
    pub(super) fn vacate<T>(
        &mut self,
        handles: &mut [Handle<T>],
        handle: Handle<()>,
        position: usize,
        last: usize,
    ) {
        // Borrow the table as a slice once. With `self.table` at each use, the compiler would read
        // the `Vec`'s pointer from memory again after every write.
        let table = &mut self.table[..];
        let (moved, next) = (handles[last], handle.next_life().unwrap_or(handle));
        handles[position] = moved;
        table[moved.index()] = entry(moved.cast(), position);
        handles[last] = next.cast();
        table[next.index()] = entry(next, last);
    }

    /// Sets the number of slots. A new slot matches no handle until `put` gives it one.
    pub(super) fn cover(&mut self, slots: usize) {
        self.table.resize(slots, RETIRED);
    }

    /// Retires the slot whose handle is at `position`. `last` is the last position in `handles`.
    pub(super) fn retire(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
        position: usize,
        last: usize,
    ) {
        self.swap(handles, position, last);
        self.table[handles.handle_at(last).index()] = RETIRED;
        handles.pop_handle();
    }

    /// Removes the handles of `slot` and of all higher slots, and keeps the rest in order. Only the
    /// positions in `future`, which hold the handles to give out next, are searched.
    pub(super) fn drop_slots_from(
        &mut self,
        slot: usize,
        handles: &mut (impl HandleList + ?Sized),
        future: Range<usize>,
    ) {
        let mut kept = future.start;
        for position in future.clone() {
            let handle = handles.handle_at(position);
            if handle.index() < slot {
                self.put(handles, handle, kept);
                kept += 1;
            }
        }
        (kept..future.end).for_each(|_| handles.pop_handle());
    }

    pub(super) fn put(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
        handle: Handle<()>,
        position: usize,
    ) {
        handles.put_handle(position, handle);
        self.table[handle.index()] = entry(handle, position);
    }

    pub(crate) fn swap(&mut self, handles: &mut (impl HandleList + ?Sized), a: usize, b: usize) {
        let (at_a, at_b) = (handles.handle_at(a), handles.handle_at(b));
        self.put(handles, at_a, b);
        self.put(handles, at_b, a);
    }

    /// Updates the table after the live `handles` have been reordered. It calls `swap` with the
    /// pairs of positions that bring the objects into the same order. This works because the table
    /// still holds each handle's old position.
    pub(crate) fn confirm_order<T>(
        &mut self,
        handles: &[Handle<T>],
        mut swap: impl FnMut(usize, usize),
    ) {
        // Follow each cycle of the permutation once. A finished position maps to itself, so
        // visiting it again does nothing.
        for start in 0..handles.len() {
            let mut position = start;
            loop {
                let handle = handles[position];
                let was = self.position_of_slot(handle.index());
                self.table[handle.index()] = entry(handle.cast(), position);
                if was == start {
                    break;
                }
                swap(position, was);
                position = was;
            }
        }
    }

    /// Undoes a reordering of `handles`, by moving each back to the position that the table has for
    /// it.
    pub(crate) fn revert_order<T>(&self, handles: &mut [Handle<T>]) {
        for position in 0..handles.len() {
            loop {
                let home = self.position_of_slot(handles[position].index());
                if home == position {
                    break;
                }
                handles.swap(position, home);
            }
        }
    }
}

#[inline]
fn entry(handle: Handle<()>, position: usize) -> u64 {
    handle.to_bits() ^ position as u64
}

impl<T> HandleList for Vec<Handle<T>> {
    #[inline]
    fn handle_at(&self, position: usize) -> Handle<()> {
        self[position].cast()
    }

    #[inline]
    fn put_handle(&mut self, position: usize, handle: Handle<()>) {
        match self.get_mut(position) {
            Some(entry) => *entry = handle.cast(),
            None => self.push(handle.cast()),
        }
    }

    #[inline]
    fn pop_handle(&mut self) {
        self.pop();
    }
}
