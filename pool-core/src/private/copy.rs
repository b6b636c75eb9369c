//! Copying one value over another while reusing the target's buffers, for snapshots and prefabs.
//!
//! `clone_from` is meant for this, and the standard collections do it well. But a derived
//! `clone_from` replaces the whole value, and so does a tuple's. [`Refill`] goes field by field and
//! item by item instead. A field whose type does not implement it is copied by `clone_from`.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::{iter, mem};

use super::probe::Field;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::util::tuples::for_each_tuple;

/// A type whose values can become a copy of another value while keeping their own buffers.
/// `#[pool(rollback)]` implements it.
pub trait Refill {
    /// Whether a reset frees memory that a refill could reuse, such as the strings in a
    /// `Vec<String>`. When a prefab's object is released, such a field takes the template's value
    /// instead of being reset.
    #[inline]
    fn reset_frees() -> bool {
        false
    }

    fn refill(&mut self, source: &Self);
}

impl<T: Refill> Field<T> {
    #[inline]
    pub fn __reset_frees() -> bool {
        T::reset_frees()
    }

    pub const __IS_REFILL: bool = true;

    #[inline]
    pub fn __copy(field: &mut T, source: &T) {
        field.refill(source);
    }
}

// A prefab's object shares an `Rc` or `Arc` with the template, and resetting a shared pointer
// allocates a new value. These impls return `true` so that a release copies the template's pointer
// instead.
impl<T: ?Sized> Field<Rc<T>> {
    #[inline]
    pub fn __reset_frees() -> bool {
        true
    }
}

#[cfg(target_has_atomic = "ptr")]
impl<T: ?Sized> Field<alloc::sync::Arc<T>> {
    #[inline]
    pub fn __reset_frees() -> bool {
        true
    }
}

/// The fallback for a type that is not `Refill`. Its `__reset_frees` is `false`, so a release
/// resets the field instead of copying the template's value. The value may be a guard that holds a
/// resource until it is dropped, and a copy would leave the idle object holding one.
pub trait ElseClone<T> {
    #[inline]
    fn __reset_frees() -> bool {
        false
    }

    const __IS_REFILL: bool = false;

    #[inline]
    fn __copy(field: &mut T, source: &T)
    where
        T: Clone,
    {
        field.clone_from(source);
    }
}

impl<T> ElseClone<T> for Field<T> {}

/// Whether dropping a `T` frees memory that a copy could reuse. The derive asks this about the
/// fields of an enum's variants, which a reset drops when it switches to the starting variant.
///
/// The answer is `true` only if `T` needs a drop, and is either `Refill` or a type whose clones
/// share nothing (see `Buffer` in `own_default.rs`). A value of any other type may be a guard that
/// holds a resource, so a release must drop it.
#[inline]
pub fn drop_frees<T>(is_refill: bool, shares_nothing: bool) -> bool {
    mem::needs_drop::<T>() && (is_refill || shares_nothing)
}

/// Requires `T: Clone`, because a snapshot clones an object when it has no earlier copy to refill.
/// The derive calls this so that a missing `Clone` is reported once, on the `rollback` attribute.
#[inline]
pub fn must_be_clone<T: Clone>() {}

/// Implements `Refill` for types that have no buffers, and so are copied whole. A tuple or list is
/// `Refill` only if its items are, so types such as `(u32, String)` and `Vec<Vec<u8>>` need these
/// impls to keep their memory.
macro_rules! by_clone_from {
    ($([$($params:tt)*] $type:ty),* $(,)?) => {$(
        #[doc(hidden)]
        impl<$($params)*> Refill for $type {
            #[inline]
            fn refill(&mut self, source: &Self) {
                self.clone_from(source);
            }
        }
    )*};
}

by_clone_from! {
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] f32, [] f64, [] bool, [] char, [] core::time::Duration, [] &str, [] AnyHandle, [T] Handle<T>,
}

/// `String::clone_from` is not used, because it is not inlined and a snapshot would call it for
/// every object.
impl Refill for String {
    #[inline]
    fn refill(&mut self, source: &Self) {
        self.clear();
        self.push_str(source);
    }
}

/// Text types that have no spare capacity. Cloning one always allocates, so the copy is skipped
/// when the text is already equal.
macro_rules! fixed_texts {
    ($($type:ty),*) => {$(
        impl Refill for $type {
            #[inline]
            fn reset_frees() -> bool {
                true
            }

            #[inline]
            fn refill(&mut self, source: &Self) {
                if self != source {
                    self.clone_from(source);
                }
            }
        }
    )*};
}

fixed_texts!(Box<str>, alloc::ffi::CString);

#[inline]
fn refill_each<'a, T: Refill + 'a>(
    items: impl IntoIterator<Item = &'a mut T>,
    sources: impl IntoIterator<Item = &'a T>,
) {
    iter::zip(items, sources).for_each(|(item, source)| item.refill(source));
}

macro_rules! lists {
    ($($list:ident),*) => {$(
        impl<T: Refill + Clone> Refill for $list<T> {
            #[inline]
            fn reset_frees() -> bool {
                mem::needs_drop::<T>()
            }

            #[inline]
            fn refill(&mut self, source: &Self) {
                if mem::needs_drop::<T>() {
                    self.truncate(source.len());
                    refill_each(&mut *self, source);
                    self.extend(source.iter().skip(self.len()).cloned());
                } else {
                    // The items have no buffers to keep, and this copies them in bulk.
                    self.clone_from(source);
                }
            }
        }
    )*};
}

lists!(Vec, VecDeque);

impl<T: Refill, const N: usize> Refill for [T; N] {
    #[inline]
    fn reset_frees() -> bool {
        T::reset_frees()
    }

    #[inline]
    fn refill(&mut self, source: &Self) {
        refill_each(self, source);
    }
}

impl<T: Refill> Refill for Box<T> {
    #[inline]
    fn reset_frees() -> bool {
        T::reset_frees()
    }

    #[inline]
    fn refill(&mut self, source: &Self) {
        T::refill(self, source);
    }
}

impl<T: Refill> Refill for RefCell<T> {
    #[inline]
    fn reset_frees() -> bool {
        T::reset_frees()
    }

    #[inline]
    fn refill(&mut self, source: &Self) {
        self.get_mut().refill(&source.borrow());
    }
}

impl<T: Refill + Clone> Refill for Option<T> {
    #[inline]
    fn reset_frees() -> bool {
        mem::needs_drop::<T>()
    }

    #[inline]
    fn refill(&mut self, source: &Self) {
        match (self, source) {
            (Some(value), Some(source)) => value.refill(source),
            (option, _) => option.clone_from(source),
        }
    }
}

macro_rules! tuple {
    ($($param:ident $index:tt),*) => {
        impl<$($param: Refill),*> Refill for ($($param,)*) {
            #[inline]
            fn reset_frees() -> bool {
                $($param::reset_frees())||*
            }

            #[inline]
            fn refill(&mut self, source: &Self) {
                $(self.$index.refill(&source.$index);)*
            }
        }
    };
}

for_each_tuple!(tuple);

/// A hash table's own `clone_from` reallocates whenever the two capacities differ. These impls let
/// a table that has grown keep its memory, at the price of hashing each key again.
#[cfg(feature = "std")]
macro_rules! hash_tables {
    ($($table:ident<K $(, $value:ident)?> = $clone:expr;)*) => {$(
        impl<K, $($value: Clone,)? S> Refill for std::collections::$table<K, $($value,)? S>
        where
            K: Clone + Eq + core::hash::Hash,
            S: Clone + core::hash::BuildHasher,
        {
            fn refill(&mut self, source: &Self) {
                self.clear();
                if self.capacity() > source.capacity() {
                    self.extend(source.iter().map($clone));
                } else {
                    self.clone_from(source);
                }
            }
        }
    )*};
}

#[cfg(feature = "std")]
hash_tables! {
    HashMap<K, V> = |(key, value)| (key.clone(), value.clone());
    HashSet<K> = K::clone;
}
