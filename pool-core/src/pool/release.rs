//! The one way out: every life ends in [`Pool::vacate`].

use super::Pool;
use super::fast_path::Work;
use crate::prefab::Source;
use crate::unwind::OnUnwind;
use crate::{Handle, Poolable};

/// # Releasing
///
/// However a life ends (these calls, `retain`, `update`, a timer or recycling), its timer is
/// cancelled, `on_release` runs once, and the object is reset at once. Only `detach` differs.
impl<T: Poolable> Pool<T> {
    /// Ends the object's life. O(1).
    ///
    /// Returns `false`, and changes nothing, if it was not live.
    #[inline(always)]
    pub fn release(&mut self, handle: Handle<T>) -> bool {
        let Some(position) = self.ledger.slots.position(handle) else { return false };
        self.leave(handle, position);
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
            self.leave(handle, position);
        }
    }

    /// Takes the object out of the pool as it is, with no hook and no reset. It counts as released
    /// and dropped. Returns `None` if it was not live.
    pub fn detach(&mut self, handle: Handle<T>) -> Option<T> {
        let position = self.ledger.slots.position(handle)?;
        self.ledger.columns.forget(handle.slot());
        self.vacate(handle, position);
        self.counts.dropped += 1;
        Some(self.stock.take_behind_live(self.len()))
    }

    /// Releases the live `handle`, which is at `position`.
    #[inline(always)]
    pub(super) fn leave(&mut self, handle: Handle<T>, position: usize) {
        let work = self.fast_path.work;
        // Sending a slot's last life out of line too keeps every call out of the code below.
        if work == Work::General || handle.next_life().is_none() {
            return self.leave_generally(handle, position, self.settings.idle_limit());
        }
        if work == Work::Columns {
            self.ledger.columns.forget(handle.slot());
        }
        let mut guard = OnUnwind::new(self, Self::drop_behind_live);
        let object = guard.vacate(handle, position);
        object.__on_release();
        object.reset();
        guard.disarm();
    }

    /// Like [`Self::leave`], for any pool. The object is dropped if more than `max_idle` would be idle.
    #[inline(never)]
    pub(super) fn leave_generally(&mut self, handle: Handle<T>, position: usize, max_idle: usize) {
        let source = self.ledger.source_of(handle);
        self.ledger.columns.forget(handle.slot());
        self.vacate(handle, position);

        let mut guard = OnUnwind::new(self, Self::drop_behind_live);
        let Self { ledger, stock, hooks, .. } = &mut *guard;
        let object = &mut stock.objects_mut()[ledger.slots.live()];
        object.__on_release();
        hooks.on_release.run(object);
        object.reset();
        guard.disarm();
        self.keep_or_drop(source, max_idle);
    }

    /// Puts away the object right behind the live ones, which has been reset.
    #[inline]
    fn keep_or_drop(&mut self, source: Source, max_idle: usize) {
        if self.idle() > max_idle {
            self.drop_behind_live();
        } else {
            self.stock.make_idle(source, self.len());
        }
    }

    /// Kills the handle, and moves its object right behind the live ones.
    #[inline(always)]
    fn vacate(&mut self, handle: Handle<T>, position: usize) -> &mut T {
        let live = self.len();
        self.counts.released += 1;
        self.ledger.slots.vacate(handle, position);
        self.stock.move_to_end(position, live)
    }

    #[cold]
    pub(super) fn drop_behind_live(&mut self) {
        self.counts.dropped += 1;
        drop(self.stock.take_behind_live(self.len()));
    }
}
