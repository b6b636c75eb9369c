//! The one way in: every spawn goes through [`Pool::enter`].

use alloc::format;
use alloc::string::ToString;

use super::Pool;
use super::release::Exit;
use crate::handle::MAX_SLOTS;
use crate::parts::prefabs::Source;
use crate::type_name::ShortName;
use crate::unwind::OnUnwind;
use crate::{Handle, Poolable, SpawnError};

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
        let oldest = self.spawn_order.first().filter(|_| self.is_full())?;
        Some(self.handles()[self.slots.position_of_slot(oldest)])
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.len() >= self.settings.live_limit()
    }

    /// Begins a life. `init` sees the live objects and the new one.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        source: Source,
        eviction: Eviction,
        init: impl FnOnce(&[T], &mut T),
    ) -> Result<Handle<T>, SpawnError> {
        let is_routine = source == Source::Plain && self.len() < self.routine_below;
        match self.slots.upcoming() {
            Some(handle) if is_routine && self.len() < self.objects.len() => {
                self.begin_life(handle, init, |_| {});
                Ok(handle)
            }
            _ => self.enter_with_extras(source, eviction, init),
        }
    }

    #[inline(never)]
    fn enter_with_extras(
        &mut self,
        source: Source,
        eviction: Eviction,
        init: impl FnOnce(&[T], &mut T),
    ) -> Result<Handle<T>, SpawnError> {
        let is_ready = source == Source::Plain && !self.is_full() && self.idle_of(source) > 0;
        let handle = match self.slots.upcoming() {
            Some(handle) if is_ready => handle,
            _ => self.stage(source, eviction).inspect_err(|_| self.counts.rejected += 1)?,
        };
        if let Source::Prefab(index) = source {
            self.copy_template(index);
        }
        self.begin_life(handle, init, |pool| pool.finish_entering(handle, source));
        Ok(handle)
    }

    /// Initialises the object right behind the live ones, runs `finish`, and makes it live.
    #[inline(always)]
    fn begin_life(
        &mut self,
        handle: Handle<T>,
        init: impl FnOnce(&[T], &mut T),
        finish: impl FnOnce(&mut Self),
    ) {
        let position = self.len();
        let mut guard = OnUnwind::new(self, Self::abandon_spawn);
        let (live, idle) = guard.objects.split_at_mut(position);
        let object = &mut idle[0];
        object.__set_handle(handle);
        init(live, object);
        object.__on_spawn();
        finish(&mut guard);
        guard.disarm();
        self.slots.occupy(position);
    }

    fn copy_template(&mut self, index: usize) {
        let mut guard = OnUnwind::new(self, Self::abandon_spawn);
        let Self { objects, slots, prefabs, .. } = &mut *guard;
        prefabs.shelves()[index].copy_template(&mut objects[slots.live()]);
        guard.disarm();
    }

    /// Puts an idle object of `source` right behind the live ones, and finds its handle.
    fn stage(&mut self, source: Source, eviction: Eviction) -> Result<Handle<T>, SpawnError> {
        if matches!(source, Source::Prefab(index) if self.prefabs.shelves()[index].is_full()) {
            return Err(SpawnError::Full);
        }
        let victim = self.would_recycle().filter(|_| eviction == Eviction::Allowed);
        if self.is_full() && victim.is_none() {
            return Err(SpawnError::Full);
        }

        let reuses = self.idle_of(source) > 0
            || victim.is_some_and(|victim| self.prefabs.source_of(victim.slot()) == source);
        if !reuses {
            if !self.can_build(source) {
                return Err(SpawnError::Empty);
            }
            self.make_room(source, 1).map_err(|_| SpawnError::Full)?;
        }

        if let Some(victim) = victim {
            let exit = if reuses { Exit::BeforeReuse } else { Exit::Release };
            self.leave_with_extras(victim, self.slots.position_of_slot(victim.slot()), exit);
        }
        let handle = self.slots.provide_upcoming().ok_or(SpawnError::Full)?;
        if !reuses {
            self.build_idle(source);
            self.counts.misses += 1;
        }
        self.move_idle_to(self.len(), source);
        Ok(handle)
    }

    #[inline]
    fn finish_entering(&mut self, handle: Handle<T>, source: Source) {
        let position = self.len();
        if let Some(hook) = &mut self.on_spawn {
            hook(&mut self.objects[position]);
        }

        // No user code runs from here on.
        if let Some(lifetime) = self.settings.lifetime {
            self.timers.start(handle.slot(), lifetime);
        }
        if self.settings.recycles() {
            self.spawn_order.push(handle.slot());
        }
        if let Source::Prefab(index) = source {
            self.prefabs.track(handle.slot(), index);
        }
        self.note_peak(position + 1);
    }

    #[cold]
    fn abandon_spawn(&mut self) {
        // The initialiser may have copied the handle somewhere, so no later object may have it.
        self.slots.skip_upcoming();
        self.drop_first_idle();
    }

    #[cold]
    #[track_caller]
    pub(super) fn cannot_spawn(&self, error: SpawnError, source: Source, instead: &str) -> ! {
        let full_prefab = match source {
            Source::Prefab(index) => self.prefabs.shelves().get(index).filter(|it| it.is_full()),
            Source::Plain => None,
        };
        let cause = match (error, full_prefab, self.settings.max_live) {
            (SpawnError::Full, Some(shelf), _) => format!(
                "the prefab {:?} is full (max_live = {}); raise its `max_live`",
                shelf.prefab.name.as_deref().unwrap_or("(unnamed)"),
                shelf.live(),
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
