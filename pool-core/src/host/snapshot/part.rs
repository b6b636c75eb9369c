//! `Part`, which holds one pool's snapshot inside a `RegistrySnapshot`, and `AnyPart`, which erases
//! its type.

use alloc::string::{String, ToString};
use core::any::Any;

use crate::error::{RegistryError, RestoreError};
use crate::handle::Tag;
use crate::handle::pool_type::{PoolKey, PoolType};
use crate::host::creation::{Prewarm, Registrable};
use crate::host::lending::AnyPool;
use crate::pool::Pool;
use crate::pool::raw::RawPool;
use crate::pool::raw::restore::Mismatch;
use crate::pool::snapshot::Snapshot;
use crate::pool::snapshot::raw::RawSnapshot;

const OWN_POOL: &str = "a part is given only the pool of its own type";

#[derive(Clone, Debug)]
pub struct Part<T> {
    pub(crate) name: String,
    /// `None` if nothing was saved for this type, as when the type had no pool. A restore then
    /// leaves the type's pool with no live objects. The exception is a `#[pool(transient)]` type:
    /// this field is always `None` for it, and a restore leaves its pool alone.
    pub(crate) snapshot: Option<Snapshot<T>>,
}

impl<T: Registrable> Part<T> {
    pub(crate) fn unused() -> Self {
        Self { name: PoolType::of::<T>().name.to_string(), snapshot: None }
    }
}

#[expect(private_interfaces, reason = "no user can name this trait, and that seals `SnapshotSet`")]
pub trait AnyPart {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn name(&self) -> &str;
    fn pooled(&self) -> fn() -> PoolType;
    fn saved(&self) -> Option<&RawSnapshot>;
    /// Takes a snapshot of `pool` into this part. Pass `None` if the type has no pool.
    fn take(&mut self, pool: Option<&dyn AnyPool>);
    /// Builds a temporary pool like the one that a restore would create, and runs `visit` on it.
    /// Does nothing for a type that cannot create its own pool, such as a `#[pool(factory)]` type.
    fn with_new_pool(&self, visit: &mut dyn FnMut(&RawPool));
    /// Restores `pool` from `saved`. That must be this part's own snapshot or, if the part has
    /// none, the snapshot of a pool that has never been used.
    fn restore_from(
        &self,
        saved: &RawSnapshot,
        pool: &mut dyn AnyPool,
        mismatch: Mismatch,
    ) -> Result<(), RestoreError>;
}

#[expect(private_interfaces, reason = "as on the trait")]
impl<T: Registrable + Clone> AnyPart for Part<T> {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn pooled(&self) -> fn() -> PoolType {
        PoolType::of::<T>
    }

    fn saved(&self) -> Option<&RawSnapshot> {
        Some(&self.snapshot.as_ref()?.raw)
    }

    fn take(&mut self, pool: Option<&dyn AnyPool>) {
        let Some(pool) = pool.filter(|_| !T::__TRANSIENT) else { return self.snapshot = None };
        let pool: &Pool<T> = pool.as_any().downcast_ref().expect(OWN_POOL);
        match &mut self.snapshot {
            Some(snapshot) => pool.snapshot_into(snapshot),
            None => self.snapshot = Some(pool.snapshot()),
        }
    }

    fn with_new_pool(&self, visit: &mut dyn FnMut(&RawPool)) {
        if let Some(pool) = &Prewarm::WhenLoading.create::<T>(Some(0)) {
            visit(pool.erased());
        }
    }

    fn restore_from(
        &self,
        saved: &RawSnapshot,
        pool: &mut dyn AnyPool,
        mismatch: Mismatch,
    ) -> Result<(), RestoreError> {
        let pool: &mut Pool<T> = pool.as_any_mut().downcast_mut().expect(OWN_POOL);
        pool.restore_or(mismatch, saved, self.snapshot.as_ref().map_or(&[], Snapshot::objects))
    }
}

impl dyn AnyPart + '_ {
    pub(crate) fn key(&self) -> PoolKey {
        PoolKey::Type(self.pooled())
    }

    pub(crate) fn live(&self) -> usize {
        self.saved().map_or(0, |saved| saved.ledger.slots.live())
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.pooled()().is_transient
    }

    pub(crate) fn check(&self, pool: &RawPool, mismatch: Mismatch) -> Result<(), RegistryError> {
        let Some(saved) = self.saved() else { return Ok(()) };
        self.named(pool.can_restore(saved, mismatch))
    }

    /// Like [`Self::check`], for the pool that a restore would create.
    pub(crate) fn check_new_pool(&self, mismatch: Mismatch) -> Result<(), RegistryError> {
        let Some(saved) = self.saved() else { return Ok(()) };
        let mut outcome = match saved.ledger.slots.count() {
            0 => Ok(()),
            _ => Err(RegistryError::NoPool { pool: self.name().into() }),
        };
        self.with_new_pool(&mut |pool| outcome = self.check(pool, mismatch));
        outcome
    }

    pub(crate) fn restore(
        &self,
        pool: &mut dyn AnyPool,
        mismatch: Mismatch,
        spare_tag: Option<Tag>,
    ) -> Result<(), RegistryError> {
        self.named(match self.saved() {
            Some(saved) => self.restore_from(saved, pool, mismatch),
            None => {
                let spare_tag = spare_tag.filter(|_| pool.raw().settings.tag.is_none());
                let unused =
                    RawSnapshot::of_unused_pool(spare_tag.unwrap_or(pool.raw().ledger.slots.tag()));
                self.restore_from(&unused, pool, Mismatch::Adapt)
            }
        })
    }

    fn named(&self, outcome: Result<(), RestoreError>) -> Result<(), RegistryError> {
        outcome.map_err(|error| RegistryError::Restore { pool: self.name().into(), error })
    }
}
