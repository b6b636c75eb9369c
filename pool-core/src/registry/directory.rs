//! What a holder notes of its pools, so that no call has to read all their names.

use alloc::vec::Vec;
use core::any::TypeId;

use crate::handle::pool_type::{PoolKey, PoolType};
use crate::util::type_map::OrderedTypeMap;

#[derive(Clone)]
pub(crate) struct Directory {
    /// In the order added.
    types: Vec<fn() -> PoolType>,
    /// Of two namesakes, it has the first.
    by_fingerprint: OrderedTypeMap<TypeId, u64>,
    /// The types that have children, in the order of their names.
    owners: Vec<fn() -> PoolType>,
    /// Likewise, those that list traits.
    with_traits: Vec<fn() -> PoolType>,
}

impl Directory {
    pub(crate) const fn new() -> Self {
        Self {
            types: Vec::new(),
            by_fingerprint: OrderedTypeMap::new(),
            owners: Vec::new(),
            with_traits: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, added: fn() -> PoolType) {
        let pooled = added();
        self.types.push(added);
        for fingerprint in pooled.fingerprints() {
            if self.by_fingerprint.get(fingerprint).is_none() {
                self.by_fingerprint.push(fingerprint, pooled.id);
            }
        }
        let lists =
            [(pooled.owns, &mut self.owners), (!pooled.casters.is_empty(), &mut self.with_traits)];
        for (_, list) in lists.into_iter().filter(|(belongs, _)| *belongs) {
            list.insert(list.partition_point(|it| it().name <= pooled.name), added);
        }
    }

    #[inline]
    pub(crate) fn with_traits(&self, index: usize) -> Option<PoolKey> {
        self.with_traits.get(index).copied().map(PoolKey::Type)
    }

    pub(crate) fn remove(&mut self, id: TypeId) {
        let types = core::mem::replace(self, Self::new()).types;
        types.into_iter().filter(|it| it().id != id).for_each(|it| self.add(it));
    }

    #[inline]
    pub(crate) fn type_of(&self, key: PoolKey) -> Option<TypeId> {
        match key {
            PoolKey::Type(pooled) => Some(pooled().id),
            PoolKey::Name(fingerprint) => self.by_fingerprint.get(fingerprint).copied(),
        }
    }

    #[inline]
    pub(crate) fn owner(&self, index: usize) -> Option<PoolKey> {
        self.owners.get(index).copied().map(PoolKey::Type)
    }
}
