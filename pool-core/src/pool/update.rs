//! `retain`, `update` and `Entry`: loops that release or spawn objects while they iterate.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut, Range};
use core::panic::Location;
use core::time::Duration;

use super::Pool;
use super::inline::Initialiser;
use super::ledger::ended::Cause;
use super::prefab::PrefabId;
use super::raw::spawn::Eviction;
use super::snapshot::for_each_live;
use crate::error::SpawnError;
use crate::handle::Handle;
use crate::object::poolable::Poolable;

/// # Updating every object
impl<T: Poolable> Pool<T> {
    /// Visits each live object once, and releases those for which `keep` returns `false`. O(n).
    ///
    /// Objects are visited in the order of [`iter`](Self::iter), with one exception. In a packed
    /// pool a release moves the last object into the gap, and the moved object is visited next.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Drop { height: f32 }
    /// # let mut rain = Pool::<Drop>::new();
    /// rain.spawn(|drop| drop.height = 0.5);
    /// rain.spawn(|drop| drop.height = 9.0);
    /// rain.retain(|_, drop| {
    ///     drop.height -= 1.0;
    ///     drop.height > 0.0
    /// });
    /// assert_eq!(rain.len(), 1);
    /// ```
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        if T::__IN_PLACE {
            return self.retain_in_place(Cause::Released, keep);
        }
        let mut position = 0;
        loop {
            // Taking the slices first lets the inner loop run without bounds checks.
            let handles = &self.raw.objects.handles[..self.raw.ledger.slots.live()];
            let objects = &mut self.raw.objects.cells[..handles.len()];
            while position < handles.len() && keep(handles[position], &mut objects[position]) {
                position += 1;
            }
            let Some(&handle) = handles.get(position) else { return };
            self.leave(handle, position, Cause::Released);
        }
    }

    /// Visits each live object once, in the order of [`retain`](Self::retain). O(n).
    ///
    /// The [`Entry`] can release the object, set its timer, and reach or spawn other objects.
    /// Objects that are spawned during the update are not visited.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Rock { size: u32, hit: bool }
    /// # let mut rocks = Pool::<Rock>::new();
    /// rocks.spawn(|rock| (rock.size, rock.hit) = (8, true));
    /// rocks.update(|mut rock| {
    ///     if rock.hit {
    ///         for _ in 0..2 {
    ///             rock.try_spawn(|whole, half| half.size = whole.size / 2).expect("no limit");
    ///         }
    ///         rock.release();
    ///     }
    /// });
    /// assert!(rocks.as_slice().iter().map(|rock| rock.size).eq([4, 4]));
    /// ```
    #[inline]
    pub fn update(&mut self, mut visit: impl FnMut(Entry<'_, T>)) {
        if T::__IN_PLACE {
            return self.update_in_place(visit);
        }
        let mut unvisited = 0..self.len();
        while let Some(position) = unvisited.next() {
            visit(Entry { pool: self, position, unvisited: &mut unvisited });
        }
    }

    /// Lists the live handles in iteration order. The `Vec` comes from the pool's
    /// `scratch.handle_lists`, and the caller should push it back there afterwards so that its
    /// memory is reused.
    #[inline]
    pub(crate) fn list_handles(&mut self) -> Vec<Handle<()>> {
        let mut list = self.erased_mut().take_handle_list();
        if T::__IN_PLACE {
            let slots = &self.raw.ledger.slots.in_place;
            for_each_live(
                slots,
                &mut list,
                |list, slot, _, count| list.extend_from_slice(&slots.handles()[slot..slot + count]),
                |list, slot, _| list.push(slots.handles()[slot]),
            );
        } else {
            list.extend(self.raw.objects.handles[..self.len()].iter().map(|it| it.cast()));
        }
        list
    }
}

/// One live object during [`Pool::update`]. It derefs to the object.
pub struct Entry<'a, T> {
    pub(super) pool: &'a mut Pool<T>,
    pub(super) position: usize,
    /// The positions that the update has yet to visit. In a packed pool the range starts right
    /// after `position`. The visited objects come before the range, and the objects that were
    /// spawned during the update come after it. In an `in_place` pool the range is always `0..0`.
    pub(super) unvisited: &'a mut Range<usize>,
}

impl<T: Poolable> Entry<'_, T> {
    /// The object's handle.
    #[inline]
    #[must_use]
    pub fn handle(&self) -> Handle<T> {
        self.pool.handle_at(self.position)
    }

    /// The prefab that the object was spawned from, if any.
    #[must_use]
    pub fn prefab(&self) -> Option<PrefabId<T>> {
        self.pool.prefab_of(self.handle())
    }

    /// See [`Pool::time_left`].
    #[must_use]
    pub fn time_left(&self) -> Option<Duration> {
        self.pool.time_left(self.handle())
    }

    /// See [`Pool::release_after`].
    pub fn release_after(&mut self, delay: Duration) {
        self.pool.release_after(self.handle(), delay);
    }

    /// See [`Pool::cancel_timer`].
    pub fn cancel_timer(&mut self) {
        self.pool.cancel_timer(self.handle());
    }

    /// Releases the object now.
    #[inline]
    pub fn release(mut self) {
        if T::__IN_PLACE {
            return self.pool.leave(self.handle(), self.position, Cause::Released);
        }
        self.unvisited.start = self.position;
        self.release_unvisited(self.position);
    }

    /// Another object of this pool, such as this one's target. Returns `None` if `sibling` is not
    /// live, or is this entry's own handle. O(1).
    #[inline]
    #[must_use]
    pub fn sibling(&self, sibling: Handle<T>) -> Option<&T> {
        Some(&self.pool.raw.objects.cells[self.position_of(sibling)?])
    }

    /// Borrows this object and the [`sibling`](Self::sibling) mutably, in that order. O(1).
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Fish { size: u32, prey: FishHandle }
    /// # let mut fish = Pool::<Fish>::new();
    /// let minnow = fish.spawn(|minnow| minnow.size = 1);
    /// let pike = fish.spawn(|pike| (pike.size, pike.prey) = (9, minnow));
    /// fish.update(|mut entry| {
    ///     let prey = entry.prey;
    ///     if let Some((hunter, meal)) = entry.with_sibling(prey) {
    ///         hunter.size += meal.size;
    ///         entry.release_sibling(prey);
    ///     }
    /// });
    /// assert_eq!((fish.len(), fish[pike].size), (1, 10));
    /// ```
    #[inline]
    #[must_use]
    pub fn with_sibling(&mut self, sibling: Handle<T>) -> Option<(&mut T, &mut T)> {
        self.pool.get_disjoint_mut([self.handle(), sibling]).map(Into::into)
    }

    /// Releases the [`sibling`](Self::sibling) now, so the update does not visit it later. Returns
    /// `false`, and changes nothing, if `sibling` is not live or is this entry's own handle. O(1).
    pub fn release_sibling(&mut self, sibling: Handle<T>) -> bool {
        let Some(position) = self.position_of(sibling) else { return false };
        if T::__IN_PLACE {
            self.pool.raw.ledger.slots.in_place.mark(position);
        }
        if position >= self.unvisited.end {
            // Either the sibling was spawned during this update, or the pool is `in_place`. In both
            // cases an ordinary release moves no unvisited object.
            self.pool.release(sibling);
        } else {
            let position = if position < self.position { self.unvisit(position) } else { position };
            self.release_unvisited(position);
        }
        true
    }

    /// Moves the visited object at `position` to the front of the unvisited range, and returns its
    /// new position. The entry's own object moves down by one, so it is still the last visited
    /// object.
    fn unvisit(&mut self, position: usize) -> usize {
        let own = self.position;
        self.pool.swap(position, own - 1);
        self.pool.swap(own - 1, own);
        (self.position, self.unvisited.start) = (own - 1, own);
        own
    }

    #[inline]
    fn position_of(&self, sibling: Handle<T>) -> Option<usize> {
        self.pool.position(sibling).filter(|&position| position != self.position)
    }

    #[inline]
    fn release_unvisited(&mut self, mut position: usize) {
        let handle = self.pool.handle_at(position);
        self.unvisited.end -= 1;
        if self.unvisited.end + 1 < self.pool.len() {
            // The last object was spawned during this update, so it must not move into a gap that
            // is still to be visited. Move the gap out of the unvisited range first.
            self.pool.swap(position, self.unvisited.end);
            position = self.unvisited.end;
        }
        self.pool.leave(handle, position, Cause::Released);
    }

    /// Spawns another object in the same pool. `init` receives this entry's object and the new one,
    /// in that order.
    ///
    /// # Errors
    ///
    /// As [`Pool::try_spawn`], except that it never evicts: a full pool is always an error.
    #[inline]
    #[track_caller]
    pub fn try_spawn(&mut self, init: impl FnOnce(&T, &mut T)) -> Result<Handle<T>, SpawnError> {
        let child = self.pool.enter(Eviction::Forbidden, beside(self.position, init))?;
        Ok(self.skip(child))
    }

    /// Like [`try_spawn`](Self::try_spawn), from a prefab.
    ///
    /// # Errors
    ///
    /// As [`Pool::try_spawn_from`], except that it never evicts.
    #[track_caller]
    pub fn try_spawn_from(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&T, &mut T),
    ) -> Result<Handle<T>, SpawnError> {
        let init = beside(self.position, init);
        let child = self.pool.enter_from(
            prefab.cast(),
            0,
            Location::caller(),
            Eviction::Forbidden,
            init,
        )?;
        Ok(self.skip(child))
    }

    /// Keeps the update from visiting a new object. In an `in_place` pool, the update skips marked
    /// slots. A packed pool needs no mark, because a new object comes after the unvisited range.
    #[inline]
    fn skip(&mut self, child: Handle<T>) -> Handle<T> {
        if T::__IN_PLACE {
            self.pool.raw.ledger.slots.in_place.mark(child.index());
        }
        child
    }
}

/// Wraps `init` in an initialiser. The initialiser calls `init` with the object in cell `parent`
/// and the new object, in that order.
#[inline]
fn beside<T>(parent: usize, init: impl FnOnce(&T, &mut T)) -> impl Initialiser<T> {
    move |_, cells: &mut [T], cell| {
        let (before, after) = cells.split_at_mut(parent.max(cell));
        if parent < cell {
            init(&before[parent], &mut after[0])
        } else {
            init(&after[0], &mut before[cell])
        }
    }
}

impl<T> Deref for Entry<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.pool.raw.objects.cells[self.position]
    }
}

impl<T> DerefMut for Entry<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.pool.raw.objects.cells[self.position]
    }
}

impl<T: fmt::Debug> fmt::Debug for Entry<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}
