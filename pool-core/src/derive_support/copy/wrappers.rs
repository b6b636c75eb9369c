//! Types with a fixed place for each item.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use core::cell::{Cell, OnceCell, RefCell};
use core::cmp::Reverse;
use core::mem::{self, ManuallyDrop};
use core::num::{Saturating, Wrapping};
use core::ops::{Bound, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use core::pin::Pin;
use core::task::Poll;

use super::copier::{Container, Contents, Copier, NewParts};

/// Types whose places are always filled, with the expressions that write and read each.
macro_rules! wrappers {
    (|$own:ident, $source:ident| $($type:ty $(where T: $bound:ident)? { $($item:expr => $read:expr),+ })*) => {$(
        impl<T $(: $bound)?> Container for $type {
            type Item = T;

            #[inline]
            fn refill_items<C: Copier<Value = T>>(&mut self, $source: &Self, new: NewParts) {
                let $own = self;
                $(C::refill($item, $read, new);)+
            }

            fn for_each_item(&mut self, mut visit: impl FnMut(&mut T)) {
                let $own = self;
                $(visit($item);)+
            }

            #[inline]
            fn reset_frees<C: Contents<Value = T>>() -> bool {
                C::reset_frees()
            }
        }
    )*};
}

wrappers! { |own, source|
    Box<T> { own => source }
    Pin<Box<T>> where T: Unpin { own => source }
    ManuallyDrop<T> { own => source }
    Cell<T> where T: Copy { own.get_mut() => &source.get() }
    RefCell<T> { own.get_mut() => &source.borrow() }
    Reverse<T> { &mut own.0 => &source.0 }
    Wrapping<T> { &mut own.0 => &source.0 }
    Saturating<T> { &mut own.0 => &source.0 }
    Range<T> { &mut own.start => &source.start, &mut own.end => &source.end }
    RangeFrom<T> { &mut own.start => &source.start }
    RangeTo<T> { &mut own.end => &source.end }
    RangeToInclusive<T> { &mut own.end => &source.end }
}

/// Enums, with the variants that hold an item and the one that does not.
macro_rules! enums {
    ($($name:ident: $($full:ident)|+, $empty:ident;)*) => {$(
        impl<T: Clone> Container for $name<T> {
            type Item = T;

            #[inline]
            fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
                match (self, source) {
                    $((Self::$full(item), Self::$full(source)) => C::refill(item, source, new),)+
                    $((own, Self::$full(source)) => *own = Self::$full(new.clone_of::<C>(source)),)+
                    (own, Self::$empty) => *own = Self::$empty,
                }
            }

            fn for_each_item(&mut self, mut visit: impl FnMut(&mut T)) {
                if let $(Self::$full(item))|+ = self {
                    visit(item);
                }
            }
        }
    )*};
}

enums! {
    Option: Some, None;
    Poll: Ready, Pending;
    Bound: Included | Excluded, Unbounded;
}

macro_rules! set_once {
    ($type:ty) => {
        impl<T: Clone> Container for $type {
            type Item = T;

            #[inline]
            fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
                match (self.get_mut(), source.get()) {
                    (Some(item), Some(source)) => C::refill(item, source, new),
                    (None, Some(source)) => *self = new.clone_of::<C>(source).into(),
                    (_, None) => *self = Self::new(),
                }
            }

            fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
                self.get_mut().into_iter().for_each(visit);
            }
        }
    };
}

set_once!(OnceCell<T>);
#[cfg(feature = "std")]
set_once!(std::sync::OnceLock<T>);

/// It borrows if its source does, unless that would overwrite a transient field.
#[inline]
#[expect(clippy::ptr_arg, reason = "whether the source borrows matters")]
pub(super) fn refill_cow<'a, C: Contents, B: ToOwned + ?Sized>(
    own: &mut Cow<'a, B>,
    source: &Cow<'a, B>,
    refill: impl FnOnce(&mut B::Owned, &B),
) {
    if C::leaves_some_out() || matches!((&own, source), (Cow::Owned(_), Cow::Owned(_))) {
        refill(own.to_mut(), source);
    } else {
        own.clone_from(source);
    }
}

impl<T: Clone> Container for Cow<'_, T> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        refill_cow::<C, _>(self, source, |item, source| C::refill(item, source, new));
    }

    fn for_each_item(&mut self, mut visit: impl FnMut(&mut T)) {
        visit(self.to_mut());
    }

    #[inline]
    fn reset_frees<C: Contents<Value = T>>() -> bool {
        C::reset_frees()
    }
}

/// Its ends cannot be changed in place, and building it anew forgets that it was iterated to the end.
/// Only a range of std's own types can have been, and those hold nothing transient.
impl<T: Clone> Container for RangeInclusive<T> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        let (mut start, mut end) = mem::replace(self, source.clone()).into_inner();
        if C::leaves_some_out() {
            C::refill(&mut start, source.start(), new);
            C::refill(&mut end, source.end(), new);
            *self = start..=end;
        }
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        let mut ends = <[T; 2]>::from(self.clone().into_inner());
        ends.iter_mut().for_each(visit);
        let [start, end] = ends;
        *self = start..=end;
    }
}

#[cfg(feature = "std")]
impl<T> Container for std::io::Cursor<T> {
    type Item = T;

    #[inline]
    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        C::refill(self.get_mut(), source.get_ref(), new);
        self.set_position(source.position());
    }

    fn for_each_item(&mut self, mut visit: impl FnMut(&mut T)) {
        visit(self.get_mut());
    }
}
