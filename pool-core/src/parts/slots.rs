//! The two-way map between handles and positions.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use super::reserve_total;
use crate::handle::{Handle, MAX_SLOTS, Tag};
use crate::unwind::OnUnwind;

/// No handle has generation 0, so none matches this entry.
const RETIRED: u64 = 0;

/// Invariant: `table[handles[p].slot()] == handles[p].to_bits() ^ p` for every position `p`, and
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
    pub(crate) fn unchecked_position(&self, handle: Handle<T>) -> Option<usize> {
        usize::try_from(self.table.get(handle.slot())? ^ handle.to_bits()).ok()
    }

    #[inline]
    pub(crate) fn position(&self, handle: Handle<T>) -> Option<usize> {
        self.unchecked_position(handle).filter(|&position| position < self.live)
    }

    /// The position of the handle that `slot` has now.
    #[inline]
    pub(crate) fn position_of_slot(&self, slot: usize) -> usize {
        (self.table[slot] as usize ^ slot) & MAX_SLOTS
    }

    /// The handle that the next spawn gives out, if a slot is free.
    #[inline]
    pub(crate) fn upcoming(&self) -> Option<Handle<T>> {
        self.handles.get(self.live).copied()
    }

    /// Makes sure of an upcoming handle, unless every slot is live or retired.
    pub(crate) fn provide_upcoming(&mut self) -> Option<Handle<T>> {
        if self.upcoming().is_none() && self.table.len() < MAX_SLOTS {
            let handle = Handle::first_life(self.table.len(), self.tag);
            self.table.push(entry(handle, self.live));
            self.handles.push(handle);
        }
        self.upcoming()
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
        let (table, live) = (&mut self.table[..], &mut self.handles[..self.live]);
        let last = live.len() - 1;
        self.live = last;
        place(table, live, live[last], position);
        match handle.next_life() {
            Some(next) => place(table, live, next, last),
            None => self.retire(handle.slot(), last),
        }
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

    /// Sorts the live handles and `objects` together, stably and without allocating.
    pub(crate) fn sort<K: Ord>(&mut self, objects: &mut [T], mut key: impl FnMut(&T) -> K) {
        // Only the handles move while user code runs. The table still says where each one was,
        // which finds its object, breaks ties, and undoes the sort after a panic.
        let mut guard = OnUnwind::new(self, Self::move_handles_back);
        let Self { table, handles, live, .. } = &mut *guard;
        handles[..*live].sort_unstable_by_key(|handle| {
            let was = (table[handle.slot()] ^ handle.to_bits()) as usize;
            (key(&objects[was]), was)
        });
        guard.disarm();

        // Each cycle of the permutation is walked once; a finished position points to itself.
        for start in 0..self.live {
            let mut position = start;
            loop {
                let handle = self.handles[position];
                let was = self.position_of_slot(handle.slot());
                self.place(handle, position);
                if was == start {
                    break;
                }
                objects.swap(position, was);
                position = was;
            }
        }
    }

    fn move_handles_back(&mut self) {
        for position in 0..self.live {
            loop {
                let home = self.position_of_slot(self.handles[position].slot());
                if home == position {
                    break;
                }
                self.handles.swap(position, home);
            }
        }
    }

    /// Replaces everything. With the `retired` slots, `handles` must name each slot once.
    pub(crate) fn restore(
        &mut self,
        tag: Tag,
        handles: impl Iterator<Item = Handle<T>>,
        live: usize,
        retired: usize,
    ) {
        (self.tag, self.live) = (tag, live);
        self.handles.clear();
        self.handles.extend(handles);
        self.table.clear();
        self.table.resize(self.handles.len() + retired, RETIRED);
        for position in 0..self.handles.len() {
            self.place(self.handles[position], position);
        }
    }

    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        reserve_total(&mut self.table, slots)?;
        reserve_total(&mut self.handles, slots)
    }
}

#[inline(always)]
fn place<T>(table: &mut [u64], handles: &mut [Handle<T>], handle: Handle<T>, position: usize) {
    handles[position] = handle;
    table[handle.slot()] = entry(handle, position);
}

#[inline]
fn entry<T>(handle: Handle<T>, position: usize) -> u64 {
    handle.to_bits() ^ position as u64
}
