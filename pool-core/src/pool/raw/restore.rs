//! Restoring a snapshot: checking that it fits the pool, and then copying its objects and its
//! ledger into the pool.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::RawPool;
use super::overwrite::{PrefabMap, Restoring, overwrite};
use crate::error::RestoreError;
use crate::pool::prefab::source::Source;
use crate::pool::snapshot::raw::RawSnapshot;
use crate::util::guard::ScopeGuard;

/// What to do with a snapshot that does not fit the pool's settings. `Pool::restore` uses `Refuse`,
/// and `Pool::restore_lenient` uses `Adapt`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mismatch {
    Refuse,
    Adapt,
    /// Like `Adapt`, but it never leaves objects out to make a snapshot fit. So it refuses a
    /// snapshot with more live objects than `max_live`, where `Adapt` would let a pool that
    /// recycles evict the surplus.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only `pool-sync` asks for it"))]
    Mirror,
}

pub(crate) fn restore(
    target: &mut dyn Restoring,
    snapshot: &RawSnapshot,
    mismatch: Mismatch,
) -> Result<(), RestoreError> {
    let pool = target.pool();
    let snapshot = &*pool.part_that_fits(snapshot, mismatch)?;
    let moved = pool.moved_prefabs(snapshot);
    let prefabs = |saved: usize| moved.as_ref().map_or(Some(saved), |moved| moved[saved]);
    let was_live = pool.live();
    pool.rewind_trace(snapshot.ledger.columns.timers.now());

    overwrite(target, snapshot, &prefabs);

    let pool = target.pool();
    pool.adopt_ledger(snapshot, moved.is_some().then_some(&prefabs));
    // The stats count only the net change in the number of live objects. A fall is counted here as
    // releases. A rise shows up as spawns by itself, since `spawned` is `live + released`.
    pool.counts.released += was_live.saturating_sub(pool.live()) as u64;
    if !pool.settings.watched {
        pool.discard_waiting();
    }
    pool.close_unneeded_shelves();
    ScopeGuard::new(&mut *pool, RawPool::note_peak).evict_surplus();
    pool.drop_surplus_idle();
    Ok(())
}

impl RawPool {
    pub(crate) fn can_restore(
        &self,
        snapshot: &RawSnapshot,
        mismatch: Mismatch,
    ) -> Result<(), RestoreError> {
        self.part_that_fits(snapshot, mismatch).map(drop)
    }

    /// Returns the snapshot if it fits this pool. If it does not fit, `Adapt` tries again without
    /// the snapshot's waiting objects, provided that the pool is not watched and so would discard
    /// them anyway.
    fn part_that_fits<'a>(
        &self,
        snapshot: &'a RawSnapshot,
        mismatch: Mismatch,
    ) -> Result<Cow<'a, RawSnapshot>, RestoreError> {
        match self.check_snapshot(snapshot, mismatch) {
            Err(_) if mismatch == Mismatch::Adapt && !self.settings.watched => {
                let live = snapshot.without_waiting();
                self.check_snapshot(&live, mismatch).map(|()| Cow::Owned(live))
            }
            checked => checked.map(|()| Cow::Borrowed(snapshot)),
        }
    }

    fn check_snapshot(
        &self,
        snapshot: &RawSnapshot,
        mismatch: Mismatch,
    ) -> Result<(), RestoreError> {
        let (saved, is_strict) = (&snapshot.ledger, mismatch == Mismatch::Refuse);
        if mismatch != Mismatch::Adapt || !self.settings.recycles() {
            check_limit(saved.slots.live(), self.settings.max_live, None)?;
        }
        if is_strict && self.settings.recycles() && !saved.columns.spawn_order.is_kept() {
            return Err(RestoreError::NoSpawnOrder);
        }
        if is_strict && !self.settings.watched && !saved.waiting.is_empty() {
            return Err(RestoreError::NotWatched { waiting: saved.waiting.len() });
        }
        self.check_prefabs(snapshot)?;
        if self.pooled().has_transient && !self.can_build(Source::Plain) {
            let needed = saved.plain_in_use();
            let owned = self.ledger.plain_in_use() + self.idle_of(Source::Plain);
            if needed > owned {
                return Err(RestoreError::TooFewObjects { needed, owned });
            }
        }
        Ok(())
    }

    fn check_prefabs(&self, snapshot: &RawSnapshot) -> Result<(), RestoreError> {
        for (prefab, label) in snapshot.prefabs.iter().enumerate() {
            let live = snapshot.ledger.columns.membership.live_of(prefab);
            match self.catalogue.entry_for_saved(&snapshot.prefabs, prefab) {
                // A revised prefab may have had a higher `max_live` when the snapshot was taken. A
                // new limit applies only to later spawns, so this arm skips the check.
                Some(own) if self.catalogue.entry(own).is_revised => {}
                Some(own) => check_limit(live, self.catalogue.entry(own).max_live, Some(own))?,
                None if label.is_away || snapshot.ledger.in_use_of(prefab) == 0 => {}
                None => {
                    return Err(RestoreError::MissingPrefab { prefab, name: label.name.clone() });
                }
            }
        }
        Ok(())
    }

    /// This pool's index for each of the snapshot's prefabs. In the usual case every prefab that
    /// has objects is at the same index in both, and this returns `None` without allocating.
    fn moved_prefabs(&self, snapshot: &RawSnapshot) -> Option<Vec<Option<usize>>> {
        let saved = 0..snapshot.prefabs.len();
        let own = |prefab| self.catalogue.match_saved(&snapshot.prefabs, prefab);
        let has_moved =
            |prefab| own(prefab) != Some(prefab) && snapshot.ledger.in_use_of(prefab) > 0;
        saved.clone().any(has_moved).then(|| saved.map(own).collect())
    }

    fn adopt_ledger(&mut self, snapshot: &RawSnapshot, moved_prefabs: Option<PrefabMap<'_>>) {
        let (used_timers, tag) = (self.ledger.columns.timers.are_in_use(), self.ledger.slots.tag());
        let was_in_place = self.is_in_place();
        self.ledger.copy_from(&snapshot.ledger);
        if self.is_in_place() != was_in_place {
            self.ledger.slots =
                snapshot.ledger.slots.in_other_layout(&snapshot.handles, &mut self.objects);
        }
        if self.ledger.slots.tag() != tag {
            self.ledger.slots.tag().note_adopted();
        }
        if used_timers {
            self.ledger.use_timers();
        }
        if let Some(new_index) = moved_prefabs {
            self.ledger.renumber_prefabs(self.catalogue.len(), new_index);
        }
        self.apply_settings();
    }

    /// Makes every waiting object idle, or drops it, without showing it to the game.
    fn discard_waiting(&mut self) {
        while let Some((cell, entry)) = self.recall_waiting(self.live()) {
            if self.catalogue.is_outdated(entry.provenance) {
                self.drop_cell(cell);
            } else {
                self.reset_or_drop(cell, entry.provenance.source);
                self.keep_or_drop(cell, entry.provenance.source, self.settings.idle_limit());
            }
        }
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
