//! The [`Host`] impl of a registry. It overrides some of the trait's default methods, so that
//! finding a pool takes O(1), and so that `settle` returns at once when the registry knows that
//! there are no children to release.

use super::RegistryOf;
use super::storage::{BoxedPool, Kind};
use crate::handle::pool_type::{PoolKey, SortKey};
use crate::host::creation::{Registrable, SpareTag};
use crate::host::lending::{AnyPool, Cursor, PoolMut, PoolRef, Skips};
use crate::host::{Host, leaks, settle};
use crate::object::poolable::Poolable;
use crate::pool::Pool;

impl<K: Kind> Host for RegistryOf<K> {
    fn pool_count(&self) -> usize {
        self.pools.len()
    }

    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>> {
        Some(PoolRef(self.pools.nth(index)?.any()))
    }

    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>> {
        // The caller may release objects that have children, so the next `settle` must look for
        // those children.
        self.note_loan(true);
        Some(PoolMut(self.pools.nth_mut(index)?.1.any_mut()))
    }

    fn on_missing_pool(&mut self, _owner: &str, _child: &str) {}

    #[inline(always)]
    fn get_pool<T: Poolable>(&self) -> Option<&Pool<T>> {
        Self::get_pool(self)
    }

    #[inline(always)]
    fn get_pool_mut<T: Poolable>(&mut self) -> Option<&mut Pool<T>> {
        Self::get_pool_mut(self)
    }

    #[inline]
    fn settle(&mut self) -> usize {
        if self.may_have_orphans { K::settle(self) } else { 0 }
    }

    fn trace(&mut self, is_on: bool) {
        self.is_tracing = is_on;
        leaks::trace(self, is_on);
    }

    #[inline]
    fn __borrow(&self, key: PoolKey) -> Option<&dyn AnyPool> {
        Some(self.pools.get(self.directory.type_of(key)?)?.any())
    }

    #[inline]
    fn __borrow_mut(&mut self, key: PoolKey) -> Option<&mut dyn AnyPool> {
        Some(self.pools.get_mut(self.directory.type_of(key)?)?.any_mut())
    }

    #[inline(always)]
    fn __lend_mut(&mut self, key: PoolKey, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        if let Some(pool) = self.directory.type_of(key).and_then(|id| self.pools.get_mut(id)) {
            self.may_have_orphans |= pool.owns;
            self.is_undisturbed = false;
            visit(pool.any_mut());
        }
    }

    fn __for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool)) {
        self.note_loan(true);
        for index in 0..self.pools.len() {
            if let Some((_, pool)) = self.pools.nth_mut(index).filter(|&(id, _)| !skips(id)) {
                visit(pool.any_mut());
            }
        }
    }

    #[inline]
    fn __for_each_unsettled(&self, most: usize, visit: &mut dyn FnMut(SortKey)) {
        let owners = self.directory.owners().iter().filter_map(|&id| self.pools.get(id));
        owners.filter_map(BoxedPool::key_if_unsettled).take(most).for_each(visit);
    }

    #[inline]
    fn __next_with_traits(&self, cursor: &mut Cursor) -> Option<PoolKey> {
        cursor.next_in(self.directory.with_traits())
    }

    fn __create_pool<T: Registrable + Send + Sync>(&mut self) {
        K::create_pool::<T>(self);
    }

    fn __spare_tag(&self) -> Option<&SpareTag> {
        Some(&self.spare_tag)
    }

    #[inline(always)]
    fn __is_undisturbed(&mut self) -> Option<&mut bool> {
        Some(&mut self.is_undisturbed)
    }
}

impl<K: Kind> RegistryOf<K> {
    #[inline(always)]
    pub(super) fn settle_owners(&mut self) -> usize {
        let released = settle::settle(self);
        self.may_have_orphans = false;
        released
    }
}
