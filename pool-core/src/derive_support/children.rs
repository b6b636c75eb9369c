//! "[`Owns`], else any collection of such", for a `#[pool(owns)]` field.
//!
//! It chooses as [`by_trait`](super::by_trait) does. Users need the second choice because they
//! cannot implement `Owns` for another crate's collection.

use core::marker::PhantomData;

use crate::{AnyHandle, Owns};

pub type Visit<'a> = &'a mut dyn FnMut(AnyHandle);

pub struct Children<T>(PhantomData<T>);

impl<T: Owns> Children<T> {
    #[inline]
    pub fn __of(field: &T) -> Known<'_, T> {
        Known(field)
    }
}

pub trait ElseUnknown<T> {
    #[inline]
    fn __of(field: &T) -> Unknown<'_, T> {
        Unknown(field)
    }
}

impl<T> ElseUnknown<T> for Children<T> {}

pub struct Known<'a, T>(&'a T);

impl<T: Owns> Known<'_, T> {
    #[inline]
    pub fn __visit(self, visit: Visit<'_>) {
        self.0.for_each_child(visit);
    }
}

pub struct Unknown<'a, T>(&'a T);

impl<'a, T> Unknown<'a, T>
where
    &'a T: IntoIterator<Item: Owns>,
{
    #[inline]
    pub fn __visit(self, visit: Visit<'_>) {
        self.0.into_iter().for_each(|item| item.for_each_child(visit));
    }
}

/// Exists to word the error: it is chosen only for a type that is not `Owns`.
pub trait ElseRefuse<T> {
    fn __visit(self, visit: Visit<'_>)
    where
        T: Owns;
}

impl<T> ElseRefuse<T> for Unknown<'_, T> {
    fn __visit(self, visit: Visit<'_>)
    where
        T: Owns,
    {
        self.0.for_each_child(visit);
    }
}
