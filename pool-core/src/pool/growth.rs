//! Capacity. It grows when an object is created, so that it need not when one is used.

use super::Pool;
use crate::Poolable;
use crate::prefab::Source;
use crate::util::Reserved;

impl<T: Poolable> Pool<T> {
    /// Makes room to own `more` objects of `source`.
    #[inline]
    pub(super) fn make_room(&mut self, source: Source, more: usize) -> Reserved {
        if source != Source::Plain {
            self.stock.reserve_shelves(self.unshelved().saturating_add(more))?;
        }
        let needed = self.stock.len().saturating_add(more);
        if needed > self.stock.capacity() { self.grow_to(needed) } else { Ok(()) }
    }

    fn grow_to(&mut self, needed: usize) -> Reserved {
        // Doubling keeps growth amortised, but stops at the limit if that is enough.
        let limit = Some(self.settings.live_limit()).filter(|&limit| limit >= needed);
        let doubled = self.stock.capacity().saturating_mul(2);
        let capacity = doubled.clamp(needed, limit.unwrap_or(usize::MAX));
        self.stock.reserve(capacity, self.settings.watched)?;
        self.reserve_ledger(capacity)?;
        self.stock.set_capacity(capacity);
        Ok(())
    }

    fn reserve_ledger(&mut self, capacity: usize) -> Reserved {
        if self.settings.watched {
            self.ledger.waiting.reserve(capacity)?;
        }
        if T::__OWNS {
            // A guess: how many children there are is not known until their owners leave.
            self.ledger.orphans.reserve(capacity)?;
        }
        self.ledger.reserve(capacity.min(self.settings.live_limit()))
    }

    /// Gives a column that has just come into use, or been overwritten, the pool's capacity.
    pub(super) fn reserve_bookkeeping(&mut self) {
        // Only a head start: whatever is short of memory now grows as it is used.
        let _ = self.reserve_ledger(self.stock.capacity());
        if self.sources.prefab_count() > 0 {
            let _ = self.stock.reserve_shelves(self.unshelved());
        }
    }

    /// Frees the memory of dropped objects, and of bookkeeping that was reserved and never used.
    pub(super) fn shrink(&mut self) {
        self.stock.shrink(self.unshelved());
        let capacity = self.stock.capacity();
        self.ledger.shrink_to(capacity.min(self.settings.live_limit()));
        self.ledger.waiting.shrink_to(capacity);
        self.ledger.orphans.shrink_to(capacity);
    }

    /// At most so many objects of prefabs will need a place on the shelves when they become idle.
    fn unshelved(&self) -> usize {
        self.ledger.columns.membership.live() + self.ledger.waiting.len()
    }
}
