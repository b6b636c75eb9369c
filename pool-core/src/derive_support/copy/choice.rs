//! Choosing a field's [`Copier`], as [`by_trait`](crate::derive_support::by_trait) chooses.
//!
//! `ByClone::<T>::NEW.__best()` looks one level deep: it gives [`Refill`], else `clone_from` on each
//! item or element, else on the whole. Where the type is written with more levels, the derive goes on:
//!
//! ```text
//! // Vec<(Part, Vec3)>
//! ByClone::<T>::NEW.__best().__items(|item| {
//!     item.__best().__tuple::<2>().__elements(|it| (it.0.__best(), it.1.__best()))
//! })
//! ```
//!
//! What is written is only a guess, since `Vec` may be anybody's. A step that does not fit the type
//! changes nothing, and its closure is checked against `()`.

use core::marker::PhantomData;

pub use super::copier::ByClone;
use super::copier::{ByItem, ByRefill, Container, Contents, Copier, Enclosing, NewParts, Refill};
use crate::{Fresh, Reset};

impl<T> ByClone<T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: Refill> ByClone<T> {
    #[inline]
    pub fn __best(self) -> ByRefill<T> {
        ByRefill(PhantomData)
    }
}

pub trait ElseClone: Sized {
    type Copier;

    const COPIER: Self::Copier;

    #[inline]
    fn __best(self) -> Self::Copier {
        Self::COPIER
    }
}

impl<H: Container<Item: Clone>> ElseClone for ByClone<H> {
    type Copier = ByItem<H, ByClone<H::Item>>;

    const COPIER: Self::Copier = ByItem(PhantomData);
}

/// It is on a reference, so that the compiler tries containers and tuples first.
impl<T> ElseClone for &ByClone<T> {
    type Copier = ByClone<T>;

    const COPIER: Self::Copier = ByClone::NEW;
}

impl<H, T> ByItem<H, ByClone<T>> {
    #[inline]
    pub fn __items<C>(self, _: impl FnOnce(ByClone<T>) -> C) -> ByItem<H, C> {
        ByItem(PhantomData)
    }
}

pub trait ElseNoItems: Sized {
    #[inline]
    fn __items<C>(self, _: impl FnOnce(ByClone<()>) -> C) -> Self {
        self
    }

    #[inline]
    fn __second_side<C>(self, _: impl FnOnce(ByClone<()>) -> C) -> Self {
        self
    }

    #[inline]
    fn __tuple<const LEN: usize>(self) -> MaybeTuple<Self, LEN> {
        MaybeTuple(self)
    }
}

impl<C> ElseNoItems for C {}

/// A tuple of so many [`ByClone`]s.
pub trait Unchosen<const LEN: usize> {}

pub struct MaybeTuple<C, const LEN: usize>(C);

impl<C: Unchosen<LEN>, const LEN: usize> MaybeTuple<C, LEN> {
    #[inline]
    pub fn __elements<Copiers>(self, choose: impl FnOnce(C) -> Copiers) -> Copiers {
        choose(self.0)
    }
}

type Twelve<T> = (T, T, T, T, T, T, T, T, T, T, T, T);

pub trait ElseNoElements<C> {
    fn __elements<Copiers>(self, choose: impl FnOnce(Twelve<ByClone<()>>) -> Copiers) -> C;
}

impl<C, const LEN: usize> ElseNoElements<C> for MaybeTuple<C, LEN> {
    #[inline]
    fn __elements<Copiers>(self, _: impl FnOnce(Twelve<ByClone<()>>) -> Copiers) -> C {
        self.0
    }
}

#[inline]
pub fn refill<C: Copier>(_: C, field: &mut C::Value, source: &C::Value, new: NewParts) {
    C::refill(field, source, new);
}

#[inline]
pub fn has_transient<C: Contents>(_: C, enclosing: Enclosing<'_>) -> bool {
    C::has_transient(enclosing)
}

#[inline]
pub fn blank_transient<C: Contents>(_: C, field: &mut C::Value) {
    C::blank_transient(field);
}

#[inline]
pub fn is_worth_keeping<C: Contents>(_: C) -> bool {
    C::is_worth_keeping()
}

/// For an enum that is in another variant than its `source`.
#[inline]
pub fn replace_variant<T: Refill + Clone>(value: &mut T, source: &T, new: NewParts) {
    value.clone_from(source);
    new.finish::<ByRefill<T>>(value);
}

/// A snapshot starts each object as a clone. Asking here reports that once, on the attribute.
#[inline]
pub fn must_be_clone<T: Clone>() {}

/// What is done to a field of type `T` only if it has some trait.
pub struct Copied<T>(PhantomData<T>);

impl<T: Clone> Copied<T> {
    #[inline]
    pub fn __refill(copier: impl Copier<Value = T>, field: &mut T, source: &T) {
        refill(copier, field, source, NewParts::Cloned);
    }
}

impl<T: Reset> Copied<T> {
    #[inline]
    pub fn __reset_frees<C: Contents>(_: C) -> bool {
        C::reset_frees()
    }
}

impl<T: Default> Copied<T> {
    pub fn __blank(field: &mut T) {
        *field = T::default();
    }
}

impl<T: Fresh> Copied<T> {
    pub fn __refresh(field: &mut T) {
        *field = T::fresh();
    }
}

pub trait ElseUncopied<T> {
    #[inline]
    fn __refill<C>(_: C, _: &mut T, _: &T) {}

    /// A field that is not `Reset` is replaced whole.
    #[inline]
    fn __reset_frees<C: Contents>(_: C) -> bool {
        C::is_worth_keeping()
    }

    fn __blank(_: &mut T) {}

    fn __refresh(_: &mut T) {}
}

impl<T> ElseUncopied<T> for Copied<T> {}
