//! Going back to a snapshot.

use crate::pool::raw::{Copying, Mismatch, RawPool, Restoring, restore};
use crate::snapshot::{RawSnapshot, copy_each, for_each_live};
use crate::{Pool, Poolable, RestoreError, Snapshot};

/// # Restoring
impl<T: Poolable + Clone> Pool<T> {
    /// Puts the pool back as it was at the snapshot. O(slots), and once warm it does not allocate.
    ///
    /// In a pool with the same settings and prefabs, the same calls now give the same handles,
    /// order, expiries and evictions as they did then. The pool adopts the snapshot's tag, so
    /// handles stored in objects still work, and handles from the abandoned future may resolve
    /// again. Its [`PrefabId`](crate::PrefabId)s stay valid. The waiting objects and the orphans are
    /// those of the snapshot. The stats go on counting, and record only the change in the number of live
    /// objects as spawns or releases.
    ///
    /// No hooks run. The pool's objects are overwritten, by `clone_from` or as `#[pool(rollback)]`
    /// says, and any that it lacks are cloned. That copies `keep` fields too, so mark one that must
    /// be unique, such as an entity, `#[pool(transient)]`. A panic in your code leaves no object
    /// live: restore again.
    ///
    /// # Errors
    ///
    /// Where [`can_restore`](Self::can_restore) does. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.restore_or(Mismatch::Refuse, &snapshot.raw, snapshot.objects())
    }

    /// Like [`restore`](Self::restore), for a save that was made under other settings.
    ///
    /// A pool that recycles evicts what is beyond its `max_live`, oldest first and as a spawn would.
    /// If the snapshot has no spawn order, its first objects count as the oldest. A pool that is not
    /// watched leaves the waiting objects out.
    ///
    /// # Errors
    ///
    /// If the snapshot has too many objects for a prefab or for a pool that rejects, if a prefab is
    /// missing, or if the pool cannot build the objects that it lacks. Nothing changes.
    pub fn restore_lenient(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.restore_or(Mismatch::Adapt, &snapshot.raw, snapshot.objects())
    }

    /// Checks that [`restore`](Self::restore) would succeed.
    ///
    /// Prefabs are matched by name, and those without one by their order among themselves.
    ///
    /// # Errors
    ///
    /// If the snapshot does not fit the pool's limits, prefabs, `when_full` or `watched`, or if it
    /// needs objects with `transient` fields that the pool cannot build.
    pub fn can_restore(&self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.erased().can_restore(&snapshot.raw, Mismatch::Refuse, Copying::of::<T>())
    }

    pub(crate) fn restore_or(
        &mut self,
        mismatch: Mismatch,
        saved: &RawSnapshot,
        objects: &[T],
    ) -> Result<(), RestoreError> {
        restore(&mut Target { pool: self, saved, objects }, saved, mismatch, Copying::of::<T>())
    }
}

struct Target<'a, T> {
    pool: &'a mut Pool<T>,
    saved: &'a RawSnapshot,
    objects: &'a [T],
}

impl<T: Poolable + Clone> Restoring for Target<'_, T> {
    fn pool(&mut self) -> &mut RawPool {
        self.pool.erased_mut()
    }

    fn copy(&mut self, cell: usize, place: usize, count: usize) {
        copy_each(
            &mut self.pool.raw.objects.cells[cell..cell + count],
            &self.objects[place..place + count],
        );
    }

    fn copy_live(&mut self) {
        if T::__IN_PLACE {
            let saved = self.objects;
            for_each_live(
                &self.saved.ledger.slots.in_place,
                &mut self.pool.raw.objects.cells[..],
                |cells, cell, place, count| {
                    copy_each(&mut cells[cell..cell + count], &saved[place..place + count])
                },
                |cells, cell, place| cells[cell].__copy_state(&saved[place]),
            );
        }
    }

    fn push_clone(&mut self, place: usize) {
        self.pool.raw.objects.cells.push(self.objects[place].clone());
    }

    fn copy_handles(&mut self) {
        let handles = &mut self.pool.raw.objects.handles;
        handles.clear();
        handles.extend(self.saved.handles.iter().map(|handle| handle.cast()));
    }
}
