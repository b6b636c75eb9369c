//! [`Reset`] and [`Fresh`] for the standard library's types.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::marker::PhantomData;
use core::time::Duration;

use super::arrays::{FromBoxes, NeedsCopy, OnArray, array_of, boxed_array_of, is_large};
use crate::{AnyHandle, Fresh, Handle, Reset};

/// Types that start from `Default`, all reset by the one expression given first.
macro_rules! start_from_default {
    (|$value:ident| $reset:expr; $($(<$($param:ident $(: $bound:path)?),*>)? for $type:ty),* $(,)?) => {$(
        impl $(<$($param $(: $bound)?),*>)? Reset for $type {
            #[inline]
            fn reset(&mut self) {
                let $value = self;
                $reset;
            }
        }

        impl $(<$($param $(: $bound)?),*>)? Fresh for $type {
            #[inline]
            fn fresh() -> Self {
                Self::default()
            }
        }
    )*};
}

macro_rules! primitives {
    ($($type:ty),*) => {$(
        impl Reset for $type {
            #[inline]
            fn reset(&mut self) {
                *self = Self::default();
            }
        }

        impl Fresh for $type {
            #[inline]
            fn fresh() -> Self {
                Self::default()
            }

            fn __if_copy<W: NeedsCopy<Self>>(work: W) -> Option<W::Output> {
                Some(work.run())
            }
        }
    )*};
}

primitives!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, bool, char);

start_from_default! {
    |value| *value = Self::default();
    for (), for Duration,
    for &str, for Box<str>, <T> for &[T], <T> for Box<[T]>,
    <T> for Option<T>, <T> for Handle<T>, for AnyHandle,
}

start_from_default! {
    |collection| collection.clear();
    for String, <T> for Vec<T>, <T> for VecDeque<T>, <T> for LinkedList<T>,
    <T: Ord> for BinaryHeap<T>, <T> for BTreeSet<T>, <K, V> for BTreeMap<K, V>,
}

#[cfg(feature = "std")]
start_from_default! {
    |collection| collection.clear();
    for std::path::PathBuf, for std::ffi::OsString,
}

/// A hasher outlives a reset, so only a new collection needs a default one.
#[cfg(feature = "std")]
macro_rules! hash_collections {
    ($($name:ident<$($param:ident),*>),*) => {$(
        impl<$($param,)* S> Reset for std::collections::$name<$($param,)* S> {
            #[inline]
            fn reset(&mut self) {
                self.clear();
            }
        }

        impl<$($param,)* S: Default> Fresh for std::collections::$name<$($param,)* S> {
            #[inline]
            fn fresh() -> Self {
                Self::default()
            }
        }
    )*};
}

#[cfg(feature = "std")]
hash_collections!(HashMap<K, V>, HashSet<T>);

/// Wrappers that pass both calls on to the value inside.
macro_rules! wrappers {
    ($($name:ident::$inner:ident = $fresh:expr),*) => {$(
        impl<T: Reset + ?Sized> Reset for $name<T> {
            #[inline]
            fn reset(&mut self) {
                T::reset(self.$inner());
            }
        }

        impl<T: Fresh> Fresh for $name<T> {
            #[inline]
            fn fresh() -> Self {
                $fresh
            }
        }
    )*};
}

wrappers! {
    Box::as_mut = T::__fresh_in_box(),
    Cell::get_mut = Self::new(T::fresh()),
    RefCell::get_mut = Self::new(T::fresh())
}

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        impl<$($param: Reset),*> Reset for ($($param,)*) {
            #[inline]
            fn reset(&mut self) {
                $(self.$index.reset();)*
            }
        }

        impl<$($param: Fresh),*> Fresh for ($($param,)*) {
            #[inline]
            fn fresh() -> Self {
                ($($param::fresh(),)*)
            }
        }
    };
}

crate::util::for_each_tuple!(tuple);

impl<T: Reset, const N: usize> Reset for [T; N] {
    #[inline]
    fn reset(&mut self) {
        self.iter_mut().for_each(T::reset);
    }
}

impl<T: Fresh, const N: usize> Fresh for [T; N] {
    #[inline]
    fn fresh() -> Self {
        array_of(T::fresh)
    }

    fn __fresh_in_box() -> Box<Self> {
        let copied = is_large::<T>().then(|| T::__if_copy(FromBoxes::<N>)).flatten();
        copied.unwrap_or_else(|| boxed_array_of(T::fresh))
    }

    fn __if_copy<W: NeedsCopy<Self>>(work: W) -> Option<W::Output> {
        T::__if_copy(OnArray::<W, N>(work))
    }
}

impl<T: ?Sized> Reset for PhantomData<T> {
    #[inline]
    fn reset(&mut self) {}
}

impl<T: ?Sized> Fresh for PhantomData<T> {
    #[inline]
    fn fresh() -> Self {
        Self
    }
}

impl<B: ToOwned<Owned: Reset + Fresh> + ?Sized> Reset for Cow<'_, B> {
    #[inline]
    fn reset(&mut self) {
        match self {
            Cow::Owned(buffer) => buffer.reset(),
            Cow::Borrowed(_) => *self = Self::fresh(),
        }
    }
}

impl<B: ToOwned<Owned: Fresh> + ?Sized> Fresh for Cow<'_, B> {
    #[inline]
    fn fresh() -> Self {
        Cow::Owned(Fresh::fresh())
    }
}
