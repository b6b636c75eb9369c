//! Leases: scratch objects that one scope borrows, and that go back for reuse when it ends.
//!
//! A `Lender` keeps the idle objects of one type. A lease looks for an object in three stores,
//! fastest first: the object that this thread last gave back to the lender (`front.rs`), the
//! thread's small cache (`thread_cache.rs`), and a stack that all threads share (`shared.rs`).

mod front;
pub(crate) mod guard;
mod lender;
pub(crate) mod recycler;
mod shared;
mod thread_cache;

use core::any::TypeId;

use self::guard::Lease;
use self::lender::Lender;
use crate::object::reset::{Fresh, Reset};
use crate::object::survey::require_honoured_defaults;
use crate::util::shared_type_map::SharedTypeMap;

static LENDERS: SharedTypeMap<Lender> = SharedTypeMap::new();

/// Borrows a fresh `T` from a process-wide [`Recycler`](crate::Recycler) with the default
/// `max_idle`. The object goes back, with its buffers, when the lease drops. O(1). Each thread
/// keeps up to 8 idle objects of each type, and leasing one of those neither locks nor allocates.
///
/// The object outlives your scope, so it cannot hold a borrow. Store indices or handles in it
/// instead.
///
/// An object that has grown huge stays huge, and a huge map is slow to clear. To get rid of one,
/// [discard](Lease::discard) it or call [`trim_leases`].
///
/// ```
/// for frame in 0..3 {
///     let mut hits = pool_core::lease::<Vec<u32>>();
///     assert!(hits.is_empty());
///     assert_eq!(hits.capacity() >= 100, frame > 0);
///     hits.extend(0..100);
/// }
/// ```
///
/// # Panics
///
/// If the type has a [`Default` that would be ignored](crate::ConfigError::IgnoredDefault).
#[inline]
pub fn lease<T: Reset + Fresh + Send + 'static>() -> Lease<'static, T> {
    let lender = LENDERS.get_or_insert_with(TypeId::of::<T>(), || {
        require_honoured_defaults(T::__survey);
        Lender::new()
    });
    Lease::new(lender.take_or(T::fresh), lender)
}

/// Drops the idle objects that [`lease`] keeps, of every type. Call it after a spike, or between
/// levels.
///
/// Other threads each keep up to 8 objects of each type, until they also call this or end.
pub fn trim_leases() {
    LENDERS.values().for_each(|lender| lender.trim_to(0));
}
