//! Iterators over live objects.

use core::iter::{Copied, FusedIterator, Zip};
use core::slice;

use super::Pool;
use crate::Handle;

type Handles<'a, T> = Copied<slice::Iter<'a, Handle<T>>>;

/// The live objects of a pool, with their handles. See [`Pool::iter`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct Iter<'a, T>(Zip<Handles<'a, T>, slice::Iter<'a, T>>);

/// The live objects of a pool, mutably, with their handles. See [`Pool::iter_mut`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct IterMut<'a, T>(Zip<Handles<'a, T>, slice::IterMut<'a, T>>);

macro_rules! pool_iterator {
    ($name:ident, $method:ident $(, $mut:tt)?) => {
        impl<'a, T> $name<'a, T> {
            #[inline]
            pub(super) fn new(handles: &'a [Handle<T>], objects: &'a $($mut)? [T]) -> Self {
                Self(handles.iter().copied().zip(objects))
            }
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = (Handle<T>, &'a $($mut)? T);

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                self.0.next()
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }

            #[inline]
            fn nth(&mut self, n: usize) -> Option<Self::Item> {
                self.0.nth(n)
            }

            #[inline]
            fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, step: F) -> B {
                self.0.fold(init, step)
            }
        }

        impl<T> DoubleEndedIterator for $name<'_, T> {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                self.0.next_back()
            }
        }

        impl<T> ExactSizeIterator for $name<'_, T> {}

        impl<T> FusedIterator for $name<'_, T> {}

        /// An iterator over nothing.
        impl<T> Default for $name<'_, T> {
            fn default() -> Self {
                Self::new(&[], &$($mut)? [])
            }
        }

        impl<'a, T> IntoIterator for &'a $($mut)? Pool<T> {
            type Item = (Handle<T>, &'a $($mut)? T);
            type IntoIter = $name<'a, T>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.$method()
            }
        }
    };
}

pool_iterator!(Iter, iter);
pool_iterator!(IterMut, iter_mut, mut);

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
