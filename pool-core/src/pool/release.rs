//! Ending lives.

use core::iter::FusedIterator;
use core::ops::Range;

use super::Pool;
use super::ledger::ended::Cause;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::object::poolable::Poolable;

/// # Releasing
///
/// However a life ends (these calls, `retain`, `update`, a timer or recycling), its timer is
/// cancelled, `on_release` runs once, its children become orphans, and the object is reset: at once,
/// or in a watched pool by [`drain_released`](Self::drain_released). Only `detach` differs.
impl<T: Poolable> Pool<T> {
    /// Ends the object's life. O(1).
    ///
    /// Returns `false`, and changes nothing, if it was not live.
    #[doc(alias = "remove", alias = "try_remove")]
    #[inline(always)]
    pub fn release(&mut self, handle: Handle<T>) -> bool {
        self.release_for(Cause::Released, handle)
    }

    #[inline(always)]
    pub(crate) fn release_for(&mut self, cause: Cause, handle: Handle<T>) -> bool {
        let Some(position) = self.position(handle) else { return false };
        self.leave(handle, position, cause);
        true
    }

    /// Releases every live object: from the last to the first, or `in_place` in slot order. O(n).
    #[doc(alias = "clear")]
    pub fn release_all(&mut self) {
        self.release_all_with(|_, _| {});
    }

    /// Like [`release_all`](Self::release_all), but `visit` sees each object just before it goes.
    pub fn release_all_with(&mut self, mut visit: impl FnMut(Handle<T>, &mut T)) {
        if T::__IN_PLACE {
            return self.retain_in_place(Cause::Cleared, |handle, object| {
                visit(handle, object);
                false
            });
        }
        for position in (0..self.len()).rev() {
            let handle = self.handle_at(position);
            visit(handle, &mut self.raw.objects.cells[position]);
            self.leave(handle, position, Cause::Cleared);
        }
    }

    /// Takes the object out of the pool as it is, with no hook and no reset, and leaves its children
    /// alone. It counts as released and dropped. Returns `None` if it was not live.
    pub fn detach(&mut self, handle: Handle<T>) -> Option<T> {
        let position = self.position(handle)?;
        Some(self.detach_at(handle, position))
    }

    pub(super) fn detach_at(&mut self, handle: Handle<T>, position: usize) -> T {
        let removal = self.erased_mut().detach(handle.cast(), position);
        self.raw.objects.take(removal)
    }
}

/// # Children
impl<T: Poolable> Pool<T> {
    /// Hands over the `#[pool(owns)]` children of the objects that have left, for you to release.
    /// Returns how many there were. O(1) for each.
    ///
    /// It is for a pool outside any registry, where they pile up until you call it. A registry
    /// releases them itself: see [`settle`](crate::RegistryOf::settle). They come in the order that
    /// their owners left, and some may be dead already. If `visit` panics, the later ones stay.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Turret;
    /// #[derive(Poolable)]
    /// struct Ship(#[pool(owns)] TurretHandle);
    ///
    /// let (mut ships, mut turrets) = (Pool::<Ship>::new(), Pool::<Turret>::new());
    /// ships.spawn(|ship| ship.0 = turrets.spawn(|_| {}));
    /// ships.release_all();
    /// ships.drain_orphans(|orphan| _ = turrets.release(orphan.downcast().unwrap()));
    /// assert!(turrets.is_empty());
    /// ```
    pub fn drain_orphans(&mut self, mut visit: impl FnMut(AnyHandle)) -> usize {
        let orphans = self.raw.ledger.orphans.len();
        while let Some(orphan) = self.raw.ledger.orphans.pop() {
            visit(orphan.handle);
        }
        orphans
    }
}

//~ Taking every object out of a pool.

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
