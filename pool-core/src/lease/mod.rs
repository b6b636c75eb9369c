//! Scratch objects that one scope owns.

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

/// Borrows a fresh `T` from a process-wide [`Recycler`] with the default `max_idle`. It goes back,
/// with its buffers, when the lease drops. O(1), and once warm it neither locks nor allocates.
///
/// The object outlives your scope, so it cannot hold a borrow: lease indices or handles instead.
/// One that has grown huge stays so, and a huge map is slow to clear: [discard](Lease::discard) it,
/// or call [`trim_leases`].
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

/// Drops the idle objects of [`lease`], of every type: after a spike, or between levels.
///
/// Each other thread keeps up to 8 of a type, until it calls this too or ends.
pub fn trim_leases() {
    LENDERS.values().for_each(|lender| lender.trim_to(0));
}
