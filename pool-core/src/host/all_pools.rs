//! Each call over all pools, written once for whatever holds them.

use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::time::Duration;

use super::any_pool::AnyPool;
use super::report::Report;
use super::{configure, family, settle};
use crate::config::RegistryConfig;
use crate::error::RegistryError;
use crate::handle::Tag;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolKey;
use crate::pool::ledger::ended::Cause;
use crate::pool::prefab::Child;
use crate::pool::raw::idle::Loading;
use crate::pool::stats::Progress;
use crate::settings::Base;
use crate::util::guard::OnUnwind;

/// Says which types a call leaves alone.
pub(crate) type Skips = fn(TypeId) -> bool;

pub(crate) const SKIP_NONE: Skips = |_| false;

/// How far a walk over some pools, in the order of their names, has come.
#[derive(Default)]
pub(crate) struct Turn {
    pub(crate) number: usize,
    pub(crate) previous: Option<PoolKey>,
}

impl Turn {
    #[inline]
    pub(crate) fn pass(&mut self, pool: Option<PoolKey>) -> Option<PoolKey> {
        *self = Self { number: self.number + 1, previous: pool };
        pool
    }
}

/// One pool for each of some types: a registry, the singleton, or an engine.
///
/// Its calls track their callers, so that the singleton can say who asked for a pool that is held.
pub(crate) trait ReadPools {
    /// Visits the pools in the order they were registered.
    #[track_caller]
    fn for_each(&self, visit: &mut dyn FnMut(&dyn AnyPool));

    /// Runs `read` on the pool, if there is one.
    #[track_caller]
    fn read_pool<R>(&self, key: PoolKey, read: impl FnOnce(&dyn AnyPool) -> R) -> Option<R>;

    /// The tag that a pool will have which does not exist yet, unless it fixes one.
    fn settle_spare_tag(&self) -> Option<Tag> {
        None
    }

    #[track_caller]
    fn contains_untyped(&self, handle: AnyHandle) -> bool {
        self.read_pool(handle.pool, |pool| {
            pool.raw().ledger.slots.position(handle.untyped).is_some()
        }) == Some(true)
    }

    #[track_caller]
    fn report_all(&self) -> Report {
        let mut report = Report::default();
        self.for_each(&mut |pool| report.add(pool.raw()));
        report
    }
}

/// Pools that can be changed too.
pub(crate) trait AllPools: ReadPools + Sized {
    #[track_caller]
    fn for_each_mut(&mut self, skips: Skips, visit: &mut dyn FnMut(&mut dyn AnyPool));

    /// The next pool by name that may have orphans.
    fn next_owner(&self, turn: &Turn) -> Option<PoolKey>;

    fn adopt_spare_tag(&mut self, _tag: Tag) {}

    #[track_caller]
    fn with_pool<R>(&mut self, key: PoolKey, work: impl FnOnce(&mut dyn AnyPool) -> R)
    -> Option<R>;

    /// Like [`Self::with_pool`], for work that knows the pool's type.
    #[track_caller]
    fn with_any<R>(&mut self, key: PoolKey, work: impl FnOnce(&mut dyn Any) -> R) -> Option<R> {
        self.with_pool(key, |pool| work(pool.as_any_mut()))
    }

    /// Trades `stack` for the empty list whose memory is kept from one family to the next.
    fn swap_stack(&mut self, stack: Vec<Child>) -> Vec<Child> {
        #[cfg(feature = "std")]
        let stack = family::THREADS_STACK.try_with(|kept| kept.replace(stack)).unwrap_or_default();
        stack
    }

    /// Whether the caller has borrowed this pool already, so that it is out of reach.
    fn is_held(&self, _key: PoolKey) -> bool {
        false
    }

    /// Learns that an object in the pool `owner` had a `child` whose type has no pool.
    fn note_missing_pool(&mut self, _owner: PoolKey, _child: PoolKey) {}

    /// Learns that no pool has an orphan that can be released.
    fn note_settled(&mut self) {}

    #[track_caller]
    #[inline(never)]
    fn settle_all(&mut self) -> usize {
        let released = settle::settle(self);
        self.note_settled();
        released
    }

    #[track_caller]
    fn release_untyped(&mut self, handle: AnyHandle) -> bool {
        let was_live =
            self.with_pool(handle.pool, |it| it.raw_mut().release(handle.untyped, Cause::Released));
        self.settle_all();
        was_live == Some(true)
    }

    #[track_caller]
    fn tick_all(&mut self, dt: Duration, skips: Skips) -> usize {
        let mut released = 0;
        let mut state = (&mut *self, 0);
        // After a panic the later pools' clocks go on too, so that all stay together.
        let mut guard = OnUnwind::new(&mut state, |(pools, reached): &mut (&mut Self, usize)| {
            if *reached == 0 {
                return;
            }
            pools.for_each_mut(skips, &mut |pool| match reached.checked_sub(1) {
                Some(left) => *reached = left,
                None if pool.raw().settings.manual => {}
                None => pool.raw_mut().advance_clock(dt),
            });
        });
        let (pools, reached) = &mut *guard;
        pools.for_each_mut(skips, &mut |pool| {
            *reached += 1;
            if !pool.raw().settings.manual {
                released += pool.tick(dt);
            }
        });
        guard.disarm();
        released + self.settle_all()
    }

    #[track_caller]
    fn clear_all(&mut self) {
        self.for_each_mut(SKIP_NONE, &mut |pool| {
            if !pool.raw().settings.manual {
                pool.raw_mut().release_all();
            }
        });
        self.settle_all();
    }

    #[track_caller]
    fn trace_all(&mut self, is_on: bool) {
        self.for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().set_tracing(is_on));
    }

    #[track_caller]
    fn trim_all(&mut self) {
        self.for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().trim());
    }

    #[track_caller]
    fn trim_all_unused(&mut self) {
        self.for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().trim_unused());
    }

    #[track_caller]
    fn configure_all(&mut self, config: &RegistryConfig, base: Base) -> Result<(), RegistryError> {
        configure::configure(self, config, base)
    }

    #[track_caller]
    fn load_all(&mut self, max_objects: usize) -> Progress {
        let mut loading = Loading::of(max_objects);
        self.for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().load(&mut loading));
        loading.progress
    }
}
