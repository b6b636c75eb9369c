//! A pool's prefabs, without their templates.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::{iter, mem};

use super::{Child, PrefabId, PrefabSettings, Source};
use crate::util::Counter;

static SERIALS: Counter = Counter::new();

/// A removed prefab keeps its index and its name, so that earlier snapshots can be told from wrong ones.
pub(crate) struct Catalogue {
    /// Tells this pool from any other. It is not the tag, which pools can share and `restore` changes.
    pool_serial: usize,
    /// In the order added.
    entries: Vec<Entry>,
    by_name: BTreeMap<String, usize>,
    total_prewarm: usize,
    /// Stands for the templates as they are now. It is `None` while all are as they were added in code.
    pub(crate) revision: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Entry {
    settings: PrefabSettings,
    /// That of its id. A removed prefab has none.
    serial: Option<usize>,
    /// Whether a snapshot may have objects from another template under its name.
    pub(crate) is_revised: bool,
    pub(crate) is_from_file: bool,
    pub(crate) children: Vec<Child>,
}

impl Catalogue {
    pub(crate) fn new() -> Self {
        let (entries, by_name) = (Vec::new(), BTreeMap::new());
        Self { pool_serial: SERIALS.next(), entries, by_name, total_prewarm: 0, revision: None }
    }

    /// The index that this name has or had, or else a new one, which counts as removed.
    pub(crate) fn place_for(&mut self, name: &Option<String>) -> usize {
        let new = self.entries.len();
        let index =
            name.as_ref().map_or(new, |name| *self.by_name.entry(name.clone()).or_insert(new));
        if index == new {
            let settings = PrefabSettings { name: name.clone(), ..PrefabSettings::default() };
            self.entries.push(Entry { settings, ..Entry::default() });
        }
        index
    }

    /// Adds or replaces the prefab at `index`, or with `None` removes it. No other may have its name.
    pub(crate) fn set(&mut self, index: usize, settings: Option<PrefabSettings>) {
        let entry = &mut self.entries[index];
        entry.serial = settings.as_ref().map(|_| entry.serial.unwrap_or_else(|| SERIALS.next()));
        entry.is_from_file &= settings.is_some();
        entry.children.clear();
        let PrefabSettings { name, prewarm, max_live } = settings.unwrap_or_default();
        let before = mem::replace(&mut entry.settings.prewarm, prewarm);
        self.total_prewarm = self.total_prewarm.saturating_sub(before).saturating_add(prewarm);
        entry.settings.max_live = max_live;
        if let Some(name) = name.filter(|it| Some(it) != entry.settings.name.as_ref()) {
            self.rename(index, name);
        }
    }

    fn rename(&mut self, index: usize, name: String) {
        let old = self.entries[index].settings.name.replace(name.clone());
        old.iter().for_each(|old| _ = self.by_name.remove(old));
        // A removed prefab that had the name gets the old one.
        if let Some(removed) = self.by_name.insert(name, index) {
            self.by_name.extend(old.clone().map(|old| (old, removed)));
            self.entries[removed].settings.name = old;
        }
    }

    pub(crate) fn begin_revision(&mut self) {
        self.revision = Some(SERIALS.next());
    }

    #[inline]
    pub(crate) fn pool_serial(&self) -> usize {
        self.pool_serial
    }

    /// The plain source, then each prefab.
    pub(crate) fn sources(&self) -> impl DoubleEndedIterator<Item = Source> + use<> {
        iter::once(Source::Plain).chain((0..self.len()).map(Source::Prefab))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &PrefabSettings {
        &self.entries[index].settings
    }

    #[inline]
    pub(crate) fn entry(&self, index: usize) -> &Entry {
        &self.entries[index]
    }

    pub(crate) fn entry_mut(&mut self, index: usize) -> &mut Entry {
        &mut self.entries[index]
    }

    pub(crate) fn is_removed(&self, index: usize) -> bool {
        self.entries[index].serial.is_none()
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &Option<String>> {
        self.entries.iter().map(|entry| &entry.settings.name)
    }

    pub(crate) fn total_prewarm(&self) -> usize {
        self.total_prewarm
    }

    /// A removed prefab has none.
    pub(crate) fn id<T>(&self, index: usize) -> Option<PrefabId<T>> {
        Some(PrefabId { serial: self.entries[index].serial?, index, pooled: PhantomData })
    }

    pub(crate) fn find_id<T>(&self, name: &str) -> Option<PrefabId<T>> {
        self.id(self.place_of(name)?)
    }

    #[inline]
    pub(crate) fn entry_of<T>(&self, id: PrefabId<T>) -> Option<&Entry> {
        self.entries.get(id.index).filter(|entry| entry.serial == Some(id.serial))
    }

    #[inline]
    pub(crate) fn index_of<T>(&self, id: PrefabId<T>) -> Option<usize> {
        self.entry_of(id).map(|_| id.index)
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.place_of(name).filter(|&index| !self.is_removed(index))
    }

    /// Like [`Self::find`], for a removed prefab too.
    pub(crate) fn place_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}
