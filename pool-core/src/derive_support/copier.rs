//! "[`Refill`], else element by element, else `clone_from`", chosen as [`by_trait`](super::by_trait)
//! chooses.

use core::marker::PhantomData;

use super::by_trait::Done;
use super::refill::{CloneEach, Refill};
use crate::Fresh;

pub struct Copier<T>(PhantomData<T>);

impl<T: Refill> Copier<T> {
    pub const __HAS_TRANSIENT: bool = T::HAS_TRANSIENT;
    pub const __RESET_FREES: bool = T::RESET_FREES;

    #[inline]
    pub fn __copy(field: &mut T, source: &T) -> Done {
        field.refill(source);
        Done
    }

    #[inline]
    pub fn __blank_inside(field: &mut T) {
        field.blank_transient();
    }
}

impl<T: Default> Copier<T> {
    pub fn __blank(field: &mut T) {
        *field = T::default();
    }
}

impl<T: Fresh> Copier<T> {
    pub fn __refresh(field: &mut T) {
        *field = T::fresh();
    }
}

pub trait ElseUncopied<T> {
    const __HAS_TRANSIENT: bool = false;
    const __RESET_FREES: bool = false;

    #[inline]
    fn __copy<'a>(field: &'a mut T, source: &'a T) -> Uncopied<'a, T> {
        Uncopied(field, source)
    }

    #[inline]
    fn __blank_inside(_: &mut T) {}

    fn __blank(_: &mut T) {}

    fn __refresh(_: &mut T) {}
}

impl<T> ElseUncopied<T> for Copier<T> {}

pub struct Uncopied<'a, T>(&'a mut T, &'a T);

impl<T: CloneEach> Uncopied<'_, T> {
    #[inline]
    pub fn __finish(self) {
        self.0.clone_each(self.1);
    }
}

impl<T: Clone> Uncopied<'_, T> {
    #[inline]
    pub fn __finish_if_clone(self) {
        self.0.clone_from(self.1);
    }
}

impl Done {
    #[inline]
    pub fn __finish_if_clone(self) {}
}

pub trait ElseCloneFrom<T>: Sized {
    #[inline]
    fn __finish_if_clone(self) {}

    fn __finish(self)
    where
        T: Clone;
}

impl<T> ElseCloneFrom<T> for Uncopied<'_, T> {
    #[inline]
    fn __finish(self)
    where
        T: Clone,
    {
        self.0.clone_from(self.1);
    }
}
