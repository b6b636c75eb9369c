//! The parts that a [`Pool`](crate::Pool) composes. Each keeps its own invariant, and none runs
//! user code while that invariant is broken.

pub(crate) mod prefabs;
pub(crate) mod settings;
pub(crate) mod slot_heap;
pub(crate) mod slot_queue;
pub(crate) mod slots;
pub(crate) mod stats;
pub(crate) mod timers;

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

/// Gives `column` the capacity for `total` items in all.
pub(crate) fn reserve_total<T>(column: &mut Vec<T>, total: usize) -> Result<(), TryReserveError> {
    column.try_reserve_exact(total.saturating_sub(column.len()))
}

/// The cell for `slot` in a side column, which is filled in only as far as it is used.
#[inline]
fn cell<T: Clone + Default>(column: &mut Vec<T>, slot: usize) -> &mut T {
    #[cold]
    fn extend<T: Clone + Default>(column: &mut Vec<T>, slot: usize) {
        column.resize(slot + 1, T::default());
    }

    if slot >= column.len() {
        extend(column, slot);
    }
    &mut column[slot]
}
