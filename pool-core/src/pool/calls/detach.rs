//! Taking every object out of a pool.

use core::iter::FusedIterator;

use crate::{Handle, Pool, Poolable};

/// # Taking objects out
impl<T: Poolable> Pool<T> {
    /// [Detaches](Self::detach) every live object, in slice order, and yields it with its handle. O(n).
    ///
    /// Dropping the iterator drops the rest. No hook runs, no child is released and nothing waits:
    /// for that, see [`release_all`](Self::release_all) and [`drain_released`](Self::drain_released).
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = (Handle<T>, T)> + FusedIterator {
        self.reverse();
        Drain(self)
    }

    /// The last object leaves no gap, so the others keep their order.
    fn detach_last(&mut self) -> Option<(Handle<T>, T)> {
        let handle = *self.handles().last()?;
        Some((handle, self.detach_at(handle, self.len() - 1)))
    }

    fn reverse(&mut self) {
        let live = self.len();
        (0..live / 2).for_each(|position| self.swap(position, live - 1 - position));
    }
}

struct Drain<'a, T: Poolable>(&'a mut Pool<T>);

impl<T: Poolable> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        while let Some(&handle) = self.0.handles().last() {
            self.0.detach_at(handle, self.0.len() - 1);
        }
    }
}

/// The live objects of a pool, by value, with their handles. It drops the idle and waiting ones.
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct IntoIter<T>(Pool<T>);

impl<T: Poolable> IntoIterator for Pool<T> {
    type Item = (Handle<T>, T);
    type IntoIter = IntoIter<T>;

    /// As [`drain`](Self::drain).
    fn into_iter(mut self) -> IntoIter<T> {
        self.reverse();
        IntoIter(self)
    }
}

macro_rules! detaching_iterator {
    ($($name:ty),*) => {$(
        impl<T: Poolable> Iterator for $name {
            type Item = (Handle<T>, T);

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                self.0.detach_last()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.0.len(), Some(self.0.len()))
            }
        }

        impl<T: Poolable> ExactSizeIterator for $name {}

        impl<T: Poolable> FusedIterator for $name {}
    )*};
}

detaching_iterator!(Drain<'_, T>, IntoIter<T>);
