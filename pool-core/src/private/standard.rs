//! Short [probes](super::probe) for an unmarked field whose type is spelled like a standard one,
//! such as `String` or `Vec<u8>`. They compile faster than the chains in `unmarked.rs`.
//!
//! Each probe still has a fallback, because the type may only share its name with a standard one,
//! as `chrono::Duration` does.
//!
//! Two of the probes are methods, which spares the compiler from resolving the field's type again.
//! Each relies on the order in which the compiler tries ways to borrow a receiver:
//!
//! - For `(&mut self.name).__reset_standard()`, it first looks for a method that takes that
//!   reference as it is. Only then does it add a second reference, which the fallback takes.
//! - For `default.name.__is_not_default()`, it tries `&` before `&mut`, which the fallback takes.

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

/// A survey calls this instead of `__is_ignored`. A standard field starts as its type's `Default`,
/// so one comparison is enough.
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
