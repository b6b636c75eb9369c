//! The two-way map between handles and positions.

use alloc::vec::Vec;

use crate::handle::{Handle, MAX_SLOTS, Tag};
use crate::util::{Reserved, reserve_total};

/// No handle has generation 0, so none matches this entry.
const RETIRED: u64 = 0;

/// Invariant: `table[handles[p].index()] == handles[p].to_bits() ^ p` for every position `p`, and
/// every other entry of `table` is `RETIRED`.
///
/// So `entry ^ handle` is the position if the tag and generation match, and far out of range if
/// not: one comparison checks everything.
///
/// Slots are added only when a spawn needs one, never by prewarming, so that handles depend on the
/// spawns and releases alone.
pub(crate) struct Slots<T> {
    table: Vec<u64>,
    /// The handles of the live objects, then the handles to give out next.
    handles: Vec<Handle<T>>,
    live: usize,
    tag: Tag,
}

impl<T> Slots<T> {
    pub(crate) fn new(tag: Tag) -> Self {
        Self { table: Vec::new(), handles: Vec::new(), live: 0, tag }
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.table.clone_from(&other.table);
        self.handles.clone_from(&other.handles);
        (self.live, self.tag) = (other.live, other.tag);
    }

    /// How many slots have ever been used.
    pub(crate) fn count(&self) -> usize {
        self.table.len()
    }

    pub(crate) fn capacity(&self) -> usize {
        self.table.capacity()
    }

    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    #[inline]
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    #[inline]
    pub(crate) fn live_handles(&self) -> &[Handle<T>] {
        &self.handles[..self.live]
    }

    pub(crate) fn future_handles(&self) -> &[Handle<T>] {
        &self.handles[self.live..]
    }

    pub(crate) fn retired(&self) -> impl Iterator<Item = usize> {
        (0..self.table.len()).filter(|&slot| self.table[slot] == RETIRED)
    }

    /// How many slots it takes to have `live` objects at once, retired slots included.
    pub(crate) fn needed_for(&self, live: usize) -> usize {
        self.table.len() + live.saturating_sub(self.handles.len())
    }

    /// The position of a live handle. For any other handle, a number that is not below `live`.
    #[inline]
    pub(crate) fn candidate_position(&self, handle: Handle<T>) -> Option<usize> {
        usize::try_from(self.table.get(handle.index())? ^ handle.to_bits()).ok()
    }

    #[inline]
    pub(crate) fn position(&self, handle: Handle<T>) -> Option<usize> {
        self.candidate_position(handle).filter(|&position| position < self.live)
    }

    /// The position of the handle that `slot` has now.
    #[inline]
    pub(crate) fn position_of_slot(&self, slot: usize) -> usize {
        (self.table[slot] as usize ^ slot) & MAX_SLOTS
    }

    /// The handle of a live slot, and its position.
    #[inline(always)]
    pub(crate) fn occupant(&self, slot: usize) -> (Handle<T>, usize) {
        let position = self.position_of_slot(slot);
        (self.handles[position], position)
    }

    /// The handle that the next spawn gives out, if a slot is free.
    #[inline]
    pub(crate) fn upcoming(&self) -> Option<Handle<T>> {
        self.handles.get(self.live).copied()
    }

    /// Adds a slot for the upcoming handle, unless there are as many as can be.
    pub(super) fn add(&mut self) -> Option<()> {
        (self.table.len() < MAX_SLOTS).then(|| {
            let handle = Handle::first_life(self.table.len(), self.tag);
            self.table.push(entry(handle, self.handles.len()));
            self.handles.push(handle);
        })
    }

    /// Makes the upcoming handle live. `position` is [`Self::live`], passed in to spare a load.
    #[inline]
    pub(crate) fn occupy(&mut self, position: usize) {
        self.live = position + 1;
    }

    /// Kills the live `handle` at `position`, and moves the last live handle there.
    #[inline(always)]
    pub(crate) fn vacate(&mut self, handle: Handle<T>, position: usize) {
        // Slices first: through `self`, every store would make the next one reload its pointer.
        let (table, handles) = (&mut self.table[..], &mut self.handles[..]);
        let last = self.live - 1;
        self.live = last;
        place(table, handles, handles[last], position);
        match handle.next_life() {
            Some(next) => place(table, handles, next, last),
            None => self.retire(handle.index(), last),
        }
    }

    /// Has the next spawn give out this future handle.
    pub(crate) fn make_upcoming(&mut self, handle: Handle<T>) {
        self.swap(self.live, self.position_of_slot(handle.index()));
    }

    /// Kills a future handle.
    pub(crate) fn skip(&mut self, handle: Handle<T>) {
        self.make_upcoming(handle);
        self.skip_upcoming();
    }

    /// Kills the upcoming handle without its ever being live.
    pub(crate) fn skip_upcoming(&mut self) {
        let position = self.live;
        self.occupy(position);
        self.vacate(self.handles[position], position);
    }

    #[cold]
    fn retire(&mut self, slot: usize, position: usize) {
        self.table[slot] = RETIRED;
        self.handles.swap_remove(position);
        if let Some(&moved) = self.handles.get(position) {
            self.place(moved, position);
        }
    }

    fn place(&mut self, handle: Handle<T>, position: usize) {
        place(&mut self.table, &mut self.handles, handle, position);
    }

    pub(crate) fn swap(&mut self, a: usize, b: usize) {
        let (at_a, at_b) = (self.handles[a], self.handles[b]);
        self.place(at_a, b);
        self.place(at_b, a);
    }

    /// The live handles to shuffle, and a way to ask where each was. The table is out of date until
    /// [`Self::confirm_order`] or [`Self::revert_order`].
    pub(crate) fn reorder(&mut self) -> (&mut [Handle<T>], impl Fn(Handle<T>) -> usize) {
        let table = &self.table;
        let old_position = |handle: Handle<T>| (table[handle.index()] ^ handle.to_bits()) as usize;
        (&mut self.handles[..self.live], old_position)
    }

    /// Accepts the new order, and calls `swap` with the positions that bring the objects into it.
    pub(crate) fn confirm_order(&mut self, mut swap: impl FnMut(usize, usize)) {
        // Each cycle of the permutation is walked once; a finished position points to itself.
        for start in 0..self.live {
            let mut position = start;
            loop {
                let handle = self.handles[position];
                let was = self.position_of_slot(handle.index());
                self.place(handle, position);
                if was == start {
                    break;
                }
                swap(position, was);
                position = was;
            }
        }
    }

    pub(crate) fn revert_order(&mut self) {
        for position in 0..self.live {
            loop {
                let home = self.position_of_slot(self.handles[position].index());
                if home == position {
                    break;
                }
                self.handles.swap(position, home);
            }
        }
    }

    /// Fills an empty map. With the `retired` slots, `handles` must name each slot once.
    #[cfg(feature = "serde")]
    pub(super) fn fill(
        &mut self,
        handles: impl Iterator<Item = Handle<T>>,
        live: usize,
        retired: usize,
    ) {
        self.live = live;
        self.handles.extend(handles);
        self.table.resize(self.handles.len() + retired, RETIRED);
        for position in 0..self.handles.len() {
            self.place(self.handles[position], position);
        }
    }

    pub(super) fn reserve(&mut self, slots: usize) -> Reserved {
        reserve_total(&mut self.table, slots)?;
        reserve_total(&mut self.handles, slots)
    }

    pub(super) fn shrink_to(&mut self, slots: usize) {
        self.table.shrink_to(slots);
        self.handles.shrink_to(slots);
    }
}

#[inline(always)]
fn place<T>(table: &mut [u64], handles: &mut [Handle<T>], handle: Handle<T>, position: usize) {
    handles[position] = handle;
    table[handle.index()] = entry(handle, position);
}

#[inline]
fn entry<T>(handle: Handle<T>, position: usize) -> u64 {
    handle.to_bits() ^ position as u64
}
