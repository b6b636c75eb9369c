//! The compile-time check that a derived host has a pool for each type of child.
//!
//! A constant cannot compare `TypeId`s, so this check compares the types' names. It also sees only
//! the typed handles in an owner's own `#[pool(owns)]` fields. Whatever it misses is caught when the
//! owner is released, by `Host::on_missing_pool`.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;

use super::probe::Field;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::util::const_panic::panic_with;

/// Stands for the name of a type that the check cannot see, or whose `Poolable` is not derived.
const UNKNOWN: &str = "";

/// A handle, or a standard container of handles of one type.
pub trait HoldsHandles {
    /// The name of the type that the handles point to.
    const CHILD: &'static str;
}

impl<T: Poolable> HoldsHandles for Handle<T> {
    const CHILD: &'static str = T::__DERIVED.name;
}

macro_rules! containers {
    ($([$($params:tt)*] $type:ty),*) => {$(
        impl<C: HoldsHandles, $($params)*> HoldsHandles for $type {
            const CHILD: &'static str = C::CHILD;
        }
    )*};
}

containers!([] Option<C>, [const N: usize] [C; N], [] Box<[C]>, [] Vec<C>, [] VecDeque<C>);
containers!([] BTreeSet<C>, [K] BTreeMap<K, C>);
#[cfg(feature = "std")]
containers!([S] std::collections::HashSet<C, S>, [K, S] std::collections::HashMap<K, C, S>);

impl<C: HoldsHandles> Field<C> {
    pub const __CHILD: &'static str = C::CHILD;
}

/// The fallback for an `owns` field whose type does not say what its children are.
pub trait ElseUnknownChild {
    const __CHILD: &'static str = UNKNOWN;
}

impl<F: ?Sized> ElseUnknownChild for Field<F> {}

/// What the check knows about the type in one of a host's pools.
#[derive(Clone, Copy)]
pub struct Pooled {
    name: &'static str,
    children: &'static [&'static str],
}

impl<T: Poolable> Field<Pool<T>> {
    pub const __POOLED: Pooled =
        Pooled { name: T::__DERIVED.name, children: T::__CHILD_TYPE_NAMES };
}

/// The fallback for a field of a host that is not a pool.
pub trait ElseNothingPooled {
    const __POOLED: Pooled = Pooled { name: UNKNOWN, children: &[] };
}

impl<F: ?Sized> ElseNothingPooled for Field<F> {}

impl Pooled {
    /// Fails the build if this type owns a type that has no pool among the host's `fields`.
    #[track_caller]
    pub const fn require_child_pools(self, fields: &[Self]) {
        let mut children = self.children;
        while let [child, later @ ..] = children {
            if !are_equal(child.as_bytes(), UNKNOWN.as_bytes()) && !has_pool_of(child, fields) {
                panic_with(&[
                    "`",
                    self.name,
                    "` owns children of type `",
                    child,
                    "`, but this struct has no pool of them, so they could never be released; add \
                     that pool, or take `owns` off the field that holds the children",
                ]);
            }
            children = later;
        }
    }
}

const fn has_pool_of(wanted: &str, mut fields: &[Pooled]) -> bool {
    while let [field, later @ ..] = fields {
        if are_equal(field.name.as_bytes(), wanted.as_bytes()) {
            return true;
        }
        fields = later;
    }
    false
}

/// A constant cannot use `==` on slices.
const fn are_equal(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([first_of_a, rest_of_a @ ..], [first_of_b, rest_of_b @ ..]) = (a, b) {
        if *first_of_a != *first_of_b {
            return false;
        }
        (a, b) = (rest_of_a, rest_of_b);
    }
    a.is_empty() && b.is_empty()
}
