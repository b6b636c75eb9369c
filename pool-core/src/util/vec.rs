//! Reserving memory by the total that is needed, where `Vec` takes an increment.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

pub(crate) type Reserved = Result<(), TryReserveError>;

/// Gives `items` the capacity for `total` in all.
pub(crate) fn reserve_total<T>(items: &mut Vec<T>, total: usize) -> Reserved {
    items.try_reserve_exact(total.saturating_sub(items.len()))
}

//~ Several mutable borrows from one slice. `slice::get_disjoint_mut` needs Rust 1.86.

/// The items at `indices`, or `None` if an index is repeated or out of range.
#[inline]
pub(crate) fn get_disjoint_mut<T, const N: usize>(
    items: &mut [T],
    indices: [usize; N],
) -> Option<[&mut T; N]> {
    let mut ascending: [usize; N] = core::array::from_fn(|request| request);
    ascending.sort_unstable_by_key(|&request| indices[request]);

    let mut found = [const { None }; N];
    let mut rest = items.iter_mut();
    let mut passed = 0;
    for request in ascending {
        found[request] = Some(rest.nth(indices[request].checked_sub(passed)?)?);
        passed = indices[request] + 1;
    }
    Some(found.map(|item| item.expect("the loop answers every request")))
}
