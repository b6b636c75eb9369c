//! The probes that find out whether a reset leaves anything of a field's last life.
//!
//! If it leaves nothing in any field, a pool's prefabs can share their idle objects. A wrong "yes"
//! would let one prefab's values reach a plain spawn, so every doubtful case says "no".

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

    /// An unmarked field that is not `Reset` is assigned a new value, unless it is a collection.
    const __IS_ASSIGNED: bool = !mem::needs_drop::<T>();
}

impl<T> ElseSilent<T> for Field<T> {}

/// Whether the idle objects of `T` are all alike, given whether its reset leaves nothing.
pub const fn are_idle_alike<T>(forgets_all: bool) -> bool {
    forgets_all && !mem::needs_drop::<T>()
}
