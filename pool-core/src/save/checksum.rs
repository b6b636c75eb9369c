//! One number for all in a snapshot that decides the future.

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
    /// A hash for peers to compare, to notice a desync. Needs the `serde` feature. O(slots).
    ///
    /// It covers the objects, their handles, order, timers and prefabs, the handles that come next,
    /// and the waiting objects and orphans, but no idle objects, stats or settings. Handles carry
    /// their pool's tag, so peers must fix it.
    ///
    /// An object counts as what its `Serialize` gives, with floats by their bits, every NaN alike,
    /// and with maps and `HashSet`s in any order. Another crate's hash set counts as a list, in its
    /// own order. The result is the same on every platform, and for a snapshot that has been saved
    /// and loaded. It is no defence against a cheat.
    ///
    /// Once warm it does not allocate, if the `std` feature is on.
    #[must_use]
    pub fn checksum(&self) -> u64 {
        let mut digest = self.raw.digest();
        // Hashed apart, so that the processor can work on several objects at once.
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

    /// A prefab counts as what a restore finds it by, and not as its index, which differs between peers
    /// that add their prefabs in different orders.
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

/// An empty list to work in. Without `std` there is no thread to keep one from call to call.
#[cfg(not(feature = "std"))]
fn scratch<T: Default>() -> Box<T> {
    Box::default()
}
