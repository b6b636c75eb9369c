//! Maps and sets. A value is copied into the one that has its key; a key is cloned whole.

use alloc::collections::{BTreeMap, BTreeSet};
#[cfg(feature = "std")]
use core::hash::{BuildHasher, Hash};
use core::mem;
#[cfg(feature = "std")]
use std::collections::{HashMap, HashSet};

use super::copier::{Container, Contents, Copier, NewParts, Refill};
use super::keys::is_known_by_equality;
use super::lists::refill_each;
use crate::SecondaryMap;

/// Gives a `clone` the transient fields of the value that it `replaces`, if any.
fn pass_on_transient<C: Copier>(
    clone: &mut C::Value,
    replaces: Option<&mut C::Value>,
    new: NewParts,
) {
    let Some(old) = replaces else { return new.finish::<C>(clone) };
    C::refill(old, clone, new);
    mem::swap(old, clone);
}

/// A tree's own `clone_from` builds every node again.
impl<K: Clone + Ord, T: Clone> Container for BTreeMap<K, T> {
    type Item = T;

    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        if is_known_by_equality::<K>() && self.keys().eq(source.keys()) {
            return refill_each::<C>(self.values_mut(), source.values(), new);
        }
        let mut old = mem::replace(self, source.clone());
        if C::leaves_some_out() {
            self.iter_mut().for_each(|(key, it)| pass_on_transient::<C>(it, old.get_mut(key), new));
        }
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.values_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<C: Contents<Value = T>>() -> bool {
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
impl<K: Clone + Eq + Hash, T: Clone, S: Clone + BuildHasher> Container for HashMap<K, T, S> {
    type Item = T;

    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        let has_transient = C::leaves_some_out();
        if (has_transient || mem::needs_drop::<(K, T)>()) && is_known_by_equality::<K>() {
            self.retain(|key, own| source.get(key).inspect(|it| C::refill(own, it, new)).is_some());
            let is_larger = self.capacity() > source.capacity();
            if self.len() == source.len() && (is_larger || self.keys().eq(source.keys())) {
                return;
            }
        }
        if has_transient {
            let mut old = mem::replace(self, source.clone());
            self.iter_mut().for_each(|(key, it)| pass_on_transient::<C>(it, old.get_mut(key), new));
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
    fn reset_frees<C: Contents<Value = T>>() -> bool {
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
impl<K, T: Clone> Container for SecondaryMap<K, T> {
    type Item = T;

    fn refill_items<C: Copier<Value = T>>(&mut self, source: &Self, new: NewParts) {
        if C::leaves_some_out() {
            // One life's transient fields must not pass to another in its slot.
            self.retain(|handle, _| source.contains_key(handle));
        }
        self.copy_from(source, |own, it| C::refill(own, it, new), |it| new.clone_of::<C>(it));
    }

    fn for_each_item(&mut self, visit: impl FnMut(&mut T)) {
        self.values_mut().for_each(visit);
    }

    #[inline]
    fn reset_frees<C: Contents<Value = T>>() -> bool {
        mem::needs_drop::<T>()
    }
}
