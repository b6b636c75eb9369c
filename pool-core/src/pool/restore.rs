//! Taking snapshots, and going back to them.

use super::Pool;
use super::prefab_map::PrefabMap;
use crate::{Poolable, RestoreError, Snapshot};

/// # Snapshots
///
/// See [`Snapshot`] for an example.
impl<T: Poolable + Clone> Pool<T> {
    /// Copies the live objects, and all that decides the pool's future. O(slots).
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<T> {
        Snapshot::new(
            self.ledger.clone(),
            self.as_slice().to_vec(),
            self.sources.prefab_names().cloned().collect(),
        )
    }

    /// Puts the pool back as it was at the snapshot. O(slots).
    ///
    /// In a pool with the same settings and prefabs, the same calls now give the same handles,
    /// order, expiries and evictions as they did then. The pool adopts the snapshot's tag, so
    /// handles stored in objects still work, and handles from the abandoned future may resolve
    /// again. Its [`PrefabId`](crate::PrefabId)s stay valid.
    ///
    /// No hooks run. The pool's objects are overwritten by `clone_from`, and any that it lacks are
    /// cloned. That copies `keep` fields too, so one that must be unique, such as an
    /// entity, can end up in two objects. After a panic in your code, restore again.
    ///
    /// # Errors
    ///
    /// Where [`can_restore`](Self::can_restore) does. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot<T>) -> Result<(), RestoreError> {
        let prefabs = self.check_snapshot(snapshot)?;
        let was_live = self.len();
        self.overwrite_objects(snapshot, &prefabs);
        self.adopt_ledger(snapshot, &prefabs);
        // Only the change in the number of live objects counts as spawns or releases.
        self.counts.released += was_live.saturating_sub(self.len()) as u64;
        self.note_peak();
        self.drop_surplus_idle();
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
        self.check_snapshot(snapshot).map(drop)
    }

    fn check_snapshot(&self, snapshot: &Snapshot<T>) -> Result<PrefabMap, RestoreError> {
        let check_limit = |live, max_live: Option<usize>, prefab| match max_live {
            Some(max_live) if live > max_live => {
                Err(RestoreError::TooManyLive { live, max_live, prefab })
            }
            _ => Ok(()),
        };
        let saved = &snapshot.ledger;
        check_limit(saved.slots.live(), self.settings.max_live, None)?;
        if self.settings.recycles() && !saved.columns.spawn_order.is_kept() {
            return Err(RestoreError::NoSpawnOrder);
        }

        let prefabs = PrefabMap::new(&snapshot.prefab_names, &self.sources);
        for (prefab, name) in snapshot.prefab_names.iter().enumerate() {
            let live = saved.columns.membership.live_of(prefab);
            match prefabs.index_of(prefab) {
                Some(own) => check_limit(live, self.sources.prefab(own).max_live, Some(own))?,
                None if live == 0 => {}
                None => return Err(RestoreError::MissingPrefab { prefab, name: name.clone() }),
            }
        }
        Ok(prefabs)
    }

    fn adopt_ledger(&mut self, snapshot: &Snapshot<T>, prefabs: &PrefabMap) {
        let used_timers = self.ledger.columns.timers.are_in_use();
        self.ledger.copy_from(&snapshot.ledger);
        if used_timers {
            self.ledger.use_timers();
        }
        if let PrefabMap::Moved(_) = prefabs {
            self.ledger.renumber_prefabs(self.sources.prefab_count(), |it| prefabs.source_of(it));
        }
        self.apply_settings();
    }
}
