//! The one way out: every life ends in [`Pool::vacate`].

use super::Pool;
use crate::parts::prefabs::Source;
use crate::unwind::guarded;
use crate::{Handle, Poolable};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Release,
    /// An eviction by a spawn that is about to take an idle object, so `max_idle` can wait.
    BeforeReuse,
    /// For `restore`, which runs no hooks and applies `max_idle` when it is done.
    Silent,
}

/// # Releasing
///
/// However a life ends (these calls, `retain`, `update`, a timer or recycling), its timer is
/// cancelled, `on_release` runs once, and the object is reset at once. Only `detach` differs.
impl<T: Poolable> Pool<T> {
    /// Ends the object's life. O(1), or O(log n) if it has a timer.
    ///
    /// Returns `false`, and changes nothing, if it was not live.
    #[inline]
    pub fn release(&mut self, handle: Handle<T>) -> bool {
        let Some(position) = self.slots.position(handle) else { return false };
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
            visit(handle, &mut self.objects[position]);
            self.leave(handle, position);
        }
    }

    /// Takes the object out of the pool as it is, with no hook and no reset. It counts as released
    /// and dropped. Returns `None` if it was not live.
    pub fn detach(&mut self, handle: Handle<T>) -> Option<T> {
        let position = self.slots.position(handle)?;
        self.untrack(handle);
        self.vacate(handle, position);
        self.counts.dropped += 1;
        Some(self.objects.swap_remove(self.len()))
    }

    /// Releases the live `handle`, which is at `position`.
    #[inline]
    pub(super) fn leave(&mut self, handle: Handle<T>, position: usize) {
        if self.has_extras {
            return self.leave_with_extras(handle, position, Exit::Release);
        }
        let vacated = self.vacate(handle, position);
        guarded(
            self,
            |pool| {
                let object = &mut pool.objects[vacated];
                object.__on_release();
                object.reset();
            },
            Self::drop_first_idle,
        );
    }

    #[inline(never)]
    pub(super) fn leave_with_extras(&mut self, handle: Handle<T>, position: usize, exit: Exit) {
        let source = self.untrack(handle);
        let vacated = self.vacate(handle, position);
        guarded(
            self,
            |pool| {
                let object = &mut pool.objects[vacated];
                if exit != Exit::Silent {
                    object.__on_release();
                    if let Some(hook) = &mut pool.on_release {
                        hook(object);
                    }
                }
                object.reset();
            },
            Self::drop_first_idle,
        );

        if exit == Exit::Release && self.idle() > self.settings.idle_limit() {
            self.drop_first_idle();
        } else if let Source::Prefab(index) = source {
            self.prefabs.push_idle(index, self.objects.swap_remove(vacated));
        }
    }

    /// Takes a live handle out of the side columns, and says where its object came from.
    #[inline]
    fn untrack(&mut self, handle: Handle<T>) -> Source {
        self.timers.cancel(handle.slot());
        if self.settings.recycles() {
            self.spawn_order.remove(handle.slot());
        }
        self.prefabs.untrack(handle.slot())
    }

    /// Kills the handle, and moves its object right behind the live ones. Returns that position.
    #[inline]
    fn vacate(&mut self, handle: Handle<T>, position: usize) -> usize {
        let last = self.len() - 1;
        self.slots.vacate(handle, position);
        self.counts.released += 1;
        self.objects.swap(position, last);
        last
    }

    /// Drops the object right behind the live ones.
    #[cold]
    pub(super) fn drop_first_idle(&mut self) {
        self.counts.dropped += 1;
        drop(self.objects.swap_remove(self.len()));
    }
}
