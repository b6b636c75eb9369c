//! The one way out: every life ends in [`Pool::vacate`].

use super::Pool;
use super::fast_path::Work;
use super::orphans::orphan_children;
use crate::ledger::Departure;
use crate::prefab::Source;
use crate::util::OnUnwind;
use crate::{Cause, Handle, Poolable};

/// # Releasing
///
/// However a life ends (these calls, `retain`, `update`, a timer or recycling), its timer is
/// cancelled, `on_release` runs once, its children become orphans, and the object is reset: at once,
/// or in a watched pool by [`drain_released`](Self::drain_released). Only `detach` differs.
impl<T: Poolable> Pool<T> {
    /// Ends the object's life. O(1).
    ///
    /// Returns `false`, and changes nothing, if it was not live.
    #[inline(always)]
    pub fn release(&mut self, handle: Handle<T>) -> bool {
        self.release_for(Cause::Released, handle)
    }

    #[inline(always)]
    pub(crate) fn release_for(&mut self, cause: Cause, handle: Handle<T>) -> bool {
        let Some(position) = self.ledger.slots.position(handle) else { return false };
        self.leave(handle, position, cause);
        true
    }

    /// Releases every live object, from the last in the slice to the first. O(n).
    pub fn release_all(&mut self) {
        self.release_all_with(|_, _| {});
    }

    /// Like [`release_all`](Self::release_all), but `visit` sees each object just before it goes.
    pub fn release_all_with(&mut self, mut visit: impl FnMut(Handle<T>, &mut T)) {
        for position in (0..self.len()).rev() {
            let handle = self.handles()[position];
            visit(handle, &mut self.stock.objects_mut()[position]);
            self.leave(handle, position, Cause::Cleared);
        }
    }

    /// Takes the object out of the pool as it is, with no hook and no reset, and leaves its children
    /// alone. It counts as released and dropped. Returns `None` if it was not live.
    pub fn detach(&mut self, handle: Handle<T>) -> Option<T> {
        let position = self.ledger.slots.position(handle)?;
        Some(self.detach_at(handle, position))
    }

    pub(super) fn detach_at(&mut self, handle: Handle<T>, position: usize) -> T {
        self.ledger.columns.forget(handle.index());
        self.vacate(handle, position, |_| {});
        self.counts.dropped += 1;
        self.stock.take_behind_live(self.len())
    }

    /// Evicts the oldest objects of a pool that recycles, until it is within its `max_live`.
    pub(super) fn evict_surplus(&mut self) {
        while let Some(oldest) =
            self.would_recycle().filter(|_| self.len() > self.settings.live_limit())
        {
            self.release_for(Cause::Evicted, oldest);
        }
    }

    /// Releases the live `handle`, which is at `position`.
    #[inline(always)]
    pub(super) fn leave(&mut self, handle: Handle<T>, position: usize, cause: Cause) {
        // Each arm is whole, so that a pool with no columns loads nothing twice.
        match self.fast_path.work_to_release(handle) {
            Work::Slots => self.leave_inline(handle, position),
            Work::Columns => {
                self.ledger.columns.forget(handle.index());
                self.leave_inline(handle, position);
            }
            Work::General => {
                self.leave_generally(handle, position, cause, self.settings.idle_limit())
            }
        }
    }

    /// The rest of a release, once the columns have forgotten the handle.
    #[inline(always)]
    pub(super) fn leave_inline(&mut self, handle: Handle<T>, position: usize) {
        self.vacate(handle, position, |object| {
            object.__on_release();
            object.reset();
        });
    }

    /// Like [`Self::leave`], for any pool. The object is dropped if more than `max_idle` would be idle.
    #[inline(never)]
    pub(super) fn leave_generally(
        &mut self,
        handle: Handle<T>,
        position: usize,
        cause: Cause,
        max_idle: usize,
    ) {
        let source = self.ledger.source_of(handle);
        self.ledger.columns.forget(handle.index());
        self.vacate(handle, position, |_| {});

        let mut guard = OnUnwind::new(self, Self::drop_behind_live);
        let Self { ledger, stock, hooks, settings, sources, .. } = &mut *guard;
        let object = &mut stock.objects_mut()[ledger.slots.live()];
        // Never disarmed: the children go whether or not a hook panics.
        let mut owner =
            OnUnwind::new(object, |owner| orphan_children(owner, cause, &mut ledger.orphans));
        owner.__on_release();
        hooks.on_release.run(&mut owner);
        drop(owner);
        if !settings.watched {
            sources.reset(source, object);
        }
        guard.disarm();

        if self.settings.watched {
            self.hold_for_drain(Departure { handle: handle.cast(), source, cause });
        } else {
            self.keep_or_drop(source, max_idle);
        }
    }

    /// Puts away the object right behind the live ones, which has been reset.
    #[inline]
    pub(super) fn keep_or_drop(&mut self, source: Source, max_idle: usize) {
        if self.idle() > max_idle {
            self.displace_or_drop(source);
        } else {
            self.stock.make_idle(source, self.len());
        }
    }

    /// The idle objects of a prefab that is no longer used must not keep the others out for ever.
    fn displace_or_drop(&mut self, source: Source) {
        let can_replace_plain = self.sources.can_build(Source::Plain);
        match self.stock.stalest_beside(source, self.len(), can_replace_plain) {
            Some(stalest) => {
                self.stock.make_idle(source, self.len());
                self.drop_idle(stalest, 1);
            }
            None => self.drop_behind_live(),
        }
    }

    /// Kills the live `handle`, and moves its object right behind the live ones. Then it runs
    /// `user_code` on the object, which is dropped if that panics.
    #[inline(always)]
    fn vacate(&mut self, handle: Handle<T>, position: usize, user_code: impl FnOnce(&mut T)) {
        let live = self.len();
        self.counts.released += 1;
        self.ledger.slots.vacate(handle, position);
        let mut guard = OnUnwind::new(self, Self::drop_behind_live);
        user_code(guard.stock.move_to_end(position, live));
        guard.disarm();
    }

    #[cold]
    pub(super) fn drop_behind_live(&mut self) {
        self.drop_at(self.len());
    }

    pub(super) fn drop_at(&mut self, position: usize) {
        self.counts.dropped += 1;
        drop(self.stock.take_behind_live(position));
    }
}
