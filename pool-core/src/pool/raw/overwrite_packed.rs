//! Turning a packed pool's objects into copies of a snapshot's, in the buffers that they already have.

use super::matching::NOWHERE;
use super::prefab_map::PrefabMap;
use super::restore::{Copying, Restoring};
use crate::prefab::Source;
use crate::snapshot::RawSnapshot;
use crate::util::OnUnwind;

/// Puts the snapshot's objects where its ledger expects them. After a panic, no life is left.
pub(super) fn overwrite_packed(
    target: &mut dyn Restoring,
    snapshot: &RawSnapshot,
    prefabs: &PrefabMap,
    copying: Copying,
) {
    let pool = target.pool();
    let (in_use, are_interchangeable) = (pool.live(), pool.are_interchangeable(copying));
    let mut overwrite = Overwrite { target, snapshot, prefabs, copying, in_use };
    let mut guard = OnUnwind::new(&mut overwrite, Overwrite::abandon);
    if are_interchangeable {
        guard.by_position()
    } else {
        guard.by_handle()
    }
    guard.disarm();
    let (pool, saved) = (target.pool(), &snapshot.ledger);
    pool.stock.make_all_wait(&mut pool.objects, saved.slots.live(), saved.waiting.len());
}

/// The ledger is left as it was until every object is ready, since copying runs user code.
struct Overwrite<'a> {
    target: &'a mut dyn Restoring,
    snapshot: &'a RawSnapshot,
    prefabs: &'a PrefabMap,
    copying: Copying,
    /// So many objects, from the first, hold the values of some life. The rest are idle, or wait.
    in_use: usize,
}

impl Overwrite<'_> {
    /// Any object can take any life.
    fn by_position(&mut self) {
        while self.target.pool().recall_waiting(self.in_use).is_some() {
            self.in_use += 1;
        }
        let places = self.snapshot.places();
        while self.in_use > places {
            self.retire_last(Source::Plain);
        }
        let stock = &mut self.target.pool().stock;
        self.in_use = stock.len().min(places);
        stock.note_need(Source::Plain, self.in_use);
        self.target.copy(0, 0, self.in_use);
        (self.in_use..places).for_each(|place| self.append(place, Source::Plain));
    }

    /// A life that goes on keeps its object, and any other gets one from its own source.
    fn by_handle(&mut self) {
        self.claim_for_live();
        self.claim_for_waiting();
        self.retire_unclaimed();
        self.copy_claimed();
        for (place, source) in self.snapshot.sources().enumerate() {
            if !self.target.pool().matching.is_claimed(place) {
                self.append(place, self.prefabs.source_of(source));
                self.target.pool().matching.destinations.push(place as u32);
            }
        }
        let pool = self.target.pool();
        pool.matching.arrange(&mut pool.objects);
    }

    /// Notes the destination of each live object.
    fn claim_for_live(&mut self) {
        let (saved, prefabs, copying) = (self.snapshot, self.prefabs, self.copying);
        let pool = self.target.pool();
        pool.matching.start(saved, pool.stock.capacity);
        for position in 0..pool.live() {
            let handle = pool.objects.handle_at(position);
            let source = pool.ledger.source_of(handle);
            let place = pool
                .matching
                .claim(saved, handle, |it| copying.goes_on(source, prefabs.source_of(it)));
            pool.matching.destinations.push(place);
        }
    }

    /// Puts each waiting object that has a destination in use, and retires the others.
    fn claim_for_waiting(&mut self) {
        while let Some((_, departure)) = self.target.pool().recall_waiting(self.in_use) {
            self.in_use += 1;
            let fits = |it| self.copying.goes_on(departure.source, self.prefabs.source_of(it));
            let matching = &mut self.target.pool().matching;
            match matching.claim(self.snapshot, departure.handle, fits) {
                NOWHERE => self.retire_last(departure.source),
                place => matching.destinations.push(place),
            }
        }
    }

    /// Retires each live object that has no destination. The last one in use fills its gap.
    fn retire_unclaimed(&mut self) {
        let mut end = self.target.pool().live();
        loop {
            let pool = self.target.pool();
            let destinations = &mut pool.matching.destinations;
            let Some(position) = destinations[..end].iter().rposition(|&it| it == NOWHERE) else {
                return;
            };
            destinations.swap_remove(position);
            pool.objects.swap(position, self.in_use - 1);
            let source = pool.ledger.source_of(pool.objects.handle_at(position));
            self.retire_last(source);
            end = position;
        }
    }

    /// Copies a run at a time, since most objects are still in the order of the snapshot.
    fn copy_claimed(&mut self) {
        let mut cell = 0;
        while cell < self.in_use {
            let places = &self.target.pool().matching.destinations[cell..];
            let (first, run) =
                (places[0], places.iter().zip(places[0]..).take_while(|(a, b)| *a == b).count());
            self.target.copy(cell, first as usize, run);
            cell += run;
        }
    }

    /// Makes the last object in use idle.
    fn retire_last(&mut self, source: Source) {
        let pool = self.target.pool();
        pool.objects.reset(self.in_use - 1, source);
        self.in_use -= 1;
        pool.stock.make_idle(&mut pool.objects, source, self.in_use);
    }

    /// Puts a copy of a saved object behind those in use: in an idle one of `source`, if it has any.
    /// A transient field cannot come from the snapshot, so an object with one is built first.
    fn append(&mut self, place: usize, source: Source) {
        let (pool, cell) = (self.target.pool(), self.in_use);
        if pool.stock.idle_of(source, cell) == 0 {
            // Out of memory, the push that follows fails as any `Vec`'s does.
            let _ = pool.make_room(1);
            if !self.copying.has_transient {
                self.target.push_clone(place);
                let pool = self.target.pool();
                pool.stock.add_at(&mut pool.objects, cell);
                self.in_use += 1;
                return;
            }
            pool.build_idle(source);
        }
        pool.stock.fetch_idle(&mut pool.objects, source, cell, cell);
        self.in_use += 1;
        self.target.copy(cell, place, 1);
    }

    /// The objects in use are part old life and part new, so none of them can stay.
    #[cold]
    fn abandon(&mut self) {
        let pool = self.target.pool();
        pool.counts.released += pool.live() as u64;
        pool.ledger.end_all_lives(&mut pool.objects);
        (0..self.in_use).rev().for_each(|cell| pool.drop_cell(cell));
        pool.drop_surplus_idle();
    }
}
