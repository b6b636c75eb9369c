//! Reordering the live objects, while every handle goes on naming its own.

use core::cmp::Ordering;

use super::Pool;
use crate::unwind::OnUnwind;

/// # Order
impl<T> Pool<T> {
    /// Sorts the live objects, for drawing in order. Every handle still names its object.
    ///
    /// The sort is stable and does not allocate. It calls `key` O(n log n) times, or O(n) if the
    /// pool is sorted already. If `key` panics, the order is unchanged.
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        // Only the handles move while user code runs. Where each one was finds its object, breaks
        // ties, and undoes the sort after a panic.
        let objects = self.stock.objects_mut();
        let mut slots = OnUnwind::new(&mut self.ledger.slots, |slots| slots.revert_order());
        {
            let (handles, old_position) = slots.reorder();
            handles.sort_unstable_by(|&a, &b| {
                let (a, b) = (old_position(a), old_position(b));
                compare(&objects[a], &objects[b]).then(a.cmp(&b))
            });
        }
        slots.disarm();
        self.ledger.slots.confirm_order(|a, b| objects.swap(a, b));
    }
}
