//! Taking snapshots.

use super::Pool;
use crate::util::OnUnwind;
use crate::{Poolable, Snapshot};

/// # Snapshots
///
/// See [`Snapshot`] for an example.
impl<T: Poolable + Clone> Pool<T> {
    /// Copies the live and waiting objects, and all that decides the pool's future. O(slots).
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<T> {
        let mut snapshot = Snapshot::of_unused_pool(self.ledger.slots.tag());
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
        let must_grow = !snapshot.has_room_for(&self.ledger);
        self.copy_into(snapshot);
        if must_grow {
            // Only a head start, so that the snapshot need not grow again until the pool does.
            let capacity = self.stock.capacity();
            let _ = snapshot.reserve(capacity);
            let _ = snapshot.ledger.reserve(capacity.min(self.settings.live_limit()));
            let _ = snapshot.ledger.waiting.reserve(self.ledger.waiting.capacity());
            let _ = snapshot.ledger.orphans.reserve(self.ledger.orphans.capacity());
        }
    }

    fn copy_into(&self, snapshot: &mut Snapshot<T>) {
        let tag = self.ledger.slots.tag();
        let mut copy = OnUnwind::new(snapshot, |it| *it = Snapshot::of_unused_pool(tag));
        let (older, newer) = self.stock.waiting();
        copy.write_objects([self.as_slice(), older, newer]);
        copy.ledger.copy_from(&self.ledger);
        if !self.sources.prefab_names().eq(&copy.prefab_names) {
            copy.set_prefab_names(self.sources.prefab_names().cloned().collect());
        }
        #[cfg(all(feature = "serde", not(feature = "std")))]
        copy.sort_timers();
        copy.disarm();
    }
}
