//! Rolling back and saving a whole registry.

use super::RegistryOf;
use super::storage::Kind;
use crate::error::RegistryError;
use crate::host::snapshot::RegistrySnapshot;
use crate::host::snapshot::set::{RestoreSet, SnapshotSet};
use crate::pool::raw::restore::Mismatch;

/// # Snapshots
///
/// See [`RegistrySnapshot`] for an example.
impl<K: Kind> RegistryOf<K> {
    /// Takes a [snapshot](crate::Pool::snapshot) of each pool in the set `S`. A type with no pool
    /// counts as an unused one, and `#[pool(transient)]` types are passed by.
    ///
    /// # Errors
    ///
    /// If the registry has a pool that is neither in `S` nor transient, or if two in `S` have one name.
    pub fn snapshot<S: SnapshotSet>(&self) -> Result<RegistrySnapshot<S>, RegistryError> {
        RegistrySnapshot::of(self)
    }

    /// Like [`snapshot`](Self::snapshot), [into the memory](crate::Pool::snapshot_into) of an
    /// earlier one: for every frame.
    ///
    /// # Errors
    ///
    /// If the registry has a pool that is neither in `S` nor transient. `saved` is unchanged.
    pub fn snapshot_into<S: SnapshotSet>(
        &self,
        saved: &mut RegistrySnapshot<S>,
    ) -> Result<(), RegistryError> {
        saved.retake(self)
    }

    /// [Restores](crate::Pool::restore) every pool in `S`, and creates those that are missing.
    ///
    /// # Errors
    ///
    /// If the registry has a pool that is neither in `S` nor transient, if a pool
    /// [cannot restore](crate::Pool::can_restore) its snapshot, or if a `factory` type that the
    /// snapshot has used has no pool. Then no pool is changed or created.
    pub fn restore<S: RestoreSet<Self>>(
        &mut self,
        saved: &RegistrySnapshot<S>,
    ) -> Result<(), RegistryError> {
        saved.restore_into(self, Mismatch::Refuse, S::create_pools)
    }

    /// Like [`restore`](Self::restore), for a save that was made under other settings: see
    /// [`Pool::restore_lenient`](crate::Pool::restore_lenient). The children of what it evicts wait
    /// for the next [`settle`](Self::settle).
    ///
    /// # Errors
    ///
    /// As [`restore`](Self::restore), where a pool cannot adapt.
    pub fn restore_lenient<S: RestoreSet<Self>>(
        &mut self,
        saved: &RegistrySnapshot<S>,
    ) -> Result<(), RegistryError> {
        saved.restore_into(self, Mismatch::Adapt, S::create_pools)
    }
}
