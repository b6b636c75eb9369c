//! The parts of adding, removing and spawning prefabs that do not depend on the pooled type.

use super::RawPool;
use super::spawn::{Eviction, Vacancy};
use crate::error::{ConfigError, SpawnError};
use crate::pool::prefab::source::Source;
use crate::pool::prefab::{Child, PrefabId};
use crate::settings::PrefabSettings;

impl RawPool {
    /// Checks the settings of a prefab that is about to be added, or that `replaces` another.
    pub(crate) fn check_prefab(
        &self,
        prefab: &PrefabSettings,
        replaces: Option<usize>,
    ) -> Result<(), ConfigError> {
        let is_taken =
            |name: &&str| self.catalogue.find(name).is_some_and(|it| Some(it) != replaces);
        if let Some(name) = prefab.name.as_deref().filter(is_taken) {
            return Err(ConfigError::RepeatedPrefabName { name: name.into() });
        }
        self.settings.check_prefab(prefab, self.planned_beside(replaces))
    }

    /// How many objects prewarming builds in all: the plain ones, plus those of every prefab whose
    /// index is not in `prefabs`.
    pub(crate) fn planned_beside(&self, prefabs: impl IntoIterator<Item = usize>) -> usize {
        let left_out = prefabs.into_iter().map(|index| self.catalogue.entry(index).prewarm);
        let of_prefabs = left_out.fold(self.catalogue.total_prewarm(), usize::saturating_sub);
        of_prefabs.saturating_add(self.planned_for(Source::Plain))
    }

    /// Extends the bookkeeping to the entries that have just been added to the catalogue.
    pub(crate) fn make_room_for_prefabs(&mut self) {
        self.stock.cover_prefabs(self.catalogue.len(), &self.ledger.slots);
        self.apply_settings();
    }

    /// Counts a spawn that had to build an object of the prefab at `index`, and updates
    /// `most_needed`, the estimate of how large the prefab's `prewarm` should be.
    #[cold]
    pub(super) fn note_prefab_miss(&mut self, index: usize) {
        let live = self.ledger.columns.membership.live_of(index) + 1;
        // A spawn cannot take an object that is waiting for a drain, or one that is lent to user
        // code such as a drain's closure. So the prefab needs those objects as well as its live
        // ones. If the game seems never to drain the pool, the waiting objects pile up without
        // limit and no `prewarm` could cover them. In that case the size of the largest drain so
        // far is counted instead.
        let waiting = if self.is_undrained() {
            self.counts.most_drained
        } else {
            self.ledger.waiting.len() - self.ledger.waiting.plain() + self.counts.lent as usize
        };
        let entry = self.catalogue.entry_mut(index);
        entry.counts.misses += 1;
        // `waiting` includes the objects of other prefabs, since counting only this prefab's would
        // take a search. To limit the overestimate, the result is capped at the number of objects
        // that were built for this prefab.
        let built = entry.prewarm.saturating_add(entry.counts.misses as usize);
        let needed = (live + waiting).min(built).max(live);
        entry.counts.most_needed = entry.counts.most_needed.max(needed);
    }

    /// Removes a prefab and drops its idle objects. Its live objects go on as plain ones.
    pub(crate) fn remove_prefab(&mut self, index: usize) {
        self.drop_all_idle(Source::Prefab(index));
        self.catalogue.remove(index);
        self.ledger.renumber_prefabs(self.catalogue.len(), |it| (it != index).then_some(it));
        self.apply_settings();
    }

    /// Like [`Self::prepare_spawn`], for a prefab's id. `children` is how many children have
    /// already been spawned for the new object. This also fails, and counts a rejected spawn, if
    /// the prefab cannot be spawned or has a different number of children.
    #[inline(never)]
    pub(crate) fn prepare_spawn_from(
        &mut self,
        prefab: PrefabId<()>,
        children: usize,
        eviction: Eviction,
    ) -> Result<Vacancy, SpawnError> {
        match self.catalogue.spawnable(prefab) {
            Some(entry) if entry.children.len() == children => {
                self.prepare_spawn(Source::Prefab(prefab.index), eviction)
            }
            Some(_) => Err(self.reject(SpawnError::HasChildren)),
            None => Err(self.reject(SpawnError::UnknownPrefab)),
        }
    }

    /// The children to spawn before an object of the `prefab`. It fails if the object itself would
    /// be rejected, so that no child is spawned in vain.
    #[inline]
    pub(crate) fn children_to_spawn(
        &mut self,
        prefab: PrefabId<()>,
    ) -> Result<&[Child], SpawnError> {
        if self.catalogue.spawnable(prefab).is_none() {
            return Err(self.reject(SpawnError::UnknownPrefab));
        }
        self.choose_victim(Source::Prefab(prefab.index), Eviction::Allowed)?;
        Ok(&self.catalogue.entry(prefab.index).children)
    }
}
