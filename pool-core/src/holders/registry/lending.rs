//! How the calls over all pools reach those of a registry.

use super::RegistryOf;
use super::kind::Kind;
use crate::handle::PoolKey;
use crate::holders::all_pools::any_pool::AnyPool;
use crate::holders::all_pools::{AllPools, ReadPools, Skips};

impl<K: Kind> RegistryOf<K> {
    #[inline]
    fn bucket_of(&self, key: PoolKey) -> Option<usize> {
        self.pools.find(match key {
            PoolKey::Type(pooled) => pooled().id,
            PoolKey::Name(_) => {
                let mut types = self.pools.values().map(|pool| pool.any().raw().pooled());
                types.find(|&pooled| key.matches(pooled))?.id
            }
        })
    }
}

impl<K: Kind> ReadPools for RegistryOf<K> {
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        self.pools.values().for_each(|pool| visit(pool.any()));
    }

    #[inline]
    fn read_pool<R>(&self, key: PoolKey, read: impl FnOnce(&dyn AnyPool) -> R) -> Option<R> {
        Some(read(self.pools.at(self.bucket_of(key)?)?.any()))
    }
}

impl<K: Kind> AllPools for RegistryOf<K> {
    fn for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.may_have_orphans = true;
        self.pools.for_each_mut(|pooled, pool| {
            if !skips(pooled) {
                visit(pool.any_mut());
            }
        });
    }

    fn for_each_owner(&mut self, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.pools.for_each_mut(|_, pool| {
            if pool.owns {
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
        let pool = self.pools.at_mut(self.bucket_of(key)?)?;
        self.may_have_orphans |= pool.owns;
        Some(work(pool.any_mut()))
    }

    fn note_settled(&mut self) {
        self.may_have_orphans = false;
    }
}
