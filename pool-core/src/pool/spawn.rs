//! The one way in: every spawn goes through [`Pool::enter`].

use alloc::format;
use alloc::string::ToString;

use super::Pool;
use super::fast_path::Work;
use super::hooks::Hook;
use crate::handle::MAX_SLOTS;
use crate::prefab::Source;
use crate::type_name::ShortName;
use crate::unwind::OnUnwind;
use crate::{Cause, Handle, Poolable, SpawnError};

/// Whether a spawn may recycle the oldest object.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Eviction {
    Allowed,
    Forbidden,
}

/// # Spawning
impl<T: Poolable> Pool<T> {
    /// Takes an idle object, or builds one, and lets `init` set it up. O(1).
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) fails.
    #[inline(always)]
    #[track_caller]
    pub fn spawn(&mut self, init: impl FnOnce(&mut T)) -> Handle<T> {
        match self.try_spawn(init) {
            Ok(handle) => handle,
            Err(error) => self.cannot_spawn(error, Source::Plain, "try_spawn"),
        }
    }

    /// Like [`spawn`](Self::spawn), for a pool that may be full or empty.
    ///
    /// # Errors
    ///
    /// If the pool is at `max_live` and does not recycle, or has neither an idle object nor a
    /// factory. Then `init` does not run, and nothing is evicted.
    #[inline(always)]
    pub fn try_spawn(&mut self, init: impl FnOnce(&mut T)) -> Result<Handle<T>, SpawnError> {
        self.enter(Source::Plain, Eviction::Allowed, |_, object| init(object))
    }

    /// The object that a spawn would evict right now: the oldest, in a full pool that recycles.
    ///
    /// A spawn that is rejected, by a prefab's own limit or for lack of stock, evicts nothing.
    #[must_use]
    pub fn would_recycle(&self) -> Option<Handle<T>> {
        let oldest = self.ledger.columns.spawn_order.oldest().filter(|_| self.is_full())?;
        Some(self.ledger.slots.occupant(oldest).0)
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.len() >= self.settings.live_limit()
    }

    /// Whether this is a prefab that is at its own `max_live`.
    fn is_exhausted(&self, source: Source) -> bool {
        source.prefab().is_some_and(|index| {
            let live = self.ledger.columns.membership.live_of(index);
            self.sources.prefab(index).max_live.is_some_and(|max_live| live >= max_live)
        })
    }

    /// Begins a life. `init` sees the live objects and the new one.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        source: Source,
        eviction: Eviction,
        init: impl FnOnce(&[T], &mut T),
    ) -> Result<Handle<T>, SpawnError> {
        // Each arm is whole, so that a pool with no columns loads nothing twice.
        if source == Source::Plain {
            if self.len() < self.fast_path.slots_spawn_below {
                if let Some(handle) = self.ready_handle() {
                    self.enter_inline(handle, init);
                    return Ok(handle);
                }
            } else if self.len() < self.fast_path.columns_spawn_below || self.evict_inline(eviction)
            {
                if let Some(handle) = self.ready_handle() {
                    self.enter_inline(handle, init);
                    self.ledger.columns.record(handle.index(), source, self.fast_path.deadline);
                    return Ok(handle);
                }
            }
        }
        self.enter_generally(source, eviction, init)
    }

    /// The upcoming handle, if it needs no new slot and a plain object is idle.
    #[inline(always)]
    fn ready_handle(&self) -> Option<Handle<T>> {
        self.ledger.slots.upcoming().filter(|_| self.len() < self.stock.objects().len())
    }

    /// Evicts the oldest object if the pool is full and that takes no call. Returns whether it did.
    #[inline(always)]
    fn evict_inline(&mut self, eviction: Eviction) -> bool {
        let is_due = eviction == Eviction::Allowed && self.len() == self.fast_path.evicts_at;
        let Some(slot) = self.ledger.columns.spawn_order.oldest().filter(|_| is_due) else {
            return false;
        };
        let (victim, position) = self.ledger.slots.occupant(slot);
        let is_inline = self.fast_path.work_to_release(victim) == Work::Columns;
        if is_inline {
            self.ledger.columns.forget(slot);
            self.leave_inline(victim, position);
        }
        is_inline
    }

    #[inline(always)]
    fn enter_inline(&mut self, handle: Handle<T>, init: impl FnOnce(&[T], &mut T)) {
        let position = self.len();
        self.initialise(handle, |_, live, object| {
            init(live, object);
            object.__on_spawn();
        });
        self.ledger.slots.occupy(position);
    }

    #[inline(never)]
    fn enter_generally(
        &mut self,
        source: Source,
        eviction: Eviction,
        init: impl FnOnce(&[T], &mut T),
    ) -> Result<Handle<T>, SpawnError> {
        let handle = match self.ready_handle() {
            Some(handle) if source == Source::Plain && !self.is_full() => handle,
            _ => self.prepare(source, eviction).inspect_err(|_| self.counts.rejected += 1)?,
        };
        if let Source::Prefab(index) = source {
            self.copy_template(index);
        }
        self.initialise(handle, |on_spawn, live, object| {
            init(live, object);
            object.__on_spawn();
            on_spawn.run(object);
        });
        self.ledger.slots.occupy(self.len());
        self.ledger.columns.record(handle.index(), source, self.fast_path.deadline);
        self.note_peak();
        Ok(handle)
    }

    /// Evicts if need be, puts an idle object of `source` right behind the live ones, and finds its
    /// handle.
    fn prepare(&mut self, source: Source, eviction: Eviction) -> Result<Handle<T>, SpawnError> {
        let victim = self.would_recycle().filter(|_| eviction == Eviction::Allowed);
        if self.is_exhausted(source) || (self.is_full() && victim.is_none()) {
            return Err(SpawnError::Full);
        }

        let frees_one = |victim| !self.settings.watched && self.ledger.source_of(victim) == source;
        let reuses = self.idle_of(source) > 0 || victim.is_some_and(frees_one);
        if !reuses {
            if !self.sources.can_build(source) {
                return Err(SpawnError::Empty);
            }
            self.make_room(source, 1).map_err(|_| SpawnError::Full)?;
        }

        if let Some(victim) = victim {
            // An idle object is about to be taken, which makes up for this one.
            let max_idle = if reuses { usize::MAX } else { self.settings.idle_limit() };
            self.leave_generally(
                victim,
                self.ledger.slots.position_of_slot(victim.index()),
                Cause::Evicted,
                max_idle,
            );
        }
        let handle = self.ledger.provide_upcoming().ok_or(SpawnError::Full)?;
        if !reuses {
            self.build_idle(source);
            self.counts.misses += 1;
        }
        self.stock.bring_idle(source, self.len());
        Ok(handle)
    }

    fn copy_template(&mut self, index: usize) {
        let mut guard = OnUnwind::new(self, Self::abandon_spawn);
        let Self { ledger, stock, sources, .. } = &mut *guard;
        sources.copy_template(index, &mut stock.objects_mut()[ledger.slots.live()]);
        guard.disarm();
    }

    /// Gives the object right behind the live ones its handle, and runs `user_code` on it.
    #[inline(always)]
    fn initialise(
        &mut self,
        handle: Handle<T>,
        user_code: impl FnOnce(&mut Hook<T>, &[T], &mut T),
    ) {
        let mut guard = OnUnwind::new(self, Self::abandon_spawn);
        let Self { ledger, stock, hooks, .. } = &mut *guard;
        let (live, idle) = stock.objects_mut().split_at_mut(ledger.slots.live());
        let object = &mut idle[0];
        object.__set_handle(handle);
        user_code(&mut hooks.on_spawn, live, object);
        guard.disarm();
    }

    #[cold]
    fn abandon_spawn(&mut self) {
        // The initialiser may have copied the handle somewhere, so no later object may have it.
        self.ledger.slots.skip_upcoming();
        self.drop_behind_live();
    }

    #[cold]
    #[track_caller]
    pub(super) fn cannot_spawn(&self, error: SpawnError, source: Source, instead: &str) -> ! {
        let is_full = error == SpawnError::Full && self.is_exhausted(source);
        let full_prefab = source.prefab().filter(|_| is_full);
        let cause = match (error, full_prefab, self.settings.max_live) {
            (_, Some(index), _) => format!(
                "the prefab {:?} is full (max_live = {}); raise its `max_live`",
                self.sources.prefab(index).name.as_deref().unwrap_or("(unnamed)"),
                self.ledger.columns.membership.live_of(index),
            ),
            (SpawnError::Full, None, Some(0)) => "its `max_live` is 0; raise it".into(),
            (SpawnError::Full, None, Some(max_live)) if self.len() >= max_live => format!(
                "its pool is full (max_live = {max_live}); raise `max_live`, or set \
                 `when_full = recycle_oldest`"
            ),
            (SpawnError::Full, None, _) => format!(
                "its pool is full at {} objects, out of memory or of its {MAX_SLOTS} slots; \
                 release some",
                self.len(),
            ),
            _ => error.to_string(),
        };
        panic!("cannot spawn a `{}`: {cause}, or call `{instead}`", ShortName::of::<T>())
    }
}
