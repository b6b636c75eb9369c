//! Taking snapshots.

use crate::snapshot::for_each_live;
use crate::util::OnUnwind;
use crate::{Pool, Poolable, Snapshot};

/// # Snapshots
///
/// See [`Snapshot`] for an example.
impl<T: Poolable + Clone> Pool<T> {
    /// Copies the live and waiting objects, and all that decides the pool's future. O(slots).
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<T> {
        let mut snapshot = Snapshot::of_unused_pool(self.raw.ledger.slots.tag());
        self.copy_into(&mut snapshot);
        snapshot
    }

    /// Like [`snapshot`](Self::snapshot), into the memory of an earlier one: for every frame.
    ///
    /// Once warm it does not allocate, unless your `clone_from` does, as a derived one will: see
    /// `#[pool(rollback)]`. When fewer objects are live than before, the snapshot holds on to the
    /// spare copies for their buffers. If your `Clone` panics, the snapshot is left empty.
    ///
    /// With `serde` but not `std`, it also sorts any timers that were set out of order, so that a
    /// checksum needs no memory.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<T>) {
        let raw = self.erased();
        let must_grow = !snapshot.has_room_for(&raw.ledger);
        self.copy_into(snapshot);
        if must_grow {
            // Only a head start, so that the snapshot need not grow again until the pool does.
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
                |copy, cell, place, count| copy.write_objects(place, &cells[cell..cell + count]),
                |copy, cell, place| copy.write_object(place, &cells[cell]),
            );
        } else {
            copy.write_objects(0, &cells[..live]);
            copy.raw.handles.clear();
            copy.raw.handles.extend(raw.objects.handles.iter().map(|handle| handle.cast()));
        }
        for (cell, place) in raw.stock.waiting().zip(live..) {
            copy.write_object(place, &cells[cell]);
        }
        copy.raw.copy_from(&raw.ledger, &raw.catalogue);
        copy.disarm();
    }
}
