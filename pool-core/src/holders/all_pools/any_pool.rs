//! A pool whose type is forgotten.

use core::any::{Any, type_name};
use core::time::Duration;

use super::batch::Batch;
use super::report::ReportRow;
use crate::handle::{PoolKey, PoolType};
use crate::ledger::Orphan;
use crate::pool::Loading;
use crate::settings::Settings;
use crate::util::Queue;
use crate::{ConfigError, Handle, Pool, PoolConfig, Poolable};

pub(crate) trait AnyPool {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn key(&self) -> PoolKey;
    fn pooled(&self) -> PoolType;
    fn contains(&self, handle: Handle<()>) -> bool;
    fn release(&mut self, handle: Handle<()>) -> bool;
    /// Returns how many were live.
    fn release_batch(&mut self, orphans: &mut Batch) -> usize;
    fn has_orphans(&self) -> bool;
    fn orphans(&mut self) -> &mut Queue<Orphan>;
    fn settings(&self) -> &Settings;
    fn tick(&mut self, dt: Duration) -> usize;
    fn release_all(&mut self);
    fn trim(&mut self);
    fn trim_unused(&mut self);
    fn check_config(&self, config: &PoolConfig) -> Result<(), ConfigError>;
    fn configure(&mut self, config: &PoolConfig) -> Result<(), ConfigError>;
    fn load(&mut self, loading: &mut Loading);
    fn report(&self) -> ReportRow;
}

impl<T: Poolable> AnyPool for Pool<T> {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn key(&self) -> PoolKey {
        PoolKey::of::<T>()
    }

    fn pooled(&self) -> PoolType {
        PoolType::of::<T>()
    }

    fn contains(&self, handle: Handle<()>) -> bool {
        Pool::contains(self, handle.cast())
    }

    fn release(&mut self, handle: Handle<()>) -> bool {
        Pool::release(self, handle.cast())
    }

    fn release_batch(&mut self, orphans: &mut Batch) -> usize {
        orphans.filter(|it| self.release_for(it.cause, it.handle.untyped.cast())).count()
    }

    fn has_orphans(&self) -> bool {
        Pool::has_orphans(self)
    }

    fn orphans(&mut self) -> &mut Queue<Orphan> {
        Pool::orphans(self)
    }

    fn settings(&self) -> &Settings {
        Pool::settings(self)
    }

    fn tick(&mut self, dt: Duration) -> usize {
        Pool::tick(self, dt)
    }

    fn release_all(&mut self) {
        Pool::release_all(self);
    }

    fn trim(&mut self) {
        Pool::trim(self);
    }

    fn trim_unused(&mut self) {
        Pool::trim_unused(self);
    }

    fn check_config(&self, config: &PoolConfig) -> Result<(), ConfigError> {
        self.configured(config).map(drop)
    }

    fn configure(&mut self, config: &PoolConfig) -> Result<(), ConfigError> {
        Pool::configure(self, config)
    }

    fn load(&mut self, loading: &mut Loading) {
        Pool::load(self, loading);
    }

    fn report(&self) -> ReportRow {
        let (stats, suggested_prewarm) = (self.stats(), self.suggested_prewarm());
        ReportRow {
            type_name: type_name::<T>(),
            stats,
            suggested_prewarm,
            given_name: T::__NAME,
            can_prewarm: self.can_prewarm(),
            is_watched: self.settings().watched,
        }
    }
}
