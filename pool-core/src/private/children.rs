//! Finding an object's children: in its `#[pool(owns)]` fields, and in the parts that it holds.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;

use super::probe::Field;
use crate::object::owns::{Owns, in_items};
use crate::object::reset::Fresh;
use crate::object::visit::Visit;
use crate::util::tuples::for_each_tuple;

// A *marked* field is one that has `#[pool(owns)]`. Its type either implements `Owns`, or is a
// collection whose items do. Such collections are accepted because a user cannot implement `Owns`
// for another crate's collection.

impl<T: Owns> Field<T> {
    #[inline]
    pub fn __marked(field: &T) -> IsOwns<'_, T> {
        IsOwns(field)
    }
}

/// The fallback for a marked field that is not `Owns`.
pub trait ElseNotOwns<T> {
    #[inline]
    fn __marked(field: &T) -> NotOwns<'_, T> {
        NotOwns(field)
    }
}

impl<T> ElseNotOwns<T> for Field<T> {}

pub struct IsOwns<'a, T>(&'a T);

impl<T: Owns> IsOwns<'_, T> {
    #[inline]
    pub fn __visit(self, visit: Visit<'_>) {
        self.0.__show_children(visit);
    }
}

pub struct NotOwns<'a, T>(&'a T);

impl<'a, T: YieldsHandles<'a>> NotOwns<'a, T> {
    #[inline]
    pub fn __visit(self, visit: Visit<'_>) {
        self.0.visit_handles(visit);
    }
}

/// Another crate's collection of handles. It is a trait for the same reason as [`YieldsParts`].
pub trait YieldsHandles<'a> {
    fn visit_handles(&'a self, visit: Visit<'_>);
}

impl<'a, T: 'a> YieldsHandles<'a> for T
where
    &'a T: IntoIterator<Item: Owns>,
{
    #[inline]
    fn visit_handles(&'a self, visit: Visit<'_>) {
        in_items(self, visit);
    }
}

/// The fallback for a marked field that holds no handles. Its bound is never met, and exists to
/// produce the error message of `Owns`.
pub trait ElseRefuse<T> {
    fn __visit(self, visit: Visit<'_>)
    where
        T: Owns;
}

impl<T> ElseRefuse<T> for NotOwns<'_, T> {
    fn __visit(self, visit: Visit<'_>)
    where
        T: Owns,
    {
        self.0.__show_children(visit);
    }
}

/// Finds the children in a field that has no `#[pool(owns)]`, but may hold a part with `owns`
/// fields of its own. The `Reset` and `Poolable` derives implement this trait, and so do the
/// standard containers. `Handle` does not, because a handle in an unmarked field refers to an
/// object without owning it.
pub trait Parts {
    /// Whether a value can have children. This is sometimes `true` for a type that can have none,
    /// such as `Vec<Vec<u32>>`, which only costs a little time in each release.
    const OWNS: bool = false;

    /// A cautious guess at [`Self::OWNS`]: it is `true` for every box or list, whatever the items
    /// are. A box or list computes its `OWNS` from its items' `MAY_OWN`. If it used their `OWNS`,
    /// then in `struct Node { nodes: Vec<Node> }` the constant would depend on itself.
    const MAY_OWN: bool = false;

    /// Whether this is a pooled type with a `#[pool(transient)]` field, or a container or tuple
    /// that holds one.
    const HAS_TRANSIENT: bool = false;

    #[inline]
    fn for_each_child(&self, _visit: Visit<'_>) {}
}

/// The values of `OWNS` and `HAS_TRANSIENT` that a field's type has through [`Parts`].
#[derive(Clone, Copy)]
pub struct Contents {
    owns: bool,
    has_transient: bool,
}

impl Contents {
    const fn of<P: Parts + ?Sized>() -> Self {
        Self { owns: P::OWNS, has_transient: P::HAS_TRANSIENT }
    }

    pub const fn or(self, other: Self) -> Self {
        Self {
            owns: self.owns | other.owns,
            has_transient: self.has_transient | other.has_transient,
        }
    }

    /// Whether the field can have children. It panics if the field holds a type that has a
    /// `transient` field. Generated code calls this in a constant, so that panic is a compile error
    /// on the user's field.
    #[track_caller]
    pub const fn owns(self) -> bool {
        assert!(
            !self.has_transient,
            "this field holds a type that has a `transient` field, and a restore would overwrite \
             that field; move the `transient` field up into the pooled type that holds the part"
        );
        self.owns
    }
}

impl<T: Parts> Field<T> {
    pub const __CONTENTS: Contents = Contents::of::<T>();
    pub const __MAY_OWN: bool = T::MAY_OWN;

    #[inline]
    pub fn __for_each_child<'a>(field: &'a T, visit: Visit<'_>, _otherwise: fn(&'a T, Visit<'_>)) {
        field.for_each_child(visit);
    }
}

/// The fallback for a type that is not [`Parts`]. One of the probes below may still find children.
pub trait ElseNoParts<T> {
    const __CONTENTS: Contents = Contents::of::<()>();
    const __MAY_OWN: bool = false;

    #[inline]
    fn __for_each_child<'a>(field: &'a T, visit: Visit<'_>, otherwise: fn(&'a T, Visit<'_>)) {
        otherwise(field, visit);
    }

    #[inline]
    fn __visit_children(_: &T, _: Visit<'_>) {}
}

impl<T> ElseNoParts<T> for Field<T> {}

/// The probe for another crate's list or map of parts, such as a `SmallVec` or an `IndexMap`.
pub struct Items<'a, T>(PhantomData<&'a T>);

impl<'a, T: YieldsParts<'a>> Items<'a, T> {
    pub const __CONTENTS: Contents = Contents::of::<Box<T::Part>>();
    pub const __MAY_OWN: bool = true;

    #[inline]
    pub fn __visit_children(collection: &'a T, visit: Visit<'_>) {
        collection.visit_children(visit);
    }
}

/// A collection whose borrowed items are parts.
///
/// This trait exists because a probe cannot ask for `&T: IntoIterator` directly. The compiler would
/// try that before it knows `T`, and would recurse for ever through impls such as Bevy's for
/// `&Res<T>`.
pub trait YieldsParts<'a> {
    type Part: Parts;

    fn visit_children(&'a self, visit: Visit<'_>);
}

impl<'a, T: 'a> YieldsParts<'a> for T
where
    &'a T: IntoIterator<Item: BorrowedItem>,
{
    type Part = <<&'a T as IntoIterator>::Item as BorrowedItem>::Part;

    #[inline]
    fn visit_children(&'a self, visit: Visit<'_>) {
        self.into_iter()
            .take(visit.most_items())
            .for_each(|item| item.part().for_each_child(visit));
    }
}

impl<T> ElseNoParts<T> for Items<'_, T> {}

/// What a borrowed list or map of parts yields.
pub trait BorrowedItem {
    type Part: Parts;

    fn part(&self) -> &Self::Part;
}

impl<P: Parts> BorrowedItem for &P {
    type Part = P;

    #[inline]
    fn part(&self) -> &P {
        self
    }
}

impl<K, P: Parts> BorrowedItem for (&K, &P) {
    type Part = P;

    #[inline]
    fn part(&self) -> &P {
        self.1
    }
}

/// The probe for a field whose type is a type parameter. Such a type has no `Parts` bound, but it
/// may have a `Fresh` bound. So this probe finds the children through `Fresh::__OWNS_AS_PART` and
/// `Fresh::__for_each_child_as_part`.
pub struct Parameter<T>(PhantomData<T>);

impl<T: Fresh> Parameter<T> {
    pub const __CONTENTS: Contents = Contents { owns: T::__OWNS_AS_PART, has_transient: false };
    pub const __MAY_OWN: bool = true;

    #[inline]
    pub fn __visit_children(part: &T, visit: Visit<'_>) {
        part.__for_each_child_as_part(visit);
    }
}

impl<T> ElseNoParts<T> for Parameter<T> {}

/// Like [`Parameter`], for an `Option` or a list of a type parameter.
pub struct ParameterItems<'a, T>(PhantomData<&'a T>);

impl<'a, T: YieldsFresh<'a>> ParameterItems<'a, T> {
    pub const __CONTENTS: Contents = Parameter::<T::Item>::__CONTENTS;
    pub const __MAY_OWN: bool = true;

    #[inline]
    pub fn __visit_children(collection: &'a T, visit: Visit<'_>) {
        collection
            .items()
            .take(visit.most_items())
            .for_each(|part| part.__for_each_child_as_part(visit));
    }
}

impl<T> ElseNoParts<T> for ParameterItems<'_, T> {}

/// A collection whose items are `Fresh`. It is a trait for the same reason as [`YieldsParts`].
pub trait YieldsFresh<'a> {
    type Item: Fresh + 'a;

    fn items(&'a self) -> impl Iterator<Item = &'a Self::Item>;
}

impl<'a, T: 'a, P: Fresh + 'a> YieldsFresh<'a> for T
where
    &'a T: IntoIterator<Item = &'a P>,
{
    type Item = P;

    #[inline]
    fn items(&'a self) -> impl Iterator<Item = &'a P> {
        self.into_iter()
    }
}

/// Implements `Parts` for types that hold no parts. A tuple is `Parts` only if all its elements
/// are, so without these impls the part in a `(u32, Part)` would not be found.
macro_rules! no_parts {
    ($($type:ty),*) => { $(impl Parts for $type {})* };
}

no_parts!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);
no_parts!((), bool, char, String, &str, core::time::Duration);

/// Implements `Parts` for containers of a part `P`. The first two arguments are `OWNS` and
/// `MAY_OWN` for all the listed containers. Each container has an expression that visits its
/// children.
macro_rules! containers {
    ($owns:expr, $may_own:expr; $([$($params:tt)*] $type:ty => |$this:ident, $visit:ident| $body:expr;)*) => {$(
        impl<P: Parts, $($params)*> Parts for $type {
            const OWNS: bool = $owns;
            const MAY_OWN: bool = $may_own;
            const HAS_TRANSIENT: bool = P::HAS_TRANSIENT;

            #[inline]
            fn for_each_child(&self, $visit: Visit<'_>) {
                let $this = self;
                $body;
            }
        }
    )*};
}

#[inline]
fn in_each<'a, P: Parts + 'a>(parts: impl IntoIterator<Item = &'a P>, visit: Visit<'_>) {
    parts.into_iter().take(visit.most_items()).for_each(|part| part.for_each_child(visit));
}

containers! {
    P::OWNS, P::MAY_OWN;
    [] Option<P> => |option, visit| in_each(option, visit);
    [const N: usize] [P; N] => |array, visit| in_each(array, visit);
}

containers! {
    P::MAY_OWN, true;
    [] Box<P> => |boxed, visit| P::for_each_child(boxed, visit);
    [] Box<[P]> => |list, visit| in_each(list, visit);
    [] Vec<P> => |list, visit| in_each(list, visit);
    [] VecDeque<P> => |list, visit| in_each(list, visit);
    [K] BTreeMap<K, P> => |map, visit| in_each(map.values(), visit);
}

#[cfg(feature = "std")]
containers! {
    P::MAY_OWN, true;
    [K, S] std::collections::HashMap<K, P, S> => |map, visit| {
        crate::object::owns::in_handle_order(map.values(), P::for_each_child, visit)
    };
}

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        impl<$($param: Parts),*> Parts for ($($param,)*) {
            const OWNS: bool = $($param::OWNS)||*;
            const MAY_OWN: bool = $($param::MAY_OWN)||*;
            const HAS_TRANSIENT: bool = $($param::HAS_TRANSIENT)||*;

            #[inline]
            fn for_each_child(&self, visit: Visit<'_>) {
                $(self.$index.for_each_child(visit);)*
            }
        }
    };
}

for_each_tuple!(tuple);
