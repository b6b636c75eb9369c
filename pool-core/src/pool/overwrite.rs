//! Turning a pool's objects into copies of a snapshot's, in the buffers that they already have.

use super::Pool;
use super::prefab_map::PrefabMap;
use crate::prefab::Source;
use crate::snapshot::copy_each;
use crate::unwind::OnUnwind;
use crate::{Poolable, Snapshot};

/// The destination of an object whose life is not in the snapshot.
const NOWHERE: u32 = u32::MAX;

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
        let are_interchangeable = self.sources.prefab_count() == 0 && !T::__HAS_TRANSIENT;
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
        while let Some(source) = self.recall_waiting() {
            self.retire_last(source);
        }
        self.keep_survivors();

        let saved = &self.snapshot.ledger;
        let (live, waiting) = self.snapshot.objects().split_at(saved.slots.live());
        let Pool { stock, destinations, .. } = &mut *self.pool;
        for (object, &destination) in stock.objects_mut().iter_mut().zip(&*destinations) {
            object.__copy_state(&live[destination as usize]);
        }
        for (position, &handle) in saved.slots.live_handles().iter().enumerate() {
            let (own, source) =
                (&self.pool.ledger, self.prefabs.source_of(saved.source_of(handle)));
            if own.slots.position(handle).is_none() || own.source_of(handle) != source {
                self.append(&live[position], source);
                self.pool.destinations.push(position as u32);
            }
        }
        self.move_to_destinations();
        for (object, departure) in waiting.iter().zip(saved.waiting.iter()) {
            self.append(object, self.prefabs.source_of(departure.source));
        }
    }

    /// Puts a waiting object behind those in use, and says where it came from.
    fn recall_waiting(&mut self) -> Option<Source> {
        let mut object = None;
        let departure = self.pool.take_waiting(&mut object)?;
        self.pool.stock.put_behind_live(&mut object, self.in_use);
        self.in_use += 1;
        Some(departure.source)
    }

    /// Retires every object whose life is not in the snapshot, and notes where the others belong.
    fn keep_survivors(&mut self) {
        let Pool { ledger, destinations, stock, .. } = &mut *self.pool;
        let saved = &self.snapshot.ledger;
        destinations.clear();
        destinations.reserve(stock.capacity());
        destinations.extend(ledger.slots.live_handles().iter().map(|&handle| {
            let is_alike =
                self.prefabs.source_of(saved.source_of(handle)) == ledger.source_of(handle);
            saved.slots.position(handle).filter(|_| is_alike).map_or(NOWHERE, |it| it as u32)
        }));

        for position in (0..self.in_use).rev() {
            if self.pool.destinations[position] == NOWHERE {
                self.pool.destinations.swap_remove(position);
                self.pool.stock.objects_mut().swap(position, self.in_use - 1);
                self.retire_last(self.pool.ledger.source_of(self.pool.handles()[position]));
            }
        }
    }

    fn move_to_destinations(&mut self) {
        let Pool { stock, destinations, .. } = &mut *self.pool;
        for position in 0..destinations.len() {
            while destinations[position] as usize != position {
                let destination = destinations[position] as usize;
                stock.objects_mut().swap(position, destination);
                destinations.swap(position, destination);
            }
        }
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
            if !T::__HAS_TRANSIENT {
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
