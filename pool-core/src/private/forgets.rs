//! The probes that find out whether any of a field's value from one life survives a reset.
//!
//! If nothing survives in any field, a pool's prefabs can share their idle objects. A probe that
//! wrongly said that nothing survives would let one prefab's values reach an object that is spawned
//! from no prefab. So in every doubtful case, the probes assume that something survives.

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
    /// Here `T` is not `Reset`, so the field is overwritten unless it is a collection, which is
    /// cleared in place. Any type that needs a drop might be a collection.
    const __IS_ASSIGNED: bool = !mem::needs_drop::<T>();
}

impl<T> ElseSilent<T> for Field<T> {}

/// Whether any idle `T` can be reused for any prefab. `forgets_all` says that no value survives a
/// reset. A type that needs a drop may have buffers, which each prefab keeps for its own reuse.
pub const fn are_idle_alike<T>(forgets_all: bool) -> bool {
    forgets_all && !mem::needs_drop::<T>()
}
