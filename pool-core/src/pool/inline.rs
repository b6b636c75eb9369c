//! The typed entry points for spawning a plain object, and for releasing any object.
//!
//! The common cases run inline here, with no function call. All others take the *general path*,
//! which calls the [`RawPool`](super::RawPool). `raw/fast_path.rs` explains how the path is chosen.
//! `pool/mod.rs` defines most of the terms, and `ledger/mod.rs` defines a *column*. In the names
//! here, to *enter* is to begin a life, and to *leave* is to end one.

use core::panic::Location;

use super::Pool;
use super::ledger::ended::Cause;
use super::prefab::source::Provenance;
use super::raw::fast_path::Work;
use super::raw::spawn::{Eviction, Vacancy};
use crate::error::SpawnError;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::util::guard::OnUnwind;

/// A function that sets up a new object. It gets the object's handle, all the pool's objects, and
/// the index of the new one.
pub(super) trait Initialiser<T>: FnOnce(Handle<T>, &mut [T], usize) {}

impl<T, F: FnOnce(Handle<T>, &mut [T], usize)> Initialiser<T> for F {}

/// Whether an object that is being spawned still needs its `#[reset(EXPR)]` values.
#[derive(Clone, Copy)]
pub(super) enum Start {
    AsNew,
    /// The object already has its values. It was inserted, copied from a template, or set up by
    /// `try_spawn_with`.
    AsItIs,
}

impl<T: Poolable> Pool<T> {
    /// Spawns a plain object.
    #[inline(always)]
    #[track_caller]
    pub(super) fn enter(
        &mut self,
        eviction: Eviction,
        init: impl Initialiser<T>,
    ) -> Result<Handle<T>, SpawnError> {
        // The two branches repeat their shared steps on purpose. That way, a spawn in a pool that
        // uses no column reads none of the pool's fields from memory twice.
        if self.len() < self.raw.fast_path.slots_spawn_below {
            if let Some(vacancy) = self.ready_vacancy(Work::Slots) {
                self.enter_inline(vacancy, init);
                return Ok(vacancy.handle.cast());
            }
        } else if self.len() < self.raw.fast_path.columns_spawn_below || self.evict_inline(eviction)
        {
            if let Some(vacancy) = self.ready_vacancy(Work::Columns) {
                self.enter_inline(vacancy, init);
                let (slot, deadline) = (vacancy.handle.index(), self.raw.fast_path.deadline);
                self.raw.ledger.columns.record(slot, Provenance::PLAIN, deadline);
                return Ok(vacancy.handle.cast());
            }
        }
        self.enter_generally(eviction, init)
    }

    /// The handle and cell for the next spawn, if a free slot and a plain idle object are ready. In
    /// an in-place pool, this method also marks the slot as occupied. If the spawn then panics,
    /// `initialise` frees the slot.
    ///
    /// This also returns `None` if the spawn would leave fewer objects idle than at any time since
    /// the last `trim_unused`. `trim_unused` uses the lowest idle count to decide how many objects
    /// to drop, and only the general path records a new low.
    #[inline(always)]
    fn ready_vacancy(&mut self, work: Work) -> Option<Vacancy> {
        let (live, raw) = (self.len(), &mut self.raw);
        if live >= raw.stock.recent_demand() {
            return None;
        }
        if !T::__IN_PLACE {
            return Some(Vacancy { handle: raw.objects.handles.get(live)?.cast(), cell: live });
        }
        let cell = raw.ledger.slots.in_place.lowest_free()?;
        let is_ready = cell < raw.objects.cells.len()
            && (work == Work::Slots || raw.stock.take_if_plain(cell));
        if !is_ready {
            return None;
        }
        Some(Vacancy { handle: raw.ledger.slots.in_place.occupy_lowest(cell), cell })
    }

    /// Evicts the oldest object, if the pool is full and the release can be done inline. Returns
    /// whether it did.
    #[inline(always)]
    fn evict_inline(&mut self, eviction: Eviction) -> bool {
        let Some(slot) = self.raw.fast_path.slot_to_evict(&self.raw.ledger, eviction) else {
            return false;
        };
        let (victim, position) = self.occupant(slot);
        let raw = &mut self.raw;
        if raw.fast_path.work_to_release(victim) != Work::Columns {
            return false;
        }
        raw.counts.evicted += 1;
        raw.ledger.columns.forget(slot);
        self.leave_inline(victim, position, Work::Columns);
        true
    }

    #[inline(always)]
    pub(super) fn enter_inline(&mut self, vacancy: Vacancy, init: impl Initialiser<T>) {
        let live = self.len();
        self.initialise(vacancy, Start::AsNew, init);
        self.raw.ledger.slots.count_one_more(live);
    }

    #[inline(never)]
    #[track_caller]
    fn enter_generally(
        &mut self,
        eviction: Eviction,
        init: impl Initialiser<T>,
    ) -> Result<Handle<T>, SpawnError> {
        let vacancy = self.erased_mut().prepare_plain_spawn(eviction)?;
        self.initialise(vacancy, Start::AsNew, init);
        self.erased_mut().finish_plain_spawn(vacancy, Location::caller());
        Ok(vacancy.handle.cast())
    }

    /// Calls [`Self::set_up`], and abandons the spawn if that panics.
    #[inline(always)]
    pub(super) fn initialise(&mut self, vacancy: Vacancy, start: Start, init: impl Initialiser<T>) {
        let mut pool = OnUnwind::new(self, |pool| pool.erased_out_of_line().abandon_spawn(vacancy));
        Self::set_up(&mut pool.raw.objects.cells, vacancy, start, init);
        pool.disarm();
    }

    /// Sets up the object in the vacancy's cell. It evaluates the `#[reset(EXPR)]` fields if
    /// `start` is `AsNew`, gives the object its handle, and runs `init` and then the type's spawn
    /// hook. Every spawn goes through here.
    #[inline(always)]
    pub(super) fn set_up(
        cells: &mut [T],
        vacancy: Vacancy,
        start: Start,
        init: impl Initialiser<T>,
    ) {
        let (object, handle) = (&mut cells[vacancy.cell], vacancy.handle.cast());
        if let Start::AsNew = start {
            object.__reset_at_spawn();
        }
        object.__set_handle(handle);
        init(handle, cells, vacancy.cell);
        cells[vacancy.cell].__on_spawn();
    }

    /// Releases the live `handle`, which is at `position`.
    #[inline(always)]
    pub(super) fn leave(&mut self, handle: Handle<T>, position: usize, cause: Cause) {
        // The two inline arms repeat their shared steps on purpose. That way, a release in a pool
        // that uses no column reads none of the pool's fields from memory twice.
        let untyped = handle.cast();
        match self.raw.fast_path.work_to_release(untyped) {
            Work::Slots => self.leave_inline(untyped, position, Work::Slots),
            Work::Columns => {
                self.raw.ledger.columns.forget(if T::__IN_PLACE {
                    position
                } else {
                    untyped.index()
                });
                self.leave_inline(untyped, position, Work::Columns);
            }
            Work::General => {
                if T::__ARE_IDLE_ALIKE && self.raw.fast_path.can_leave_shortly(untyped) {
                    return self.leave_shortly(untyped, position, |_, _, _| {});
                }
                (self.raw.objects.leave)(self, untyped, position, cause);
            }
        }
    }

    pub(super) fn leave_erased(&mut self, handle: Handle<()>, position: usize, cause: Cause) {
        self.erased_mut().leave(handle, position, cause);
    }

    #[inline(never)]
    pub(super) fn leave_typed(&mut self, handle: Handle<()>, position: usize, cause: Cause) {
        self.raw.leave_within(self.raw.settings.idle_limit(), handle, position, cause);
    }

    /// Finishes an inline release. The caller must already have cleared the slot from any columns.
    #[inline(always)]
    pub(super) fn leave_inline(&mut self, handle: Handle<()>, position: usize, work: Work) {
        self.raw.counts.released += 1;
        let mut pool = OnUnwind::new(self, |pool| {
            let cell = if T::__IN_PLACE { position } else { pool.len() };
            pool.erased_out_of_line().drop_cell(cell);
        });
        let raw = &mut pool.raw;
        let object = raw.objects.end_life(&mut raw.ledger.slots, handle, position);
        object.__on_release();
        object.__reset_at_release();
        pool.disarm();
        if T::__IN_PLACE && work == Work::Columns {
            self.raw.stock.put_plain(position);
        }
    }

    /// The handle of a live slot, and its position.
    #[inline(always)]
    pub(super) fn occupant(&self, slot: usize) -> (Handle<()>, usize) {
        let position =
            if T::__IN_PLACE { slot } else { self.raw.ledger.slots.packed.position_of_slot(slot) };
        (self.handle_at(position).cast(), position)
    }

    /// The handle of the live object at `position`.
    #[inline(always)]
    pub(super) fn handle_at(&self, position: usize) -> Handle<T> {
        if T::__IN_PLACE {
            self.raw.ledger.slots.in_place.handles()[position].cast()
        } else {
            self.raw.objects.handles[position]
        }
    }

    /// The position of the handle's object, if the handle is live. Unlike `Slots::position`, this
    /// chooses the layout at compile time.
    #[inline(always)]
    pub(super) fn position(&self, handle: Handle<T>) -> Option<usize> {
        let slots = &self.raw.ledger.slots;
        if T::__IN_PLACE {
            slots.in_place.contains(handle.cast()).then_some(handle.index())
        } else {
            slots
                .packed
                .candidate_position(handle.cast())
                .filter(|&position| position < slots.live())
        }
    }
}
