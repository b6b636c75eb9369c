//! Taking snapshots, and going back to them.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use super::Pool;
use super::release::Exit;
use crate::parts::prefabs::Source;
use crate::snapshot::{SavedObject, SavedTimer, State};
use crate::unwind::OnUnwind;
use crate::{Poolable, RestoreError, Snapshot};

/// This pool's counterpart of each prefab in a snapshot.
struct Sources(Vec<Source>);

impl Sources {
    fn of<T>(&self, object: &SavedObject<T>) -> Source {
        object.prefab.map_or(Source::Plain, |index| self.0[index as usize])
    }
}

/// # Snapshots
///
/// See [`Snapshot`] for an example.
impl<T: Poolable + Clone> Pool<T> {
    /// Copies the live objects, and all that decides the pool's future. O(slots + timers · log n).
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<T> {
        let position_of = |slot| self.slots.position_of_slot(slot) as u32;
        let live = self.iter().map(|(handle, object)| SavedObject {
            handle,
            prefab: self.prefabs.prefab_of(handle.slot()).map(|index| index as u32),
            object: object.clone(),
        });
        let timers = self.timers.in_firing_order();
        let timers = timers.map(|(slot, left)| SavedTimer { position: position_of(slot), left });
        Snapshot(State {
            version: Default::default(),
            tag: self.slots.tag(),
            live: live.collect(),
            future_handles: self.slots.future_handles().to_vec(),
            retired_slots: self.slots.retired().map(|slot| slot as u32).collect(),
            timers: timers.collect(),
            recycles: self.settings.recycles(),
            spawn_order: self.spawn_order.iter().map(position_of).collect(),
            prefabs: self.prefabs.shelves().iter().map(|it| it.prefab.name.clone()).collect(),
        })
    }

    /// Puts the pool back as it was at the snapshot. O(slots).
    ///
    /// In a pool with the same settings and prefabs, the same calls now give the same handles,
    /// order, expiries and evictions as they did then. The pool adopts the snapshot's tag, so
    /// handles stored in objects still work, and handles from the abandoned future may resolve
    /// again. Its [`PrefabId`](crate::PrefabId)s stay valid.
    ///
    /// No hooks run. The pool's objects are reset and then overwritten by `clone_from`, and any that
    /// it lacks are cloned. That copies `keep` fields too, so one that must be unique, such as an
    /// entity, can end up in two objects. After a panic in your code, restore again.
    ///
    /// # Errors
    ///
    /// Where [`can_restore`](Self::can_restore) does. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        let sources = self.fit(&snapshot.0)?;

        let drop_surplus = |pool: &mut Self| pool.drop_idle_above(pool.settings.idle_limit());
        let mut guard = OnUnwind::new(self, drop_surplus);
        guard.replace_live(&snapshot.0, &sources);
        guard.disarm();
        drop_surplus(self);
        Ok(())
    }

    /// Checks that [`restore`](Self::restore) would succeed: for loading several pools, or none.
    ///
    /// Prefabs are matched by name, and those without one by their order among themselves.
    ///
    /// # Errors
    ///
    /// If the snapshot does not fit the pool's limits, prefabs or `when_full`.
    pub fn can_restore(&self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.fit(&snapshot.0).map(drop)
    }

    fn fit(&self, saved: &State<T>) -> Result<Sources, RestoreError> {
        let check_limit = |live, max_live: Option<usize>, prefab| match max_live {
            Some(max_live) if live > max_live => {
                Err(RestoreError::TooManyLive { live, max_live, prefab })
            }
            _ => Ok(()),
        };
        check_limit(saved.live.len(), self.settings.max_live, None)?;
        if self.settings.recycles() && !saved.recycles {
            return Err(RestoreError::NoSpawnOrder);
        }

        let mut live_of = vec![0; saved.prefabs.len()];
        for index in saved.live.iter().filter_map(|object| object.prefab) {
            live_of[index as usize] += 1;
        }
        let shelves = self.prefabs.shelves();
        let mut unnamed = (0..shelves.len()).filter(|&own| shelves[own].prefab.name.is_none());
        let mut sources = Vec::new();
        for (prefab, (name, live)) in saved.prefabs.iter().zip(live_of).enumerate() {
            let own = name.as_ref().map_or_else(|| unnamed.next(), |name| self.prefabs.find(name));
            match own {
                Some(own) => check_limit(live, shelves[own].prefab.max_live, Some(own))?,
                None if live == 0 => {}
                None => return Err(RestoreError::MissingPrefab { prefab, name: name.clone() }),
            }
            sources.push(own.map_or(Source::Plain, Source::Prefab));
        }
        Ok(Sources(sources))
    }

    fn replace_live(&mut self, saved: &State<T>, sources: &Sources) {
        let was_live = self.len();
        for position in (0..was_live).rev() {
            self.leave_with_extras(self.handles()[position], position, Exit::Silent);
        }

        // The copies are idle until all are made, and no idle object may keep a life's values.
        let dirty = Cell::new(0);
        let mut guard = OnUnwind::new(self, |pool| {
            pool.counts.dropped += dirty.get() as u64;
            pool.objects.drain(..dirty.get());
        });
        saved
            .live
            .iter()
            .for_each(|object| guard.copy_in(&object.object, sources.of(object), &dirty));
        guard.disarm();

        self.adopt_bookkeeping(saved, sources);
        // Only the change in the number of live objects counts as spawns or releases.
        self.counts.released -= was_live.min(self.len()) as u64;
        self.note_peak(self.len());
    }

    /// Copies a saved object to the position after the `dirty` ones, and counts it among them.
    fn copy_in(&mut self, saved: &T, source: Source, dirty: &Cell<usize>) {
        let position = dirty.get();
        if self.move_idle_to(position, source) {
            dirty.set(position + 1);
            self.objects[position].clone_from(saved);
        } else {
            let _ = self.make_room(Source::Plain, 1);
            self.insert_at(position, saved.clone());
            dirty.set(position + 1);
        }
    }

    /// Makes the copies live. No user code runs here.
    fn adopt_bookkeeping(&mut self, saved: &State<T>, sources: &Sources) {
        let slot_at = |position: u32| saved.live[position as usize].handle.slot();
        self.slots.restore(saved.tag, saved.handles(), saved.live.len(), saved.retired_slots.len());
        self.fit_columns();

        for timer in &saved.timers {
            self.enable_timers();
            self.timers.start(slot_at(timer.position), timer.left);
        }
        if self.settings.recycles() {
            saved.spawn_order.iter().for_each(|&position| self.spawn_order.push(slot_at(position)));
        }
        for object in &saved.live {
            if let Source::Prefab(index) = sources.of(object) {
                self.prefabs.track(object.handle.slot(), index);
                let _ = self.prefabs.reserve_shelf(index, 0);
            }
        }
    }
}
