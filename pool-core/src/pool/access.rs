//! Looking up live objects, iterating over them and counting them.

use core::ops::{Index, IndexMut};

use super::Pool;
use super::iter::{Iter, IterMut};
use super::raw::RawPool;
use super::stats::Stats;
use crate::error::HandleError;
use crate::handle::Handle;
use crate::handle::name::ShortName;
use crate::object::poolable::Poolable;
use crate::util::vec::get_disjoint_mut;

/// # Reaching objects
impl<T> Pool<T> {
    /// The object, if it is live. O(1).
    #[inline]
    #[must_use]
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        let (slots, cells) = (&self.raw.ledger.slots, &self.raw.objects.cells[..]);
        if !slots.is_in_place() {
            cells[..slots.live()].get(slots.packed.candidate_position(handle.cast())?)
        } else {
            cells.get(slots.in_place.cell_of(handle.cast(), cells.len())?)
        }
    }

    /// The object, if it is live. O(1).
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let (slots, cells) = (&self.raw.ledger.slots, &mut self.raw.objects.cells[..]);
        if !slots.is_in_place() {
            cells[..slots.live()].get_mut(slots.packed.candidate_position(handle.cast())?)
        } else {
            cells.get_mut(slots.in_place.cell_of(handle.cast(), cells.len())?)
        }
    }

    /// Borrows several objects at once. Returns `None` if any is not live or a handle is repeated.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Ball { speed: f32 }
    /// # let mut balls = Pool::<Ball>::new();
    /// let (cue, red) = (balls.spawn(|ball| ball.speed = 3.0), balls.spawn(|_| {}));
    /// if let Some([cue, red]) = balls.get_disjoint_mut([cue, red]) {
    ///     std::mem::swap(&mut cue.speed, &mut red.speed);
    /// }
    /// assert_eq!(balls[red].speed, 3.0);
    /// ```
    #[doc(alias = "get2_mut")]
    #[inline]
    #[must_use]
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<T>; N],
    ) -> Option<[&mut T; N]> {
        let positions = handles
            .map(|handle| self.raw.ledger.slots.position(handle.cast()).unwrap_or(usize::MAX));
        get_disjoint_mut(&mut self.raw.objects.cells, positions)
    }

    /// Visits each pair of live objects once. The first of the pair is the one that comes earlier
    /// in iteration order. O(n²).
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Ball { at: f32, touches: u32 }
    /// # let mut balls = Pool::<Ball>::new();
    /// balls.spawn_many(3, |index, ball| ball.at = index as f32);
    /// balls.for_each_pair(|(_, a), (_, b)| {
    ///     if (a.at - b.at).abs() < 1.5 {
    ///         a.touches += 1;
    ///         b.touches += 1;
    ///     }
    /// });
    /// assert!(balls.as_slice().iter().map(|ball| ball.touches).eq([1, 2, 1]));
    /// ```
    #[inline]
    pub fn for_each_pair(
        &mut self,
        mut visit: impl FnMut((Handle<T>, &mut T), (Handle<T>, &mut T)),
    ) {
        let RawPool { ledger, objects, .. } = &mut self.raw;
        let (slots, handles) = (&ledger.slots, &objects.handles);
        for (visited, handle) in slots.live_handles(handles).enumerate() {
            let start = if slots.is_in_place() { handle.index() } else { visited } + 1;
            let (earlier, later) = objects.cells.split_at_mut(start);
            let object = &mut earlier[start - 1];
            IterMut::starting_at(start, slots, handles, later)
                .for_each(|other| visit((handle.cast(), object), other));
        }
    }

    /// Whether the object is live. O(1).
    #[doc(alias = "contains_key")]
    #[inline]
    #[must_use]
    pub fn contains(&self, handle: Handle<T>) -> bool {
        self.raw.ledger.slots.position(handle.cast()).is_some()
    }

    /// Like [`contains`](Self::contains), but says why the object is not live.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or comes from another pool.
    pub fn check(&self, handle: Handle<T>) -> Result<(), HandleError> {
        if self.contains(handle) { Ok(()) } else { Err(self.fault_of(handle)) }
    }

    fn fault_of(&self, dead: Handle<T>) -> HandleError {
        if dead.dangles() || dead.tag() == self.raw.ledger.slots.tag() {
            HandleError::Stale
        } else {
            HandleError::Foreign
        }
    }

    /// How many objects are live.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.raw.ledger.slots.live()
    }

    /// Whether no object is live.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Iterates over the live objects with their handles.
    ///
    /// A packed pool yields them in the order of [`as_slice`](Self::as_slice), in O(live). An
    /// `in_place` pool yields them in slot order, in O(live + slots / 64).
    #[inline]
    pub fn iter(&self) -> Iter<'_, T> {
        let RawPool { ledger, objects, .. } = &self.raw;
        Iter::starting_at(0, &ledger.slots, &objects.handles, &objects.cells)
    }

    /// Like [`iter`](Self::iter), mutably.
    #[inline]
    pub fn iter_mut(&mut self) -> IterMut<'_, T> {
        let RawPool { ledger, objects, .. } = &mut self.raw;
        IterMut::starting_at(0, &ledger.slots, &objects.handles, &mut objects.cells)
    }

    /// The live objects, in the order of [`iter`](Self::iter).
    #[inline]
    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator + Clone {
        self.iter().map(|(_, object)| object)
    }

    /// Like [`values`](Self::values), mutably.
    #[inline]
    pub fn values_mut(&mut self) -> impl ExactSizeIterator<Item = &mut T> + DoubleEndedIterator {
        self.iter_mut().map(|(_, object)| object)
    }

    /// The pool's counts. O(1).
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.raw.counts.stats(&self.raw.ledger, &self.raw.stock)
    }
}

impl<T> Index<Handle<T>> for Pool<T> {
    type Output = T;

    /// # Panics
    ///
    /// If the object is not live. [`Pool::get`] returns `None` instead.
    #[inline]
    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        match self.get(handle) {
            Some(object) => object,
            None => not_live(handle.cast(), ShortName::of::<T>(), self.fault_of(handle)),
        }
    }
}

impl<T> IndexMut<Handle<T>> for Pool<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        match self.raw.ledger.slots.position(handle.cast()) {
            Some(position) => &mut self.raw.objects.cells[position],
            None => not_live(handle.cast(), ShortName::of::<T>(), self.fault_of(handle)),
        }
    }
}

impl<T: Poolable> Pool<T> {
    /// A faster `&mut pool[handle]`, which chooses the layout at compile time. `IndexMut` cannot do
    /// that, because it does not require `T: Poolable`.
    #[inline]
    #[track_caller]
    pub(crate) fn index_mut_for_known_layout(&mut self, handle: Handle<T>) -> &mut T {
        match self.position(handle) {
            Some(position) => &mut self.raw.objects.cells[position],
            None => not_live(handle.cast(), ShortName::of::<T>(), self.fault_of(handle)),
        }
    }
}

#[cold]
#[track_caller]
fn not_live(handle: Handle<()>, pooled: ShortName, fault: HandleError) -> ! {
    let (cause, fix) = match fault {
        HandleError::Stale | HandleError::OutOfReach => (
            "stale: its object was released, or it never had one",
            "use `get` or `get_mut` where it may be gone",
        ),
        HandleError::Foreign => (
            "foreign: it comes from another pool",
            "ask the pool that gave it out, or use `get` or `get_mut` if it may come from another pool",
        ),
    };
    panic!("no live `{pooled}` for {:?}: the handle is {cause}; {fix}", handle.typed_as(pooled))
}
