//! Short [probes](super::probe) for a field that has no `#[reset]` attribute and whose type is
//! spelled like a standard one, such as `String` or `Vec<u8>`. They compile faster than the chains
//! of probes in `unmarked.rs`.
//!
//! Each probe still has a fallback, because the type may only share its name with a standard one,
//! as `chrono::Duration` does.
//!
//! Two of the probes are methods, which spares the compiler from resolving the field's type again.
//! Each relies on the order in which the compiler tries ways to borrow a receiver:
//!
//! - For `(&mut self.name).__reset_standard()`, the compiler first tries `ResetStandard`, which
//!   takes that reference as it is. Only then does it add a second `&mut` for the fallback.
//! - For `default.name.__is_not_default()`, the compiler tries `CompareStandard`, which takes
//!   `&self`, before the fallback, which takes `&mut self`.

use super::probe::Field;
use super::unmarked::HasStartingValue;
use crate::object::reset::{Fresh, Reset};

impl<T: Reset + Fresh> Field<T> {
    #[inline]
    pub fn __standard() -> T {
        T::fresh()
    }
}

/// The fallback for a type that is not both `Reset` and `Fresh`.
pub trait ElseBuildNamesake<T> {
    #[inline]
    fn __standard() -> T
    where
        T: HasStartingValue,
    {
        T::starting_value()
    }
}

impl<T> ElseBuildNamesake<T> for Field<T> {}

pub trait ResetStandard: Reset + Fresh {
    #[inline]
    fn __reset_standard(&mut self) {
        self.reset();
    }
}

impl<T: Reset + Fresh> ResetStandard for T {}

/// The fallback for a type that is not both `Reset` and `Fresh`.
pub trait ElseAssignNamesake<T> {
    fn __reset_standard(&mut self)
    where
        T: HasStartingValue;
}

impl<T> ElseAssignNamesake<T> for &mut T {
    #[inline]
    fn __reset_standard(&mut self)
    where
        T: HasStartingValue,
    {
        **self = T::starting_value();
    }
}

/// A survey (see `object/survey.rs`) uses this trait instead of `__is_ignored` to check the value
/// that the containing type's `Default` gives a field. A field of a standard type starts each life
/// as its own type's `Default`, so comparing with that one value is enough.
pub trait CompareStandard: PartialEq + Default {
    fn __is_not_default(&self) -> bool {
        *self != Self::default()
    }
}

impl<T: PartialEq + Default> CompareStandard for T {}

/// The fallback for a type that cannot be compared with its `Default`.
pub trait ElseAsDefault {
    fn __is_not_default(&mut self) -> bool {
        false
    }
}

impl<T> ElseAsDefault for T {}
