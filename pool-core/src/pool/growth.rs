//! Capacity. It grows when an object is created, so that it need not when one is used.

use super::Pool;
use crate::capacity::Reserved;
use crate::prefab::Source;

impl<T> Pool<T> {
    /// Makes room to own `more` objects of `source`.
    pub(super) fn make_room(&mut self, source: Source, more: usize) -> Reserved {
        if source != Source::Plain {
            self.stock.reserve_shelves(self.unshelved().saturating_add(more))?;
        }
        let needed = self.stock.len() + more;
        if needed <= self.stock.capacity() {
            return Ok(());
        }
        // Doubling keeps growth amortised, but stops at the limit if that is enough.
        let limit = Some(self.settings.live_limit()).filter(|&limit| limit >= needed);
        let doubled = self.stock.capacity().saturating_mul(2);
        let capacity = doubled.clamp(needed, limit.unwrap_or(usize::MAX));
        self.stock.reserve(capacity, |capacity| {
            self.ledger.reserve(capacity.min(self.settings.live_limit()))
        })
    }

    /// Gives a column that has just come into use, or been overwritten, the pool's capacity.
    pub(super) fn reserve_bookkeeping(&mut self) {
        // Only a head start: whatever is short of memory now grows as it is used.
        let _ = self.ledger.reserve(self.most_live_without_growing());
        let _ = self.stock.reserve_shelves(self.unshelved());
    }

    /// Frees the memory of dropped objects, and of bookkeeping that was reserved and never used.
    pub(super) fn shrink(&mut self) {
        self.stock.shrink(self.unshelved());
        self.ledger.shrink_to(self.most_live_without_growing());
    }

    pub(super) fn most_live_without_growing(&self) -> usize {
        self.stock.capacity().min(self.settings.live_limit())
    }

    /// The objects of prefabs that will need a place on the shelves when they become idle.
    fn unshelved(&self) -> usize {
        self.ledger.columns.membership.live()
    }
}
