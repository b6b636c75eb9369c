//! `RegistrySnapshot`, a snapshot of all the pools in a host. It has one *part* for each type in
//! its set.

pub(crate) mod migration;
pub(crate) mod part;
pub(crate) mod set;

use core::fmt;

use self::part::{AnyPart, Part};
use self::set::SnapshotSet;
use crate::error::RegistryError;
use crate::handle::Tag;
use crate::object::poolable::Poolable;
use crate::pool::snapshot::Snapshot;

/// A whole [`Registry`](crate::Registry) at one moment: a [`Snapshot`](crate::Snapshot) of each
/// pool in the set `S`.
///
/// `S` is a tuple of up to twelve types, or of such tuples.
///
/// With the `serde` feature, and if the types can be serialized, a snapshot is also a saved game.
/// It can be a field of your own save. A save identifies its pools by name. A pool that is in `S`
/// but not in the save loads as *unused*, which means that restoring leaves it with no live
/// objects. A pool that is in the save but not in `S` is an error.
///
/// ```
/// # use pool_core::{Poolable, Registry};
/// #[derive(Poolable, Clone)]
/// #[pool(rollback)]
/// struct Ship { #[pool(owns)] turrets: Vec<TurretHandle> }
/// #[derive(Poolable, Clone)]
/// struct Turret;
/// #[derive(Poolable)]
/// #[pool(transient)] // only for show, so snapshots skip it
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
///
/// A type in `S` that has no pool yet also counts as unused. The snapshot records the
/// [tag](crate::PoolBuilder::tag) that the registry will give to the type's pool. In a networked
/// game, a peer who restores the snapshot uses that tag too, so both peers get the same handles.
///
/// # Children that are only for show
///
/// An owner that is rolled back can have children in a `#[pool(transient)]` pool. A restore
/// releases each such child that no restored owner lists, so none leaks. A restore cannot bring
/// back a child that has been released, so an owner may come back with a stale handle. The handles
/// of these children also differ from peer to peer, so a field that holds one must not be saved or
/// reach a checksum: mark the field `#[serde(skip)]`.
///
/// If the host has a transient pool, each restore takes extra time to check every owner's children.
pub struct RegistrySnapshot<S: SnapshotSet> {
    pub(crate) parts: S::Parts,
    /// The index of a part that has the same name as an earlier part. If there is one, using the
    /// snapshot is an error.
    namesake: Option<usize>,
    /// The host's [spare tag](super::creation::SpareTag), if a type in the set had no pool.
    pub(crate) spare_tag: Option<Tag>,
}

/// A snapshot in which every pool is unused. Fill it with `snapshot_into`.
impl<S: SnapshotSet> Default for RegistrySnapshot<S> {
    fn default() -> Self {
        let unused = Self { parts: S::unused(), namesake: None, spare_tag: None };
        let is_repeated = |&index: &usize| {
            let name = S::part(&unused.parts, index).name();
            unused.parts().take(index).any(|earlier| earlier.name() == name)
        };
        Self { namesake: (0..S::LEN).find(is_repeated), ..unused }
    }
}

impl<S: SnapshotSet> RegistrySnapshot<S> {
    /// The snapshot of the type's pool. Returns `None` if the type is not in `S`, is transient or
    /// had no pool. O(pools).
    #[must_use]
    pub fn pool<T: Poolable>(&self) -> Option<&Snapshot<T>> {
        self.parts().find_map(|part| part.as_any().downcast_ref::<Part<T>>())?.snapshot.as_ref()
    }

    pub(crate) fn check_names(&self) -> Result<(), RegistryError> {
        let name = self.namesake.map(|index| S::part(&self.parts, index).name());
        name.map_or(Ok(()), |pool| Err(RegistryError::RepeatedName { pool: pool.into() }))
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = &dyn AnyPart> {
        (0..S::LEN).map(|index| S::part(&self.parts, index))
    }
}

impl<S: SnapshotSet> Clone for RegistrySnapshot<S> {
    fn clone(&self) -> Self {
        Self { parts: self.parts.clone(), ..*self }
    }
}

/// Shows how many objects are live in each pool. The pooled types need not be `Debug`.
impl<S: SnapshotSet> fmt::Debug for RegistrySnapshot<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("RegistrySnapshot ")?;
        f.debug_map().entries(self.parts().map(|part| (part.name(), part.live()))).finish()
    }
}
