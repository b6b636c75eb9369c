//! The probes that find out whether any of a field's value from one life survives a reset.
//!
//! A pool's prefabs can share their idle objects only if nothing survives in any field. A probe
//! that wrongly said that nothing survives would let one prefab's values reach an object that is
//! spawned from no prefab. So in every doubtful case, the probes assume that something survives.

use core::mem;

use super::probe::Field;
use crate::object::reset::{Fresh, Reset};

impl<T: Fresh> Field<T> {
    pub const __SAYS_IT_FORGETS: bool = T::__FORGETS_ALL;
}

impl<T: Reset> Field<T> {
    pub const __IS_ASSIGNED: bool = false;
}

/// The fallbacks for the probes above.
pub trait ElseSilent<T> {
    const __SAYS_IT_FORGETS: bool = false;

    /// Whether a reset is sure to overwrite the whole of a field that has no `#[reset]` attribute.
    /// This fallback is used when `T` is not `Reset`. A reset always overwrites such a `T` if it
    /// needs no drop. Otherwise `T` might be a collection, which a reset only clears.
    const __IS_ASSIGNED: bool = !mem::needs_drop::<T>();
}

impl<T> ElseSilent<T> for Field<T> {}

/// Whether prefabs can share their idle `T`s. `forgets_all` says that no value survives a reset. A
/// `T` that needs a drop is never shared, because it may have buffers sized for its own prefab.
pub const fn are_idle_alike<T>(forgets_all: bool) -> bool {
    forgets_all && !mem::needs_drop::<T>()
}
