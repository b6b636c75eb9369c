//! How the calls over all pools reach those of the singleton.

use core::fmt;

use super::guard::PoolGuard;
use super::instance::Instance;
use super::lock::FitsSingleton;
use super::this_thread;
use crate::handle::Tag;
use crate::handle::pool_type::PoolKey;
use crate::host::all_pools::{AllPools, ReadPools, SKIP_NONE, Skips, Turn};
use crate::host::any_pool::AnyPool;
use crate::host::creation::{Creates, Registrable};

/// The pools of [`global`](crate::global), where a bound has to name them.
pub struct Singleton(&'static Instance);

impl Singleton {
    pub(crate) fn current() -> Self {
        Self(Instance::current())
    }
}

impl fmt::Debug for Singleton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Singleton")
    }
}

impl<T: Registrable + FitsSingleton> Creates<T> for Singleton {
    fn create_if_possible(&mut self) {
        if T::default_pool().is_some() {
            drop(PoolGuard::<T>::acquire());
        }
    }
}

impl ReadPools for Singleton {
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        Self(self.0).for_each_mut(SKIP_NONE, &mut |pool| visit(pool));
    }

    fn settle_spare_tag(&self) -> Option<Tag> {
        self.0.spare_tag.settle()
    }

    fn read_pool<R>(&self, key: PoolKey, read: impl FnOnce(&dyn AnyPool) -> R) -> Option<R> {
        Self(self.0).with_pool(key, |pool| read(pool))
    }
}

impl AllPools for Singleton {
    fn for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.0.forbid_held_pools(skips);
        for listed in self.0.listed(|listed| !skips(listed.pooled().id)) {
            listed.visit(visit);
        }
    }

    fn with_pool<R>(
        &mut self,
        key: PoolKey,
        work: impl FnOnce(&mut dyn AnyPool) -> R,
    ) -> Option<R> {
        let (mut work, mut outcome) = (Some(work), None);
        self.0.find(key)?.visit(&mut |pool| outcome = work.take().map(|work| work(pool)));
        outcome
    }

    fn next_owner(&self, turn: &Turn) -> Option<PoolKey> {
        self.0.owner(turn.number)
    }

    fn adopt_spare_tag(&mut self, tag: Tag) {
        self.0.spare_tag.set(Some(tag));
    }

    fn is_held(&self, key: PoolKey) -> bool {
        !this_thread::holds_nothing()
            && self.0.find(key).is_some_and(|it| it.occupancy().is_this_thread())
    }
}
