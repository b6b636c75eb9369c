//! Copying a value into the buffers that another already has, for snapshots and prefabs.
//!
//! `clone_from` is meant for this, but a derived one replaces the whole value, as does a tuple's,
//! and a hash collection's reallocates whenever the two capacities differ.

use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::ffi::CString;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::type_name;
use core::cell::RefCell;
use core::ffi::CStr;
use core::mem;
use core::time::Duration;

use crate::{AnyHandle, Handle, SecondaryMap};

/// `#[pool(rollback)]` implements it, field by field.
pub trait Refill {
    /// Whether it has a `#[pool(transient)]` field, which `refill` passes by.
    const HAS_TRANSIENT: bool = false;

    /// Whether that field is one of its own. An `Option` or a list asks only this, since a type can
    /// contain itself through them.
    const HAS_OWN_TRANSIENT: bool = false;

    /// Whether a reset frees memory that `refill` would use again, as it does the strings in a `Vec`.
    const RESET_FREES: bool = false;

    fn refill(&mut self, source: &Self);

    /// Gives each transient field its `Default`, if it has one.
    #[inline]
    fn blank_transient(&mut self) {}
}

/// A snapshot starts each object as a clone. Asking here reports that once, on the attribute.
#[inline]
pub fn must_be_clone<T: Clone>() {}

/// Types whose own `clone_from` is the best that can be done.
macro_rules! by_clone_from {
    ($([$($params:tt)*] $type:ty $(, frees if $frees:expr)?);* $(;)?) => {$(impl<$($params)*> Refill for $type {
        $(const RESET_FREES: bool = $frees;)?

        #[inline]
        fn refill(&mut self, source: &Self) {
            self.clone_from(source);
        }
    })*};
}

by_clone_from! {
    [] u8; [] u16; [] u32; [] u64; [] u128; [] usize; [] i8; [] i16; [] i32; [] i64; [] i128; [] isize;
    [] f32; [] f64; [] bool; [] char; [] (); [] Duration; [T: ?Sized] &T; [] AnyHandle;
    [T] Handle<T>; [B: ToOwned + ?Sized] Cow<'_, B>;
    [T: Clone] Box<[T]>, frees if true;
    [T: Clone] LinkedList<T>, frees if true;
    [T: Clone] BinaryHeap<T>, frees if mem::needs_drop::<T>();
    [T, V: Clone] SecondaryMap<T, V>, frees if mem::needs_drop::<V>();
}

#[cfg(feature = "std")]
by_clone_from!([] std::path::PathBuf; [] std::ffi::OsString);

/// Its own `clone_from` is not inlined, and a snapshot would make that call for every object.
impl Refill for String {
    #[inline]
    fn refill(&mut self, source: &Self) {
        self.clear();
        self.push_str(source);
    }
}

/// Text with no spare capacity, which is best left alone while it is right.
macro_rules! fixed_texts {
    ($($type:ty),*) => {$(impl Refill for $type {
        const RESET_FREES: bool = true;

        #[inline]
        fn refill(&mut self, source: &Self) {
            if self != source {
                self.clone_from(source);
            }
        }
    })*};
}

fixed_texts!(Box<str>, CString, Box<CStr>);

#[cfg(feature = "std")]
fixed_texts!(Box<std::ffi::OsStr>);

/// A new element must not share the transient fields of its source.
#[inline]
fn blank_clone<T: Refill + Clone>(source: &T) -> T {
    let mut clone = source.clone();
    clone.blank_transient();
    clone
}

macro_rules! sequences {
    ($($name:ident),*) => {$(
        impl<T: Refill + Clone> Refill for $name<T> {
            const HAS_TRANSIENT: bool = T::HAS_OWN_TRANSIENT;
            const RESET_FREES: bool = mem::needs_drop::<T>();

            #[inline]
            fn refill(&mut self, source: &Self) {
                if !mem::needs_drop::<T>() && !T::HAS_TRANSIENT {
                    return self.clone_from(source);
                }
                self.truncate(source.len());
                self.iter_mut().zip(source).for_each(|(item, source)| item.refill(source));
                self.extend(source.iter().skip(self.len()).map(blank_clone));
            }

            fn blank_transient(&mut self) {
                self.iter_mut().for_each(T::blank_transient);
            }
        }
    )*};
}

sequences!(Vec, VecDeque);

impl<T: Refill + Clone> Refill for Option<T> {
    const HAS_TRANSIENT: bool = T::HAS_OWN_TRANSIENT;
    const RESET_FREES: bool = mem::needs_drop::<T>();

    #[inline]
    fn refill(&mut self, source: &Self) {
        match (self, source) {
            (Some(value), Some(source)) => value.refill(source),
            (option, source) => *option = source.as_ref().map(blank_clone),
        }
    }

    fn blank_transient(&mut self) {
        self.iter_mut().for_each(T::blank_transient);
    }
}

impl<T: Refill> Refill for Box<T> {
    const HAS_OWN_TRANSIENT: bool = T::HAS_OWN_TRANSIENT;
    const HAS_TRANSIENT: bool = T::HAS_TRANSIENT;
    const RESET_FREES: bool = T::RESET_FREES;

    #[inline]
    fn refill(&mut self, source: &Self) {
        T::refill(self, source);
    }

    fn blank_transient(&mut self) {
        T::blank_transient(self);
    }
}

impl<T: Refill> Refill for RefCell<T> {
    const HAS_TRANSIENT: bool = T::HAS_TRANSIENT;
    const RESET_FREES: bool = T::RESET_FREES;

    #[inline]
    fn refill(&mut self, source: &Self) {
        self.get_mut().refill(&source.borrow());
    }

    fn blank_transient(&mut self) {
        self.get_mut().blank_transient();
    }
}

impl<T: Refill, const N: usize> Refill for [T; N] {
    const HAS_TRANSIENT: bool = T::HAS_TRANSIENT;
    const RESET_FREES: bool = T::RESET_FREES;

    #[inline]
    fn refill(&mut self, source: &Self) {
        self.iter_mut().zip(source).for_each(|(item, source)| item.refill(source));
    }

    fn blank_transient(&mut self) {
        self.iter_mut().for_each(T::blank_transient);
    }
}

/// Whether a key need not be copied over an equal one. A user's `Eq` may leave some fields out.
#[inline]
fn is_known_by_equality<K>() -> bool {
    macro_rules! names {
        ($($type:ty),*) => { [$(type_name::<$type>()),*] };
    }
    // By name, since a `TypeId` would need `'static`.
    let known = names!(u16, u32, u64, usize, i16, i32, i64, isize, char, String, &str, (i32, i32));
    let name = type_name::<K>();
    size_of::<K>() <= 1 || known.contains(&name) || name.starts_with("pool_core::")
}

/// A tree's own `clone_from` builds every node again.
impl<K: Clone + Ord, V: Clone> Refill for BTreeMap<K, V> {
    const RESET_FREES: bool = true;

    fn refill(&mut self, source: &Self) {
        if is_known_by_equality::<K>() && self.keys().eq(source.keys()) {
            self.values_mut().zip(source.values()).for_each(|(own, value)| own.clone_from(value));
        } else {
            self.clone_from(source);
        }
    }
}

impl<K: Clone + Ord> Refill for BTreeSet<K> {
    const RESET_FREES: bool = true;

    fn refill(&mut self, source: &Self) {
        if !is_known_by_equality::<K>() || self != source {
            self.clone_from(source);
        }
    }
}

/// A table is cloned, order and all, unless that would shrink it, or free entries that it could keep.
#[cfg(feature = "std")]
macro_rules! hash_collections {
    ($(
        $name:ident<K $(, $value:ident)?>, $keys:ident, |$item:pat_param| $cloned:expr,
        |$own:ident, $source:ident| $keep_shared:expr;
    )*) => {$(
        impl<K, $($value: Clone,)? S> Refill for std::collections::$name<K, $($value,)? S>
        where
            K: Clone + Eq + core::hash::Hash,
            S: Clone + core::hash::BuildHasher,
        {
            const RESET_FREES: bool = mem::needs_drop::<(K, $($value)?)>();

            fn refill(&mut self, $source: &Self) {
                let $own = self;
                if Self::RESET_FREES && is_known_by_equality::<K>() {
                    $keep_shared;
                    let is_larger = $own.capacity() > $source.capacity();
                    if $own.len() == $source.len() && (is_larger || $own.$keys().eq($source.$keys())) {
                        return;
                    }
                }
                $own.clear();
                if $own.capacity() > $source.capacity() {
                    $own.extend($source.iter().map(|$item| $cloned));
                } else {
                    $own.clone_from($source);
                }
            }
        }
    )*};
}

#[cfg(feature = "std")]
hash_collections! {
    HashMap<K, V>, keys, |(key, value)| (key.clone(), value.clone()),
    |map, source| map.retain(|key, own| source.get(key).inspect(|it| own.clone_from(it)).is_some());

    HashSet<K>, iter, |key| key.clone(),
    |set, source| set.retain(|key| source.contains(key));
}

/// A tuple that is not [`Refill`], because one of its elements is only `Clone`.
pub trait CloneEach {
    fn clone_each(&mut self, source: &Self);
}

/// Implements both traits for the tuple of all these parameters, and for each shorter one.
macro_rules! tuples {
    () => {};
    ($first:ident $first_own:ident $first_source:ident $(, $param:ident $own:ident $source:ident)*) => {
        tuples!(@one $first $first_own $first_source $(, $param $own $source)*);
        tuples!($($param $own $source),*);
    };
    (@one $($param:ident $own:ident $source:ident),*) => {
        impl<$($param: Refill),*> Refill for ($($param,)*) {
            const HAS_TRANSIENT: bool = $($param::HAS_TRANSIENT)||*;
            const RESET_FREES: bool = $($param::RESET_FREES)||*;

            #[inline]
            fn refill(&mut self, ($($source,)*): &Self) {
                let ($($own,)*) = self;
                $($own.refill($source);)*
            }

            fn blank_transient(&mut self) {
                let ($($own,)*) = self;
                $($own.blank_transient();)*
            }
        }

        impl<$($param: Clone),*> CloneEach for ($($param,)*) {
            #[inline]
            fn clone_each(&mut self, ($($source,)*): &Self) {
                let ($($own,)*) = self;
                $($own.clone_from($source);)*
            }
        }
    };
}

tuples!(A a a2, B b b2, C c c2, D d d2, E e e2, F f f2, G g g2, H h h2, I i i2, J j j2, K k k2, L l l2);
