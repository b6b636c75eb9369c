//! Helpers for `Vec`s and slices: reserving by total capacity, and borrowing several items mutably
//! at once.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

pub(crate) type Reserved = Result<(), TryReserveError>;

/// How many bytes a `SecondaryMap`, or a pool with no `max_live`, may spend on extra slots to fit a
/// handle with a high slot. Extra slots are those beyond twice the map's length or twice the pool's
/// capacity. Without a limit, a handle from a network could demand sixteen million slots.
pub(crate) const REACH_IN_BYTES: usize = 256 << 20;

/// Makes room in `items` for `total` items in all. `Vec`'s own methods take an increment instead.
pub(crate) fn reserve_total<T>(items: &mut Vec<T>, total: usize) -> Reserved {
    items.try_reserve_exact(total.saturating_sub(items.len()))
}

/// Borrows the items at `indices` mutably. Returns `None` if an index is repeated or out of range.
///
/// This stands in for `slice::get_disjoint_mut`, which needs Rust 1.86.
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
