//! The checksum of a pool's snapshot: a hash of all the state that affects what the pool does next.

#[cfg(not(feature = "std"))]
use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::Serialize;

use super::digest::Digest;
use crate::handle::Handle;
#[cfg(feature = "std")]
use crate::lease::lease as scratch;
use crate::pool::ledger::ended::{Orphan, ReleasedEntry};
use crate::pool::ledger::timers::SortBuffer;
use crate::pool::snapshot::Snapshot;
use crate::pool::snapshot::raw::RawSnapshot;

impl<T: Serialize> Snapshot<T> {
    /// Returns a hash that peers can compare to notice a desync. It takes O(slots), and needs the
    /// `serde` feature.
    ///
    /// The hash covers the objects, with their handles, order, timers and prefabs. It also covers
    /// the handles that later spawns will get, the released objects that wait for a drain, and the
    /// children that wait for `settle`. It leaves out idle objects, stats and settings. A handle
    /// includes its pool's tag, so peers must give their pools the same fixed tag.
    ///
    /// Each object is hashed through its `Serialize` impl. Floats are hashed by their bits, except
    /// that all NaNs count as equal. The order of a map does not matter. Nor does the order of a
    /// `HashSet` from `std`, `hashbrown` or Bevy.
    ///
    /// The order of a `HashSet` does matter if the set is inside an enum in a `#[serde(flatten)]`
    /// field, because `serde` turns such a set into a plain list. Equal pools can then get
    /// different checksums, so use a `BTreeSet` there.
    ///
    /// The result is the same on every platform, and does not change when a snapshot is saved and
    /// loaded. The hash is not cryptographic, so it is no defence against cheating.
    ///
    /// With the `std` feature, this method does not allocate once its scratch buffers have grown.
    #[must_use]
    pub fn checksum(&self) -> u64 {
        let mut digest = self.raw.digest();
        // Each object gets a hash of its own, so that the processor can work on several at once.
        digest.words(self.objects().iter().map(Digest::of));
        digest.finish()
    }
}

impl RawSnapshot {
    pub(crate) fn digest(&self) -> Digest {
        let mut digest = Digest::new();
        self.digest_handles(&mut digest);
        self.digest_columns(&mut digest);
        digest
    }

    fn digest_handles(&self, digest: &mut Digest) {
        let slots = &self.ledger.slots;
        let (waiting, orphans) = (&self.ledger.waiting, &self.ledger.orphans);
        for count in [slots.live(), slots.count(), waiting.len(), orphans.len()] {
            digest.word(count as u64);
        }
        digest.words(self.live_handles().map(Handle::to_bits));
        digest.words(slots.future_handles(&self.handles).map(Handle::to_bits));
        if slots.first_generation != 1 {
            digest.word(slots.first_generation.into());
        }
        for &ReleasedEntry { handle, cause, .. } in waiting.iter() {
            digest.word(Digest::of(&(handle, cause)));
        }
        for &Orphan { handle, cause } in orphans.iter() {
            digest.word(Digest::of(&(handle, cause)));
        }
    }

    fn digest_columns(&self, digest: &mut Digest) {
        let (ledger, columns) = (&self.ledger, &self.ledger.columns);
        let mut buffer = scratch::<SortBuffer>();
        if columns.timers.are_in_use() {
            buffer.reserve(ledger.slots.capacity());
        }
        columns.timers.in_firing_order(&mut buffer, |slot, left| {
            digest.word(Digest::of(&(slot, left)));
        });
        digest.end_list();
        columns.spawn_order.oldest_first().for_each(|slot| digest.word(slot as u64));
        digest.end_list();

        if !self.prefabs.is_empty() {
            self.digest_prefabs(digest);
        }
        digest.end_list();
    }

    /// Hashes which prefab each object came from.
    ///
    /// A prefab is identified as a restore identifies it: by its name, or else by its position
    /// among the unnamed prefabs. Its index would not do, because peers may add their prefabs in
    /// different orders.
    fn digest_prefabs(&self, digest: &mut Digest) {
        let (mut prefabs, mut unnamed) = (scratch::<Vec<u64>>(), 0u32..);
        prefabs.extend(self.prefabs.iter().map(|label| match &label.name {
            Some(name) => Digest::of(name),
            None => Digest::of(&unnamed.next()),
        }));
        for (index, provenance) in self.ledger.provenances(&self.handles).enumerate() {
            if let Some(prefab) = provenance.source.prefab() {
                digest.word(Digest::of(&(index, prefabs[prefab])));
            }
        }
    }
}

/// Returns an empty scratch list. It is new each time, because without `std` there is no
/// thread-local storage to keep one between calls.
#[cfg(not(feature = "std"))]
fn scratch<T: Default>() -> Box<T> {
    Box::default()
}
