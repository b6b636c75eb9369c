//! Finding, for each object of a pool, its own life in a snapshot.

use alloc::vec::Vec;

use crate::Handle;
use crate::ledger::Ledger;
use crate::prefab::Source;
use crate::snapshot::RawSnapshot;
use crate::stock::Cells;

/// The destination of an object whose life is not in the snapshot.
pub(super) const NOWHERE: u32 = u32::MAX;

/// Working memory for `restore`. A *place* counts the snapshot's live objects, then its waiting ones.
#[derive(Default)]
pub(super) struct Matching {
    /// The place of each object that has one: in the order of the cells, or in place, of the shelf.
    pub(super) destinations: Vec<u32>,
    /// In place, the handle of each of those.
    pub(super) held: Vec<Handle<()>>,
    /// In place, the cell of each object that is to wait.
    pub(super) waiting_cells: Vec<u32>,
    is_claimed: Vec<bool>,
    /// Indices of the snapshot's waiting objects, sorted by their handles.
    waiting: Vec<u32>,
}

impl Matching {
    pub(super) fn start(&mut self, saved: &RawSnapshot, capacity: usize) {
        self.destinations.clear();
        self.destinations.reserve(capacity);
        self.is_claimed.clear();
        self.is_claimed.reserve(capacity);
        self.is_claimed.resize(saved.places(), false);

        let waiting = &saved.ledger.waiting;
        self.held.clear();
        self.held.reserve(waiting.capacity());
        self.waiting_cells.clear();
        self.waiting_cells.reserve(waiting.capacity());
        self.waiting_cells.resize(waiting.len(), NOWHERE);
        self.waiting.clear();
        self.waiting.reserve(waiting.capacity());
        self.waiting.extend(0..waiting.len() as u32);
        self.waiting.sort_unstable_by_key(|&index| waiting[index as usize].handle);
    }

    /// The place of the life with this `handle`, if its source `fits` and no other object has it.
    pub(super) fn claim(
        &mut self,
        saved: &RawSnapshot,
        handle: Handle<()>,
        fits: impl FnOnce(Source) -> bool,
    ) -> u32 {
        let live = saved.place_of(handle).map(|place| (place, saved.ledger.source_of(handle)));
        match live.or_else(|| self.find_waiting(&saved.ledger, handle)) {
            Some((place, source)) if !self.is_claimed[place] && fits(source) => {
                self.is_claimed[place] = true;
                place as u32
            }
            _ => NOWHERE,
        }
    }

    fn find_waiting(&self, saved: &Ledger, handle: Handle<()>) -> Option<(usize, Source)> {
        let found =
            self.waiting.binary_search_by_key(&handle, |&it| saved.waiting[it as usize].handle);
        let index = self.waiting[found.ok()?] as usize;
        Some((saved.slots.live() + index, saved.waiting[index].source))
    }

    pub(super) fn is_claimed(&self, place: usize) -> bool {
        self.is_claimed[place]
    }

    /// Brings the objects to their destinations. Every place must be one.
    pub(super) fn arrange(&mut self, objects: &mut (impl Cells + ?Sized)) {
        for position in 0..self.destinations.len() {
            while self.destinations[position] as usize != position {
                let destination = self.destinations[position] as usize;
                objects.swap(position, destination);
                self.destinations.swap(position, destination);
            }
        }
    }
}
