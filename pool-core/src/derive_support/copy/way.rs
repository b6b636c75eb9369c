//! The ways to copy a value.

use core::any::type_name;
use core::marker::PhantomData;
use core::mem;

/// A type that has a way of its own. `#[pool(rollback)]` implements it, field by field.
pub trait Refill {
    fn refill(&mut self, source: &Self, new: NewParts);

    /// Whether it can hold a `#[pool(transient)]` field, which `refill` passes by.
    #[inline]
    fn has_transient(_: Enclosing<'_>) -> bool {
        false
    }

    /// Gives each transient field its `Default`, if it has one.
    #[inline]
    fn blank_transient(&mut self) {}

    /// Whether `Reset` frees memory that `refill` would use again, as it does the strings in a `Vec`.
    #[inline]
    fn reset_frees() -> bool {
        false
    }
}

/// The types that a question has passed through, so that it ends in one that contains itself.
#[derive(Clone, Copy)]
pub struct Enclosing<'a>(Option<&'a (&'static str, Enclosing<'a>)>);

impl Enclosing<'_> {
    pub const NOTHING: Self = Self(None);

    /// Asks about the fields of `T`, unless that is already being done.
    #[inline]
    pub fn ask_inside<T>(self, ask: impl FnOnce(Enclosing<'_>) -> bool) -> bool {
        // By name, since a `TypeId` would need `'static`.
        let name = type_name::<T>();
        let mut outwards = core::iter::successors(self.0, |(_, outer)| outer.0);
        outwards.all(|(outer, _)| *outer != name) && ask(Enclosing(Some(&(name, self))))
    }
}

/// All of a [`Way`] but the copy. It needs no `Clone`, so a field that lacks that gets one error.
pub trait Shape {
    type Value;

    /// Whether it hides a destructor. That may be a guard's, which a release must go on running.
    const HIDES_A_DROP: bool;

    fn has_transient(enclosing: Enclosing<'_>) -> bool;

    fn blank_transient(value: &mut Self::Value);

    fn reset_frees() -> bool;

    #[inline]
    fn leaves_some_out() -> bool {
        Self::has_transient(Enclosing::NOTHING)
    }

    /// Whether it is better to refill a value than to drop it and clone another.
    #[inline]
    fn is_worth_keeping() -> bool {
        mem::needs_drop::<Self::Value>() && !Self::HIDES_A_DROP
    }
}

/// What a part has in its transient fields when there was none to copy into, and it is cloned.
#[derive(Clone, Copy, PartialEq)]
pub enum NewParts {
    /// Those of the source: a template or a default, which the first life was a clone of too.
    Cloned,
    /// Their `Default`, since those of the source are another object's.
    Blank,
}

impl NewParts {
    #[inline]
    pub(super) fn finish<W: Shape>(self, clone: &mut W::Value) {
        if self == Self::Blank {
            W::blank_transient(clone);
        }
    }

    #[inline]
    pub(super) fn clone_of<W: Shape<Value: Clone>>(self, source: &W::Value) -> W::Value {
        let mut clone = source.clone();
        self.finish::<W>(&mut clone);
        clone
    }
}

/// What [`Refill`] does, for a `Value` that need not implement it.
pub trait Way: Shape {
    fn refill(own: &mut Self::Value, source: &Self::Value, new: NewParts);
}

/// The way that is left when nothing else is known of `T`.
pub struct ByClone<T>(pub(super) PhantomData<T>);

impl<T: Clone> Way for ByClone<T> {
    #[inline]
    fn refill(own: &mut T, source: &T, _: NewParts) {
        own.clone_from(source);
    }
}

impl<T> Shape for ByClone<T> {
    type Value = T;

    const HIDES_A_DROP: bool = mem::needs_drop::<T>();

    #[inline]
    fn has_transient(_: Enclosing<'_>) -> bool {
        false
    }

    #[inline]
    fn blank_transient(_: &mut T) {}

    #[inline]
    fn reset_frees() -> bool {
        false
    }
}

pub struct ByRefill<T>(pub(super) PhantomData<T>);

impl<T: Refill> Way for ByRefill<T> {
    #[inline]
    fn refill(own: &mut T, source: &T, new: NewParts) {
        own.refill(source, new);
    }
}

impl<T: Refill> Shape for ByRefill<T> {
    type Value = T;

    const HIDES_A_DROP: bool = false;

    #[inline]
    fn has_transient(enclosing: Enclosing<'_>) -> bool {
        T::has_transient(enclosing)
    }

    #[inline]
    fn blank_transient(value: &mut T) {
        value.blank_transient();
    }

    #[inline]
    fn reset_frees() -> bool {
        T::reset_frees()
    }
}

/// A collection or a wrapper, which can copy its items in any way.
pub trait Holder {
    type Item;

    fn refill_items<W: Way<Value = Self::Item>>(&mut self, source: &Self, new: NewParts);

    fn for_each_item(&mut self, visit: impl FnMut(&mut Self::Item));

    #[inline]
    fn reset_frees<W: Shape<Value = Self::Item>>() -> bool {
        W::is_worth_keeping()
    }
}

/// Copies the items of the holder `H` in the way `W`.
pub struct ByItem<H, W>(pub(super) PhantomData<(H, W)>);

impl<H: Holder, W: Way<Value = H::Item>> Way for ByItem<H, W> {
    #[inline]
    fn refill(own: &mut H, source: &H, new: NewParts) {
        own.refill_items::<W>(source, new);
    }
}

impl<H: Holder, W: Shape<Value = H::Item>> Shape for ByItem<H, W> {
    type Value = H;

    const HIDES_A_DROP: bool = W::HIDES_A_DROP;

    #[inline]
    fn has_transient(enclosing: Enclosing<'_>) -> bool {
        W::has_transient(enclosing)
    }

    #[inline]
    fn blank_transient(holder: &mut H) {
        if W::leaves_some_out() {
            holder.for_each_item(W::blank_transient);
        }
    }

    #[inline]
    fn reset_frees() -> bool {
        H::reset_frees::<W>()
    }
}

/// The body of an `impl Refill` that follows this way.
macro_rules! refill_by {
    ($way:ty) => {
        #[inline]
        fn refill(&mut self, source: &Self, new: NewParts) {
            <$way>::refill(self, source, new);
        }

        #[inline]
        fn has_transient(enclosing: Enclosing<'_>) -> bool {
            <$way>::has_transient(enclosing)
        }

        #[inline]
        fn blank_transient(&mut self) {
            <$way>::blank_transient(self);
        }

        #[inline]
        fn reset_frees() -> bool {
            <$way>::reset_frees()
        }
    };
}

pub(super) use refill_by;

/// So that a way is found at any depth, even behind an alias, if every type inside has one.
impl<H: Holder<Item: Refill>> Refill for H {
    refill_by!(ByItem<H, ByRefill<H::Item>>);
}
