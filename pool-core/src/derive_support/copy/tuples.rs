//! A tuple of ways is the way of a tuple.

use super::choice::{ElseClone, Unchosen};
use super::way::{ByClone, ByRefill, Enclosing, NewParts, Refill, Shape, Way, refill_by};

/// Covers the tuple of all these parameters, and each shorter one.
macro_rules! tuples {
    () => {};
    ($len:literal $first:ident $first_own:ident $first_source:ident $(, $shorter:literal $param:ident $own:ident $source:ident)*) => {
        tuples!(@one $len; $first $first_own $first_source $(, $param $own $source)*);
        tuples!($($shorter $param $own $source),*);
    };
    (@one $len:literal; $($param:ident $own:ident $source:ident),*) => {
        impl<$($param: Way),*> Way for ($($param,)*) {
            #[inline]
            fn refill(($($own,)*): &mut Self::Value, ($($source,)*): &Self::Value, new: NewParts) {
                $($param::refill($own, $source, new);)*
            }
        }

        impl<$($param: Shape),*> Shape for ($($param,)*) {
            type Value = ($($param::Value,)*);

            const HIDES_A_DROP: bool = $($param::HIDES_A_DROP)||*;

            #[inline]
            fn has_transient(enclosing: Enclosing<'_>) -> bool {
                $($param::has_transient(enclosing))||*
            }

            #[inline]
            fn blank_transient(($($own,)*): &mut Self::Value) {
                $($param::blank_transient($own);)*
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
            type Way = ($(ByClone<$param>,)*);

            const WAY: Self::Way = ($(ByClone::<$param>::NEW,)*);
        }

        impl<$($param),*> Unchosen<$len> for ($(ByClone<$param>,)*) {}
    };
}

tuples! {
    12 A a a2, 11 B b b2, 10 C c c2, 9 D d d2, 8 E e e2, 7 F f f2,
    6 G g g2, 5 H h h2, 4 I i i2, 3 J j j2, 2 K k k2, 1 L l l2
}
