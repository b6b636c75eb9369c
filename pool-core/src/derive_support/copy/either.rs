//! Enums that hold one of two types. Each side has a copier of its own.

use core::marker::PhantomData;
use core::ops::ControlFlow;

use super::copier::{ByClone, ByRefill, Contents, Copier, Enclosing, NewParts, Refill, refill_by};

pub trait Either: Clone {
    type First;
    type Second;

    fn side(&self) -> Result<&Self::First, &Self::Second>;

    fn side_mut(&mut self) -> Result<&mut Self::First, &mut Self::Second>;
}

macro_rules! eithers {
    ($($name:ident: $first:ident | $second:ident),*) => {$(
        impl<A: Clone, B: Clone> Either for $name<A, B> {
            type First = A;
            type Second = B;

            #[inline]
            fn side(&self) -> Result<&A, &B> {
                match self {
                    Self::$first(first) => Ok(first),
                    Self::$second(second) => Err(second),
                }
            }

            #[inline]
            fn side_mut(&mut self) -> Result<&mut A, &mut B> {
                match self {
                    Self::$first(first) => Ok(first),
                    Self::$second(second) => Err(second),
                }
            }
        }

        impl<A: Refill + Clone, B: Refill + Clone> Refill for $name<A, B> {
            refill_by!(BySide<Self, ByRefill<A>, ByRefill<B>>);
        }
    )*};
}

eithers!(Result: Ok | Err, ControlFlow: Break | Continue);

/// Copies the first side of `E` with the copier `A`, and the second with the copier `B`.
pub struct BySide<E, A, B>(PhantomData<(E, A, B)>);

impl<E: Either, A: Copier<Value = E::First>, B: Copier<Value = E::Second>> Copier
    for BySide<E, A, B>
{
    #[inline]
    fn refill(own: &mut E, source: &E, new: NewParts) {
        match (own.side_mut(), source.side()) {
            (Ok(own), Ok(source)) => A::refill(own, source, new),
            (Err(own), Err(source)) => B::refill(own, source, new),
            _ => *own = new.clone_of::<Self>(source),
        }
    }
}

impl<E: Either, A: Contents<Value = E::First>, B: Contents<Value = E::Second>> Contents
    for BySide<E, A, B>
{
    type Value = E;

    const HIDES_A_DROP: bool = A::HIDES_A_DROP || B::HIDES_A_DROP;

    #[inline]
    fn has_transient(enclosing: Enclosing<'_>) -> bool {
        A::has_transient(enclosing) || B::has_transient(enclosing)
    }

    #[inline]
    fn blank_transient(value: &mut E) {
        value.side_mut().map_or_else(B::blank_transient, A::blank_transient);
    }

    #[inline]
    fn reset_frees() -> bool {
        Self::is_worth_keeping()
    }
}

/// A side that is [`Refill`] is found even behind an alias, whatever the other one is.
macro_rules! else_one_side {
    ($($name:ident: $side:ident => $first:ident, $second:ident;)*) => {$(
        pub trait $name<E: Either>: Sized {
            #[inline]
            fn __best(self) -> BySide<E, $first<E::First>, $second<E::Second>> {
                BySide(PhantomData)
            }
        }

        impl<E: Either<$side: Refill>> $name<E> for ByClone<E> {}
    )*};
}

else_one_side! {
    ElseFirstSide: First => ByRefill, ByClone;
    ElseSecondSide: Second => ByClone, ByRefill;
}

/// The first side counts as the items, since an alias such as `io::Result<T>` shows no other.
impl<E: Either> ByClone<E> {
    #[inline]
    pub fn __items<C>(
        self,
        _: impl FnOnce(ByClone<E::First>) -> C,
    ) -> BySide<E, C, ByClone<E::Second>> {
        BySide(PhantomData)
    }
}

impl<E: Either, A, B> BySide<E, A, B> {
    #[inline]
    pub fn __items<C>(self, _: impl FnOnce(ByClone<E::First>) -> C) -> BySide<E, C, B> {
        BySide(PhantomData)
    }

    #[inline]
    pub fn __second_side<C>(self, _: impl FnOnce(ByClone<E::Second>) -> C) -> BySide<E, A, C> {
        BySide(PhantomData)
    }
}
