//! One number for all in a snapshot that decides the future.

use alloc::vec::Vec;

use serde::Serialize;

use super::Snapshot;
use crate::digest::Digest;
use crate::ledger::{Departure, Orphan, SortBuffer};
use crate::prefab::Source;
use crate::{Fresh, Reset};

impl<T: Serialize> Snapshot<T> {
    /// A hash for peers to compare, to notice a desync. Needs the `serde` feature. O(slots).
    ///
    /// It covers the objects, their handles, order, timers and prefabs, the handles that come next,
    /// and the waiting objects and orphans, but no idle objects, stats or settings. Handles carry
    /// their pool's tag, so peers must fix it.
    ///
    /// An object counts as what its `Serialize` gives, with floats by their bits and maps in any
    /// order. `serde` shows a set as a list, so use a `BTreeSet` and not a `HashSet`. The result is
    /// the same on every platform, and for a snapshot that has been saved and loaded. It is no
    /// defence against a cheat.
    ///
    /// Once warm it does not allocate, except without `std` in a pool with timers or prefabs.
    #[must_use]
    pub fn checksum(&self) -> u64 {
        #[cfg(feature = "std")]
        let mut scratch = crate::lease::<Scratch>();
        #[cfg(not(feature = "std"))]
        let mut scratch = Scratch::fresh();

        let mut digest = Digest::new();
        self.digest_handles(&mut digest);
        self.digest_columns(&mut digest, &mut scratch);
        for object in self.objects() {
            // Hashed apart, so that the processor can work on several objects at once.
            digest.word(Digest::of(object));
        }
        digest.finish()
    }

    fn digest_handles(&self, digest: &mut Digest) {
        let slots = &self.ledger.slots;
        let (waiting, orphans) = (&self.ledger.waiting, &self.ledger.orphans);
        for count in [slots.live(), slots.count(), waiting.len(), orphans.len()] {
            digest.word(count as u64);
        }
        for handles in [slots.live_handles(), slots.future_handles()] {
            handles.iter().for_each(|handle| digest.word(handle.to_bits()));
        }
        for &Departure { handle, cause, .. } in waiting.iter() {
            digest.word(Digest::of(&(handle, cause)));
        }
        for &Orphan { handle, cause } in orphans.iter() {
            digest.word(Digest::of(&(handle, cause)));
        }
    }

    fn digest_columns(&self, digest: &mut Digest, scratch: &mut Scratch) {
        let (ledger, columns) = (&self.ledger, &self.ledger.columns);
        if columns.timers.are_in_use() {
            scratch.timers.reserve(ledger.slots.capacity());
        }
        columns.timers.in_firing_order(&mut scratch.timers, |slot, left| {
            digest.word(Digest::of(&(slot, left)));
        });
        digest.end_list();
        columns.spawn_order.oldest_first().for_each(|slot| digest.word(slot as u64));
        digest.end_list();

        // A prefab counts as what a restore finds it by, and not as its index.
        let mut unnamed = 0u32..;
        scratch.prefabs.extend(self.prefab_names.iter().map(|name| match name {
            Some(name) => Digest::of(name),
            None => Digest::of(&unnamed.next()),
        }));
        let handles = if scratch.prefabs.is_empty() { &[] } else { ledger.slots.live_handles() };
        let live = handles.iter().map(|&handle| ledger.source_of(handle));
        for (index, source) in live.chain(ledger.waiting.iter().map(|it| it.source)).enumerate() {
            if let Source::Prefab(prefab) = source {
                digest.word(Digest::of(&(index, scratch.prefabs[prefab])));
            }
        }
        digest.end_list();
    }
}

/// `checksum` takes `&self`, so its working memory cannot be the snapshot's.
#[derive(Default)]
struct Scratch {
    timers: SortBuffer,
    prefabs: Vec<u64>,
}

impl Reset for Scratch {
    fn reset(&mut self) {
        self.timers.clear();
        self.prefabs.clear();
    }
}

impl Fresh for Scratch {
    fn fresh() -> Self {
        Self::default()
    }
}
