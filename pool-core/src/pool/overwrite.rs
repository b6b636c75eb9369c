//! Turning a pool's objects into copies of a snapshot's, in the buffers that they already have.

use super::Pool;
use super::matching::NOWHERE;
use super::prefab_map::PrefabMap;
use crate::ledger::Departure;
use crate::prefab::Source;
use crate::snapshot::copy_each;
use crate::util::OnUnwind;
use crate::{Handle, Poolable, Snapshot};

/// The ledger is left as it was until every object is ready, since copying runs user code.
struct Overwrite<'a, T> {
    pool: &'a mut Pool<T>,
    snapshot: &'a Snapshot<T>,
    prefabs: &'a PrefabMap,
    /// So many objects, from the first, hold the values of some life. The rest are idle.
    in_use: usize,
}

impl<T: Poolable + Clone> Pool<T> {
    /// Puts the snapshot's objects where its ledger expects them. After a panic, no life is left.
    pub(super) fn overwrite_objects(&mut self, snapshot: &Snapshot<T>, prefabs: &PrefabMap) {
        let are_interchangeable = self.sources.prefab_count() == 0 && !T::__has_transient();
        let mut overwrite = Overwrite { in_use: self.len(), pool: self, snapshot, prefabs };
        let mut guard = OnUnwind::new(&mut overwrite, Overwrite::abandon);
        if are_interchangeable {
            guard.by_position()
        } else {
            guard.by_handle()
        }
        guard.disarm();
        self.stock.make_all_wait(snapshot.ledger.slots.live(), snapshot.ledger.waiting.len());
    }
}

impl<T: Poolable + Clone> Overwrite<'_, T> {
    /// Any object can take any life.
    fn by_position(&mut self) {
        while self.recall_waiting().is_some() {}
        let saved = self.snapshot.objects();
        while self.in_use > saved.len() {
            self.retire_last(Source::Plain);
        }
        self.in_use = self.pool.stock.objects().len().min(saved.len());
        self.pool.stock.note_need(Source::Plain, self.in_use);
        let (reused, lacking) = saved.split_at(self.in_use);
        copy_each(&mut self.pool.stock.objects_mut()[..self.in_use], reused);
        lacking.iter().for_each(|saved| self.append(saved, Source::Plain));
    }

    /// A life that goes on keeps its object, and any other gets one from its own source.
    fn by_handle(&mut self) {
        self.keep_survivors();
        let (saved, copies) = (&self.snapshot.ledger, self.snapshot.objects());
        let Pool { stock, matching, .. } = &mut *self.pool;
        for (object, &place) in stock.objects_mut().iter_mut().zip(&matching.destinations) {
            object.__copy_state(&copies[place as usize]);
        }

        let live = saved.slots.live_handles().iter().map(|&handle| saved.source_of(handle));
        for (place, source) in live.chain(saved.waiting.iter().map(|it| it.source)).enumerate() {
            if !self.pool.matching.is_claimed(place) {
                self.append(&copies[place], self.prefabs.source_of(source));
                self.pool.matching.destinations.push(place as u32);
            }
        }
        self.pool.matching.arrange(self.pool.stock.objects_mut());
    }

    /// Puts a waiting object behind those in use.
    fn recall_waiting(&mut self) -> Option<Departure> {
        let mut object = None;
        let departure = self.pool.take_waiting(&mut object)?;
        self.pool.stock.put_behind_live(&mut object, self.in_use);
        self.in_use += 1;
        Some(departure)
    }

    /// Retires every object whose life is not in the snapshot, and notes where the others belong.
    fn keep_survivors(&mut self) {
        self.pool.matching.start(&self.snapshot.ledger, self.pool.stock.capacity());
        for position in 0..self.pool.len() {
            let handle = self.pool.handles()[position];
            let place = self.claim(handle, self.pool.ledger.source_of(handle));
            self.pool.matching.destinations.push(place);
        }
        while let Some(Departure { handle, source, .. }) = self.recall_waiting() {
            match self.claim(handle.cast(), source) {
                NOWHERE => self.retire_last(source),
                place => self.pool.matching.destinations.push(place),
            }
        }
        for position in (0..self.pool.len()).rev() {
            if self.pool.matching.destinations[position] == NOWHERE {
                self.pool.matching.destinations.swap_remove(position);
                self.pool.stock.objects_mut().swap(position, self.in_use - 1);
                self.retire_last(self.pool.ledger.source_of(self.pool.handles()[position]));
            }
        }
    }

    /// Without `rollback` no life keeps its object. Which ones end up idle shows in their `keep` fields,
    /// so that must not change.
    fn claim(&mut self, handle: Handle<T>, source: Source) -> u32 {
        let fits = |saved| T::__IS_ROLLBACK && self.prefabs.source_of(saved) == source;
        self.pool.matching.claim(&self.snapshot.ledger, handle, fits)
    }

    /// Makes the last object in use idle.
    fn retire_last(&mut self, source: Source) {
        self.pool.sources.reset(source, &mut self.pool.stock.objects_mut()[self.in_use - 1]);
        self.in_use -= 1;
        self.pool.stock.make_idle(source, self.in_use);
    }

    /// Puts a copy of `saved` behind the objects in use: in an idle one of `source`, if it has any.
    /// A transient field cannot come from the snapshot, so an object with one is built first.
    fn append(&mut self, saved: &T, source: Source) {
        let (pool, position) = (&mut *self.pool, self.in_use);
        if pool.stock.idle_of(source, position) == 0 {
            // Out of memory, the push that follows fails as any `Vec` does.
            let _ = pool.make_room(Source::Plain, 1);
            if !T::__has_transient() {
                pool.stock.build_behind_live(|| saved.clone(), position);
                self.in_use += 1;
                return;
            }
            pool.build_idle(source);
        }
        pool.stock.bring_idle(source, position);
        self.in_use += 1;
        pool.stock.objects_mut()[position].__copy_state(saved);
    }

    /// The objects in use are part old life and part new, so none of them can stay.
    #[cold]
    fn abandon(&mut self) {
        let Pool { ledger, stock, counts, .. } = &mut *self.pool;
        counts.released += ledger.slots.live() as u64;
        counts.dropped += self.in_use as u64;
        ledger.end_all_lives();
        drop(stock.take_first(self.in_use));
        self.pool.drop_surplus_idle();
    }
}
