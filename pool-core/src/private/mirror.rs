//! The `pool-sync` crate uses this file to give a client's pool exactly the server's objects.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::error::{RegistryError, RestoreError};
use crate::handle::pool_type::PoolType;
use crate::handle::{Handle, Tag};
use crate::host::Host;
use crate::host::cosmetic::CosmeticChildren;
use crate::host::creation::{Prewarm, Registrable};
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::layout::Slots;
use crate::pool::raw::RawPool;
use crate::pool::raw::restore::Mismatch;
use crate::pool::snapshot::Snapshot;
use crate::pool::snapshot::raw::RawSnapshot;

pub fn pool_name<T: Poolable>() -> String {
    PoolType::of::<T>().name.to_string()
}

/// Returns the host's pool of `T`. If there is none, the result is `Ok(None)` for a host that
/// creates pools at their first use, and an error for any other host.
pub fn pool_in<T: Poolable>(host: &impl Host) -> Result<Option<&Pool<T>>, RegistryError> {
    match host.get_pool() {
        None if host.__spare_tag().is_none() => {
            Err(RegistryError::NotInHost { pool: pool_name::<T>() })
        }
        pool => Ok(pool),
    }
}

/// Runs `overwrite`, which may remove owners or change their lists of children. It then releases
/// each child in a `transient` pool that had an owner before and has none now.
pub fn releasing_forgotten<H: Host, R>(host: &mut H, overwrite: impl FnOnce(&mut H) -> R) -> R {
    let children = CosmeticChildren::before_restore(host);
    let outcome = overwrite(host);
    children.into_iter().for_each(|children| children.release_forgotten(host));
    outcome
}

/// The objects that a server has sent to this client, and their handles, as a snapshot with no
/// timers or prefabs.
///
/// The client does not know the generations of the empty slots between those objects. So such slots
/// are marked as retired, which means that they are not reused, and the client's own spawns go to
/// the slots after the last object.
pub struct Mirror<T>(Snapshot<T>);

impl<T: Registrable + Clone + Send + Sync> Mirror<T> {
    #[expect(clippy::new_without_default, reason = "hidden from users")]
    pub fn new() -> Self {
        Self(Snapshot::of_unused_pool(Tag::fixed(0)))
    }

    /// The objects. After changing them, call [`Self::set_handles`].
    pub fn objects_mut(&mut self) -> &mut Vec<T> {
        &mut self.0.objects
    }

    /// Gives the objects these handles, which must be sorted by slot with no slot repeated. Returns
    /// whether all the handles have the same tag.
    pub fn set_handles(&mut self, handles: &[Handle<()>]) -> bool {
        set_handles(&mut self.0.raw, handles, T::__IN_PLACE)
    }

    /// Checks that [`Self::copy_into`] will succeed.
    pub fn check(&self, host: &impl Host) -> Result<(), RegistryError> {
        let fits = |pool: &RawPool| named::<T>(pool.can_restore(&self.0.raw, Mismatch::Mirror));
        match pool_in::<T>(host)? {
            Some(pool) => fits(pool.erased()),
            None if self.0.is_empty() => Ok(()),
            None => match Prewarm::WhenLoading.create::<T>(Some(0)) {
                Some(pool) => fits(pool.erased()),
                None => Err(RegistryError::NoPool { pool: pool_name::<T>() }),
            },
        }
    }

    /// Makes the host's pool hold exactly these objects.
    pub fn copy_into(&self, host: &mut impl Host) -> Result<(), RegistryError> {
        host.__create_pool::<T>();
        let Some(pool) = host.get_pool_mut::<T>() else { return Ok(()) };
        // A restore gives the pool the snapshot's tag, which `set_handles` takes from the server's
        // handles. An empty mirror has no such handles, so it restores a snapshot with the pool's
        // own tag instead.
        let unused = self
            .0
            .is_empty()
            .then(|| RawSnapshot::of_unused_pool(pool.erased().ledger.slots.tag()));
        named::<T>(pool.restore_or(
            Mismatch::Mirror,
            unused.as_ref().unwrap_or(&self.0.raw),
            &self.0.objects,
        ))
    }
}

fn set_handles(raw: &mut RawSnapshot, handles: &[Handle<()>], is_in_place: bool) -> bool {
    let tag = handles.first().map_or(Tag::fixed(0), |handle| handle.tag());
    let slots = handles.last().map_or(0, |handle| handle.index() + 1);
    raw.handles.clear();
    raw.ledger.slots.copy_from(&Slots::new(tag, is_in_place));
    raw.ledger.slots.fill(&mut raw.handles, handles.iter().copied(), handles.len(), slots);
    raw.count_ranks();
    handles.iter().all(|handle| handle.tag() == tag)
}

fn named<T: Poolable>(outcome: Result<(), RestoreError>) -> Result<(), RegistryError> {
    outcome.map_err(|error| RegistryError::Restore { pool: pool_name::<T>(), error })
}
