//! A tuple of copiers is the copier of a tuple.

use super::choice::{ElseClone, Unchosen};
use super::copier::{ByClone, ByRefill, Contents, Copier, Enclosing, NewParts, Refill, refill_by};

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        impl<$($param: Copier),*> Copier for ($($param,)*) {
            #[inline]
            fn refill(own: &mut Self::Value, source: &Self::Value, new: NewParts) {
                $($param::refill(&mut own.$index, &source.$index, new);)*
            }
        }

        impl<$($param: Contents),*> Contents for ($($param,)*) {
            type Value = ($($param::Value,)*);

            const HIDES_A_DROP: bool = $($param::HIDES_A_DROP)||*;

            #[inline]
            fn has_transient(enclosing: Enclosing<'_>) -> bool {
                $($param::has_transient(enclosing))||*
            }

            #[inline]
            fn blank_transient(own: &mut Self::Value) {
                $($param::blank_transient(&mut own.$index);)*
            }

            #[inline]
            fn reset_frees() -> bool {
                $($param::reset_frees())||*
            }
        }

        impl<$($param: Refill),*> Refill for ($($param,)*) {
            refill_by!(($(ByRefill<$param>,)*));
        }

        impl<$($param: Clone),*> ElseClone for ByClone<($($param,)*)> {
            type Copier = ($(ByClone<$param>,)*);

            const COPIER: Self::Copier = ($(ByClone::<$param>::NEW,)*);
        }

        impl<$($param),*> Unchosen<{ [$($index),*].len() }> for ($(ByClone<$param>,)*) {}
    };
}

crate::util::for_each_tuple!(tuple);
