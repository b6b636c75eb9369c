//! The probes behind a [`Survey`], and behind [`assert_recycles`](crate::assert_recycles).

use super::probe::Field;
use crate::object::reset::Fresh;
use crate::object::survey::Survey;

impl<T: Fresh> Field<T> {
    pub fn __survey_part(survey: &mut Survey) {
        T::__survey(survey);
    }

    pub fn __swap_kept(part: &mut T, other: &mut T) {
        part.__swap_kept(other);
    }

    pub fn __fresh() -> Option<T> {
        Some(T::fresh())
    }
}

/// The fallback for a type that is not `Fresh`.
pub trait ElseNotFresh<T> {
    fn __survey_part(_: &mut Survey) {}

    fn __swap_kept(_: &mut T, _: &mut T) {}

    fn __fresh() -> Option<T> {
        None
    }
}

impl<T> ElseNotFresh<T> for Field<T> {}

impl<T: Default> Field<T> {
    /// Records an error if `T::default()` gives a field a value that the pool would ignore. For
    /// example, `Default` sets `health` to 100, but each life starts with 0. `fields` names the
    /// fields that have no reset attribute, separated by spaces. `compare` returns one flag for
    /// each of those fields, which is true if the field's value would be ignored.
    pub fn __check_default<const N: usize>(
        survey: &mut Survey,
        fields: &'static str,
        compare: fn(&T) -> [bool; N],
    ) {
        survey.check_default(core::any::type_name::<T>(), fields, &|is_ignored| {
            is_ignored.copy_from_slice(&compare(&T::default()));
        });
    }

    pub fn __default() -> Option<T> {
        Some(T::default())
    }
}

/// The fallback for a type that is not `Default`.
pub trait ElseNoDefault<T> {
    #[inline]
    fn __check_default<const N: usize>(_: &mut Survey, _: &'static str, _: fn(&T) -> [bool; N]) {}

    fn __default() -> Option<T> {
        None
    }
}

impl<T> ElseNoDefault<T> for Field<T> {}

/// Builds a value, or returns `None` if the type lacks the trait for that.
type Builder<T> = fn() -> Option<T>;

impl<T: PartialEq> Field<T> {
    /// Whether the pool would ignore `value`, which the containing type's `Default` gave a field.
    /// It is true if `value` differs from both the field's starting value and `T::default()`, which
    /// `start` and `default` build. A builder that returns `None` is skipped. If both are skipped,
    /// the answer is false.
    pub fn __is_ignored(value: &T, start: Builder<T>, default: Builder<T>) -> bool {
        // A starting value that changes from one call to the next, such as a new id, proves
        // nothing. So a difference counts only if two calls agree.
        let differs = |build: Builder<T>| {
            build().map(|other| other != *value && build().is_some_and(|again| again == other))
        };
        match differs(default) {
            Some(false) => false,
            from_default => differs(start).or(from_default) == Some(true),
        }
    }
}

/// The fallback for a type whose values cannot be compared.
pub trait ElseNoEquality<T> {
    fn __is_ignored(_: &T, _: Builder<T>, _: Builder<T>) -> bool {
        false
    }
}

impl<T> ElseNoEquality<T> for Field<T> {}

/// Whether `value` differs from its fresh value, which is zero for a number. The derive calls this
/// instead of `__is_ignored` for a primitive, and for each element of an array of primitives.
pub fn is_not_zero<T: PartialEq + Fresh>(value: &T) -> bool {
    *value != T::fresh()
}

pub fn any_element<E>(array: &[E], test: fn(&E) -> bool) -> bool {
    array.iter().any(test)
}
