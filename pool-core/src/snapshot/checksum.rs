//! One number for all in a snapshot that decides the future.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::{RawSnapshot, Snapshot};
use crate::Handle;
use crate::ledger::{Departure, Orphan, SortBuffer};
use crate::prefab::Source;
use crate::snapshot::digest::Digest;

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
    /// Once warm it does not allocate.
    #[must_use]
    pub fn checksum(&self) -> u64 {
        let mut digest = self.raw.digest();
        // Hashed apart, so that the processor can work on several objects at once.
        digest.words(self.objects().iter().map(Digest::of));
        digest.finish()
    }
}

impl RawSnapshot {
    pub(super) fn digest(&self) -> Digest {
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
        for &Departure { handle, cause, .. } in waiting.iter() {
            digest.word(Digest::of(&(handle, cause)));
        }
        for &Orphan { handle, cause } in orphans.iter() {
            digest.word(Digest::of(&(handle, cause)));
        }
    }

    fn digest_columns(&self, digest: &mut Digest) {
        let (ledger, columns) = (&self.ledger, &self.ledger.columns);
        #[cfg(feature = "std")]
        let mut buffer = crate::lease::<SortBuffer>();
        #[cfg(not(feature = "std"))]
        let mut buffer = SortBuffer::new();
        if cfg!(feature = "std") && columns.timers.are_in_use() {
            buffer.reserve(ledger.slots.capacity());
        }
        columns.timers.in_firing_order(&mut buffer, |slot, left| {
            digest.word(Digest::of(&(slot, left)));
        });
        digest.end_list();
        columns.spawn_order.oldest_first().for_each(|slot| digest.word(slot as u64));
        digest.end_list();

        let prefabs = &self.groundwork.prefabs;
        let places = if prefabs.is_empty() { 0 } else { self.places() };
        for (index, source) in self.sources().take(places).enumerate() {
            if let Source::Prefab(prefab) = source {
                digest.word(Digest::of(&(index, prefabs[prefab])));
            }
        }
        digest.end_list();
    }
}

/// What [`Snapshot::checksum`] needs done beforehand, since it has only `&self` and must not allocate.
#[derive(Clone, Default)]
pub(super) struct Groundwork {
    /// A prefab counts as what a restore finds it by, and not as its index.
    prefabs: Vec<u64>,
    /// With no thread's buffer to lease, the timers have to be in order already.
    #[cfg(not(feature = "std"))]
    timers: SortBuffer,
}

impl Groundwork {
    pub(super) fn note_prefabs(&mut self, names: &[Option<String>]) {
        let mut unnamed = 0u32..;
        let digest = |name: &Option<String>| match name {
            Some(name) => Digest::of(name),
            None => Digest::of(&unnamed.next()),
        };
        self.prefabs = names.iter().map(digest).collect();
    }
}

#[cfg(not(feature = "std"))]
impl RawSnapshot {
    /// Must follow every copy of a pool's ledger. A loaded one is in order already.
    pub(crate) fn sort_timers(&mut self) {
        self.ledger.columns.timers.sort(&mut self.groundwork.timers, self.ledger.slots.capacity());
    }
}
