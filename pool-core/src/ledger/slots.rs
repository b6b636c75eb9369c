//! The two-way map between handles and positions.

use alloc::vec::Vec;

use crate::handle::{Handle, MAX_SLOTS, Tag};
use crate::util::{Reserved, reserve_total};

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
///
/// Slots are added only when a spawn needs one, never by prewarming, so that handles depend on the
/// spawns and releases alone.
pub(crate) struct Slots {
    table: Vec<u64>,
    live: usize,
    retired: usize,
    tag: Tag,
}

impl Slots {
    pub(crate) fn new(tag: Tag) -> Self {
        Self { table: Vec::new(), live: 0, retired: 0, tag }
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.table.clone_from(&other.table);
        (self.live, self.retired, self.tag) = (other.live, other.retired, other.tag);
    }

    /// How many slots have ever been used.
    pub(crate) fn count(&self) -> usize {
        self.table.len()
    }

    pub(crate) fn capacity(&self) -> usize {
        self.table.capacity()
    }

    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    #[inline]
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    /// How many slots are neither live nor retired.
    #[inline]
    pub(crate) fn free(&self) -> usize {
        self.table.len() - self.retired - self.live
    }

    pub(crate) fn retired(&self) -> impl Iterator<Item = usize> {
        (0..self.table.len()).filter(|&slot| self.table[slot] == RETIRED)
    }

    /// How many slots it takes to have `live` objects at once, retired slots included.
    pub(crate) fn needed_for(&self, live: usize) -> usize {
        self.table.len().max(live + self.retired)
    }

    /// The position of a live handle. For any other handle, a number that is not below `live`.
    #[inline]
    pub(crate) fn candidate_position(&self, handle: Handle<()>) -> Option<usize> {
        usize::try_from(self.table.get(handle.index())? ^ handle.to_bits()).ok()
    }

    #[inline]
    pub(crate) fn position(&self, handle: Handle<()>) -> Option<usize> {
        self.candidate_position(handle).filter(|&position| position < self.live)
    }

    /// The position of the handle that `slot` has now.
    #[inline]
    pub(crate) fn position_of_slot(&self, slot: usize) -> usize {
        (self.table[slot] as usize ^ slot) & MAX_SLOTS
    }

    /// The handle of a live slot, and its position.
    #[inline]
    pub(crate) fn occupant(&self, slot: usize) -> (Handle<()>, usize) {
        let position = self.position_of_slot(slot);
        let handle = Handle::from_bits(self.table[slot] ^ position as u64);
        (handle.expect("the slot is not retired"), position)
    }

    /// Adds a slot for the upcoming handle, unless there are as many as can be.
    pub(super) fn add(&mut self, handles: &mut (impl HandleList + ?Sized)) -> Option<()> {
        let slot = Some(self.table.len()).filter(|&slot| slot < MAX_SLOTS)?;
        self.table.push(RETIRED);
        self.place(handles, Handle::first_life(slot, self.tag), slot - self.retired);
        Some(())
    }

    /// Makes the upcoming handle live. `position` is [`Self::live`], passed in to spare a load.
    #[inline]
    pub(crate) fn occupy(&mut self, position: usize) {
        self.live = position + 1;
    }

    /// Kills the live `handle` at `position`, and moves the last live handle there. The slot's next
    /// handle becomes the upcoming one. If it has none, the caller must [skip](Self::skip) this one.
    #[inline(always)]
    pub(crate) fn vacate<T>(
        &mut self,
        handles: &mut [Handle<T>],
        handle: Handle<()>,
        position: usize,
    ) {
        // A slice first: through `self`, every store would make the next one reload its pointer.
        let (table, last) = (&mut self.table[..], self.live - 1);
        self.live = last;
        let (moved, next) = (handles[last], handle.next_life().unwrap_or(handle));
        handles[position] = moved;
        table[moved.index()] = entry(moved.cast(), position);
        handles[last] = next.cast();
        table[next.index()] = entry(next, last);
    }

    /// Kills every live handle.
    pub(super) fn vacate_all(&mut self, handles: &mut (impl HandleList + ?Sized)) {
        while self.live > 0 {
            self.live -= 1;
            self.skip(handles, handles.handle_at(self.live));
        }
    }

    /// Has the next spawn give out this future handle.
    pub(crate) fn make_upcoming(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
        handle: Handle<()>,
    ) {
        self.swap(handles, self.live, self.position_of_slot(handle.index()));
    }

    /// Kills a future handle without its ever being live. If it is its slot's last, that is retired.
    #[cold]
    pub(crate) fn skip(&mut self, handles: &mut (impl HandleList + ?Sized), handle: Handle<()>) {
        self.make_upcoming(handles, handle);
        if let Some(next) = handle.next_life() {
            return self.place(handles, next, self.live);
        }
        self.swap(handles, self.live, self.live + self.free() - 1);
        handles.pop_handle();
        self.table[handle.index()] = RETIRED;
        self.retired += 1;
    }

    fn place(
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
        self.place(handles, at_a, b);
        self.place(handles, at_b, a);
    }

    /// Accepts the order that the live `handles` have been shuffled into, and calls `swap` with the
    /// positions that bring the objects into it. Until then, the table says where each was.
    pub(crate) fn confirm_order<T>(
        &mut self,
        handles: &[Handle<T>],
        mut swap: impl FnMut(usize, usize),
    ) {
        // Each cycle of the permutation is walked once; a finished position points to itself.
        for start in 0..self.live {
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
        for position in 0..self.live {
            loop {
                let home = self.position_of_slot(handles[position].index());
                if home == position {
                    break;
                }
                handles.swap(position, home);
            }
        }
    }

    /// Fills an empty map. With the `retired` slots, `handles` must name each slot once.
    #[cfg(feature = "serde")]
    pub(super) fn fill(&mut self, handles: &[Handle<()>], live: usize, retired: usize) {
        (self.live, self.retired) = (live, retired);
        self.table.resize(handles.len() + retired, RETIRED);
        for (position, &handle) in handles.iter().enumerate() {
            self.table[handle.index()] = entry(handle, position);
        }
    }

    pub(super) fn reserve(&mut self, slots: usize) -> Reserved {
        reserve_total(&mut self.table, slots)
    }

    pub(super) fn shrink_to(&mut self, slots: usize) {
        self.table.shrink_to(slots);
    }
}

#[inline]
fn entry(handle: Handle<()>, position: usize) -> u64 {
    handle.to_bits() ^ position as u64
}
