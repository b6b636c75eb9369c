//! How a value of each type is copied.

use core::any::type_name;
use core::marker::PhantomData;
use core::mem;

/// A type that has a copier of its own. `#[pool(rollback)]` implements it, field by field.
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

/// All of a [`Copier`] but the copy. It needs no `Clone`, so a field that lacks that gets one error.
pub trait Contents {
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
    pub(super) fn finish<C: Contents>(self, clone: &mut C::Value) {
        if self == Self::Blank {
            C::blank_transient(clone);
        }
    }

    #[inline]
    pub(super) fn clone_of<C: Contents<Value: Clone>>(self, source: &C::Value) -> C::Value {
        let mut clone = source.clone();
        self.finish::<C>(&mut clone);
        clone
    }
}

/// What [`Refill`] does, for a `Value` that need not implement it.
pub trait Copier: Contents {
    fn refill(own: &mut Self::Value, source: &Self::Value, new: NewParts);
}

/// The copier that is left when nothing else is known of `T`.
pub struct ByClone<T>(pub(super) PhantomData<T>);

impl<T: Clone> Copier for ByClone<T> {
    #[inline]
    fn refill(own: &mut T, source: &T, _: NewParts) {
        own.clone_from(source);
    }
}

impl<T> Contents for ByClone<T> {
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

impl<T: Refill> Copier for ByRefill<T> {
    #[inline]
    fn refill(own: &mut T, source: &T, new: NewParts) {
        own.refill(source, new);
    }
}

impl<T: Refill> Contents for ByRefill<T> {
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

/// A collection or a wrapper, which can copy its items with any copier.
pub trait Container {
    type Item;

    fn refill_items<C: Copier<Value = Self::Item>>(&mut self, source: &Self, new: NewParts);

    fn for_each_item(&mut self, visit: impl FnMut(&mut Self::Item));

    #[inline]
    fn reset_frees<C: Contents<Value = Self::Item>>() -> bool {
        C::is_worth_keeping()
    }
}

/// Copies the items of the container `H` with the copier `C`.
pub struct ByItem<H, C>(pub(super) PhantomData<(H, C)>);

impl<H: Container, C: Copier<Value = H::Item>> Copier for ByItem<H, C> {
    #[inline]
    fn refill(own: &mut H, source: &H, new: NewParts) {
        own.refill_items::<C>(source, new);
    }
}

impl<H: Container, C: Contents<Value = H::Item>> Contents for ByItem<H, C> {
    type Value = H;

    const HIDES_A_DROP: bool = C::HIDES_A_DROP;

    #[inline]
    fn has_transient(enclosing: Enclosing<'_>) -> bool {
        C::has_transient(enclosing)
    }

    #[inline]
    fn blank_transient(container: &mut H) {
        if C::leaves_some_out() {
            container.for_each_item(C::blank_transient);
        }
    }

    #[inline]
    fn reset_frees() -> bool {
        H::reset_frees::<C>()
    }
}

/// The body of an `impl Refill` that follows this copier.
macro_rules! refill_by {
    ($copier:ty) => {
        #[inline]
        fn refill(&mut self, source: &Self, new: NewParts) {
            <$copier>::refill(self, source, new);
        }

        #[inline]
        fn has_transient(enclosing: Enclosing<'_>) -> bool {
            <$copier>::has_transient(enclosing)
        }

        #[inline]
        fn blank_transient(&mut self) {
            <$copier>::blank_transient(self);
        }

        #[inline]
        fn reset_frees() -> bool {
            <$copier>::reset_frees()
        }
    };
}

pub(super) use refill_by;

/// So that a copier is found at any depth, even behind an alias, if every type inside has one.
impl<H: Container<Item: Refill>> Refill for H {
    refill_by!(ByItem<H, ByRefill<H::Item>>);
}
