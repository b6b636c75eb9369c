//! Checking that a snapshot fits a pool, and adopting its ledger.

use alloc::borrow::Cow;

use super::RawPool;
use super::overwrite_in_place::overwrite_in_place;
use super::overwrite_packed::overwrite_packed;
use super::prefab_map::PrefabMap;
use crate::prefab::Source;
use crate::snapshot::RawSnapshot;
use crate::util::OnUnwind;
use crate::{Poolable, RestoreError};

/// What to do with a snapshot that was taken under other settings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mismatch {
    Refuse,
    Adapt,
}

/// How a type's objects are copied.
#[derive(Clone, Copy)]
pub(crate) struct Copying {
    pub(super) is_rollback: bool,
    pub(super) has_transient: bool,
}

impl Copying {
    #[inline]
    pub(crate) fn of<T: Poolable>() -> Self {
        Self { is_rollback: T::__IS_ROLLBACK, has_transient: T::__HAS_TRANSIENT }
    }

    /// Whether an object of `source` goes on with its own life, which has the `saved` one. Without
    /// `rollback` none does: which ones end up idle shows in their `keep` fields, so that must not
    /// change.
    pub(super) fn goes_on(self, source: Source, saved: Source) -> bool {
        self.is_rollback && source == saved
    }
}

/// A pool and the objects of a snapshot, of one forgotten type. A *place* counts the snapshot's live
/// objects, then its waiting ones.
pub(crate) trait Restoring {
    fn pool(&mut self) -> &mut RawPool;
    /// Overwrites so many objects from `cell` on with those from `place` on.
    fn copy(&mut self, cell: usize, place: usize, count: usize);
    /// Overwrites the object in each slot that is live in a snapshot of an `in_place` pool.
    fn copy_live(&mut self);
    fn push_clone(&mut self, place: usize);
    fn copy_handles(&mut self);
}

pub(crate) fn restore(
    target: &mut dyn Restoring,
    given: &RawSnapshot,
    mismatch: Mismatch,
    copying: Copying,
) -> Result<(), RestoreError> {
    let (snapshot, prefabs) = target.pool().fit(given, mismatch, copying)?;
    let snapshot = &*snapshot;
    if !snapshot.ledger.waiting.is_empty() {
        target.pool().open_shelves();
    }
    target.pool().rewind_trace(snapshot.ledger.columns.timers.now());
    let (was_live, tainted) = (target.pool().live(), target.pool().tainted_by(snapshot, copying));
    // Never disarmed.
    let mut guard = OnUnwind::new(target, |target| target.pool().drop_tainted(&tainted));
    let target = &mut *guard;
    if target.pool().is_in_place() {
        overwrite_in_place(target, snapshot, &prefabs, copying);
    } else {
        overwrite_packed(target, snapshot, &prefabs, copying);
        target.copy_handles();
    }

    let pool = target.pool();
    pool.adopt_ledger(snapshot, &prefabs);
    // Only the change in the number of live objects counts as spawns or releases.
    pool.counts.released += was_live.saturating_sub(pool.live()) as u64;
    pool.note_restored(given);
    if !pool.settings.watched {
        pool.discard_waiting();
    }
    pool.close_unneeded_shelves();
    // Never disarmed: the peak is noted whether or not a hook panics.
    OnUnwind::new(&mut *pool, RawPool::note_peak).evict_surplus();
    pool.drop_surplus_idle();
    Ok(())
}

impl RawPool {
    pub(crate) fn can_restore(
        &self,
        snapshot: &RawSnapshot,
        mismatch: Mismatch,
        copying: Copying,
    ) -> Result<(), RestoreError> {
        self.fit(snapshot, mismatch, copying).map(drop)
    }

    /// What there is to restore. Objects that would only stop waiting are no reason to refuse.
    fn fit<'a>(
        &self,
        snapshot: &'a RawSnapshot,
        mismatch: Mismatch,
        copying: Copying,
    ) -> Result<(Cow<'a, RawSnapshot>, PrefabMap), RestoreError> {
        let snapshot = self.without_removed_prefabs(snapshot);
        match self.check_snapshot(mismatch, copying, &snapshot) {
            Err(_) if mismatch == Mismatch::Adapt && !self.settings.watched => {
                let live = snapshot.without_waiting();
                let prefabs = self.check_snapshot(mismatch, copying, &live)?;
                Ok((Cow::Owned(live), prefabs))
            }
            checked => Ok((snapshot, checked?)),
        }
    }

    /// The objects of a prefab that has been removed come back as plain ones, as they would have
    /// lived on.
    fn without_removed_prefabs<'a>(&self, snapshot: &'a RawSnapshot) -> Cow<'a, RawSnapshot> {
        let (mut snapshot, names) = (Cow::Borrowed(snapshot), &snapshot.prefab_names);
        if self.catalogue.revision.is_some() && snapshot.revision != self.catalogue.revision {
            let prefabs = PrefabMap::new(names, &self.catalogue);
            let is_removed = |source: Source| {
                let own = source.prefab().and_then(|it| prefabs.index_of(it));
                own.is_some_and(|it| self.catalogue.is_removed(it))
            };
            if snapshot.sources().any(is_removed) {
                let kept = |source| if is_removed(source) { Source::Plain } else { source };
                snapshot.to_mut().ledger.renumber_prefabs(names.len(), kept);
            }
        }
        snapshot
    }

    /// Makes every waiting object idle, unseen.
    fn discard_waiting(&mut self) {
        while let Some((cell, departure)) = self.recall_waiting(self.live()) {
            if self.outdated.has(departure.handle) {
                self.drop_cell(cell);
                continue;
            }
            self.reset_or_drop(cell, departure.source);
            self.keep_or_drop(cell, departure.source, self.settings.idle_limit());
        }
    }

    /// Whether any object can take any life.
    pub(super) fn are_interchangeable(&self, copying: Copying) -> bool {
        self.catalogue.len() == 0 && !copying.has_transient
    }

    fn check_snapshot(
        &self,
        mismatch: Mismatch,
        copying: Copying,
        snapshot: &RawSnapshot,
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
        if copying.has_transient && !self.can_build(Source::Plain) {
            let (needed, owned) =
                (saved.plain_in_use(), self.ledger.plain_in_use() + self.idle_of(Source::Plain));
            if needed > owned {
                return Err(RestoreError::TooFewObjects { needed, owned });
            }
        }
        Ok(prefabs)
    }

    fn check_prefabs(&self, snapshot: &RawSnapshot) -> Result<PrefabMap, RestoreError> {
        let (saved, names) = (&snapshot.ledger, &snapshot.prefab_names);
        let prefabs = PrefabMap::new(names, &self.catalogue);
        let missing =
            |prefab: usize| RestoreError::MissingPrefab { prefab, name: names[prefab].clone() };
        for prefab in 0..names.len() {
            let live = saved.columns.membership.live_of(prefab);
            match prefabs.index_of(prefab) {
                // A new template's limit is for later spawns.
                Some(own) if self.catalogue.entry(own).is_revised => {}
                Some(own) => check_limit(live, self.catalogue.get(own).max_live, Some(own))?,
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

    fn adopt_ledger(&mut self, snapshot: &RawSnapshot, prefabs: &PrefabMap) {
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
        if let PrefabMap::Moved(_) = prefabs {
            self.ledger.renumber_prefabs(self.catalogue.len(), |it| prefabs.source_of(it));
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
