//! The calls over all pools, written once for the registries and the singleton.

use core::any::{TypeId, type_name};
use core::time::Duration;

use super::ReportRow;
use crate::pool::Loading;
use crate::{Pool, Poolable};

/// A pool of any type.
pub(crate) trait AnyPool {
    /// Ticks, unless the pool is `manual` or `skips` says so of its type.
    fn tick_unless(&mut self, skips: fn(TypeId) -> bool, dt: Duration) -> usize;
    fn release_all_unless_manual(&mut self);
    fn trim(&mut self);
    fn load(&mut self, loading: &mut Loading);
    fn report(&self) -> ReportRow;
}

impl<T: Poolable> AnyPool for Pool<T> {
    fn tick_unless(&mut self, skips: fn(TypeId) -> bool, dt: Duration) -> usize {
        if self.settings().manual || skips(TypeId::of::<T>()) { 0 } else { self.tick(dt) }
    }

    fn release_all_unless_manual(&mut self) {
        if !self.settings().manual {
            self.release_all();
        }
    }

    fn trim(&mut self) {
        Pool::trim(self);
    }

    fn load(&mut self, loading: &mut Loading) {
        Pool::load(self, loading);
    }

    fn report(&self) -> ReportRow {
        let (stats, suggested_prewarm) = (self.stats(), self.suggested_prewarm());
        ReportRow { type_name: type_name::<T>(), stats, suggested_prewarm }
    }
}
