//! The slots of a packed pool: a two-way map between handles and positions.

use alloc::vec::Vec;
use core::ops::Range;

use crate::handle::{Handle, MAX_SLOTS};

/// No handle has generation 0, so none matches this entry.
const RETIRED: u64 = 0;

/// The handles of the live objects, then the handles to give out next.
///
/// A pool lends them out as a slice of typed handles, so they are kept beside its objects, and the
/// ledger borrows them.
pub(crate) trait HandleList {
    fn handle_at(&self, position: usize) -> Handle<()>;
    /// The position may be one past the end.
    fn put_handle(&mut self, position: usize, handle: Handle<()>);
    fn pop_handle(&mut self);
}

/// Invariant: `table[handles[p].index()] == handles[p].to_bits() ^ p` for every position `p` of the
/// [`HandleList`], and every other entry of `table` is `RETIRED`.
///
/// So `entry ^ handle` is the position if the tag and generation match, and far out of range if
/// not: one comparison checks everything.
#[derive(Default)]
pub(crate) struct Packed {
    pub(super) table: Vec<u64>,
}

impl Packed {
    /// The position of a live handle. For any other of a slot that there is, a number that is not
    /// below that of the live objects.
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

    /// The live or future handle of a slot, unless that is retired.
    #[inline]
    pub(super) fn handle_of(&self, slot: usize) -> Option<Handle<()>> {
        Handle::from_bits(self.table[slot] ^ self.position_of_slot(slot) as u64)
    }

    /// Kills the live `handle` at `position`, and moves the `last` live handle there. The slot's next
    /// handle takes the place of that one.
    #[inline(always)]
    pub(super) fn vacate<T>(
        &mut self,
        handles: &mut [Handle<T>],
        handle: Handle<()>,
        position: usize,
        last: usize,
    ) {
        // A slice first: through `self`, every store would make the next one reload its pointer.
        let table = &mut self.table[..];
        let (moved, next) = (handles[last], handle.next_life().unwrap_or(handle));
        handles[position] = moved;
        table[moved.index()] = entry(moved.cast(), position);
        handles[last] = next.cast();
        table[next.index()] = entry(next, last);
    }

    /// Adds retired slots, or cuts off the last, until there are so many.
    pub(super) fn cover(&mut self, slots: usize) {
        self.table.resize(slots, RETIRED);
    }

    /// Retires the slot that is at `position` among the handles, which end at `last`.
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

    /// Takes the slots from this one on out of the `future` handles. The others keep their order.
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

    /// Accepts the order that the live `handles` have been shuffled into, and calls `swap` with the
    /// positions that bring the objects into it. Until then, the table says where each was.
    pub(crate) fn confirm_order<T>(
        &mut self,
        handles: &[Handle<T>],
        mut swap: impl FnMut(usize, usize),
    ) {
        // Each cycle of the permutation is walked once; a finished position points to itself.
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

    /// Puts shuffled `handles` back where they were.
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
