//! A pool's list of prefabs. It holds everything about them but their templates, which depend on
//! the pooled type and so are kept in `raw/objects.rs`. `source.rs` explains *edition*,
//! *provenance* and *outdated*.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::{iter, mem};

use super::source::{Edition, Provenance, Source};
use super::{Child, PrefabId};
use crate::pool::stats::PrefabCounts;
use crate::settings::PrefabSettings;
use crate::util::counter::Counter;

static SERIALS: Counter = Counter::new();

/// The prefabs of one pool, each of which is known by its index in this list.
///
/// A prefab keeps its index for as long as the pool lives, so no change renumbers the others. Even
/// a removed prefab keeps its entry and its name, so that a snapshot from before the removal still
/// restores.
pub(crate) struct Catalogue {
    /// A number that tells this pool from any other. The tag in the pool's handles cannot do that,
    /// since pools may share a tag and a restore can change it.
    pool_serial: usize,
    /// The prefabs, in the order added.
    entries: Vec<Entry>,
    by_name: BTreeMap<String, usize>,
    total_prewarm: usize,
}

/// How a snapshot refers to a prefab, so that a restore can find it in another pool or another run.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Label {
    pub(crate) name: Option<String>,
    /// Whether the prefab is *away*: it came from a prefab file, and the files that were last
    /// loaded no longer define it. It cannot be spawned, but it keeps its id, its live objects and
    /// its `max_live`, in case a later load brings it back.
    pub(crate) is_away: bool,
}

#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) label: Label,
    /// The serial number in the prefab's id, or `None` if the prefab has been removed.
    serial: Option<usize>,
    edition: Edition,
    pub(crate) prewarm: usize,
    pub(crate) max_live: Option<usize>,
    /// Whether the prefab has ever been replaced, removed or loaded from a file. If so, its
    /// `max_live` may have been higher when a snapshot was taken, so a restore does not check the
    /// snapshot against the current `max_live`.
    pub(crate) is_revised: bool,
    pub(crate) is_from_file: bool,
    pub(crate) children: Vec<Child>,
    pub(crate) counts: PrefabCounts,
}

impl Entry {
    #[inline]
    fn can_spawn(&self) -> bool {
        self.serial.is_some() && !self.label.is_away
    }
}

impl Catalogue {
    pub(crate) fn new() -> Self {
        let (entries, by_name) = (Vec::new(), BTreeMap::new());
        Self { pool_serial: SERIALS.next(), entries, by_name, total_prewarm: 0 }
    }

    /// The index of the entry that has this name, even if its prefab is removed or away. If no
    /// entry has the name, or `name` is `None`, this adds an entry, which counts as removed until
    /// it is [set](Self::set).
    pub(crate) fn index_for(&mut self, name: &Option<String>) -> usize {
        let new = self.entries.len();
        let index =
            name.as_ref().map_or(new, |name| *self.by_name.entry(name.clone()).or_insert(new));
        if index == new {
            let label = Label { name: name.clone(), is_away: false };
            self.entries.push(Entry { label, ..Entry::default() });
        }
        index
    }

    /// Calls [`Self::index_for`] for each of the `names`, which must all differ. If the catalogue
    /// is still empty, this builds `by_name` in one go, which is much faster than an insertion for
    /// each name.
    #[cfg(feature = "serde")]
    pub(crate) fn indices_for<'a>(
        &mut self,
        names: impl Iterator<Item = &'a Option<String>>,
    ) -> Vec<usize> {
        if !self.entries.is_empty() {
            return names.map(|name| self.index_for(name)).collect();
        }
        let label = |name: &Option<String>| Label { name: name.clone(), is_away: false };
        self.entries.extend(names.map(|name| Entry { label: label(name), ..Entry::default() }));
        let indices = 0..self.len();
        self.by_name = indices.clone().filter_map(|it| Some((self.name(it)?.into(), it))).collect();
        indices.collect()
    }

    /// Gives the entry at `index` these settings, clears its list of children, and makes it a
    /// prefab that can be spawned. If the settings have a name, no other prefab that can be spawned
    /// may have that name. If they have none, the entry keeps its name.
    pub(crate) fn set(&mut self, index: usize, settings: PrefabSettings) {
        self.set_prewarm(index, settings.prewarm);
        let entry = &mut self.entries[index];
        entry.serial.get_or_insert_with(|| SERIALS.next());
        entry.label.is_away = false;
        entry.max_live = settings.max_live;
        entry.children.clear();
        if let Some(name) = settings.name.filter(|name| Some(name) != entry.label.name.as_ref()) {
            self.rename(index, name);
        }
    }

    /// Notes that the prefab's template has been replaced. `type_keeps_fields` says whether the
    /// type has `keep` or `transient` fields. If it does, the objects of the old template are
    /// outdated from now on.
    pub(crate) fn note_revision(&mut self, index: usize, type_keeps_fields: bool) {
        let entry = &mut self.entries[index];
        entry.is_revised = true;
        if type_keeps_fields {
            entry.edition = Edition::unique();
        }
    }

    /// Marks the prefab as away, because the prefab files no longer define it, and sets its
    /// `prewarm` to zero.
    #[cfg(feature = "serde")]
    pub(crate) fn set_away(&mut self, index: usize) {
        self.set_prewarm(index, 0);
        self.entries[index].label.is_away = true;
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.set_prewarm(index, 0);
        let entry = &mut self.entries[index];
        let label = Label { name: entry.label.name.take(), is_away: false };
        *entry = Entry { label, edition: Edition::unique(), is_revised: true, ..Entry::default() };
    }

    fn set_prewarm(&mut self, index: usize, prewarm: usize) {
        let before = mem::replace(&mut self.entries[index].prewarm, prewarm);
        self.total_prewarm = self.total_prewarm.saturating_sub(before).saturating_add(prewarm);
    }

    fn rename(&mut self, index: usize, name: String) {
        let old_name = self.entries[index].label.name.replace(name.clone());
        if let Some(old_name) = &old_name {
            self.by_name.remove(old_name);
        }
        // A prefab that is removed or away may still have the new name. The two prefabs then swap
        // names.
        if let Some(removed) = self.by_name.insert(name, index) {
            self.by_name.extend(old_name.clone().map(|name| (name, removed)));
            self.entries[removed].label.name = old_name;
        }
    }

    #[inline]
    pub(crate) fn pool_serial(&self) -> usize {
        self.pool_serial
    }

    /// Every source that the pool's objects can have: `Source::Plain`, and then each prefab,
    /// including those that are removed or away.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Source> + use<> {
        iter::once(Source::Plain).chain((0..self.len()).map(Source::Prefab))
    }

    /// The provenance of an object that is built from `source` now.
    #[inline]
    pub(crate) fn current(&self, source: Source) -> Provenance {
        let edition = source.prefab().map_or(Edition::FIRST, |index| self.entries[index].edition);
        Provenance { source, edition }
    }

    /// Whether an object comes from a template that is no longer current, and so must not be
    /// reused.
    #[inline]
    pub(crate) fn is_outdated(&self, provenance: Provenance) -> bool {
        provenance.edition != self.current(provenance.source).edition
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn entry(&self, index: usize) -> &Entry {
        &self.entries[index]
    }

    pub(crate) fn entry_mut(&mut self, index: usize) -> &mut Entry {
        &mut self.entries[index]
    }

    pub(crate) fn name(&self, index: usize) -> Option<&str> {
        self.entries[index].label.name.as_deref()
    }

    pub(crate) fn is_removed(&self, index: usize) -> bool {
        self.entries[index].serial.is_none()
    }

    pub(crate) fn has_later_editions(&self) -> bool {
        self.entries.iter().any(|entry| entry.edition != Edition::FIRST)
    }

    pub(crate) fn labels(&self) -> impl ExactSizeIterator<Item = &Label> {
        self.entries.iter().map(|entry| &entry.label)
    }

    pub(crate) fn total_prewarm(&self) -> usize {
        self.total_prewarm
    }

    /// The id of the prefab at `index`, unless the prefab has been removed.
    pub(crate) fn id<T>(&self, index: usize) -> Option<PrefabId<T>> {
        Some(PrefabId { serial: self.entries[index].serial?, index, pooled: PhantomData })
    }

    /// The index of the prefab with this id, unless it has been removed or belongs to another pool.
    pub(crate) fn index_of<T>(&self, id: PrefabId<T>) -> Option<usize> {
        (self.entries.get(id.index)?.serial == Some(id.serial)).then_some(id.index)
    }

    /// The entry of the prefab with this id, if the prefab can be spawned.
    #[inline]
    pub(crate) fn spawnable<T>(&self, id: PrefabId<T>) -> Option<&Entry> {
        self.entries.get(id.index).filter(|it| it.serial == Some(id.serial) && it.can_spawn())
    }

    /// The index of the prefab with this name, if the prefab can be spawned.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied().filter(|&index| self.entries[index].can_spawn())
    }

    pub(crate) fn find_id<T>(&self, name: &str) -> Option<PrefabId<T>> {
        self.id(self.find(name)?)
    }

    /// This pool's index for the prefab at `index` in a snapshot's list, unless the pool has
    /// removed that prefab or never had it.
    pub(crate) fn match_saved(&self, saved: &[Label], index: usize) -> Option<usize> {
        self.entry_for_saved(saved, index).filter(|&own| !self.is_removed(own))
    }

    /// Like [`Self::match_saved`], but it finds a removed prefab too. Prefabs are matched by name.
    /// Unnamed ones are matched in order: the snapshot's second unnamed prefab is the pool's second
    /// unnamed prefab.
    pub(crate) fn entry_for_saved(&self, saved: &[Label], index: usize) -> Option<usize> {
        let name = &saved[index].name;
        let is_at_same_index = self.entries.get(index).is_some_and(|it| it.label.name == *name);
        match name {
            Some(_) if is_at_same_index => Some(index),
            Some(name) => self.by_name.get(name).copied(),
            None => {
                let earlier = saved[..index].iter().filter(|it| it.name.is_none()).count();
                (0..self.len()).filter(|&own| self.name(own).is_none()).nth(earlier)
            }
        }
    }
}
