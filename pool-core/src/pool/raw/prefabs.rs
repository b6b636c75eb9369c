//! Adding, replacing and removing a running pool's prefabs.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Copying, RawPool};
use crate::prefab::{Child, PrefabSettings, Source};
use crate::snapshot::RawSnapshot;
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
        !self.lives.is_empty() && self.lives.binary_search(&life).is_ok()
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

    /// The index for a prefab of this name, which is then to be [set](crate::prefab::Catalogue::set).
    pub(crate) fn place_for_prefab(&mut self, name: &Option<String>) -> usize {
        let before = self.catalogue.len();
        let index = self.catalogue.place_for(name);
        if index == before {
            self.stock.add_prefab(&self.ledger.slots);
            self.apply_settings();
        }
        index
    }

    /// Drops the idle objects that will be of no use once the prefab is replaced or removed.
    pub(crate) fn clear_prefab(&mut self, index: usize, is_removed: bool, type_keeps_fields: bool) {
        self.outdated.type_keeps_fields = type_keeps_fields;
        if is_removed || type_keeps_fields {
            self.drop_idle(Source::Prefab(index), self.idle_of(Source::Prefab(index)));
        }
    }

    /// Follows the replacing or removal of these prefabs, which are sorted.
    pub(crate) fn note_revision(&mut self, changed: &[usize]) {
        let Self { catalogue, ledger, .. } = self;
        changed.iter().for_each(|&index| catalogue.entry_mut(index).is_revised = true);
        if changed.iter().any(|&index| catalogue.is_removed(index)) {
            let kept = |source: Source| source.prefab().filter(|&it| !catalogue.is_removed(it));
            ledger.renumber_prefabs(catalogue.len(), |it| {
                kept(it).map_or(Source::Plain, Source::Prefab)
            });
        }
        self.outdate(|pool, life, prefab| {
            changed.binary_search(&prefab).is_ok() || pool.outdated.has(life)
        });
        self.apply_settings();
    }

    fn outdate(&mut self, is_outdated: impl Fn(&Self, Handle<()>, usize) -> bool) {
        self.catalogue.begin_revision();
        if self.outdated.type_keeps_fields {
            let lives =
                self.prefab_lives().filter(|&(life, prefab)| is_outdated(self, life, prefab));
            self.outdated.lives = lives.map(|(life, _)| life).collect();
            self.outdated.lives.sort_unstable();
        }
    }

    /// Each live or waiting object that has a prefab.
    fn prefab_lives(&self) -> impl Iterator<Item = (Handle<()>, usize)> {
        let live =
            self.ledger.slots.live_handles(&self.objects).map(|it| (it, self.ledger.source_of(it)));
        let waiting = self.ledger.waiting.iter().map(|it| (it.handle, it.source));
        live.chain(waiting).filter_map(|(life, source)| Some((life, source.prefab()?)))
    }

    /// The prefabs among whose idle objects a restore may leave an outdated one.
    pub(super) fn tainted_by(&self, snapshot: &RawSnapshot, copying: Copying) -> Vec<usize> {
        if self.outdated.lives.is_empty() {
            return Vec::new();
        }
        let goes_on =
            |life| copying.is_rollback && snapshot.has_life(life, &self.ledger, &self.catalogue);
        let ending =
            self.prefab_lives().filter(|&(life, _)| self.outdated.has(life) && !goes_on(life));
        ending.map(|(_, prefab)| prefab).collect()
    }

    /// A snapshot of another revision, or of another run, has its own templates' `keep` fields.
    pub(super) fn note_restored(&mut self, snapshot: &RawSnapshot) {
        if self.outdated.type_keeps_fields && snapshot.revision != self.catalogue.revision {
            self.outdate(|pool, _, prefab| pool.catalogue.entry(prefab).is_revised);
        }
    }

    /// Whether a prefab's object, which was lent at that `revision`, is to be dropped. If so it is
    /// counted.
    pub(crate) fn gives_up_lent(&mut self, life: Handle<()>, revision: Option<usize>) -> bool {
        let is_outdated = revision != self.catalogue.revision || self.outdated.has(life);
        self.counts.lent -= u64::from(is_outdated);
        self.counts.dropped += u64::from(is_outdated);
        is_outdated
    }

    /// The source for a spawn from the `prefab`, with so many `children`. A failure counts as a rejection.
    #[inline]
    pub(crate) fn source_for(
        &mut self,
        prefab: PrefabId<()>,
        children: usize,
    ) -> Result<Source, SpawnError> {
        match self.catalogue.index_of(prefab) {
            Some(index) if self.catalogue.entry(index).children.len() == children => {
                Ok(Source::Prefab(index))
            }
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
        self.choose_victim(Source::Prefab(index), super::Eviction::Allowed)?;
        Ok(&self.catalogue.entry(index).children)
    }
}
