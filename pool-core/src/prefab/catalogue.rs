//! A pool's prefabs, without their templates.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter;
use core::marker::PhantomData;

use super::{PrefabId, PrefabSettings, Source};
use crate::util::Counter;

pub(crate) struct Catalogue {
    /// Tells this pool from any other. It is not the tag, which pools can share and `restore` changes.
    pool_serial: usize,
    /// In the order added.
    prefabs: Vec<PrefabSettings>,
    by_name: BTreeMap<String, usize>,
    total_prewarm: usize,
}

impl Catalogue {
    pub(crate) fn new() -> Self {
        static POOLS: Counter = Counter::new();
        let (prefabs, by_name) = (Vec::new(), BTreeMap::new());
        Self { pool_serial: POOLS.next(), prefabs, by_name, total_prewarm: 0 }
    }

    /// Returns its index.
    pub(crate) fn add(&mut self, prefab: PrefabSettings) -> usize {
        let index = self.prefabs.len();
        self.by_name.extend(prefab.name.clone().map(|name| (name, index)));
        self.total_prewarm = self.total_prewarm.saturating_add(prefab.prewarm);
        self.prefabs.push(prefab);
        index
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
        self.prefabs.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &PrefabSettings {
        &self.prefabs[index]
    }

    pub(crate) fn names(&self) -> impl ExactSizeIterator<Item = &Option<String>> {
        self.prefabs.iter().map(|prefab| &prefab.name)
    }

    pub(crate) fn total_prewarm(&self) -> usize {
        self.total_prewarm
    }

    pub(crate) fn id<T>(&self, index: usize) -> PrefabId<T> {
        PrefabId { owner: self.pool_serial, index, pooled: PhantomData }
    }

    pub(crate) fn index_of<T>(&self, id: PrefabId<T>) -> Option<usize> {
        (id.owner == self.pool_serial).then_some(id.index)
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }
}
