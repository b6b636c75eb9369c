//! The two halves of a reset: one runs at the release, and the other at the next spawn. The second
//! half evaluates each `#[reset(EXPR)]` whose value may differ from life to life, such as
//! `#[reset(next_id())]`. It does so for the object's own fields, and for those of any nested
//! value whose type derives `Reset` (a *part*).

use core::mem;

use super::probe::Field;
use crate::object::reset::Reset;

/// Runs both halves, for a direct call to `reset`.
#[inline]
pub fn reset_in_halves(value: &mut impl Reset) {
    value.__reset_at_release();
    value.__reset_at_spawn();
}

impl<T: Reset> Field<T> {
    #[inline]
    pub fn __reset_at_spawn(part: &mut T) -> bool {
        part.__reset_at_spawn()
    }

    /// At the release, clears the old value of a `#[reset(EXPR)]` field, if its type needs a drop.
    /// The next spawn will evaluate `EXPR` and overwrite the field, but the idle object should not
    /// hold on to the old value until then. Only the fallback uses the second argument.
    #[inline]
    pub fn __let_go(field: &mut T, _assign_default: fn(&mut T)) {
        if mem::needs_drop::<T>() {
            field.__reset_at_release();
        }
    }
}

/// The fallback for a type that is not `Reset`.
pub trait ElseNoReset<T> {
    #[inline]
    fn __reset_at_spawn(_: &mut T) -> bool {
        false
    }

    #[inline]
    fn __let_go(field: &mut T, assign_default: fn(&mut T)) {
        if mem::needs_drop::<T>() {
            assign_default(field);
        }
    }
}

impl<T> ElseNoReset<T> for Field<T> {}

impl<T: Default> Field<T> {
    #[inline]
    pub fn __assign_default(field: &mut T) {
        *field = T::default();
    }
}

/// The fallback for a type that is not `Default`. It leaves the field as it is.
pub trait ElseKeepValue<T> {
    #[inline]
    fn __assign_default(_: &mut T) {}
}

impl<T> ElseKeepValue<T> for Field<T> {}
