//! [`Reset`] and [`Fresh`] for the standard library's types, and helpers that build an array of any
//! size without overflowing the stack.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::marker::PhantomData;
use core::time::Duration;
use core::{array, iter};
#[cfg(feature = "std")]
use std::sync::{Mutex, PoisonError, RwLock};

use super::reset::{Fresh, Reset};
use super::survey::Survey;
use super::visit::Visit;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::util::tuples::for_each_tuple;

/// Implements both traits for types whose fresh value is their `Default`. The expression before the
/// list resets a value.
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
            const __FORGETS_ALL: bool = true;

            #[inline]
            fn fresh() -> Self {
                Self::default()
            }
        }
    )*};
}

start_from_default! {
    |value| *value = Self::default();
    for u8, for u16, for u32, for u64, for u128, for usize, for f32, for f64, for bool, for char,
    for i8, for i16, for i32, for i64, for i128, for isize, for (), for Duration,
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

/// Implements both traits for hash collections. A reset keeps the hasher, so only `Fresh` needs the
/// hasher to be `Default`.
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

/// Implements `Fresh` for a wrapper of one value. `$inner` reaches that value in a fresh wrapper,
/// and `$extra` is any further items of the impl.
macro_rules! fresh_wrapper {
    ($name:ident = $fresh:expr, |$wrapper:ident| $inner:expr $(, { $($extra:item)* })?) => {
        impl<T: Fresh> Fresh for $name<T> {
            $($($extra)*)?

            #[inline]
            fn fresh() -> Self {
                $fresh
            }

            fn __survey(survey: &mut Survey) {
                T::__survey(survey);
            }

            fn __swap_kept(&mut self, other: &mut Self) {
                let [own, other] = [self, other].map(|$wrapper| $inner);
                T::__swap_kept(own, other);
            }
        }
    };
}

/// Implements both traits for wrappers that forward every call to the value inside. `$inner`
/// reaches that value.
macro_rules! wrappers {
    ($($name:ident = $fresh:expr, |$wrapper:ident| $inner:expr $(, $extra:tt)?;)*) => {$(
        impl<T: Reset + ?Sized> Reset for $name<T> {
            #[inline]
            fn reset(&mut self) {
                let $wrapper = self;
                T::reset($inner);
            }

            #[inline]
            fn __reset_at_release(&mut self) {
                let $wrapper = self;
                T::__reset_at_release($inner);
            }

            #[inline]
            fn __reset_at_spawn(&mut self) -> bool {
                let $wrapper = self;
                T::__reset_at_spawn($inner)
            }
        }

        fresh_wrapper!($name = $fresh, |$wrapper| $inner $(, $extra)?);
    )*};
}

wrappers! {
    Box = T::__fresh_in_box(), |boxed| &mut **boxed, {
        const __OWNS_AS_PART: bool = T::__OWNS_AS_PART;

        #[inline]
        fn __for_each_child_as_part(&self, visit: Visit<'_>) {
            T::__for_each_child_as_part(self, visit);
        }
    };
    Cell = Self::new(T::fresh()), |cell| cell.get_mut();
    RefCell = Self::new(T::fresh()), |cell| cell.get_mut();
}

// A reset clears the poison, so that a panic in one life does not affect the next.
#[cfg(feature = "std")]
wrappers! {
    Mutex = Self::new(T::fresh()), |lock| {
        lock.clear_poison();
        lock.get_mut().unwrap_or_else(PoisonError::into_inner)
    };
    RwLock = Self::new(T::fresh()), |lock| {
        lock.clear_poison();
        lock.get_mut().unwrap_or_else(PoisonError::into_inner)
    };
}

macro_rules! shared_pointer {
    ($name:ident) => {
        /// If no other pointer shares the value, not even a weak one, the value is reset and keeps
        /// its allocation. Otherwise the pointer is replaced with a fresh one.
        impl<T: Reset + Fresh> Reset for $name<T> {
            #[inline]
            fn reset(&mut self) {
                self.__reset_at_release();
                self.__reset_at_spawn();
            }

            #[inline]
            fn __reset_at_release(&mut self) {
                match Self::get_mut(self) {
                    Some(value) => value.__reset_at_release(),
                    None => *self = Self::fresh(),
                }
            }

            #[inline]
            fn __reset_at_spawn(&mut self) -> bool {
                Self::get_mut(self).is_some_and(T::__reset_at_spawn)
            }
        }

        fresh_wrapper!($name = Self::new(T::fresh()), |pointer| {
            Self::get_mut(pointer).expect("a fresh or reset pointer is not shared")
        });
    };
}

shared_pointer!(Rc);
#[cfg(target_has_atomic = "ptr")]
shared_pointer!(Arc);

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        impl<$($param: Reset),*> Reset for ($($param,)*) {
            #[inline]
            fn reset(&mut self) {
                $(self.$index.reset();)*
            }

            #[inline]
            fn __reset_at_release(&mut self) {
                $(self.$index.__reset_at_release();)*
            }

            #[inline]
            fn __reset_at_spawn(&mut self) -> bool {
                $(self.$index.__reset_at_spawn())|*
            }
        }

        impl<$($param: Fresh),*> Fresh for ($($param,)*) {
            const __FORGETS_ALL: bool = $($param::__FORGETS_ALL)&&*;

            #[inline]
            fn fresh() -> Self {
                ($($param::fresh(),)*)
            }

            fn __survey(survey: &mut Survey) {
                $($param::__survey(survey);)*
            }

            fn __swap_kept(&mut self, other: &mut Self) {
                $(self.$index.__swap_kept(&mut other.$index);)*
            }
        }
    };
}

for_each_tuple!(tuple);

impl<T: Reset, const N: usize> Reset for [T; N] {
    #[inline]
    fn reset(&mut self) {
        self.iter_mut().for_each(T::reset);
    }

    #[inline]
    fn __reset_at_release(&mut self) {
        self.iter_mut().for_each(T::__reset_at_release);
    }

    #[inline]
    fn __reset_at_spawn(&mut self) -> bool {
        self.iter_mut().fold(false, |had_any, element| element.__reset_at_spawn() | had_any)
    }
}

impl<T: Fresh, const N: usize> Fresh for [T; N] {
    const __FORGETS_ALL: bool = T::__FORGETS_ALL;

    #[inline]
    fn fresh() -> Self {
        array_of(T::fresh)
    }

    fn __fresh_in_box() -> Box<Self> {
        boxed_array_of(T::fresh)
    }

    fn __survey(survey: &mut Survey) {
        T::__survey(survey);
    }

    fn __swap_kept(&mut self, other: &mut Self) {
        self.iter_mut().zip(other).for_each(|(own, other)| own.__swap_kept(other));
    }

    const __OWNS_AS_PART: bool = T::__OWNS_AS_PART;

    #[inline]
    fn __for_each_child_as_part(&self, visit: Visit<'_>) {
        self.iter().for_each(|element| element.__for_each_child_as_part(visit));
    }
}

impl<T: ?Sized> Reset for PhantomData<T> {
    #[inline]
    fn reset(&mut self) {}
}

impl<T: ?Sized> Fresh for PhantomData<T> {
    const __FORGETS_ALL: bool = true;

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

/// The size of the largest array that is built on the stack. The limit is low because an
/// unoptimised `array::from_fn` has several copies of the array on the stack at once.
const MOST_BYTES_ON_STACK: usize = 32 << 10;

/// Builds an array by calling `element` for each item. A large array is built on the heap and then
/// moved out.
#[inline]
pub fn array_of<E, const N: usize>(element: impl FnMut() -> E) -> [E; N] {
    if size_of::<[E; N]>() > MOST_BYTES_ON_STACK {
        *boxed_array_of(element)
    } else {
        on_stack(element)
    }
}

/// Builds an array on the stack. This is a separate function so that its temporary copies take no
/// room in the frame of `array_of` when that builds on the heap.
#[inline]
fn on_stack<E, const N: usize>(mut element: impl FnMut() -> E) -> [E; N] {
    array::from_fn(|_| element())
}

/// Like [`array_of`], but only one element is ever on the stack.
pub(crate) fn boxed_array_of<E, const N: usize>(element: impl FnMut() -> E) -> Box<[E; N]> {
    let elements: Vec<E> = iter::repeat_with(element).take(N).collect();
    elements.try_into().unwrap_or_else(|_| unreachable!("there are N of them"))
}
