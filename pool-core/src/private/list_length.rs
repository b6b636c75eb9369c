//! Finding the length of a field that may be a collection.
//!
//! The inspector limits how much `Debug` text it takes from an object. But the `Debug` of a
//! collection goes through every item, even after the text has reached that limit. So the inspector
//! first asks for the lengths of the object's fields, and does not call `Debug` if one is very
//! long.

use alloc::boxed::Box;
use core::marker::PhantomData;

use super::probe::Field;

/// The probe for a field that can be iterated by reference.
pub struct List<'a, T>(PhantomData<&'a T>);

impl<'a, T: HasLength<'a>> List<'a, T> {
    #[inline]
    pub fn __length(field: &'a T) -> usize {
        field.length()
    }
}

/// The fallback for a field that is not a collection.
pub trait ElseNoList<T> {
    #[inline]
    fn __length(_: &T) -> usize {
        0
    }
}

impl<T> ElseNoList<T> for List<'_, T> {}

/// A collection. This is a trait for the same reason as `YieldsParts` in `children.rs`.
pub trait HasLength<'a> {
    fn length(&'a self) -> usize;
}

impl<'a, T: 'a> HasLength<'a> for T
where
    &'a T: IntoIterator,
{
    #[inline]
    fn length(&'a self) -> usize {
        self.into_iter().size_hint().0
    }
}

impl<T, const N: usize> Field<Box<[T; N]>> {
    /// A boxed array cannot be iterated by reference, so it needs a probe of its own.
    pub const __BOXED_LENGTH: usize = N;
}

/// The fallback for a field that is not a boxed array.
pub trait ElseNoBoxedArray {
    const __BOXED_LENGTH: usize = 0;
}

impl<T> ElseNoBoxedArray for Field<T> {}
