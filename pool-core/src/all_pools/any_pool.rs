//! A pool whose type is forgotten.

use core::any::{Any, type_name};
use core::time::Duration;

use super::batch::Batch;
use super::report::ReportRow;
use crate::any_handle::{PoolKey, PoolType};
use crate::ledger::Orphan;
use crate::pool::Loading;
use crate::queue::Queue;
use crate::settings::Settings;
use crate::{Handle, Pool, Poolable};

pub(crate) trait AnyPool {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn is_transient(&self) -> bool;
    fn key(&self) -> PoolKey;
    fn pooled(&self) -> PoolType;
    fn contains(&self, handle: Handle<()>) -> bool;
    fn release(&mut self, handle: Handle<()>) -> bool;
    /// Returns how many were live.
    fn release_batch(&mut self, orphans: &mut Batch) -> usize;
    fn orphans(&mut self) -> &mut Queue<Orphan>;
    fn settings(&self) -> &Settings;
    fn tick(&mut self, dt: Duration) -> usize;
    fn release_all(&mut self);
    fn trim(&mut self);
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

    fn is_transient(&self) -> bool {
        T::__TRANSIENT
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

    fn load(&mut self, loading: &mut Loading) {
        Pool::load(self, loading);
    }

    fn report(&self) -> ReportRow {
        let (stats, suggested_prewarm) = (self.stats(), self.suggested_prewarm());
        ReportRow {
            type_name: type_name::<T>(),
            stats,
            suggested_prewarm,
            is_watched: self.settings().watched,
        }
    }
}
