//! Iterating over a [`SecondaryMap`], and filling one from an iterator.

use alloc::vec;
use core::iter::{Flatten, FusedIterator};
use core::slice;

use super::{Cell, SecondaryMap};
use crate::error::HandleError;
use crate::handle::Handle;

impl<T, V> SecondaryMap<T, V> {
    /// The entries, in the order of their slots.
    pub fn iter(&self) -> SecondaryIter<'_, T, V> {
        SecondaryIter { entries: self.cells.iter().flatten(), left: self.len }
    }

    /// The entries, in the order of their slots.
    pub fn iter_mut(&mut self) -> SecondaryIterMut<'_, T, V> {
        SecondaryIterMut { entries: self.cells.iter_mut().flatten(), left: self.len }
    }

    /// The handles, in the order of their slots.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Handle<T>> + DoubleEndedIterator + Clone {
        self.iter().map(|(handle, _)| handle)
    }

    /// The values, in the order of their slots.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> + DoubleEndedIterator + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The values, in the order of their slots.
    pub fn values_mut(&mut self) -> impl ExactSizeIterator<Item = &mut V> + DoubleEndedIterator {
        self.iter_mut().map(|(_, value)| value)
    }

    /// Removes and yields every entry, and keeps the memory. Entries that you do not read are
    /// dropped.
    pub fn drain(&mut self) -> impl DoubleEndedIterator<Item = (Handle<T>, V)> {
        self.len = 0;
        self.cells.drain(..).flatten()
    }
}

macro_rules! map_iterator {
    ($(#[$doc:meta])* $name:ident $(<$life:lifetime>)?($cells:ty) -> $value:ty, |$entry:pat_param| $item:expr) => {
        $(#[$doc])*
        #[derive(Debug)]
        #[must_use = "iterators are lazy"]
        pub struct $name<$($life,)? T, V> {
            entries: Flatten<$cells>,
            left: usize,
        }

        impl<$($life,)? T, V> Iterator for $name<$($life,)? T, V> {
            type Item = (Handle<T>, $value);

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                self.left = self.left.checked_sub(1)?;
                self.entries.next().map(|$entry| $item)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.left, Some(self.left))
            }
        }

        impl<$($life,)? T, V> DoubleEndedIterator for $name<$($life,)? T, V> {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                self.left = self.left.checked_sub(1)?;
                self.entries.next_back().map(|$entry| $item)
            }
        }

        impl<$($life,)? T, V> ExactSizeIterator for $name<$($life,)? T, V> {}

        impl<$($life,)? T, V> FusedIterator for $name<$($life,)? T, V> {}
    };
}

map_iterator! {
    /// The entries of a [`SecondaryMap`]. See [`SecondaryMap::iter`].
    SecondaryIter<'a>(slice::Iter<'a, Cell<T, V>>) -> &'a V, |(handle, value)| (*handle, value)
}

map_iterator! {
    /// The entries of a [`SecondaryMap`], mutably. See [`SecondaryMap::iter_mut`].
    SecondaryIterMut<'a>(slice::IterMut<'a, Cell<T, V>>) -> &'a mut V, |(handle, value)| (*handle, value)
}

map_iterator! {
    /// An iterator that consumes a [`SecondaryMap`] and yields its entries.
    SecondaryIntoIter(vec::IntoIter<Cell<T, V>>) -> V, |entry| entry
}

impl<'a, T, V> IntoIterator for &'a SecondaryMap<T, V> {
    type Item = (Handle<T>, &'a V);
    type IntoIter = SecondaryIter<'a, T, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, V> IntoIterator for &'a mut SecondaryMap<T, V> {
    type Item = (Handle<T>, &'a mut V);
    type IntoIter = SecondaryIterMut<'a, T, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T, V> IntoIterator for SecondaryMap<T, V> {
    type Item = (Handle<T>, V);
    type IntoIter = SecondaryIntoIter<T, V>;

    fn into_iter(self) -> Self::IntoIter {
        SecondaryIntoIter { entries: self.cells.into_iter().flatten(), left: self.len }
    }
}

/// Inserts each entry. If two handles share a slot, the newer generation wins. An entry whose
/// handle is `Handle::default()` is skipped.
impl<T, V> Extend<(Handle<T>, V)> for SecondaryMap<T, V> {
    /// # Panics
    ///
    /// If the handles come from more than one pool, or a slot is [out of
    /// reach](HandleError::OutOfReach).
    #[track_caller]
    fn extend<I: IntoIterator<Item = (Handle<T>, V)>>(&mut self, entries: I) {
        for (handle, value) in entries {
            match self.insert(handle, value) {
                Ok(_) | Err(HandleError::Stale) => {}
                Err(HandleError::Foreign) => panic!(
                    "{handle:?} comes from another pool than the `SecondaryMap`'s entries; keep a map for each pool"
                ),
                Err(error) => panic!("cannot insert {handle:?}: {error}"),
            }
        }
    }
}

/// Collects the entries by the same rules as [`Extend`].
impl<T, V> FromIterator<(Handle<T>, V)> for SecondaryMap<T, V> {
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = (Handle<T>, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}

impl<T, V> Clone for SecondaryIter<'_, T, V> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), left: self.left }
    }
}
