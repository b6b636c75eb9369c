//! Ending lives.

use crate::{AnyHandle, Cause, Handle, Pool, Poolable};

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
