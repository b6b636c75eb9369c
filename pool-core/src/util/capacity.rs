//! Reserving memory by the total that is needed, where `Vec` takes an increment.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

pub(crate) type Reserved = Result<(), TryReserveError>;

/// Gives `items` the capacity for `total` in all.
pub(crate) fn reserve_total<T>(items: &mut Vec<T>, total: usize) -> Reserved {
    items.try_reserve_exact(total.saturating_sub(items.len()))
}
