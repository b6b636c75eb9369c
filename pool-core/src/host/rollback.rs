//! Taking and restoring a snapshot of a whole host.

use alloc::string::ToString;

use super::Host;
use super::cosmetic::CosmeticChildren;
use super::creation::SpareTag;
use super::lending::{read, require_pools, write};
use super::snapshot::RegistrySnapshot;
use super::snapshot::set::SnapshotSet;
use crate::error::RegistryError;
use crate::pool::raw::restore::Mismatch;

#[track_caller]
pub(super) fn snapshot_into<S: SnapshotSet>(
    host: &impl Host,
    saved: &mut RegistrySnapshot<S>,
) -> Result<(), RegistryError> {
    check_all_are_listed(host, saved)?;
    if host.__spare_tag().is_none() {
        let listed = saved.parts().filter(|part| !part.is_transient());
        require_pools(host, listed.map(|part| part.key()))?;
    }
    saved.spare_tag = None;
    for index in 0..S::LEN {
        let part = S::part_mut(&mut saved.parts, index);
        if read(host, part.key(), |pool| part.take(Some(pool))).is_none() {
            part.take(None);
            if !part.is_transient() {
                saved.spare_tag = host.__spare_tag().map(SpareTag::choose);
            }
        }
    }
    Ok(())
}

/// Restores every pool, or none. `create_pools` creates the missing pools of the set `S`, and is
/// called once the snapshot has been checked. If it is `None`, a missing pool that the restore
/// needs is an error.
#[track_caller]
pub(crate) fn restore<H: Host, S: SnapshotSet>(
    host: &mut H,
    saved: &RegistrySnapshot<S>,
    mismatch: Mismatch,
    create_pools: Option<fn(&mut H)>,
) -> Result<(), RegistryError> {
    check_all_are_listed(host, saved)?;
    let parts = || saved.parts().filter(|part| !part.is_transient());
    if create_pools.is_none() {
        // Only a host that creates pools at their first use has a `SpareTag` (see `creation.rs`).
        // Such a host needs only the pools that the snapshot has data for. Any other host needs
        // them all.
        let needed = parts().filter(|part| part.saved().is_some() || host.__spare_tag().is_none());
        require_pools(host, needed.map(|part| part.key()))?;
    }
    for part in parts() {
        let checked = read(host, part.key(), |pool| part.check(pool.raw(), mismatch));
        checked.unwrap_or_else(|| part.check_new_pool(mismatch))?;
    }

    if let Some(tag) = saved.spare_tag {
        tag.note_adopted();
        host.__spare_tag().inspect(|spare_tag| spare_tag.adopt(tag));
    }
    if let Some(create_pools) = create_pools {
        create_pools(host);
    }
    let cosmetic_children = CosmeticChildren::before_restore(host);
    // Every part has been checked. One can still fail here, but only if another thread has changed
    // the singleton in the meantime.
    for part in parts() {
        write(host, part.key(), |pool| part.restore(pool, mismatch, saved.spare_tag))
            .transpose()?;
    }
    if let Some(children) = cosmetic_children {
        children.release_forgotten(host);
    }
    Ok(())
}

/// Fails if the host has a pool that the snapshot would silently leave out.
#[track_caller]
fn check_all_are_listed<S: SnapshotSet>(
    host: &impl Host,
    saved: &RegistrySnapshot<S>,
) -> Result<(), RegistryError> {
    saved.check_names()?;
    let mut unlisted = None;
    host.__for_each(&mut |pool| {
        let pooled = pool.raw().pooled();
        if !pooled.is_transient && !saved.parts().any(|part| part.key().matches(pooled)) {
            unlisted.get_or_insert(pooled.name);
        }
    });
    unlisted.map_or(Ok(()), |name| Err(RegistryError::UnlistedPool { pool: name.to_string() }))
}
