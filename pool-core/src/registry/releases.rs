//! What follows a release: children that go too, and objects that wait to be seen.

use super::RegistryOf;
use super::storage::Kind;
use crate::handle::any::AnyHandle;
use crate::host::all_pools::{AllPools, ReadPools};
use crate::object::poolable::Poolable;
use crate::pool::watch::{Drain, Released};

/// # Releases and children
impl<K: Kind> RegistryOf<K> {
    /// Releases the `#[pool(owns)]` children of every object that has left, and theirs. Returns how
    /// many that was.
    ///
    /// `release`, `release_any`, `retain`, `update`, `tick`, `tick_except` and `release_all` do
    /// this before they return. An eviction, or a release through a borrowed [`Pool`](crate::Pool),
    /// waits for one of those.
    ///
    /// A child's [`Cause`](crate::Cause) is `Orphaned`, or `Cleared` if its owner's was. Children in
    /// `manual` pools go too. Stale handles, shared children and rings are fine, depth costs no
    /// stack, and the result does not depend on the order in which the pools were first used. If a
    /// hook panics, the remaining children wait for the next call.
    ///
    /// It takes O(1) for each child and O(pools) for each generation, and once warm it does not
    /// allocate.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// # #[derive(Poolable)]
    /// # struct Turret;
    /// #[derive(Poolable)]
    /// struct Ship(#[pool(owns)] [TurretHandle; 2]);
    ///
    /// let mut pools = Registry::new();
    /// let turrets = [(); 2].map(|()| pools.spawn::<Turret>(|_| {}));
    /// pools.spawn::<Ship>(|ship| ship.0 = turrets);
    ///
    /// pools.pool::<Ship>().retain(|_, _| false);
    /// assert_eq!(pools.settle(), 2);
    /// ```
    #[inline]
    pub fn settle(&mut self) -> usize {
        if self.may_have_orphans { self.settle_all() } else { 0 }
    }

    /// Like [`release`](Self::release), for a handle of any type.
    pub fn release_any(&mut self, handle: AnyHandle) -> bool {
        self.release_untyped(handle)
    }

    /// Like [`contains`](Self::contains), for a handle of any type.
    #[must_use]
    pub fn contains_any(&self, handle: AnyHandle) -> bool {
        self.contains_untyped(handle)
    }

    /// Like [`Pool::drain_released`](crate::Pool::drain_released), but `visit` may do anything to
    /// the registry. A type with no pool has nothing waiting.
    ///
    /// It does not [settle](Self::settle). If `visit` removes or replaces the type's pool, the drain
    /// ends and the object that was shown is dropped.
    ///
    /// ```
    /// # use pool_core::{Cause, Poolable, Registry};
    /// # use std::time::Duration;
    /// #[derive(Poolable)]
    /// #[pool(watched, lifetime = 2.0)]
    /// struct Grenade { at: [f32; 2] }
    /// #[derive(Poolable)]
    /// struct Blast { at: [f32; 2] }
    ///
    /// let mut pools = Registry::new();
    /// pools.spawn::<Grenade>(|grenade| grenade.at = [4.0, 2.0]);
    /// pools.tick(Duration::from_secs(2));
    /// pools.drain_released::<Grenade>(|grenade, pools| {
    ///     if grenade.cause() != Cause::Cleared {
    ///         pools.spawn::<Blast>(|blast| blast.at = grenade.at);
    ///     }
    /// });
    /// assert_eq!(pools.iter::<Blast>().len(), 1);
    /// ```
    ///
    /// # Panics
    ///
    /// If the type's pool is not watched, or if it has no pool yet and is not `#[pool(watched)]`.
    #[track_caller]
    pub fn drain_released<T: Poolable>(
        &mut self,
        mut visit: impl FnMut(Released<'_, T>, &mut Self),
    ) -> usize {
        let Some(pool) = self.get_pool() else { return Drain::<T>::of_missing_pool() };
        let mut drain = Drain::of(pool);
        while let Some(released) = drain.next(self.objects_of()) {
            visit(released, self);
        }
        drain.shown
    }
}
