//! The probes with which a [`Survey`] finds the `Default` values that a pool would ignore, and
//! those that help [`assert_recycles`](crate::assert_recycles) to compare two objects.

use alloc::vec::Vec;

use super::probe::Field;
use crate::object::reset::Fresh;
use crate::object::survey::Survey;
use crate::util::tuples::for_each_tuple;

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
    /// fields that have no reset attribute, separated by spaces. `compare` gets a `T::default()`,
    /// and pushes a flag for each of those fields, which is true if its value would be ignored. It
    /// changes nothing: the `&mut` is only for the fallback `ElseAsDefault` in `standard.rs`.
    pub fn __check_default(
        survey: &mut Survey,
        fields: &'static str,
        compare: fn(&mut T, &mut Vec<bool>),
    ) {
        survey.check_default(core::any::type_name::<T>(), fields, &|is_ignored| {
            compare(&mut T::default(), is_ignored);
        });
    }

    pub fn __default() -> Option<T> {
        Some(T::default())
    }
}

/// The fallback for a type that is not `Default`.
pub trait ElseNoDefault<T> {
    #[inline]
    fn __check_default(_: &mut Survey, _: &'static str, _: fn(&mut T, &mut Vec<bool>)) {}

    fn __default() -> Option<T> {
        None
    }
}

impl<T> ElseNoDefault<T> for Field<T> {}

/// Builds a value, or returns `None` if the type lacks the trait for that.
type Builder<T> = fn() -> Option<T>;

impl<T: PartialEq> Field<T> {
    /// Whether the pool would ignore `value`, which the containing type's `Default` gave a field.
    /// `start` builds the field's starting value, and `default` builds the default of the field's
    /// own type. The answer is true if `value` differs from both. If one of them returns `None`,
    /// only the other is compared. If both do, the answer is false.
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

/// A tuple with one element for each of several fields of an object that `Default` built. For a
/// small primitive field, the element is a copy of the field, which is quicker to compile than a
/// comparison. For any other field, it is the `bool` that a probe returned. Either way, the pool
/// would ignore the field's value unless the element is zero or `false`.
pub trait Findings {
    /// Pushes one flag for each field.
    fn record(self, is_ignored: &mut Vec<bool>);
}

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        impl<$($param: PartialEq + Fresh),*> Findings for ($($param,)*) {
            fn record(self, is_ignored: &mut Vec<bool>) {
                $(is_ignored.push(is_not_zero(&self.$index));)*
            }
        }
    };
}

for_each_tuple!(tuple);

/// Whether a primitive, or an array or tuple of them, differs from its starting value.
pub fn is_not_zero<T: PartialEq + Fresh>(value: &T) -> bool {
    *value != T::fresh()
}

pub fn any_element<E>(array: &mut [E], test: fn(&mut E) -> bool) -> bool {
    array.iter_mut().any(test)
}
