//! Lists and wrappers. An item is copied into the one that is in its place.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::collections::{BinaryHeap, LinkedList, VecDeque};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::cmp::Reverse;
use core::{iter, mem};

use super::way::{Holder, Outline, Way};

/// The body of an `impl Holder` for a holder of `T`s. Its copy and its `reset_frees` can name `W`.
macro_rules! holder {
    (
        |$own:ident, $source:ident| $refill:block
        items: $items:expr, reset_frees: $frees:expr $(,)?
    ) => {
        type Item = T;

        #[inline]
        fn refill_items<W: Way<Value = T>>(&mut self, $source: &Self) {
            let $own = self;
            $refill
        }

        fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
            let $own = self;
            $items.for_each(visit);
        }

        #[inline]
        fn reset_frees<W: Outline<Value = T>>() -> bool {
            $frees
        }
    };
}

pub(super) use holder;

/// Whether the collection's own `clone_from`, which may copy in bulk, does the same.
#[inline]
fn is_plain<W: Way>() -> bool {
    !mem::needs_drop::<W::Value>() && !W::leaves_some_out()
}

#[inline]
pub(super) fn refill_each<'a, W: Way<Value: 'a>>(
    items: impl IntoIterator<Item = &'a mut W::Value>,
    sources: impl IntoIterator<Item = &'a W::Value>,
) {
    iter::zip(items, sources).for_each(|(item, source)| W::refill(item, source));
}

#[inline]
fn refill_vec<W: Way<Value: Clone>>(items: &mut Vec<W::Value>, sources: &[W::Value]) {
    if is_plain::<W>() {
        return sources.clone_into(items);
    }
    items.truncate(sources.len());
    refill_each::<W>(&mut *items, sources);
    items.extend(sources[items.len()..].iter().map(W::blank_clone));
}

impl<T: Clone> Holder for Vec<T> {
    holder! {
        |list, source| { refill_vec::<W>(list, source) }
        items: list.iter_mut(), reset_frees: W::is_worth_keeping(),
    }
}

impl<T: Clone> Holder for Box<[T]> {
    holder! {
        |list, source| {
            let mut items = mem::take(list).into_vec();
            items.reserve_exact(source.len().saturating_sub(items.len()));
            refill_vec::<W>(&mut items, source);
            *list = items.into();
        }
        items: list.iter_mut(), reset_frees: true,
    }
}

impl<T: Clone> Holder for VecDeque<T> {
    holder! {
        |list, source| {
            if is_plain::<W>() {
                return list.clone_from(source);
            }
            list.truncate(source.len());
            refill_each::<W>(&mut *list, source);
            list.extend(source.range(list.len()..).map(W::blank_clone));
        }
        items: list.iter_mut(), reset_frees: W::is_worth_keeping(),
    }
}

impl<T: Clone> Holder for LinkedList<T> {
    holder! {
        |list, source| {
            list.split_off(source.len().min(list.len()));
            refill_each::<W>(&mut *list, source);
            list.extend(source.iter().skip(list.len()).map(W::blank_clone));
        }
        items: list.iter_mut(), reset_frees: true,
    }
}

/// Items that are already in a heap's order stay where they are when it is built.
impl<T: Clone + Ord> Holder for BinaryHeap<T> {
    type Item = T;

    fn refill_items<W: Way<Value = T>>(&mut self, source: &Self) {
        if is_plain::<W>() {
            return self.clone_from(source);
        }
        let mut items = mem::take(self).into_vec();
        refill_vec::<W>(&mut items, source.as_slice());
        *self = items.into();
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        let mut items = mem::take(self).into_vec();
        items.iter_mut().for_each(visit);
        *self = items.into();
    }

    #[inline]
    fn reset_frees<W: Outline<Value = T>>() -> bool {
        mem::needs_drop::<T>()
    }
}

impl<T, const N: usize> Holder for [T; N] {
    holder! {
        |array, source| { refill_each::<W>(array, source) }
        items: array.iter_mut(), reset_frees: W::reset_frees(),
    }
}

impl<T: Clone> Holder for Option<T> {
    holder! {
        |option, source| {
            match (option, source) {
                (Some(item), Some(source)) => W::refill(item, source),
                (option, source) => *option = source.as_ref().map(W::blank_clone),
            }
        }
        items: option.iter_mut(), reset_frees: W::is_worth_keeping(),
    }
}

impl<T: Clone, E: Clone> Holder for Result<T, E> {
    holder! {
        |result, source| {
            match (result, source) {
                (Ok(item), Ok(source)) => W::refill(item, source),
                (result, Ok(source)) => *result = Ok(W::blank_clone(source)),
                (result, error) => result.clone_from(error),
            }
        }
        items: result.iter_mut(), reset_frees: W::is_worth_keeping(),
    }
}

/// Holders of just one item, with the expressions that write it and read it.
macro_rules! wrappers {
    ($($name:ident<T $(: $bound:ident)?>: |$own:ident| $item:expr, |$source:ident| $read:expr;)*) => {$(
        impl<T $(: $bound)?> Holder for $name<T> {
            holder! {
                |$own, $source| { W::refill($item, $read) }
                items: iter::once::<&mut T>($item), reset_frees: W::reset_frees(),
            }
        }
    )*};
}

wrappers! {
    Box<T>: |own| own, |source| source;
    Cell<T: Copy>: |own| own.get_mut(), |source| &source.get();
    RefCell<T>: |own| own.get_mut(), |source| &source.borrow();
    Reverse<T>: |own| &mut own.0, |source| &source.0;
}
