//! Snapshots of all the pools in a registry.

mod part;
#[cfg(feature = "serde")]
pub(crate) mod saved;
pub(crate) mod tuples;

use alloc::string::ToString;
use core::fmt;

use self::part::AnyPart;
use self::tuples::{RestoreSet, SnapshotSet};
use crate::RegistryError;
use crate::holders::all_pools::{AllPools, ReadPools};
use crate::pool::Mismatch;

/// A whole [`Registry`](crate::Registry) at one moment: a [`Snapshot`](crate::Snapshot) of each pool
/// in the set `S`.
///
/// `S` is a tuple of up to twelve types, or of such tuples. With the `serde` feature, and if the
/// types allow, it is a saved game too, and can be a field of your own save. A save keys its pools by
/// name: one that it lacks loads as unused, and one that `S` lacks is an error.
///
/// ```
/// # use pool_core::{Poolable, Registry};
/// #[derive(Poolable, Clone)]
/// #[pool(rollback)]
/// struct Ship { #[pool(owns)] turrets: Vec<TurretHandle> }
/// #[derive(Poolable, Clone)]
/// struct Turret;
/// #[derive(Poolable)]
/// #[pool(transient)] // only for show, so snapshots pass it by
/// struct Spark;
///
/// let mut pools = Registry::new();
/// let turret = pools.spawn::<Turret>(|_| {});
/// let ship = pools.spawn::<Ship>(|ship| ship.turrets.push(turret));
/// let saved = pools.snapshot::<(Ship, Turret)>()?;
///
/// pools.release(ship);
/// pools.spawn::<Spark>(|_| {});
/// pools.restore(&saved)?;
/// assert!(pools.contains(ship) && pools.contains(turret));
/// # Ok::<(), pool_core::RegistryError>(())
/// ```
pub struct RegistrySnapshot<S: SnapshotSet> {
    /// Invariant: their names differ.
    parts: S::Parts,
}

impl<S: SnapshotSet> RegistrySnapshot<S> {
    /// A snapshot in which no pool has been used.
    fn unused() -> Result<Self, RegistryError> {
        let snapshot = Self { parts: S::unused() };
        for (index, part) in snapshot.parts().enumerate() {
            if snapshot.parts().take(index).any(|earlier| earlier.name() == part.name()) {
                return Err(RegistryError::RepeatedName { pool: part.name().into() });
            }
        }
        Ok(snapshot)
    }

    fn parts(&self) -> impl Iterator<Item = &dyn AnyPart> {
        (0..S::LEN).map(|index| S::part(&self.parts, index))
    }

    #[track_caller]
    pub(crate) fn of(pools: &impl ReadPools) -> Result<Self, RegistryError> {
        let mut snapshot = Self::unused()?;
        snapshot.retake(pools)?;
        Ok(snapshot)
    }

    #[track_caller]
    pub(crate) fn retake(&mut self, pools: &impl ReadPools) -> Result<(), RegistryError> {
        self.check_all_are_listed(pools)?;
        for index in 0..S::LEN {
            let part = S::part_mut(&mut self.parts, index);
            if pools.read_pool(part.key(), |pool| part.take(Some(pool))).is_none() {
                part.take(None);
            }
        }
        Ok(())
    }

    #[track_caller]
    fn check_all_are_listed(&self, pools: &impl ReadPools) -> Result<(), RegistryError> {
        let mut unlisted = None;
        pools.for_each(&mut |pool| {
            let pooled = pool.raw().pooled();
            if !pooled.is_transient && !self.parts().any(|part| part.key().matches(pooled)) {
                unlisted.get_or_insert(pooled.name);
            }
        });
        unlisted.map_or(Ok(()), |name| Err(RegistryError::UnlistedPool { pool: name.to_string() }))
    }

    /// Restores every pool, or none.
    #[track_caller]
    pub(crate) fn restore_into<H: AllPools>(
        &self,
        pools: &mut H,
        mismatch: Mismatch,
    ) -> Result<(), RegistryError>
    where
        S: RestoreSet<H>,
    {
        self.check_all_are_listed(pools)?;
        for part in self.parts() {
            let checked = pools.read_pool(part.key(), |pool| part.check(pool.raw(), mismatch));
            checked.unwrap_or_else(|| part.check_new_pool(mismatch))?;
        }
        S::create_pools(pools);
        // Only another thread, changing the singleton meanwhile, can make one of these fail.
        self.parts().try_for_each(|part| {
            pools.with_pool(part.key(), |pool| part.restore(pool, mismatch)).unwrap_or(Ok(()))
        })
    }
}

impl<S: SnapshotSet> Clone for RegistrySnapshot<S> {
    fn clone(&self) -> Self {
        Self { parts: self.parts.clone() }
    }
}

/// Shows how many objects are live in each pool, and asks nothing of their types.
impl<S: SnapshotSet> fmt::Debug for RegistrySnapshot<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("RegistrySnapshot ")?;
        f.debug_map().entries(self.parts().map(|part| (part.name(), part.live()))).finish()
    }
}
