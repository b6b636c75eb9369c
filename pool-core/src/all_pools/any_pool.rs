//! A pool whose type is forgotten.

use core::any::type_name;
use core::time::Duration;

use super::report::ReportRow;
use crate::pool::Loading;
use crate::settings::Settings;
use crate::{Pool, Poolable};

pub(crate) trait AnyPool {
    fn settings(&self) -> &Settings;
    fn tick(&mut self, dt: Duration) -> usize;
    fn release_all(&mut self);
    fn trim(&mut self);
    fn load(&mut self, loading: &mut Loading);
    fn report(&self) -> ReportRow;
}

impl<T: Poolable> AnyPool for Pool<T> {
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
        ReportRow { type_name: type_name::<T>(), stats, suggested_prewarm }
    }
}
