//! An index of the types in a registry or in the singleton. It lets a call find the pools that it
//! needs, such as those whose objects can have children, without searching through every pool.

use alloc::vec::Vec;
use core::any::TypeId;
use core::mem;

use crate::handle::pool_type::{PoolKey, PoolType};
use crate::util::type_map::OrderedTypeMap;

pub(crate) struct Directory {
    /// Every type, in the order added.
    types: Vec<fn() -> PoolType>,
    /// Maps a fingerprint, which is a hash of a pool's name, to the pooled type. An `AnyHandle`
    /// that was loaded from a save knows its pool only by that hash. If two types have the same
    /// fingerprint, the map keeps the type that was added first.
    by_fingerprint: OrderedTypeMap<TypeId, u64>,
    /// The types that can have children.
    owners: Vec<TypeId>,
    /// The types that list traits in `#[pool(implements(..))]`, in the order of their names.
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
        if pooled.owns {
            self.owners.push(pooled.id);
        }
        if !pooled.casters.is_empty() {
            let position = self.with_traits.partition_point(|listed| listed().name <= pooled.name);
            self.with_traits.insert(position, added);
        }
    }

    /// Builds the whole directory again without the type. That is simple, and pools are seldom
    /// removed.
    pub(crate) fn remove(&mut self, id: TypeId) {
        let types = mem::replace(self, Self::new()).types;
        types.into_iter().filter(|pooled| pooled().id != id).for_each(|pooled| self.add(pooled));
    }

    #[inline]
    pub(crate) fn type_of(&self, key: PoolKey) -> Option<TypeId> {
        match key {
            PoolKey::Type(pooled) => Some(pooled().id),
            PoolKey::Name(fingerprint) => self.by_fingerprint.get(fingerprint).copied(),
        }
    }

    #[inline]
    pub(crate) fn owners(&self) -> &[TypeId] {
        &self.owners
    }

    #[inline]
    pub(crate) fn with_traits(&self) -> &[fn() -> PoolType] {
        &self.with_traits
    }
}
