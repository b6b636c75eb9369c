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
/// The pool reads no clock: time passes when you call [`tick`](Self::tick), in whole nanoseconds.
impl<T: Poolable> Pool<T> {
    /// Releases the object `delay` from now, in place of any earlier deadline. O(1).
    ///
    /// Zero fires at the next tick, and [`Duration::MAX`] never. Returns whether the object is
    /// live. The first timer allocates, unless the pool has a `lifetime`.
    #[inline(always)]
    pub fn release_after(&mut self, handle: Handle<T>, delay: Duration) -> bool {
        // Most timers are for the object that was just spawned, whose slot is not in the cache.
        let is_newest = !T::__IN_PLACE
            && self.raw.objects.handles.get(self.len().wrapping_sub(1)) == Some(&handle);
        let is_live = is_newest || self.position(handle).is_some();
        if is_live {
            if !self.raw.ledger.columns.timers.are_in_use() {
                self.erased_mut().use_timers();
            }
            self.raw.ledger.columns.timers.start(handle.index(), delay);
        }
        is_live
    }

    /// Lets the object live until it is released. Returns whether it is live. O(1).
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

    /// Advances time by `dt`, releases what is due, and returns how many that was.
    ///
    /// They leave earliest first, and ties in the order the timers were set. Amortised O(1 + due).
    ///
    /// A step of `Duration::from_secs(1) / 60` rounds down, so three seconds take 181 of them.
    pub fn tick(&mut self, dt: Duration) -> usize {
        self.tick_with(dt, |_, _| {})
    }

    /// Like [`tick`](Self::tick), for an engine's step in seconds. A negative or NaN step is zero.
    ///
    /// An `f32` can fall short of what was written: 0.04 is 39,999,999 ns.
    pub fn tick_secs(&mut self, seconds: f32) -> usize {
        self.tick(step_of(seconds))
    }

    /// Like [`tick`](Self::tick), but `visit` sees each object just before it goes.
    ///
    /// If `visit` panics, time stays advanced, and what is overdue leaves at the next tick.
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

    /// Releases what is due in one bucket of timers, up to the first that would take a call. With
    /// none in it, this loop need not load the pool's fields again for each object.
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

    /// Releases the rest of what is due in that bucket.
    fn expire_generally(&mut self, front: Front, visit: &mut impl FnMut(Handle<T>, &mut T)) {
        while let Some(slot) = self.raw.ledger.columns.timers.first_due(front) {
            let (handle, position) = self.occupant(slot);
            visit(handle.cast(), &mut self.raw.objects.cells[position]);
            self.raw.ledger.columns.timers.cancel_first(front, slot);
            self.erased_mut().leave(handle, position, Cause::Expired);
        }
    }
}
