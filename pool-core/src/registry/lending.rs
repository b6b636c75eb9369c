//! How the calls over all pools reach those of a registry.

use alloc::vec::Vec;
use core::any::Any;
use core::mem;

use super::RegistryOf;
use super::storage::Kind;
use crate::handle::Tag;
use crate::handle::pool_type::PoolKey;
use crate::host::all_pools::{AllPools, ReadPools, Skips, Turn};
use crate::host::any_pool::AnyPool;
use crate::pool::prefab::Child;

impl<K: Kind> RegistryOf<K> {
    #[inline]
    pub(super) fn bucket_of(&self, key: PoolKey) -> Option<usize> {
        self.pools.find(self.directory.type_of(key)?)
    }
}

impl<K: Kind> ReadPools for RegistryOf<K> {
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        self.pools.values().for_each(|pool| visit(pool.any()));
    }

    fn settle_spare_tag(&self) -> Option<Tag> {
        self.tag.map(Tag::fixed).or_else(|| self.spare_tag.settle())
    }

    #[inline]
    fn read_pool<R>(&self, key: PoolKey, read: impl FnOnce(&dyn AnyPool) -> R) -> Option<R> {
        Some(read(self.pools.at(self.bucket_of(key)?)?.any()))
    }
}

impl<K: Kind> AllPools for RegistryOf<K> {
    fn for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.note_loan(true);
        self.pools.for_each_mut(|pooled, pool| {
            if !skips(pooled) {
                visit(pool.any_mut());
            }
        });
    }

    #[inline]
    fn with_pool<R>(
        &mut self,
        key: PoolKey,
        work: impl FnOnce(&mut dyn AnyPool) -> R,
    ) -> Option<R> {
        let bucket = self.bucket_of(key)?;
        self.note_loan(self.pools.at(bucket)?.owns);
        Some(work(self.pools.at_mut(bucket)?.any_mut()))
    }

    #[inline(always)]
    fn with_any<R>(&mut self, key: PoolKey, work: impl FnOnce(&mut dyn Any) -> R) -> Option<R> {
        let bucket = self.bucket_of(key)?;
        self.note_loan(self.pools.at(bucket)?.owns);
        Some(work(self.pools.at_mut(bucket)?.as_any_mut()))
    }

    #[inline]
    fn swap_stack(&mut self, stack: Vec<Child>) -> Vec<Child> {
        mem::replace(&mut self.spare_stack, stack)
    }

    #[inline]
    fn next_owner(&self, turn: &Turn) -> Option<PoolKey> {
        self.directory.owner(turn.number)
    }

    fn adopt_spare_tag(&mut self, tag: Tag) {
        self.spare_tag.set(Some(tag).filter(|_| self.tag.is_none()));
    }

    fn note_settled(&mut self) {
        self.may_have_orphans = false;
    }
}
