//! The one way out: every life ends in [`Pool::vacate`].

use core::mem;

use super::Pool;
use crate::parts::prefabs::Source;
use crate::unwind::OnUnwind;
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
    #[inline(always)]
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
    #[inline(always)]
    pub(super) fn leave(&mut self, handle: Handle<T>, position: usize) {
        // Sending a slot's last life out of line too keeps every call out of the code below.
        if self.has_extras || handle.next_life().is_none() {
            return self.leave_with_extras(handle, position, Exit::Release);
        }
        let mut guard = OnUnwind::new(self, Self::drop_first_idle);
        let object = guard.vacate(handle, position);
        object.__on_release();
        object.reset();
        guard.disarm();
    }

    #[inline(never)]
    pub(super) fn leave_with_extras(&mut self, handle: Handle<T>, position: usize, exit: Exit) {
        let source = self.untrack(handle);
        self.vacate(handle, position);
        let vacated = self.len();
        let mut guard = OnUnwind::new(self, Self::drop_first_idle);
        let Self { objects, on_release, .. } = &mut *guard;
        let object = &mut objects[vacated];
        if exit != Exit::Silent {
            object.__on_release();
            if let Some(hook) = on_release {
                hook(object);
            }
        }
        object.reset();
        guard.disarm();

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

    /// Kills the handle, and moves its object right behind the live ones.
    #[inline(always)]
    fn vacate(&mut self, handle: Handle<T>, position: usize) -> &mut T {
        let live = &mut self.objects[..self.slots.live()];
        self.counts.released += 1;
        self.slots.vacate(handle, position);
        swap_to_end(live, position)
    }

    /// Drops the object right behind the live ones.
    #[cold]
    pub(super) fn drop_first_idle(&mut self) {
        self.counts.dropped += 1;
        drop(self.objects.swap_remove(self.len()));
    }
}

/// Two ways to do one thing, each the faster for its kind of object.
#[inline(always)]
fn swap_to_end<T>(objects: &mut [T], position: usize) -> &mut T {
    let last = objects.len() - 1;
    if !mem::needs_drop::<T>() {
        // With no branch before the reset, the compiler sees that it overwrites half of this swap,
        // and only copies the last object into the gap.
        objects.swap(position, last);
    } else if position != last {
        // These two are known to be apart, so they are swapped without a copy on the stack.
        let (others, end) = objects.split_at_mut(last);
        mem::swap(&mut others[position], &mut end[0]);
    }
    &mut objects[last]
}
