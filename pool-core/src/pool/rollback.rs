//! Taking snapshots of a pool, restoring them, and listing what a restore would change.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::Pool;
use super::raw::RawPool;
use super::raw::overwrite::Restoring;
use super::raw::restore::{Mismatch, restore};
use super::snapshot::raw::RawSnapshot;
use super::snapshot::{Snapshot, copy_each, for_each_live};
use crate::error::RestoreError;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::util::guard::OnUnwind;

/// # Snapshots
///
/// See [`Snapshot`] for an example.
impl<T: Poolable + Clone> Pool<T> {
    /// Copies the live and waiting objects, and all the state that decides how the pool behaves
    /// from here on. O(slots).
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<T> {
        let mut snapshot = Snapshot::of_unused_pool(self.raw.ledger.slots.tag());
        self.copy_into(&mut snapshot);
        snapshot
    }

    /// Like [`snapshot`](Self::snapshot), but reuses the memory of an earlier snapshot. Use this to
    /// take one every frame.
    ///
    /// Once the snapshot has grown to fit the pool, this does not allocate, unless your type's
    /// `clone_from` does. The `clone_from` of a derived `Clone` allocates each buffer anew, which
    /// `#[pool(rollback)]` avoids. When fewer objects are live than before, the snapshot keeps the
    /// spare copies so that it can reuse their buffers. If your `Clone` panics, the snapshot is
    /// left empty.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<T>) {
        let raw = self.erased();
        let must_grow = !snapshot.has_room_for(&raw.ledger);
        self.copy_into(snapshot);
        if must_grow {
            // Reserve extra room, so that the snapshot need not grow again until the pool does.
            // This is only an optimisation, so a failure is ignored.
            let capacity = raw.stock.capacity;
            let _ = snapshot.reserve(capacity);
            let _ = snapshot.raw.reserve_like(&raw.ledger, capacity.min(raw.settings.live_limit()));
        }
    }

    fn copy_into(&self, snapshot: &mut Snapshot<T>) {
        let (raw, tag) = (&self.raw, self.raw.ledger.slots.tag());
        let mut copy = OnUnwind::new(snapshot, |it| it.clear(tag));
        let (cells, live) = (&raw.objects.cells[..], self.len());
        if T::__IN_PLACE {
            for_each_live(
                &raw.ledger.slots.in_place,
                &mut *copy,
                |copy, cell, index, count| copy.write_objects(index, &cells[cell..cell + count]),
                |copy, cell, index| copy.write_object(index, &cells[cell]),
            );
        } else {
            copy.write_objects(0, &cells[..live]);
            copy.raw.handles.clear();
            copy.raw.handles.extend(raw.objects.handles.iter().map(|handle| handle.cast()));
        }
        for (cell, index) in raw.stock.waiting().zip(live..) {
            copy.write_object(index, &cells[cell]);
        }
        copy.raw.copy_from(&raw.ledger, &raw.catalogue);
        copy.disarm();
    }
}

/// # Restoring
impl<T: Poolable + Clone> Pool<T> {
    /// Puts the pool back as it was at the snapshot. O(slots). The pool's memory is reused, so
    /// repeated restores normally allocate only if your type's `clone_from` does.
    ///
    /// If the pool has the same settings and prefabs as when the snapshot was taken, repeating the
    /// calls that followed the snapshot gives the same handles, order, expiries and evictions
    /// again. The pool adopts the snapshot's tag, so handles stored in objects still work. A handle
    /// that was given out after the snapshot is dead after the restore, but a later spawn may give
    /// it out again.
    ///
    /// The pool's [`PrefabId`](crate::PrefabId)s stay valid. Its waiting objects are replaced by
    /// the snapshot's, and so is its queue of orphans (children of released owners, which have yet
    /// to be released themselves). Its stats are not rolled back: the change in the number of live
    /// objects is counted as spawns or releases.
    ///
    /// No hooks run. The pool's objects are overwritten, with `clone_from` or as
    /// `#[pool(rollback)]` specifies. If the pool has too few objects, it clones the snapshot's, or
    /// builds new ones if the type has a `transient` field.
    ///
    /// A restore copies `keep` fields too, so two objects can end up with the same value in such a
    /// field. If each object must have a value of its own, such as the id of the engine entity that
    /// draws it, mark the field `#[pool(transient)]`.
    ///
    /// If your code panics while the objects are being overwritten, no object is left live, and you
    /// should restore again.
    ///
    /// # Errors
    ///
    /// If [`can_restore`](Self::can_restore) would return an error. The pool is unchanged.
    pub fn restore(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.restore_or(Mismatch::Refuse, &snapshot.raw, snapshot.objects())
    }

    /// Like [`restore`](Self::restore), but also accepts a snapshot of a pool whose settings
    /// differed from this pool's, such as a save from an earlier version of your game.
    ///
    /// If this pool recycles, it evicts the objects beyond its `max_live`, oldest first, just as a
    /// spawn would. If the snapshot comes from a pool that did not recycle, the first objects in
    /// iteration order count as the oldest. A pool that is not watched leaves out the snapshot's
    /// waiting objects.
    ///
    /// # Errors
    ///
    /// If the snapshot has more live objects than a prefab's `max_live`, or more than the pool's
    /// when the pool does not recycle. It also fails if the pool lacks a saved object's prefab, or
    /// cannot build the objects that it needs. The pool is unchanged.
    pub fn restore_lenient(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.restore_or(Mismatch::Adapt, &snapshot.raw, snapshot.objects())
    }

    /// Checks that [`restore`](Self::restore) would succeed.
    ///
    /// Prefabs are matched by name. Unnamed prefabs are matched by their order among the unnamed
    /// ones.
    ///
    /// # Errors
    ///
    /// - The snapshot has more live objects than the pool or one of its prefabs allows. A prefab's
    ///   limit is not checked if the prefab has ever been replaced or loaded from a file.
    /// - A saved object comes from a prefab that the pool lacks.
    /// - The pool recycles its oldest object, but the snapshot's pool did not.
    /// - The snapshot has waiting objects, but the pool is not `watched`.
    /// - The type has a `transient` field, and the pool has too few objects and cannot build more.
    pub fn can_restore(&self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.erased().can_restore(&snapshot.raw, Mismatch::Refuse)
    }

    pub(crate) fn restore_or(
        &mut self,
        mismatch: Mismatch,
        saved: &RawSnapshot,
        objects: &[T],
    ) -> Result<(), RestoreError> {
        restore(&mut Target { pool: self, saved, objects }, saved, mismatch)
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

    fn copy(&mut self, cell: usize, index: usize) {
        self.pool.raw.objects.cells[cell].__copy_state(&self.objects[index]);
    }

    fn copy_live(&mut self) {
        let (slots, saved) = (&self.saved.ledger.slots, self.objects);
        let cells = &mut self.pool.raw.objects.cells;
        if !T::__IN_PLACE {
            copy_each(&mut cells[..slots.live()], &saved[..slots.live()]);
        } else if slots.is_in_place() {
            for_each_live(
                &slots.in_place,
                &mut cells[..],
                |cells, cell, index, count| {
                    copy_each(&mut cells[cell..cell + count], &saved[index..index + count])
                },
                |cells, cell, index| cells[cell].__copy_state(&saved[index]),
            );
        } else {
            for index in 0..slots.live() {
                cells[self.saved.handles[index].index()].__copy_state(&saved[index]);
            }
        }
    }

    fn copy_handles(&mut self) {
        if !T::__IN_PLACE {
            let handles = &mut self.pool.raw.objects.handles;
            handles.clear();
            handles.extend(self.saved.handles.iter().map(|handle| handle.cast()));
        }
    }

    fn push_clone(&mut self, index: usize) {
        self.pool.raw.objects.cells.push(self.objects[index].clone());
    }
}

/// An object that a restore would remove or bring back. See [`Pool::diff`].
pub enum Change<T> {
    /// The object is live now, but not in the snapshot.
    Ends(Handle<T>),
    /// The object is live in the snapshot, but not now.
    Returns(Handle<T>),
}

/// # Comparing with a snapshot
impl<T> Pool<T> {
    /// Lists the objects that [restoring](Self::restore) the snapshot would remove, and then those
    /// that it would bring back. Each group is in iteration order. O(live), and it does not
    /// allocate.
    ///
    /// A restore runs no hooks, so use this to hide and show whatever represents the objects, such
    /// as sprites. A handle can be live in both the pool and the snapshot but come from a different
    /// prefab in each, for example if a frame was replayed with other input. Such a handle is
    /// listed in both groups. An object that differs only in its values is not listed.
    ///
    /// If `saved` is a registry's snapshot, pass
    /// [`saved.pool::<T>()`](crate::RegistrySnapshot::pool) directly. That call returns `None` if
    /// the snapshot has no pool of `T`, for example because the registry had not created that pool
    /// yet, and then every live object is listed as ending.
    ///
    /// ```
    /// # use pool_core::{Change, Pool, Poolable};
    /// # #[derive(Poolable, Clone)]
    /// # struct Ship;
    /// let mut ships = Pool::<Ship>::new();
    /// let old = ships.spawn(|_| {});
    /// let saved = ships.snapshot();
    /// ships.release(old);
    /// let new = ships.spawn(|_| {});
    /// assert!(ships.diff(&saved).eq([Change::Ends(new), Change::Returns(old)]));
    /// ```
    pub fn diff<'a>(
        &'a self,
        snapshot: impl Into<Option<&'a Snapshot<T>>>,
    ) -> impl Iterator<Item = Change<T>> {
        let (own, saved) = (&self.raw, snapshot.into().map(|it| &it.raw));
        let differs = move |&handle: &Handle<()>| {
            !saved.is_some_and(|it| it.has_life(handle, &own.ledger, &own.catalogue))
        };
        let ending = own.ledger.slots.live_handles(&own.objects).filter(differs);
        let returning = saved.into_iter().flat_map(RawSnapshot::live_handles).filter(differs);
        ending
            .map(|it| Change::Ends(it.cast()))
            .chain(returning.map(|it| Change::Returns(it.cast())))
    }
}

// The traits below are implemented by hand, because a derive would require them of `T` too.

impl<T> Change<T> {
    fn parts(self) -> (&'static str, Handle<T>) {
        match self {
            Self::Ends(handle) => ("Ends", handle),
            Self::Returns(handle) => ("Returns", handle),
        }
    }
}

impl<T> Clone for Change<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Change<T> {}

impl<T> PartialEq for Change<T> {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl<T> Eq for Change<T> {}

impl<T> Hash for Change<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl<T> fmt::Debug for Change<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, handle) = self.parts();
        f.debug_tuple(name).field(&handle).finish()
    }
}
