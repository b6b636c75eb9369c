//! Going back to a snapshot.

use super::Pool;
use super::prefab_map::PrefabMap;
use crate::prefab::Source;
use crate::util::OnUnwind;
use crate::{Poolable, RestoreError, Snapshot};

/// What to do with a snapshot that was taken under other settings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mismatch {
    Refuse,
    Adapt,
}

/// # Restoring
impl<T: Poolable + Clone> Pool<T> {
    /// Puts the pool back as it was at the snapshot. O(slots), and once warm it does not allocate.
    ///
    /// In a pool with the same settings and prefabs, the same calls now give the same handles,
    /// order, expiries and evictions as they did then. The pool adopts the snapshot's tag, so
    /// handles stored in objects still work, and handles from the abandoned future may resolve
    /// again. Its [`PrefabId`](crate::PrefabId)s stay valid. The waiting objects and the orphans are
    /// those of the snapshot.
    ///
    /// No hooks run. The pool's objects are overwritten, by `clone_from` or as `#[pool(rollback)]`
    /// says, and any that it lacks are cloned. That copies `keep` fields too, so mark one that must
    /// be unique, such as an entity, `#[pool(transient)]`. A panic in your code leaves no object
    /// live: restore again.
    ///
    /// # Errors
    ///
    /// Where [`can_restore`](Self::can_restore) does. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.restore_or(Mismatch::Refuse, snapshot)
    }

    /// Like [`restore`](Self::restore), for a save that was made under other settings.
    ///
    /// A pool that recycles evicts what is beyond its `max_live`, oldest first and as a spawn would.
    /// If the snapshot has no spawn order, its first objects count as the oldest. A pool that is not
    /// watched leaves the waiting objects out.
    ///
    /// # Errors
    ///
    /// If the snapshot has too many objects for a prefab or for a pool that rejects, if a prefab is
    /// missing, or if the pool cannot build the objects that it lacks. Nothing changes.
    pub fn restore_lenient(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.restore_or(Mismatch::Adapt, snapshot)
    }

    /// Checks that [`restore`](Self::restore) would succeed.
    ///
    /// Prefabs are matched by name, and those without one by their order among themselves.
    ///
    /// # Errors
    ///
    /// If the snapshot does not fit the pool's limits, prefabs, `when_full` or `watched`, or if it
    /// needs objects with `transient` fields that the pool cannot build.
    pub fn can_restore(&self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        self.can_restore_or(Mismatch::Refuse, snapshot)
    }

    pub(crate) fn can_restore_or(
        &self,
        mismatch: Mismatch,
        snapshot: &Snapshot<T>,
    ) -> Result<(), RestoreError> {
        self.check_snapshot(mismatch, snapshot).map(drop)
    }

    pub(crate) fn restore_or(
        &mut self,
        mismatch: Mismatch,
        snapshot: &Snapshot<T>,
    ) -> Result<(), RestoreError> {
        let prefabs = self.check_snapshot(mismatch, snapshot)?;
        self.replace_state(snapshot, &prefabs);
        Ok(())
    }

    /// Restores the state of a pool that has never been used.
    pub(crate) fn restore_unused(&mut self) {
        self.replace_state(&Snapshot::of_unused_pool(self.ledger.slots.tag()), &PrefabMap::Same);
    }

    fn check_snapshot(
        &self,
        mismatch: Mismatch,
        snapshot: &Snapshot<T>,
    ) -> Result<PrefabMap, RestoreError> {
        let (saved, is_strict) = (&snapshot.ledger, mismatch == Mismatch::Refuse);
        if is_strict || !self.settings.recycles() {
            check_limit(saved.slots.live(), self.settings.max_live, None)?;
        }
        if is_strict && self.settings.recycles() && !saved.columns.spawn_order.is_kept() {
            return Err(RestoreError::NoSpawnOrder);
        }
        if is_strict && !self.settings.watched && !saved.waiting.is_empty() {
            return Err(RestoreError::NotWatched { waiting: saved.waiting.len() });
        }
        let prefabs = self.check_prefabs(snapshot)?;
        if T::__has_transient() && !self.sources.can_build(Source::Plain) {
            let (needed, owned) =
                (saved.plain_in_use(), self.ledger.plain_in_use() + self.idle_of(Source::Plain));
            if needed > owned {
                return Err(RestoreError::TooFewObjects { needed, owned });
            }
        }
        Ok(prefabs)
    }

    fn check_prefabs(&self, snapshot: &Snapshot<T>) -> Result<PrefabMap, RestoreError> {
        let (saved, names) = (&snapshot.ledger, &snapshot.prefab_names);
        let prefabs = PrefabMap::new(names, &self.sources);
        let missing =
            |prefab: usize| RestoreError::MissingPrefab { prefab, name: names[prefab].clone() };
        for prefab in 0..names.len() {
            let live = saved.columns.membership.live_of(prefab);
            match prefabs.index_of(prefab) {
                Some(own) => check_limit(live, self.sources.prefab(own).max_live, Some(own))?,
                None if live == 0 => {}
                None => return Err(missing(prefab)),
            }
        }
        let mut waiting = saved.waiting.iter().filter_map(|departure| departure.source.prefab());
        match waiting.find(|&prefab| prefabs.index_of(prefab).is_none()) {
            Some(prefab) => Err(missing(prefab)),
            None => Ok(prefabs),
        }
    }

    fn replace_state(&mut self, snapshot: &Snapshot<T>, prefabs: &PrefabMap) {
        let was_live = self.len();
        self.overwrite_objects(snapshot, prefabs);
        self.adopt_ledger(snapshot, prefabs);
        // Only the change in the number of live objects counts as spawns or releases.
        self.counts.released += was_live.saturating_sub(self.len()) as u64;

        if !self.settings.watched {
            self.discard_waiting();
        }
        // Never disarmed: the peak is noted whether or not a hook panics.
        OnUnwind::new(&mut *self, Self::note_peak).evict_surplus();
        self.drop_surplus_idle();
    }

    fn adopt_ledger(&mut self, snapshot: &Snapshot<T>, prefabs: &PrefabMap) {
        let (used_timers, tag) = (self.ledger.columns.timers.are_in_use(), self.ledger.slots.tag());
        self.ledger.copy_from(&snapshot.ledger);
        if self.ledger.slots.tag() != tag {
            self.ledger.slots.tag().note_adopted();
        }
        if used_timers {
            self.ledger.use_timers();
        }
        if let PrefabMap::Moved(_) = prefabs {
            self.ledger.renumber_prefabs(self.sources.prefab_count(), |it| prefabs.source_of(it));
        }
        self.apply_settings();
    }
}

fn check_limit(
    live: usize,
    max_live: Option<usize>,
    prefab: Option<usize>,
) -> Result<(), RestoreError> {
    let exceeded = max_live.filter(|&max_live| live > max_live);
    exceeded.map_or(Ok(()), |max_live| Err(RestoreError::TooManyLive { live, max_live, prefab }))
}
