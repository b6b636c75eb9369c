//! Turning an `in_place` pool's objects into copies of a snapshot's, in the buffers that they have.

use alloc::vec::Vec;

use super::RawPool;
use super::matching::NOWHERE;
use super::prefab_map::PrefabMap;
use super::restore::{Copying, Restoring};
use crate::Handle;
use crate::ledger::{InPlace, slots_of};
use crate::prefab::Source;
use crate::snapshot::RawSnapshot;
use crate::util::OnUnwind;

/// Puts the snapshot's objects where its ledger expects them. After a panic, no object is left.
pub(super) fn overwrite_in_place(
    target: &mut dyn Restoring,
    snapshot: &RawSnapshot,
    prefabs: &PrefabMap,
    copying: Copying,
) {
    let own = &snapshot.ledger.slots;
    let converted = (!own.is_in_place())
        .then(|| own.in_other_layout(&snapshot.handles, &mut Vec::<Handle<()>>::new()));
    let saved = &converted.as_ref().unwrap_or(own).in_place;

    let pool = target.pool();
    // Gaps may need fillers, and which cells are live is known only before they change.
    if saved.last_live(own.count()) >= Some(pool.stock.cells()) {
        pool.open_shelves();
    }
    pool.matching.start(snapshot, pool.stock.capacity);
    pool.ledger.slots.in_place.clear_marks();

    let are_interchangeable = pool.are_interchangeable(copying);
    let mut overwrite = Overwrite {
        in_use: pool.live(),
        target,
        snapshot,
        saved,
        prefabs,
        copying,
        are_interchangeable,
    };
    let mut guard = OnUnwind::new(&mut overwrite, |it| it.target.pool().drop_everything());
    guard.retire_or_hold();
    guard.place_held();
    guard.provide_live();
    guard.provide_waiting();
    guard.copy_all();
    guard.disarm();
}

/// The ledger is left as it was until every object is ready, but for a mark on each slot that has the
/// right one. An object whose life goes on in another cell is *held* among the waiting meanwhile.
struct Overwrite<'a> {
    target: &'a mut dyn Restoring,
    snapshot: &'a RawSnapshot,
    saved: &'a InPlace,
    prefabs: &'a PrefabMap,
    copying: Copying,
    /// Whether any object can take any life, so that each stays whose slot is live in the snapshot.
    are_interchangeable: bool,
    /// How many objects are on no shelf, and not idle.
    in_use: usize,
}

impl Overwrite<'_> {
    /// Deals with each object that cannot stay as it is.
    fn retire_or_hold(&mut self) {
        for _ in 0..self.target.pool().ledger.waiting.len() {
            let (cell, departure) = self.target.pool().recall_waiting(0).expect("so many wait");
            self.in_use += 1;
            self.dismiss(cell, departure.handle, departure.source);
        }
        for word in 0..self.target.pool().ledger.slots.in_place.words().len() {
            let slots = &mut self.target.pool().ledger.slots.in_place;
            let live = slots.live_in(word);
            let staying =
                if self.are_interchangeable { live & self.saved.live_in(word) } else { 0 };
            slots.mark_all(word, staying);
            for slot in slots_of(word, live & !staying) {
                let ledger = &mut self.target.pool().ledger;
                let handle = ledger.slots.in_place.handles()[slot];
                let source = ledger.source_of(handle);
                if self.saved.contains(handle)
                    && source == self.prefabs.source_of(self.snapshot.ledger.source_of(handle))
                {
                    ledger.slots.in_place.mark(slot);
                } else {
                    self.dismiss(slot, handle, source);
                }
            }
        }
    }

    /// Holds the object in `cell` if its life goes on, and makes it idle if not.
    fn dismiss(&mut self, cell: usize, handle: Handle<()>, source: Source) {
        let pool = self.target.pool();
        let is_slot_taken = self.are_interchangeable
            && self.saved.contains(handle)
            && pool.ledger.slots.in_place.is_live(handle.index());
        let fits = |it| !is_slot_taken && self.copying.goes_on(source, self.prefabs.source_of(it));
        let place = pool.matching.claim(self.snapshot, handle, fits);
        if place == NOWHERE {
            pool.objects.reset(cell, source);
            pool.stock.make_idle(&mut pool.objects, source, cell);
        } else {
            pool.stock.make_wait(&mut pool.objects, cell);
            pool.matching.destinations.push(place);
            pool.matching.held.push(handle);
        }
        self.in_use -= 1;
    }

    /// Brings each held object that is to be live to its slot.
    fn place_held(&mut self) {
        let (pool, live) = (self.target.pool(), self.snapshot.ledger.slots.live());
        for index in 0..pool.matching.held.len() {
            let cell = pool.stock.take_waiting();
            if (pool.matching.destinations[index] as usize) < live {
                let slot = pool.matching.held[index].index();
                pool.fill_up_to(slot + 1);
                pool.stock.exchange(&mut pool.objects, cell, slot);
                pool.ledger.slots.in_place.mark(slot);
                self.in_use += 1;
            } else {
                pool.stock.make_wait(&mut pool.objects, cell);
            }
        }
    }

    /// Gives each slot that is to be live, and has no object yet, one of its source.
    fn provide_live(&mut self) {
        for (index, word) in self.saved.words().iter().enumerate() {
            let own = self.target.pool().ledger.slots.in_place.words().get(index);
            for slot in slots_of(index, word.live() & !own.map_or(0, |it| it.marked)) {
                let handle = self.saved.handles()[slot];
                let place = self.snapshot.place_of(handle).expect("it is live");
                self.target.pool().fill_up_to(slot);
                let source = self.stock_up(place, self.snapshot.ledger.source_of(handle));
                let pool = self.target.pool();
                pool.fill_up_to(slot + 1);
                pool.stock.fetch_idle(&mut pool.objects, source, slot, self.in_use);
                self.in_use += 1;
            }
        }
    }

    /// Makes the held objects that are left wait in the snapshot's order, with others in the gaps.
    fn provide_waiting(&mut self) {
        let (pool, live) = (self.target.pool(), self.snapshot.ledger.slots.live());
        for &place in &pool.matching.destinations {
            if let Some(index) = (place as usize).checked_sub(live) {
                pool.matching.waiting_cells[index] = pool.stock.take_waiting() as u32;
                self.in_use += 1;
            }
        }
        for (index, departure) in self.snapshot.ledger.waiting.iter().enumerate() {
            let mut cell = self.target.pool().matching.waiting_cells[index] as usize;
            if cell == NOWHERE as usize {
                let source = self.stock_up(live + index, departure.source);
                let stock = &mut self.target.pool().stock;
                cell = stock.take_idle(source, cell);
                self.in_use += 1;
                stock.note_need(source, self.in_use);
            }
            self.target.copy(cell, live + index, 1);
            let pool = self.target.pool();
            pool.stock.make_wait(&mut pool.objects, cell);
            self.in_use -= 1;
        }
    }

    /// Sees to it that an object is idle for the life at `place`, and returns its source in this pool.
    /// A transient field cannot come from the snapshot, so an object with one is built and not cloned.
    fn stock_up(&mut self, place: usize, saved: Source) -> Source {
        let (pool, source) = (self.target.pool(), self.prefabs.source_of(saved));
        if pool.stock.idle_of(source, self.in_use) == 0 {
            // Out of memory, the push that follows fails as any `Vec`'s does.
            let _ = pool.make_room(1);
            if self.copying.has_transient {
                pool.build_idle(source);
            } else {
                self.target.push_clone(place);
                self.target.pool().adopt(source, true);
            }
        }
        source
    }

    fn copy_all(&mut self) {
        if self.snapshot.ledger.slots.is_in_place() {
            return self.target.copy_live();
        }
        for (place, handle) in self.snapshot.live_handles().enumerate() {
            self.target.copy(handle.index(), place, 1);
        }
    }
}

impl RawPool {
    /// The objects are part old life and part new, and no telling which.
    #[cold]
    fn drop_everything(&mut self) {
        self.counts.released += self.live() as u64;
        self.counts.dropped += self.stock.len() as u64;
        self.ledger.end_all_lives(&mut self.objects);
        while self.pop_departure().is_some() {}
        self.stock.remove_all().for_each(|removal| self.objects.discard(removal));
    }
}
