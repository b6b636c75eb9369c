//! Finding, for each object of a pool, its own life in a snapshot.

use alloc::vec::Vec;

use crate::Handle;
use crate::ledger::{Ledger, Waiting};
use crate::prefab::Source;

/// The destination of an object whose life is not in the snapshot.
pub(super) const NOWHERE: u32 = u32::MAX;

/// Working memory for `restore`. A *place* counts the snapshot's live objects, then its waiting ones.
#[derive(Default)]
pub(super) struct Matching {
    /// The place of each object, in the order of the pool's slice.
    pub(super) destinations: Vec<u32>,
    is_claimed: Vec<bool>,
    /// Indices of the snapshot's waiting objects, sorted by their handles.
    waiting: Vec<u32>,
}

impl Matching {
    pub(super) fn start<T>(&mut self, saved: &Ledger<T>, capacity: usize) {
        self.destinations.clear();
        self.destinations.reserve(capacity);
        self.is_claimed.clear();
        self.is_claimed.reserve(capacity);
        self.is_claimed.resize(saved.slots.live() + saved.waiting.len(), false);
        self.index_waiting(&saved.waiting);
    }

    /// Not generic, so that the sort is compiled once and not for each pooled type.
    fn index_waiting(&mut self, saved: &Waiting) {
        self.waiting.clear();
        self.waiting.reserve(saved.capacity());
        self.waiting.extend(0..saved.len() as u32);
        self.waiting.sort_unstable_by_key(|&index| saved[index as usize].handle);
    }

    /// The place of the life with this `handle`, if its source `fits` and no other object has it.
    pub(super) fn claim<T>(
        &mut self,
        saved: &Ledger<T>,
        handle: Handle<T>,
        fits: impl FnOnce(Source) -> bool,
    ) -> u32 {
        let live = saved.slots.position(handle).map(|place| (place, saved.source_of(handle)));
        match live.or_else(|| self.find_waiting(saved, handle.cast())) {
            Some((place, source)) if !self.is_claimed[place] && fits(source) => {
                self.is_claimed[place] = true;
                place as u32
            }
            _ => NOWHERE,
        }
    }

    fn find_waiting<T>(&self, saved: &Ledger<T>, handle: Handle<()>) -> Option<(usize, Source)> {
        let found =
            self.waiting.binary_search_by_key(&handle, |&it| saved.waiting[it as usize].handle);
        let index = self.waiting[found.ok()?] as usize;
        Some((saved.slots.live() + index, saved.waiting[index].source))
    }

    pub(super) fn is_claimed(&self, place: usize) -> bool {
        self.is_claimed[place]
    }

    /// Brings the objects to their destinations. Every place must be one.
    pub(super) fn arrange<T>(&mut self, objects: &mut [T]) {
        for position in 0..self.destinations.len() {
            while self.destinations[position] as usize != position {
                let destination = self.destinations[position] as usize;
                objects.swap(position, destination);
                self.destinations.swap(position, destination);
            }
        }
    }
}
