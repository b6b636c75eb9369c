//! Choosing a field's [`Way`], as [`by_trait`](crate::derive_support::by_trait) chooses.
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

pub use super::way::ByClone;
use super::way::{ByItem, ByRefill, Enclosing, Holder, NewParts, Refill, Shape, Way};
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
    type Way;

    const WAY: Self::Way;

    #[inline]
    fn __best(self) -> Self::Way {
        Self::WAY
    }
}

impl<H: Holder<Item: Clone>> ElseClone for ByClone<H> {
    type Way = ByItem<H, ByClone<H::Item>>;

    const WAY: Self::Way = ByItem(PhantomData);
}

/// It is on a reference, so that the compiler tries holders and tuples first.
impl<T> ElseClone for &ByClone<T> {
    type Way = ByClone<T>;

    const WAY: Self::Way = ByClone::NEW;
}

impl<H, T> ByItem<H, ByClone<T>> {
    #[inline]
    pub fn __items<W>(self, _: impl FnOnce(ByClone<T>) -> W) -> ByItem<H, W> {
        ByItem(PhantomData)
    }
}

pub trait ElseNoItems: Sized {
    #[inline]
    fn __items<W>(self, _: impl FnOnce(ByClone<()>) -> W) -> Self {
        self
    }

    #[inline]
    fn __second_side<W>(self, _: impl FnOnce(ByClone<()>) -> W) -> Self {
        self
    }

    #[inline]
    fn __tuple<const LEN: usize>(self) -> MaybeTuple<Self, LEN> {
        MaybeTuple(self)
    }
}

impl<W> ElseNoItems for W {}

/// A tuple of so many [`ByClone`]s.
pub trait Unchosen<const LEN: usize> {}

pub struct MaybeTuple<W, const LEN: usize>(W);

impl<W: Unchosen<LEN>, const LEN: usize> MaybeTuple<W, LEN> {
    #[inline]
    pub fn __elements<Ways>(self, choose: impl FnOnce(W) -> Ways) -> Ways {
        choose(self.0)
    }
}

type Twelve<T> = (T, T, T, T, T, T, T, T, T, T, T, T);

pub trait ElseNoElements<W> {
    fn __elements<Ways>(self, choose: impl FnOnce(Twelve<ByClone<()>>) -> Ways) -> W;
}

impl<W, const LEN: usize> ElseNoElements<W> for MaybeTuple<W, LEN> {
    #[inline]
    fn __elements<Ways>(self, _: impl FnOnce(Twelve<ByClone<()>>) -> Ways) -> W {
        self.0
    }
}

#[inline]
pub fn refill<W: Way>(_: W, field: &mut W::Value, source: &W::Value, new: NewParts) {
    W::refill(field, source, new);
}

#[inline]
pub fn has_transient<W: Shape>(_: W, enclosing: Enclosing<'_>) -> bool {
    W::has_transient(enclosing)
}

#[inline]
pub fn blank_transient<W: Shape>(_: W, field: &mut W::Value) {
    W::blank_transient(field);
}

#[inline]
pub fn is_worth_keeping<W: Shape>(_: W) -> bool {
    W::is_worth_keeping()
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
    pub fn __refill(way: impl Way<Value = T>, field: &mut T, source: &T) {
        refill(way, field, source, NewParts::Cloned);
    }
}

impl<T: Reset> Copied<T> {
    #[inline]
    pub fn __reset_frees<W: Shape>(_: W) -> bool {
        W::reset_frees()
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
    fn __refill<W>(_: W, _: &mut T, _: &T) {}

    /// A field that is not `Reset` is replaced whole.
    #[inline]
    fn __reset_frees<W: Shape>(_: W) -> bool {
        W::is_worth_keeping()
    }

    fn __blank(_: &mut T) {}

    fn __refresh(_: &mut T) {}
}

impl<T> ElseUncopied<T> for Copied<T> {}
