//! Reserving and freeing memory.
//!
//! Memory for the bookkeeping is reserved whenever an object is built, so that a spawn that reuses
//! an object, or a release, does not have to allocate. There are two exceptions. A release may have
//! to grow the list of orphans. And a slot that has run out of generations is never used again, so
//! a spawn may have to add a slot in its place.

use super::RawPool;
use super::scratch::Scratch;
use crate::handle::MAX_SLOTS;
use crate::util::vec::{Reserved, reserve_total};

impl RawPool {
    /// Reserves memory for `more` objects, in addition to those that the pool already has.
    #[inline]
    pub(crate) fn make_room(&mut self, more: usize) -> Reserved {
        let needed = self.stock.len().saturating_add(more);
        if needed > self.stock.capacity { self.grow_to(needed) } else { Ok(()) }
    }

    fn grow_to(&mut self, needed: usize) -> Reserved {
        // Doubling the capacity keeps the cost of growth amortised. The capacity stops at
        // `max_live`, unless more than `max_live` objects are needed.
        let limit = Some(self.settings.live_limit()).filter(|&limit| limit >= needed);
        let doubled = self.stock.capacity.saturating_mul(2);
        let capacity = doubled.clamp(needed, limit.unwrap_or(usize::MAX));
        self.reserve(capacity)?;
        self.stock.capacity = capacity;
        Ok(())
    }

    /// Adds slots until the pool has `slots` of them, however few objects it has.
    pub(super) fn add_slots(&mut self, slots: usize) -> Reserved {
        if slots > self.ledger.slots.capacity() {
            let room = slots.max(self.ledger.slots.capacity() * 2).min(MAX_SLOTS);
            self.objects.reserve(if self.is_in_place() { room } else { 0 }, room)?;
            self.ledger.reserve(room)?;
        }
        self.ledger.add_slots(&mut self.objects, slots);
        Ok(())
    }

    /// Reserves enough memory for the pool to own `capacity` objects, both in the `Vec` of objects
    /// and in all the bookkeeping that is in use.
    pub(super) fn reserve(&mut self, capacity: usize) -> Reserved {
        let live = capacity.min(self.settings.live_limit());
        self.objects.reserve(self.stock.cells_for(capacity), self.ledger.slots.needed_for(live))?;
        self.stock.reserve(capacity)?;
        if self.settings.watched {
            self.ledger.waiting.reserve(capacity)?;
        }
        if self.pooled().owns {
            // The number of children is not known yet, so reserve room for one orphan per object.
            self.ledger.orphans.reserve(capacity)?;
            reserve_total(&mut self.scratch.unsettled, capacity.min(1) * Scratch::USUAL_OWNERS)?;
        }
        if let Some(records) = &mut self.trace.active {
            reserve_total(records, self.ledger.slots.needed_for(live))?;
        }
        self.ledger.reserve(live)
    }

    pub(crate) fn shrink_slots(&mut self) {
        self.ledger.shrink_slots(&mut self.objects);
        self.shrink();
    }

    /// Frees the memory of dropped objects, and of bookkeeping that was reserved and never used.
    pub(super) fn shrink(&mut self) {
        self.drop_spare_fillers();
        self.stock.shrink();
        let capacity = self.stock.capacity;
        let live = capacity.min(self.settings.live_limit());
        self.objects.shrink_to(self.stock.cells_for(capacity), self.ledger.slots.needed_for(live));
        self.ledger.shrink_to(live);
        if let Some(records) = self.trace.records_mut() {
            records.truncate(self.ledger.slots.count());
            records.shrink_to(self.ledger.slots.needed_for(live));
        }
        self.ledger.waiting.shrink_to(capacity);
        self.ledger.orphans.shrink_to(capacity);
        self.scratch.shrink_to(capacity);
    }
}
