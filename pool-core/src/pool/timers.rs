//! Releasing objects when their time is up.

use core::time::Duration;

use super::Pool;
use super::ledger::column::Column;
use super::ledger::ended::Cause;
use super::ledger::wheel::Front;
use super::raw::fast_path::Work;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::util::seconds::step_of;

/// # Timers
///
/// The pool never reads a clock. Time passes only when you call [`tick`](Self::tick), and is
/// counted in whole nanoseconds.
impl<T: Poolable> Pool<T> {
    /// Releases the object `delay` from now, replacing any deadline that it had. O(1).
    ///
    /// A zero delay fires at the next tick, and [`Duration::MAX`] never fires. Returns whether the
    /// object is live. The pool's first timer allocates, unless the pool has a `lifetime`.
    #[inline(always)]
    pub fn release_after(&mut self, handle: Handle<T>, delay: Duration) -> bool {
        // Most timers are set on the object that was just spawned. Checking for it first avoids
        // reading its slot, which is not in the CPU cache.
        let is_newest = !T::__IN_PLACE
            && self.raw.objects.handles.get(self.len().wrapping_sub(1)) == Some(&handle);
        let is_live = is_newest || self.position(handle).is_some();
        if is_live {
            if !self.raw.ledger.columns.timers.are_in_use() {
                self.erased_out_of_line().use_timers();
            }
            self.raw.ledger.columns.timers.start(handle.index(), delay);
        }
        is_live
    }

    /// Cancels the object's timer, so that it stays live until something else releases it. Returns
    /// whether it is live. O(1).
    #[inline(always)]
    pub fn cancel_timer(&mut self, handle: Handle<T>) -> bool {
        let is_live = self.contains(handle);
        if is_live {
            self.raw.ledger.columns.timers.cancel(handle.index());
        }
        is_live
    }

    /// The time until the object is due, or `None` if it has no timer or is not live. O(1).
    #[must_use]
    pub fn time_left(&self, handle: Handle<T>) -> Option<Duration> {
        if self.contains(handle) {
            self.raw.ledger.columns.timers.time_left(handle.index())
        } else {
            None
        }
    }

    /// Advances time by `dt`, releases the objects that are due, and returns how many it released.
    ///
    /// Objects are released earliest deadline first. Ties go in the order that the timers were set.
    /// Amortised O(1 + due).
    ///
    /// `Duration::from_secs(1) / 60` rounds down. With that step, a timer of three seconds fires at
    /// the 181st tick, not the 180th.
    pub fn tick(&mut self, dt: Duration) -> usize {
        self.tick_with(dt, |_, _| {})
    }

    /// Like [`tick`](Self::tick), for an engine's step in seconds. A negative or NaN step is zero.
    ///
    /// An `f32` can be slightly less than the number you wrote: 0.04 is 39,999,999 ns.
    pub fn tick_secs(&mut self, seconds: f32) -> usize {
        self.tick(step_of(seconds))
    }

    /// Like [`tick`](Self::tick), but calls `visit` on each object just before releasing it.
    ///
    /// If `visit` panics, time stays advanced, and the overdue objects are released at the next
    /// tick.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # use std::time::Duration;
    /// #[derive(Poolable)]
    /// #[pool(lifetime = 2.0)]
    /// struct Grenade { at: [f32; 2] }
    /// #[derive(Poolable)]
    /// struct Blast { at: [f32; 2] }
    ///
    /// let (mut grenades, mut blasts) = (Pool::<Grenade>::new(), Pool::<Blast>::new());
    /// grenades.spawn(|grenade| grenade.at = [4.0, 2.0]);
    /// grenades.tick_with(Duration::from_secs(2), |_, grenade| {
    ///     blasts.spawn(|blast| blast.at = grenade.at);
    /// });
    /// assert_eq!((grenades.len(), blasts.len()), (0, 1));
    /// ```
    pub fn tick_with(&mut self, dt: Duration, mut visit: impl FnMut(Handle<T>, &mut T)) -> usize {
        self.erased_mut().advance_clock(dt);
        let before = self.len();
        while let Some(front) = self.raw.ledger.columns.timers.front() {
            self.expire_inline(front, &mut visit);
            self.expire_generally(front, &mut visit);
        }
        before - self.len()
    }

    /// Releases the due objects in `front`, the bucket of the timer wheel that has the earliest
    /// deadlines. It stops at the first object whose release needs the general path (see
    /// `raw/fast_path.rs`). Leaving that path out keeps function calls out of the loop, so the
    /// compiler need not reload the pool's fields for each object.
    #[inline(never)]
    fn expire_inline(&mut self, front: Front, visit: &mut impl FnMut(Handle<T>, &mut T)) {
        while let Some(slot) = self.raw.ledger.columns.timers.first_due(front) {
            let (handle, position) = self.occupant(slot);
            if self.raw.fast_path.work_to_release(handle) == Work::General {
                return;
            }
            visit(handle.cast(), &mut self.raw.objects.cells[position]);
            self.raw.ledger.columns.timers.cancel_first(front, slot);
            self.raw.ledger.columns.spawn_order.forget(slot);
            self.leave_inline(handle, position, Work::Columns);
        }
    }

    /// Releases the due objects that `expire_inline` left in the bucket.
    fn expire_generally(&mut self, front: Front, visit: &mut impl FnMut(Handle<T>, &mut T)) {
        while let Some(slot) = self.raw.ledger.columns.timers.first_due(front) {
            let (handle, position) = self.occupant(slot);
            visit(handle.cast(), &mut self.raw.objects.cells[position]);
            self.raw.ledger.columns.timers.cancel_first(front, slot);
            self.erased_mut().leave(handle, position, Cause::Expired);
        }
    }
}
