//! How the calls over all pools reach those of a host.

use alloc::format;
use alloc::string::ToString;
use core::ops::Deref;

use super::all_pools::{AllPools, ReadPools, Skips, Turn};
use super::any_pool::AnyPool;
use super::{Host, PoolRef};
use crate::error::RegistryError;
use crate::handle::pool_type::{PoolKey, PoolType};
use crate::pool::raw::RawPool;

/// A reference of either kind to a host.
pub(crate) struct Hosted<R>(pub(crate) R);

impl<H: Host + ?Sized, R: Deref<Target = H>> Hosted<R> {
    pub(super) fn index_of(&self, key: PoolKey) -> Option<usize> {
        if let Some(directory) = self.0.directory() {
            return directory.index_of(key);
        }
        let is_it = |pool: PoolRef<'_>| key.matches(pool.0.raw().pooled());
        (0..self.0.pool_count()).find(|&index| self.0.pool_at(index).is_some_and(is_it))
    }

    /// A host cannot create the pools that a registry would.
    pub(super) fn require(
        &self,
        mut types: impl Iterator<Item = fn() -> PoolType>,
    ) -> Result<(), RegistryError> {
        let missing = types.find(|&it| self.read_pool(PoolKey::Type(it), |_| {}).is_none());
        missing.map_or(Ok(()), |it| Err(RegistryError::NotInHost { pool: it().name.to_string() }))
    }

    /// The next pool by name whose type lists a trait.
    pub(super) fn next_with_traits(&self, turn: &mut Turn) -> Option<PoolKey> {
        turn.pass(match self.0.directory() {
            Some(directory) => directory.names.with_traits(turn.number),
            None => self.search_after(turn, |pool| !pool.pooled().casters.is_empty()),
        })
    }

    fn search_after(&self, turn: &Turn, is_wanted: fn(&RawPool) -> bool) -> Option<PoolKey> {
        let previous = turn.previous.and_then(PoolKey::name);
        let pools = (0..self.0.pool_count()).filter_map(|index| self.0.pool_at(index));
        let later = pools
            .map(|it| it.0.raw())
            .filter(|it| is_wanted(it) && Some(it.pooled().name) > previous);
        later.min_by_key(|it| it.pooled().name).map(RawPool::key)
    }
}

impl<H: Host + ?Sized, R: Deref<Target = H>> ReadPools for Hosted<R> {
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        (0..self.0.pool_count())
            .filter_map(|index| self.0.pool_at(index))
            .for_each(|it| visit(it.0));
    }

    fn read_pool<O>(&self, key: PoolKey, read: impl FnOnce(&dyn AnyPool) -> O) -> Option<O> {
        Some(read(self.0.pool_at(self.index_of(key)?)?.0))
    }
}

impl<H: Host + ?Sized> AllPools for Hosted<&mut H> {
    fn for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        // It borrows only the wanted pools mutably, which an engine may note as a change.
        for index in 0..self.0.pool_count() {
            if self.0.pool_at(index).is_some_and(|pool| !skips(pool.0.raw().pooled().id)) {
                self.0.pool_at_mut(index).into_iter().for_each(|pool| visit(pool.0));
            }
        }
    }

    fn next_owner(&self, turn: &Turn) -> Option<PoolKey> {
        match self.0.directory() {
            Some(directory) => directory.names.owner(turn.number),
            None => self.search_after(turn, |pool| !pool.ledger.orphans.is_empty()),
        }
    }

    fn with_pool<O>(
        &mut self,
        key: PoolKey,
        work: impl FnOnce(&mut dyn AnyPool) -> O,
    ) -> Option<O> {
        let index = self.index_of(key)?;
        Some(work(self.0.pool_at_mut(index)?.0))
    }

    fn note_missing_pool(&mut self, owner: PoolKey, child: PoolKey) {
        let [owner, child] = [owner, child].map(|key| match key.name() {
            Some(name) => name.to_string(),
            None => format!("#{:x}", key.fingerprint()),
        });
        self.0.on_missing_pool(&owner, &child);
    }
}
