//! One pool's part of a registry's snapshot.

use alloc::string::{String, ToString};

use crate::handle::{PoolKey, PoolType};
use crate::holders::all_pools::any_pool::AnyPool;
use crate::holders::all_pools::creation::{Prewarm, Registrable};
use crate::pool::Mismatch;
use crate::{Pool, RegistryError, RestoreError, Snapshot};

const OWN_POOL: &str = "a part is given only the pool of its own type";

#[derive(Clone, Debug)]
pub struct Part<T> {
    pub(super) name: String,
    /// `None` if the type had no pool, or is transient.
    pub(super) snapshot: Option<Snapshot<T>>,
}

impl<T: Registrable> Part<T> {
    pub(super) fn unused() -> Self {
        Self { name: PoolType::of::<T>().name.to_string(), snapshot: None }
    }

    /// What there is to restore.
    fn saved(&self) -> Option<&Snapshot<T>> {
        self.snapshot.as_ref().filter(|_| !T::__TRANSIENT)
    }

    fn named(&self, outcome: Result<(), RestoreError>) -> Result<(), RegistryError> {
        outcome.map_err(|error| RegistryError::Restore { pool: self.name.clone(), error })
    }
}

#[expect(private_interfaces, reason = "no user can name this trait, and that seals `SnapshotSet`")]
pub trait AnyPart {
    fn name(&self) -> &str;
    fn key(&self) -> PoolKey;
    fn live(&self) -> usize;
    #[cfg(feature = "serde")]
    fn is_taken(&self) -> bool;
    fn take(&mut self, pool: &dyn AnyPool);
    /// Notes that the type has no pool.
    fn forget(&mut self);
    fn check(&self, pool: &dyn AnyPool, mismatch: Mismatch) -> Result<(), RegistryError>;
    /// Like `check`, for the pool that a restore would create.
    fn check_new_pool(&self, mismatch: Mismatch) -> Result<(), RegistryError>;
    fn restore(&self, pool: &mut dyn AnyPool, mismatch: Mismatch) -> Result<(), RegistryError>;
}

#[expect(private_interfaces, reason = "as on the trait")]
impl<T: Registrable + Clone> AnyPart for Part<T> {
    fn name(&self) -> &str {
        &self.name
    }

    fn key(&self) -> PoolKey {
        PoolKey::of::<T>()
    }

    fn live(&self) -> usize {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.ledger.slots.live())
    }

    #[cfg(feature = "serde")]
    fn is_taken(&self) -> bool {
        self.snapshot.is_some()
    }

    fn take(&mut self, pool: &dyn AnyPool) {
        let pool: &Pool<T> = pool.as_any().downcast_ref().expect(OWN_POOL);
        match &mut self.snapshot {
            _ if T::__TRANSIENT => {}
            Some(snapshot) => pool.snapshot_into(snapshot),
            None => self.snapshot = Some(pool.snapshot()),
        }
    }

    fn forget(&mut self) {
        self.snapshot = None;
    }

    fn check(&self, pool: &dyn AnyPool, mismatch: Mismatch) -> Result<(), RegistryError> {
        let pool: &Pool<T> = pool.as_any().downcast_ref().expect(OWN_POOL);
        self.named(self.saved().map_or(Ok(()), |saved| pool.can_restore_or(mismatch, saved)))
    }

    fn check_new_pool(&self, mismatch: Mismatch) -> Result<(), RegistryError> {
        let Some(saved) = self.saved() else { return Ok(()) };
        match Prewarm::WhenLoading.create::<T>(Some(0)) {
            Some(pool) => self.check(&pool, mismatch),
            None if saved.ledger.slots.count() == 0 => Ok(()),
            None => Err(RegistryError::NoPool { pool: self.name.clone() }),
        }
    }

    fn restore(&self, pool: &mut dyn AnyPool, mismatch: Mismatch) -> Result<(), RegistryError> {
        let pool: &mut Pool<T> = pool.as_any_mut().downcast_mut().expect(OWN_POOL);
        match self.saved() {
            Some(saved) => return self.named(pool.restore_or(mismatch, saved)),
            None if T::__TRANSIENT => {}
            None => pool.restore_unused(),
        }
        Ok(())
    }
}
