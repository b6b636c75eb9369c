//! Lists. An item is copied into the one that is in its place.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::collections::{BinaryHeap, LinkedList, VecDeque};
use alloc::vec::Vec;
use core::{iter, mem};

use super::copier::{Container, Contents, Copier, NewParts};
use super::wrappers::refill_cow;

/// Whether the collection's own `clone_from`, which may copy in bulk, does the same.
#[inline]
fn is_plain<C: Copier>() -> bool {
    !mem::needs_drop::<C::Value>() && !C::leaves_some_out()
}

#[inline]
pub(super) fn refill_each<'a, C: Copier<Value: 'a>>(
    items: impl IntoIterator<Item = &'a mut C::Value>,
    sources: impl IntoIterator<Item = &'a C::Value>,
    new: NewParts,
) {
    iter::zip(items, sources).for_each(|(item, source)| C::refill(item, source, new));
}

#[inline]
fn refill_vec<C: Copier<Value: Clone>>(
    items: &mut Vec<C::Value>,
    sources: &[C::Value],
    new: NewParts,
) {
    if is_plain::<C>() {
        return sources.clone_into(items);
    }
    items.truncate(sources.len());
    refill_each::<C>(&mut *items, sources, new);
    items.extend(sources[items.len()..].iter().map(|it| new.clone_of::<C>(it)));
}

impl<T: Clone> Container for Vec<T> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        refill_vec::<C>(self, source, new);
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.iter_mut().for_each(visit);
    }
}

impl<T: Clone> Container for Box<[T]> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        let mut items = mem::take(self).into_vec();
        items.reserve_exact(source.len().saturating_sub(items.len()));
        refill_vec::<C>(&mut items, source, new);
        *self = items.into();
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.iter_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<C: Contents<Value = T>>() -> bool {
        true
    }
}

impl<T: Clone> Container for Cow<'_, [T]> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        refill_cow::<C, _>(self, source, |items, sources| refill_vec::<C>(items, sources, new));
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.to_mut().iter_mut().for_each(visit);
    }
}

impl<T: Clone> Container for VecDeque<T> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        if is_plain::<C>() {
            return self.clone_from(source);
        }
        self.truncate(source.len());
        refill_each::<C>(&mut *self, source, new);
        self.extend(source.range(self.len()..).map(|it| new.clone_of::<C>(it)));
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.iter_mut().for_each(visit);
    }
}

impl<T: Clone> Container for LinkedList<T> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        self.split_off(source.len().min(self.len()));
        refill_each::<C>(&mut *self, source, new);
        self.extend(source.iter().skip(self.len()).map(|it| new.clone_of::<C>(it)));
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.iter_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<C: Contents<Value = T>>() -> bool {
        true
    }
}

/// Items that are already in a heap's order stay where they are when it is built.
impl<T: Clone + Ord> Container for BinaryHeap<T> {
    type Item = T;

    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        if is_plain::<C>() {
            return self.clone_from(source);
        }
        let mut items = mem::take(self).into_vec();
        refill_vec::<C>(&mut items, source.as_slice(), new);
        *self = items.into();
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        let mut items = mem::take(self).into_vec();
        items.iter_mut().for_each(visit);
        *self = items.into();
    }

    #[inline]
    fn reset_frees<C: Contents<Value = T>>() -> bool {
        mem::needs_drop::<T>()
    }
}

impl<T, const N: usize> Container for [T; N] {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        refill_each::<C>(self, source, new);
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.iter_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<C: Contents<Value = T>>() -> bool {
        C::reset_frees()
    }
}
