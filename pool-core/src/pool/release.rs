//! Releasing objects, taking them out of the pool (`detach`, `drain`, `into_iter`), and handing
//! over the children that they leave behind.

use core::iter::FusedIterator;
use core::ops::Range;

use super::Pool;
use super::ledger::ended::Cause;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::object::poolable::Poolable;

/// # Releasing
///
/// An object can be released by the methods below, and also by `retain`, `update`, a timer or
/// recycling. In every case its timer is cancelled, `on_release` runs once, its children become
/// orphans, and the object is reset. The reset happens at once, except that a watched pool leaves
/// it to [`drain_released`](Self::drain_released).
///
/// `detach` is not a release: it only cancels the timer and hands the object over.
impl<T: Poolable> Pool<T> {
    /// Releases the object, so that the pool can reuse it. O(1).
    ///
    /// Returns `false`, and changes nothing, if the object was not live.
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

    /// Calls [`release`](Self::release) on each handle in turn, and returns how many were live.
    /// O(1) for each. For many handles, this is faster than a loop, unless the pool uses a feature
    /// that adds work to a release, such as timers, recycling or prefabs.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Bullet;
    /// let mut bullets = Pool::<Bullet>::new();
    /// let [first, second, _] = [(); 3].map(|()| bullets.spawn(|_| {}));
    /// let hits = vec![first, second, first];
    /// assert_eq!((bullets.release_many(hits), bullets.len()), (2, 1));
    /// ```
    pub fn release_many(&mut self, handles: impl IntoIterator<Item = Handle<T>>) -> usize {
        let (before, mut handles) = (self.len(), handles.into_iter());
        while let Some(handle) = self.leave_run(&mut handles) {
            self.release(handle);
        }
        before - self.len()
    }

    /// Releases every live object. A packed pool goes from last to first, and an `in_place` pool
    /// goes in slot order. O(n).
    #[doc(alias = "clear")]
    pub fn release_all(&mut self) {
        self.release_all_with(|_, _| {});
    }

    /// Like [`release_all`](Self::release_all), but calls `visit` on each object just before
    /// releasing it.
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

    /// Takes the object out of the pool as it is. No hook runs, the object is not reset, and its
    /// children stay live. The stats count it as released and dropped. Returns `None` if it was not
    /// live.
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
    /// Calls `visit` on each orphan, so that you can release it. An orphan is a `#[pool(owns)]`
    /// child of an object that has been released. Returns how many there were. O(1) for each.
    ///
    /// Use this for a pool outside any registry, where orphans pile up until you call it. A
    /// registry releases them itself: see [`settle`](crate::RegistryOf::settle).
    ///
    /// Orphans come in the order that their owners were released, and some may be dead already. If
    /// `visit` panics, the remaining orphans stay queued.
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

/// # Taking objects out
impl<T: Poolable> Pool<T> {
    /// [Detaches](Self::detach) every live object, in the order of [`iter`](Self::iter), and yields
    /// it with its handle. O(n). In a packed pool, each switch between `next` and `next_back` costs
    /// another O(n).
    ///
    /// Dropping the iterator detaches and drops the remaining objects. Detaching runs no hook,
    /// releases no children, and leaves nothing for [`drain_released`](Self::drain_released). If
    /// you need any of those, call [`release_all`](Self::release_all) instead.
    pub fn drain(
        &mut self,
    ) -> impl ExactSizeIterator<Item = (Handle<T>, T)> + FusedIterator + DoubleEndedIterator {
        Drain(Rest::of(self), self)
    }
}

/// Tracks the objects that `Drain` or `IntoIter` has not detached yet.
#[derive(Debug)]
struct Rest {
    /// For an `in_place` pool, the slots that may still hold live objects.
    slots: Range<usize>,
    /// Whether a packed pool's objects have been reversed. Objects are always detached from the
    /// end, since that leaves no gap, so the pool is reversed to yield them from the front.
    is_reversed: bool,
}

impl Rest {
    fn of<T>(pool: &Pool<T>) -> Self {
        Self { slots: 0..pool.raw.ledger.slots.count(), is_reversed: false }
    }

    /// The position of the first remaining object if `is_first`, or else of the last. If necessary,
    /// this reverses a packed pool, so that the wanted object is at the end.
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

/// An iterator that yields a pool's live objects by value, with their handles. The idle and waiting
/// objects are dropped.
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct IntoIter<T>(Rest, Pool<T>);

impl<T: Poolable> IntoIterator for Pool<T> {
    type Item = (Handle<T>, T);
    type IntoIter = IntoIter<T>;

    /// Yields the same items as [`drain`](Self::drain).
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
