//! Maps and sets. A value is copied into the one that has its key; a key is cloned whole.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use core::any::type_name;
#[cfg(feature = "std")]
use core::hash::{BuildHasher, Hash};
use core::mem;
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

use super::lists::refill_each;
use super::way::{Holder, NewParts, Refill, Shape, Way};
use crate::SecondaryMap;

/// Whether a key need not be copied over an equal one. A user's `Eq` may leave some fields out.
#[inline]
fn is_known_by_equality<K>() -> bool {
    macro_rules! names {
        ($($type:ty),*) => { [$(type_name::<$type>()),*] };
    }
    // By name, since a `TypeId` would need `'static`.
    let simple = names!(
        u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, bool, char, String, str
    );
    let is_known = |word: &str| {
        simple.contains(&word)
            || word == "core::option::Option"
            || word.bytes().all(|it| it.is_ascii_digit())
    };
    let name = type_name::<K>();
    // The compiler answers all but the last, which takes tuples and arrays apart.
    size_of::<K>() <= 1
        || simple.contains(&name)
        || name.starts_with("pool_core::")
        || name.split(['(', ')', '[', ']', '<', '>', '&', ',', ';', ' ']).all(is_known)
}

/// Gives a `clone` the transient fields of the value that it `replaces`, if any.
fn pass_on_transient<W: Way>(clone: &mut W::Value, replaces: Option<&mut W::Value>, new: NewParts) {
    let Some(old) = replaces else { return new.finish::<W>(clone) };
    W::refill(old, clone, new);
    mem::swap(old, clone);
}

/// A tree's own `clone_from` builds every node again.
impl<K: Clone + Ord, T: Clone> Holder for BTreeMap<K, T> {
    type Item = T;

    fn refill_items<W: Way<Value = T>>(&mut self, source: &Self, new: NewParts) {
        if is_known_by_equality::<K>() && self.keys().eq(source.keys()) {
            return refill_each::<W>(self.values_mut(), source.values(), new);
        }
        let mut old = mem::replace(self, source.clone());
        if W::leaves_some_out() {
            self.iter_mut().for_each(|(key, it)| pass_on_transient::<W>(it, old.get_mut(key), new));
        }
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.values_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<W: Shape<Value = T>>() -> bool {
        true
    }
}

impl<K: Clone + Ord> Refill for BTreeSet<K> {
    fn refill(&mut self, source: &Self, _: NewParts) {
        if !is_known_by_equality::<K>() || self != source {
            self.clone_from(source);
        }
    }

    #[inline]
    fn reset_frees() -> bool {
        true
    }
}

/// A table is cloned, order and all, unless that would shrink it, or free entries that it could keep.
#[cfg(feature = "std")]
impl<K: Clone + Eq + Hash, T: Clone, S: Clone + BuildHasher> Holder for HashMap<K, T, S> {
    type Item = T;

    fn refill_items<W: Way<Value = T>>(&mut self, source: &Self, new: NewParts) {
        let has_transient = W::leaves_some_out();
        if (has_transient || mem::needs_drop::<(K, T)>()) && is_known_by_equality::<K>() {
            self.retain(|key, own| source.get(key).inspect(|it| W::refill(own, it, new)).is_some());
            let is_larger = self.capacity() > source.capacity();
            if self.len() == source.len() && (is_larger || self.keys().eq(source.keys())) {
                return;
            }
        }
        if has_transient {
            let mut old = mem::replace(self, source.clone());
            self.iter_mut().for_each(|(key, it)| pass_on_transient::<W>(it, old.get_mut(key), new));
            return;
        }
        self.clear();
        if self.capacity() > source.capacity() {
            self.extend(source.iter().map(|(key, value)| (key.clone(), value.clone())));
        } else {
            self.clone_from(source);
        }
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.values_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<W: Shape<Value = T>>() -> bool {
        mem::needs_drop::<(K, T)>()
    }
}

/// As a [`HashMap`] is.
#[cfg(feature = "std")]
impl<K: Clone + Eq + Hash, S: Clone + BuildHasher> Refill for HashSet<K, S> {
    fn refill(&mut self, source: &Self, _: NewParts) {
        if mem::needs_drop::<K>() && is_known_by_equality::<K>() {
            self.retain(|key| source.contains(key));
            let is_larger = self.capacity() > source.capacity();
            if self.len() == source.len() && (is_larger || self.iter().eq(source)) {
                return;
            }
        }
        self.clear();
        if self.capacity() > source.capacity() {
            self.extend(source.iter().cloned());
        } else {
            self.clone_from(source);
        }
    }

    #[inline]
    fn reset_frees() -> bool {
        mem::needs_drop::<K>()
    }
}

#[doc(hidden)]
impl<K, T: Clone> Holder for SecondaryMap<K, T> {
    type Item = T;

    fn refill_items<W: Way<Value = T>>(&mut self, source: &Self, new: NewParts) {
        if W::leaves_some_out() {
            // One life's transient fields must not pass to another in its slot.
            self.retain(|handle, _| source.contains_key(handle));
        }
        self.copy_from(source, |own, it| W::refill(own, it, new), |it| new.clone_of::<W>(it));
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.values_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<W: Shape<Value = T>>() -> bool {
        mem::needs_drop::<T>()
    }
}
