//! Each call over all pools, written once for whatever holds them.

pub(crate) mod any_pool;
pub(crate) mod creation;
pub(crate) mod report;
pub(crate) mod type_set;

use alloc::vec::Vec;
use core::any::TypeId;
use core::time::Duration;

use self::any_pool::AnyPool;
use self::report::Report;
use crate::Progress;
use crate::pool::Loading;

/// Says which types a call leaves alone.
pub(crate) type PassesBy = fn(TypeId) -> bool;

pub(crate) const NONE: PassesBy = |_| false;

/// One pool for each of some types: a registry, or the singleton.
///
/// Its calls track their callers, so that the singleton can say who asked for a pool that is held.
pub(crate) trait AllPools {
    /// Visits the pools in the order they were registered.
    #[track_caller]
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool));

    #[track_caller]
    fn for_each_mut(&mut self, passes_by: PassesBy, visit: &mut dyn FnMut(&mut dyn AnyPool));

    #[track_caller]
    fn tick_all(&mut self, dt: Duration, passes_by: PassesBy) -> usize {
        let mut released = 0;
        self.for_each_mut(passes_by, &mut |pool| {
            if !pool.settings().manual {
                released += pool.tick(dt);
            }
        });
        released
    }

    #[track_caller]
    fn clear_all(&mut self) {
        self.for_each_mut(NONE, &mut |pool| {
            if !pool.settings().manual {
                pool.release_all();
            }
        });
    }

    #[track_caller]
    fn trim_all(&mut self) {
        self.for_each_mut(NONE, &mut |pool| pool.trim());
    }

    #[track_caller]
    fn load_all(&mut self, max_objects: usize) -> Progress {
        let mut loading = Loading::of(max_objects);
        self.for_each_mut(NONE, &mut |pool| pool.load(&mut loading));
        loading.progress
    }

    #[track_caller]
    fn report_all(&self) -> Report {
        let mut rows = Vec::new();
        self.for_each(&mut |pool| rows.push(pool.report()));
        Report::new(rows)
    }
}
