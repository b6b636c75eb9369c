//! The one way in: every life begins in [`Pool::initialise`].

use super::Pool;
use super::fast_path::{FastPath, Work};
use super::hooks::Hook;
use crate::ledger::Ledger;
use crate::prefab::Source;
use crate::util::OnUnwind;
use crate::{Cause, Handle, Poolable, SpawnError};

/// Whether a spawn may recycle the oldest object.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Eviction {
    Allowed,
    Forbidden,
}

impl<T: Poolable> Pool<T> {
    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.len() >= self.settings.live_limit()
    }

    /// Whether this is a prefab that is at its own `max_live`.
    pub(super) fn is_exhausted(&self, source: Source) -> bool {
        source.prefab().is_some_and(|index| {
            let live = self.ledger.columns.membership.live_of(index);
            self.sources.prefab(index).max_live.is_some_and(|max_live| live >= max_live)
        })
    }

    /// Begins a life. `init` sees its handle, the live objects and the new one.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        source: Source,
        eviction: Eviction,
        init: impl FnOnce(Handle<T>, &[T], &mut T),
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

    /// Begins as many plain lives as can stay inline, up to `most`. Returns how many that was.
    #[inline]
    pub(super) fn enter_run(&mut self, most: usize, init: &mut impl FnMut(usize, &mut T)) -> usize {
        let FastPath { slots_spawn_below, columns_spawn_below, deadline, .. } = self.fast_path;
        let first = self.len();
        let count = (slots_spawn_below.max(columns_spawn_below).saturating_sub(first))
            .min(self.ledger.slots.future_handles().len())
            .min(self.stock.needed_idle(first))
            .min(most);

        // Never disarmed: the columns learn of the lives afterwards, each in a loop of its own.
        let mut pool = OnUnwind::new(self, |pool| {
            let Ledger { slots, columns, .. } = &mut pool.ledger;
            columns.record_run(slots.live_handles()[first..].iter().map(|it| it.index()), deadline);
        });
        for index in 0..count {
            let handle = pool.ledger.slots.future_handles()[0];
            pool.enter_inline(handle, |_, _, object| init(index, object));
        }
        count
    }

    /// The upcoming handle, if it needs no new slot and a plain object is at hand.
    #[inline(always)]
    fn ready_handle(&self) -> Option<Handle<T>> {
        self.ledger.slots.upcoming().filter(|_| self.stock.needed_idle(self.len()) > 0)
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
    fn enter_inline(&mut self, handle: Handle<T>, init: impl FnOnce(Handle<T>, &[T], &mut T)) {
        let position = self.len();
        self.initialise(handle, |_, live, object| {
            init(handle, live, object);
            object.__on_spawn();
        });
        self.ledger.slots.occupy(position);
    }

    #[inline(never)]
    fn enter_generally(
        &mut self,
        source: Source,
        eviction: Eviction,
        init: impl FnOnce(Handle<T>, &[T], &mut T),
    ) -> Result<Handle<T>, SpawnError> {
        let handle = match self.ready_handle() {
            Some(handle) if source == Source::Plain && !self.is_full() => handle,
            _ => self.prepare(source, eviction).inspect_err(|_| self.counts.rejected += 1)?,
        };
        if let Source::Prefab(index) = source {
            self.copy_template(index);
        }
        self.begin(handle, source, init);
        Ok(handle)
    }

    /// Gives the object right behind the live ones a life, under the upcoming `handle`.
    #[inline]
    pub(super) fn begin(
        &mut self,
        handle: Handle<T>,
        source: Source,
        init: impl FnOnce(Handle<T>, &[T], &mut T),
    ) {
        self.initialise(handle, |on_spawn, live, object| {
            init(handle, live, object);
            object.__on_spawn();
            on_spawn.run(object);
        });
        self.ledger.slots.occupy(self.len());
        self.ledger.columns.record(handle.index(), source, self.fast_path.deadline);
        self.note_peak();
    }

    /// Evicts if need be, puts an idle object of `source` right behind the live ones, and finds its
    /// handle.
    fn prepare(&mut self, source: Source, eviction: Eviction) -> Result<Handle<T>, SpawnError> {
        let victim = self.choose_victim(source, eviction)?;
        let is_stocked = self.is_stocked(source, victim);
        if !is_stocked {
            self.prepare_to_build(source)?;
        }
        // An idle object is about to be taken, which makes up for the victim.
        self.evict(victim, if is_stocked { usize::MAX } else { self.settings.idle_limit() });
        let handle = self.ledger.provide_upcoming().ok_or(SpawnError::Full)?;
        self.bring(source, is_stocked);
        Ok(handle)
    }

    /// Like [`Self::prepare`], for a plain object that the caller has, perhaps with its handle.
    pub(super) fn admit(&mut self, promised: Option<Handle<T>>) -> Result<Handle<T>, SpawnError> {
        let victim = self.choose_victim(Source::Plain, Eviction::Allowed)?;
        self.evict(victim, self.settings.idle_limit());
        promised.into_iter().for_each(|handle| self.ledger.slots.make_upcoming(handle));
        self.ledger.provide_upcoming().ok_or(SpawnError::Full)
    }

    /// The object that has to leave before one of `source` can enter, if any.
    pub(super) fn choose_victim(
        &self,
        source: Source,
        eviction: Eviction,
    ) -> Result<Option<Handle<T>>, SpawnError> {
        let victim = self.would_recycle().filter(|_| eviction == Eviction::Allowed);
        let is_refused = self.is_exhausted(source) || (self.is_full() && victim.is_none());
        if is_refused { Err(SpawnError::Full) } else { Ok(victim) }
    }

    /// Whether an object of `source` is idle, or will be once the `victim` has left.
    pub(super) fn is_stocked(&self, source: Source, victim: Option<Handle<T>>) -> bool {
        let frees_one = |victim| !self.settings.watched && self.ledger.source_of(victim) == source;
        self.idle_of(source) > 0 || victim.is_some_and(frees_one)
    }

    fn evict(&mut self, victim: Option<Handle<T>>, max_idle: usize) {
        if let Some(victim) = victim {
            let position = self.ledger.slots.position_of_slot(victim.index());
            self.leave_generally(victim, position, Cause::Evicted, max_idle);
        }
    }

    pub(super) fn prepare_to_build(&mut self, source: Source) -> Result<(), SpawnError> {
        if !self.sources.can_build(source) {
            return Err(SpawnError::Empty);
        }
        self.make_room(source, 1).map_err(|_| SpawnError::Full)
    }

    /// Has an object of `source` right behind the live ones.
    pub(super) fn bring(&mut self, source: Source, is_stocked: bool) {
        if !is_stocked {
            self.build_idle(source);
            self.counts.misses += 1;
        }
        self.stock.bring_idle(source, self.len());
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
}
