//! Adding, replacing and removing a running pool's prefabs.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::prefab_map::PrefabMap;
use super::{Copying, Eviction, RawPool};
use crate::prefab::{Child, PrefabSettings, Source};
use crate::snapshot::RawSnapshot;
use crate::util::OnUnwind;
use crate::{ConfigError, Handle, PrefabId, SpawnError};

/// The lives whose objects have the `keep` fields of a template that is gone. Those objects are dropped
/// when they would become idle.
#[derive(Default)]
pub(super) struct Outdated {
    /// Without such fields, any object can take a new template's values.
    type_keeps_fields: bool,
    /// Sorted. One that ends stays listed, since a restore may bring it back.
    lives: Vec<Handle<()>>,
}

impl Outdated {
    #[inline]
    pub(super) fn has(&self, life: Handle<()>) -> bool {
        !self.lives.is_empty() && self.search(life)
    }

    #[cold]
    #[inline(never)]
    fn search(&self, life: Handle<()>) -> bool {
        self.lives.binary_search(&life).is_ok()
    }
}

impl RawPool {
    /// For a prefab that is added, or that `replaces` one.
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

    /// How many objects loading builds, but for those of these prefabs.
    pub(crate) fn planned_beside(&self, prefabs: impl IntoIterator<Item = usize>) -> usize {
        let own = prefabs.into_iter().map(|it| self.catalogue.get(it).prewarm);
        own.fold(self.catalogue.total_prewarm(), usize::saturating_sub)
            .saturating_add(self.planned_for(Source::Plain))
    }

    /// Follows the [placing](crate::prefab::Catalogue::place_for) of new prefabs.
    pub(crate) fn make_room_for_prefabs(&mut self) {
        self.stock.cover_prefabs(self.catalogue.len(), &self.ledger.slots);
        self.apply_settings();
    }

    /// Drops the idle objects that will be of no use once the prefab is replaced or removed.
    pub(crate) fn clear_prefab(&mut self, index: usize, is_removed: bool, type_keeps_fields: bool) {
        self.outdated.type_keeps_fields = type_keeps_fields;
        if is_removed || type_keeps_fields {
            self.drop_all_idle(Source::Prefab(index));
        }
    }

    /// Follows the replacing or removal of these prefabs, which are sorted.
    pub(crate) fn note_revision(&mut self, changed: &[usize]) {
        changed.iter().for_each(|&index| self.catalogue.entry_mut(index).is_revised = true);
        self.outdate(|_, source| {
            source.prefab().is_some_and(|it| changed.binary_search(&it).is_ok())
        });
        let Self { catalogue, ledger, .. } = self;
        if changed.iter().any(|&index| catalogue.is_removed(index)) {
            let kept = |source: Source| source.prefab().filter(|&it| !catalogue.is_removed(it));
            ledger.renumber_prefabs(catalogue.len(), |it| {
                kept(it).map_or(Source::Plain, Source::Prefab)
            });
        }
        self.apply_settings();
    }

    /// Lists more lives as outdated, and forgets those that have ended.
    fn outdate(&mut self, is_outdated: impl Fn(Handle<()>, Source) -> bool) {
        self.catalogue.begin_revision();
        if self.outdated.type_keeps_fields {
            let lives = self
                .ledger
                .lives(&self.objects)
                .filter(|&(life, source)| self.outdated.has(life) || is_outdated(life, source));
            self.outdated.lives = lives.map(|(life, _)| life).collect();
            self.outdated.lives.sort_unstable();
        }
    }

    /// The sources among whose idle objects a restore may leave an outdated one.
    pub(super) fn tainted_by(&self, snapshot: &RawSnapshot, copying: Copying) -> Vec<Source> {
        if self.outdated.lives.is_empty() {
            return Vec::new();
        }
        let goes_on =
            |life| copying.is_rollback && snapshot.has_life(life, &self.ledger, &self.catalogue);
        let ending = self
            .ledger
            .lives(&self.objects)
            .filter(|&(life, _)| self.outdated.has(life) && !goes_on(life));
        ending.map(|(_, source)| source).filter(|&it| self.can_build(it)).collect()
    }

    /// It goes on after a drop that panics, so that no spawn gets one of the rest.
    pub(super) fn drop_tainted(&mut self, sources: &[Source]) {
        let drop_all = |pool: &mut Self| sources.iter().for_each(|&it| pool.drop_all_idle(it));
        let mut pool = OnUnwind::new(self, drop_all);
        drop_all(&mut pool);
        pool.disarm();
    }

    /// A snapshot of another revision, or of another run, has its own templates' `keep` fields. It is
    /// the one that was given, in which a removed prefab still has its objects.
    pub(super) fn note_restored(&mut self, snapshot: &RawSnapshot) {
        if self.outdated.type_keeps_fields && snapshot.revision != self.catalogue.revision {
            let prefabs = PrefabMap::new(&snapshot.prefab_names, &self.catalogue);
            let is_revised = |it| {
                prefabs.source_of(it).prefab().is_some_and(|it| self.catalogue.entry(it).is_revised)
            };
            let lives =
                snapshot.ledger.lives(&snapshot.handles).filter(|&(_, source)| is_revised(source));
            let revised: BTreeSet<_> = lives.map(|(life, _)| life).collect();
            self.outdate(|life, _| revised.contains(&life));
        }
    }

    /// Whether an object that was lent at that `revision` is to be dropped. If so it is counted.
    pub(crate) fn gives_up_lent(
        &mut self,
        life: Handle<()>,
        source: Source,
        revision: Option<usize>,
    ) -> bool {
        let is_outdated = self.outdated.has(life)
            || (source != Source::Plain && revision != self.catalogue.revision);
        self.counts.lent -= u64::from(is_outdated);
        self.counts.dropped += u64::from(is_outdated);
        is_outdated
    }

    /// The source for a spawn from the `prefab`, with so many `children`. A failure counts as a
    /// rejection.
    #[inline]
    pub(crate) fn source_for(
        &mut self,
        prefab: PrefabId<()>,
        children: usize,
    ) -> Result<Source, SpawnError> {
        match self.catalogue.entry_of(prefab) {
            Some(entry) if entry.children.len() == children => Ok(Source::Prefab(prefab.index)),
            Some(_) => Err(self.reject(SpawnError::HasChildren)),
            None => Err(self.reject(SpawnError::UnknownPrefab)),
        }
    }

    /// What to spawn before an object of the `prefab`, unless that would be rejected anyway.
    #[inline]
    pub(crate) fn children_to_spawn(
        &mut self,
        prefab: PrefabId<()>,
    ) -> Result<&[Child], SpawnError> {
        let index = self
            .catalogue
            .index_of(prefab)
            .ok_or_else(|| self.reject(SpawnError::UnknownPrefab))?;
        self.choose_victim(Source::Prefab(index), Eviction::Allowed)?;
        Ok(&self.catalogue.entry(index).children)
    }
}
