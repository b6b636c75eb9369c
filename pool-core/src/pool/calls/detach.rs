//! Taking every object out of a pool.

use core::iter::FusedIterator;
use core::ops::Range;

use crate::{Handle, Pool, Poolable};

/// # Taking objects out
impl<T: Poolable> Pool<T> {
    /// [Detaches](Self::detach) every live object, in the order of [`iter`](Self::iter), and yields it
    /// with its handle. O(n), and in a packed pool O(n) for each turn from one end to the other.
    ///
    /// Dropping the iterator drops the rest. No hook runs, no child is released and nothing waits:
    /// for that, see [`release_all`](Self::release_all) and [`drain_released`](Self::drain_released).
    pub fn drain(
        &mut self,
    ) -> impl ExactSizeIterator<Item = (Handle<T>, T)> + FusedIterator + DoubleEndedIterator {
        Drain(Rest::of(self), self)
    }
}

/// Where the objects are that have not been detached yet.
#[derive(Debug)]
struct Rest {
    /// In place.
    slots: Range<usize>,
    /// A packed pool gives up its last object, since that leaves no gap.
    is_reversed: bool,
}

impl Rest {
    fn of<T>(pool: &Pool<T>) -> Self {
        Self { slots: 0..pool.raw.ledger.slots.count(), is_reversed: false }
    }

    /// The position of the first or the last of them.
    fn end<T: Poolable>(&mut self, pool: &mut Pool<T>, is_first: bool) -> Option<usize> {
        let in_place = &pool.raw.ledger.slots.in_place;
        if T::__IN_PLACE && is_first {
            return in_place.first_live(self.slots.start).inspect(|&slot| self.slots.start = slot);
        } else if T::__IN_PLACE {
            return in_place.last_live(self.slots.end).inspect(|&slot| self.slots.end = slot + 1);
        }
        let last = pool.len().checked_sub(1)?;
        if self.is_reversed != is_first {
            self.is_reversed = is_first;
            (0..pool.len() / 2).for_each(|position| pool.swap(position, last - position));
        }
        Some(last)
    }

    fn detach<T: Poolable>(
        &mut self,
        pool: &mut Pool<T>,
        is_first: bool,
    ) -> Option<(Handle<T>, T)> {
        let position = self.end(pool, is_first)?;
        let handle = pool.handle_at(position);
        Some((handle, pool.detach_at(handle, position)))
    }
}

struct Drain<'a, T: Poolable>(Rest, &'a mut Pool<T>);

impl<T: Poolable> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        let Self(rest, pool) = self;
        while let Some(position) = rest.end(pool, true) {
            pool.detach_at(pool.handle_at(position), position);
        }
        pool.erased_mut().drop_spare_fillers();
    }
}

/// The live objects of a pool, by value, with their handles. It drops the idle and waiting ones.
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct IntoIter<T>(Rest, Pool<T>);

impl<T: Poolable> IntoIterator for Pool<T> {
    type Item = (Handle<T>, T);
    type IntoIter = IntoIter<T>;

    /// As [`drain`](Self::drain).
    fn into_iter(self) -> IntoIter<T> {
        IntoIter(Rest::of(&self), self)
    }
}

macro_rules! detaching_iterator {
    ($($name:ty),*) => {$(
        impl<T: Poolable> Iterator for $name {
            type Item = (Handle<T>, T);

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                self.0.detach(&mut self.1, true)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.1.len(), Some(self.1.len()))
            }
        }

        impl<T: Poolable> DoubleEndedIterator for $name {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                self.0.detach(&mut self.1, false)
            }
        }

        impl<T: Poolable> ExactSizeIterator for $name {}

        impl<T: Poolable> FusedIterator for $name {}
    )*};
}

detaching_iterator!(Drain<'_, T>, IntoIter<T>);
