//! Scratch objects that one scope owns.

mod front;
mod guard;
mod lender;
mod recycler;
mod shared;
mod thread_cache;

use core::any::TypeId;

pub use self::guard::{Lease, OwnedLease};
use self::lender::Lender;
pub use self::recycler::Recycler;
use crate::type_map::SharedTypeMap;
use crate::{Fresh, Reset};

/// Borrows a fresh `T` from a process-wide [`Recycler`] with the default `max_idle`. It goes back,
/// with its buffers, when the lease drops. O(1), and once warm it neither locks nor allocates.
///
/// The object outlives your scope, so it cannot hold a borrow: lease indices or handles instead.
///
/// ```
/// for frame in 0..3 {
///     let mut hits = pool_core::lease::<Vec<u32>>();
///     assert!(hits.is_empty());
///     assert_eq!(hits.capacity() >= 100, frame > 0);
///     hits.extend(0..100);
/// }
/// ```
#[inline]
pub fn lease<T: Reset + Fresh + Send + 'static>() -> Lease<'static, T> {
    static LENDERS: SharedTypeMap<Lender> = SharedTypeMap::new();

    let lender = LENDERS.get_or_insert_with(TypeId::of::<T>(), Lender::new);
    Lease::new(lender.take_or(T::fresh), lender)
}
