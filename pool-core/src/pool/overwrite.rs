//! Turning a pool's objects into copies of a snapshot's, in the buffers that they already have.

use super::Pool;
use super::prefab_map::PrefabMap;
use crate::prefab::Source;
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
        let has_one_source = self.sources.prefab_count() == 0;
        let mut overwrite = Overwrite { in_use: self.len(), pool: self, snapshot, prefabs };
        let mut guard = OnUnwind::new(&mut overwrite, Overwrite::abandon);
        if has_one_source {
            guard.by_position()
        } else {
            guard.by_handle()
        }
        guard.disarm();
    }
}

impl<T: Poolable + Clone> Overwrite<'_, T> {
    /// Any object can take any life.
    fn by_position(&mut self) {
        let saved = self.snapshot.objects();
        while self.in_use > saved.len() {
            self.retire_last(Source::Plain);
        }
        let objects = self.pool.stock.objects_mut();
        self.in_use = objects.len().min(saved.len());
        let (reused, lacking) = saved.split_at(self.in_use);
        objects.iter_mut().zip(reused).for_each(|(object, saved)| object.clone_from(saved));
        lacking.iter().for_each(|saved| self.append(saved, Source::Plain));
    }

    /// A life that goes on keeps its object, and any other gets one from its own source.
    fn by_handle(&mut self) {
        let (saved, saved_ledger) = (self.snapshot.objects(), &self.snapshot.ledger);
        self.keep_survivors();
        let Pool { stock, destinations, .. } = &mut *self.pool;
        for (object, &destination) in stock.objects_mut().iter_mut().zip(&*destinations) {
            object.clone_from(&saved[destination as usize]);
        }
        for (position, &handle) in saved_ledger.slots.live_handles().iter().enumerate() {
            let (ledger, source) =
                (&self.pool.ledger, self.prefabs.source_of(saved_ledger.source_of(handle)));
            if ledger.slots.position(handle).is_none() || ledger.source_of(handle) != source {
                self.append(&saved[position], source);
                self.pool.destinations.push(position as u32);
            }
        }
        self.move_to_destinations();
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
        self.pool.stock.objects_mut()[self.in_use - 1].reset();
        self.in_use -= 1;
        self.pool.stock.make_idle(source, self.in_use);
    }

    /// Puts a copy of `saved` behind the objects in use: in an idle one of `source`, if it has any.
    fn append(&mut self, saved: &T, source: Source) {
        let position = self.in_use;
        if self.pool.stock.bring_idle(source, position) {
            self.in_use += 1;
            self.pool.stock.objects_mut()[position].clone_from(saved);
        } else {
            // Out of memory, the push that follows fails as any `Vec` does.
            let _ = self.pool.make_room(Source::Plain, 1);
            self.pool.stock.put_behind_live(saved.clone(), position);
            self.in_use += 1;
        }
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
