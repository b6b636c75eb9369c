//! The singleton as a [`Host`].

use core::fmt;
use core::sync::atomic::Ordering::SeqCst;

use super::guard::PoolGuard;
use super::instance::Instance;
use super::lock::FitsSingleton;
use super::this_thread;
use crate::handle::pool_type::{PoolKey, SortKey};
use crate::host::creation::{Creates, Registrable, SpareTag};
use crate::host::lending::{AnyPool, Cursor, PoolMut, PoolRef, SKIP_NONE, Skips, write};
use crate::host::{Host, leaks};
use crate::object::poolable::Poolable;
use crate::pool::Pool;

/// Stands for the pools of [`global`](crate::global) in a trait bound, such as
/// `S: RestoreSet<Singleton>`. You cannot create a value of this type.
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

// A returned reference to a pool would outlive the guard of the pool's lock. So the singleton lends
// its pools only to closures, and `pool_at` always returns `None`. The few `Host` calls that need
// such a reference, such as `get_pool` and `get_dyn`, have no function in `global`.
impl Host for Singleton {
    fn pool_count(&self) -> usize {
        0
    }

    fn pool_at(&self, _: usize) -> Option<PoolRef<'_>> {
        None
    }

    fn pool_at_mut(&mut self, _: usize) -> Option<PoolMut<'_>> {
        None
    }

    fn on_missing_pool(&mut self, _owner: &str, _child: &str) {}

    fn trace(&mut self, is_on: bool) {
        self.0.forbid_held_pools(SKIP_NONE);
        self.0.is_tracing.store(is_on, SeqCst);
        leaks::trace(self, is_on);
    }

    fn __lend(&self, key: PoolKey, visit: &mut dyn FnMut(&dyn AnyPool)) {
        Self(self.0).__lend_mut(key, &mut |pool| visit(pool));
    }

    fn __lend_mut(&mut self, key: PoolKey, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        if let Some(lock) = self.0.find(key) {
            lock.visit(visit);
        }
    }

    fn __with_pool<T: Poolable, R>(&mut self, work: impl FnOnce(Option<&mut Pool<T>>) -> R) -> R {
        let mut work = Some(work);
        let mut run = |pool: Option<&mut Pool<T>>| work.take().expect("the work runs once")(pool);
        let outcome = write(self, PoolKey::of::<T>(), |pool| run(pool.as_any_mut().downcast_mut()));
        outcome.unwrap_or_else(|| run(None))
    }

    fn __for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool)) {
        Self(self.0).__for_each_mut(SKIP_NONE, &mut |pool| visit(pool));
    }

    fn __for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.0.forbid_held_pools(skips);
        for lock in self.0.listed(|lock| !skips(lock.pooled().id)) {
            lock.visit(visit);
        }
    }

    fn __for_each_unsettled(&self, most: usize, visit: &mut dyn FnMut(SortKey)) {
        let owners = (0..).map_while(|index| self.0.owner(index));
        let unsettled =
            owners.filter(|lock| !lock.occupancy().is_this_thread()).filter_map(|lock| {
                let mut key = None;
                lock.visit(&mut |pool| key = pool.has_orphans().then(|| pool.raw().sort_key()));
                key
            });
        unsettled.take(most).for_each(visit);
    }

    fn __next_with_traits(&self, cursor: &mut Cursor) -> Option<PoolKey> {
        self.0.next_with_traits(cursor)
    }

    fn __is_held(&self, key: PoolKey) -> bool {
        !this_thread::holds_nothing()
            && self.0.find(key).is_some_and(|lock| lock.occupancy().is_this_thread())
    }

    fn __spare_tag(&self) -> Option<&SpareTag> {
        Some(&self.0.spare_tag)
    }
}
