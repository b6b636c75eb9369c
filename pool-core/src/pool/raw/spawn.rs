//! The general path of a spawn or an insert, which works in any pool. This file has every step but
//! `Pool::set_up`, which needs the object type and is in `pool/inline.rs`.
//!
//! A spawn first prepares a *vacancy*: a handle, and a cell with an object in it. In a full pool
//! that recycles, this evicts the oldest object, the *victim*. The caller then initialises the
//! object, and `finish_spawn` makes it live.

use alloc::format;
use alloc::string::{String, ToString};

use super::RawPool;
use super::trace::Site;
use crate::error::SpawnError;
use crate::handle::{Handle, MAX_SLOTS};
use crate::pool::ledger::ended::Cause;
use crate::pool::prefab::source::Source;
use crate::pool::stock::Removal;
use crate::util::guard::OnUnwind;
use crate::util::vec::REACH_IN_BYTES;

/// `insert_at` grows a pool that has a `max_live` to at most `2 * max_live + SPARE_SLOTS` slots.
/// The slots beyond `max_live` are for a handle that was made by another pool, such as a game
/// server's. That pool may have a higher `max_live`, or may have added slots to replace those whose
/// generations ran out.
const SPARE_SLOTS: usize = 64;

/// Roughly how many bytes of bookkeeping a slot needs when every feature is in use.
const BYTES_PER_SLOT: usize = 64;

/// Whether a spawn may recycle the oldest object.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Eviction {
    Allowed,
    Forbidden,
}

/// The handle and the cell of a life that is about to begin.
#[derive(Clone, Copy)]
pub(crate) struct Vacancy {
    pub(crate) handle: Handle<()>,
    pub(crate) cell: usize,
}

impl<O: ?Sized> RawPool<O> {
    /// Whether `source` is a prefab that has reached its own `max_live`.
    #[inline]
    pub(crate) fn is_exhausted(&self, source: Source) -> bool {
        source.prefab().is_some_and(|index| {
            let live = || self.ledger.columns.membership.live_of(index);
            self.catalogue.entry(index).max_live.is_some_and(|max_live| live() >= max_live)
        })
    }
}

impl RawPool {
    /// Prepares a vacancy that holds an object of `source`, evicting another object if necessary.
    #[inline]
    pub(crate) fn prepare_spawn(
        &mut self,
        source: Source,
        eviction: Eviction,
    ) -> Result<Vacancy, SpawnError> {
        let is_ready = !self.is_full() && !self.is_exhausted(source) && self.idle_of(source) > 0;
        if is_ready && self.ledger.slots.free() > 0 {
            let handle = self.ledger.slots.upcoming(&self.objects);
            let (cell, live) = (self.ledger.slots.position_for(handle), self.live());
            if cell < self.stock.cells() {
                self.stock.fetch_idle(&mut self.objects, source, cell, live);
                return Ok(Vacancy { handle, cell });
            }
        }
        self.make_vacancy(source, eviction)
    }

    #[inline]
    fn is_full(&self) -> bool {
        self.live() >= self.settings.live_limit()
    }

    /// Calls [`Self::prepare_spawn`] for a plain object. The constant `source` lets the compiler
    /// leave out the work for prefabs.
    #[inline(never)]
    pub(crate) fn prepare_plain_spawn(
        &mut self,
        eviction: Eviction,
    ) -> Result<Vacancy, SpawnError> {
        self.prepare_spawn(Source::Plain, eviction)
    }

    /// The slow part of `prepare_spawn`, for a spawn that needs an eviction, a new object or a new
    /// slot.
    #[inline(never)]
    fn make_vacancy(&mut self, source: Source, eviction: Eviction) -> Result<Vacancy, SpawnError> {
        let victim = self.choose_victim(source, eviction)?;
        let is_stocked = self.is_stocked(source, victim);
        if !is_stocked {
            self.make_room_to_build(source)?;
        }
        let idle = self.idle();
        // If this spawn will take an idle object, the victim may become idle even beyond
        // `max_idle`, because the spawn brings the count back down. Otherwise the pool could drop
        // the very object that the spawn is about to reuse.
        self.evict(victim, if is_stocked { usize::MAX } else { self.settings.idle_limit() });
        let mut pool = OnUnwind::new(self, |pool| pool.drop_unfetched(source, idle));
        let vacancy = pool.vacancy_for(None);
        if let Ok(vacancy) = vacancy {
            pool.build_unless(is_stocked, source);
            pool.fetch(source, vacancy.cell);
        }
        pool.disarm();
        vacancy
    }

    /// Cleans up after a panic in a spawn. The spawn may have added an idle object of `source`, by
    /// evicting or building one, and not yet taken it. If that left the pool over `max_idle`, this
    /// drops one such object. `idle` is the number of objects that were idle before the spawn.
    #[cold]
    fn drop_unfetched(&mut self, source: Source, idle: usize) {
        if self.idle() > idle.max(self.settings.idle_limit()) {
            self.drop_idle(source, 1);
        }
    }

    /// Like [`Self::prepare_spawn`], for an object that the caller supplies. The caller may also
    /// ask for a `wanted` handle. The returned flag says whether the vacancy's cell already holds
    /// an object, which the caller must drop.
    pub(crate) fn prepare_insert(
        &mut self,
        wanted: Option<Handle<()>>,
    ) -> Result<(Vacancy, bool), SpawnError> {
        let victim = match wanted {
            Some(handle) => self.victim_in_slot(handle)?,
            None => self.choose_victim(Source::Plain, Eviction::Allowed)?,
        };
        if !self.is_stocked(Source::Plain, victim) {
            self.make_room(1).map_err(|_| self.reject(SpawnError::Full))?;
        }
        if let Some(handle) = wanted.filter(|it| it.index() >= self.ledger.slots.count()) {
            self.add_slots(handle.index() + 1).map_err(|_| self.reject(SpawnError::Full))?;
        }
        self.evict(victim, self.settings.idle_limit());
        let vacancy = self.vacancy_for(wanted)?;
        if self.idle_of(Source::Plain) == 0 {
            return Ok((vacancy, self.stock.promote(vacancy.cell)));
        }
        self.fetch(Source::Plain, vacancy.cell);
        self.counts.dropped += 1;
        Ok((vacancy, true))
    }

    /// Checks that `handle` can be made live. If an earlier life still has its slot, this returns
    /// that life's handle, which must be evicted first.
    fn victim_in_slot(&mut self, handle: Handle<()>) -> Result<Option<Handle<()>>, SpawnError> {
        let (slots, slot) = (&self.ledger.slots, handle.index());
        if handle.dangles() {
            return Err(SpawnError::StaleHandle);
        } else if handle.tag() != slots.tag() {
            return Err(SpawnError::ForeignHandle);
        }
        if slot < slots.count() {
            let own = slots.handle_of(slot).ok_or(SpawnError::StaleHandle)?;
            let is_live = slots.position(own).is_some();
            if handle.generation() < own.generation() + u32::from(is_live) {
                return Err(SpawnError::StaleHandle);
            } else if is_live {
                return Ok(Some(own));
            }
        } else if handle.generation() < slots.first_generation {
            return Err(SpawnError::StaleHandle);
        } else if slot >= self.reachable_slots() {
            return Err(self.reject(SpawnError::Full));
        }
        if self.is_full() { Err(self.reject(SpawnError::Full)) } else { Ok(None) }
    }

    /// How many slots `insert_at` may grow the pool to. The limit is needed because a handle may
    /// come from a network, and name a slot so high that the pool would run out of memory. The
    /// limit does not depend on how many slots the pool has now. If it did, a series of ever higher
    /// handles could raise it step by step.
    fn reachable_slots(&self) -> usize {
        if self.settings.max_live.is_some() {
            return 2 * self.settings.live_limit() + SPARE_SLOTS;
        }
        let filler = if self.is_in_place() { self.pooled().size } else { 0 };
        2 * self.stock.capacity + REACH_IN_BYTES / (BYTES_PER_SLOT + filler)
    }

    /// Lends out a plain object, which `try_spawn_with` then moves out of the `Vec` to initialise.
    /// The initialiser may still fail and cancel that spawn, so this evicts nothing yet. If
    /// `needs_handle` is set, this also returns the *promised* handle, which the object will have
    /// if the spawn succeeds.
    pub(crate) fn lend_idle(
        &mut self,
        needs_handle: bool,
    ) -> Result<(Removal, Option<Handle<()>>), SpawnError> {
        self.choose_victim(Source::Plain, Eviction::Allowed)?;
        let is_stocked = self.idle_of(Source::Plain) > 0;
        if !is_stocked {
            self.make_room_to_build(Source::Plain)?;
        }
        let promised = needs_handle.then(|| self.vacancy_for(None)).transpose()?;
        let idle = self.idle();
        let mut pool = OnUnwind::new(&mut *self, |pool| pool.drop_unfetched(Source::Plain, idle));
        pool.build_unless(is_stocked, Source::Plain);
        pool.prepare_removal();
        pool.disarm();
        let cell = if self.is_in_place() { self.stock.cells() - 1 } else { self.live() };
        self.fetch(Source::Plain, cell);
        self.counts.lent += 1;
        Ok((self.stock.remove(&mut self.objects, cell), promised.map(|it| it.handle)))
    }

    /// Prepares the vacancy for an object that was [lent](Self::lend_idle) out, evicting another
    /// object if necessary. The vacancy has the `promised` handle, or the pool's next handle if
    /// none was promised.
    pub(crate) fn keep_promise(
        &mut self,
        promised: Option<Handle<()>>,
    ) -> Result<Vacancy, SpawnError> {
        self.evict(self.would_recycle(), self.settings.idle_limit());
        self.vacancy_for(promised)
    }

    /// Skips the handle that was promised to a cancelled spawn. The initialiser may have copied
    /// that handle somewhere, so no later object may get it.
    pub(crate) fn break_promise(&mut self, promised: Option<Handle<()>>) {
        if let Some(handle) = promised {
            self.ledger.slots.skip(&mut self.objects, handle);
        }
    }

    /// Moves the object that has just been pushed onto the `Vec` into the vacancy's cell.
    pub(crate) fn fill(&mut self, vacancy: Vacancy) {
        self.stock.add_at(&mut self.objects, vacancy.cell);
    }

    /// Calls [`Self::finish_spawn`] for a plain object, without inlining it into every spawn.
    #[inline(never)]
    pub(crate) fn finish_plain_spawn(&mut self, vacancy: Vacancy, site: Site) {
        self.finish_spawn(vacancy, Source::Plain, site);
    }

    /// Runs the builder's spawn hook, and makes the initialised object live.
    #[inline(always)]
    pub(crate) fn finish_spawn(&mut self, vacancy: Vacancy, source: Source, site: Site) {
        if self.recipe.has_spawn_hook {
            let mut pool = OnUnwind::new(&mut *self, |pool| pool.abandon_spawn(vacancy));
            pool.objects.run_spawn_hook(vacancy.cell);
            pool.disarm();
        }
        self.ledger.slots.occupy(vacancy.handle);
        let provenance = self.catalogue.current(source);
        self.ledger.columns.record(vacancy.handle.index(), provenance, self.fast_path.deadline);
        self.note_origin(vacancy.handle, site);
        self.note_peak();
    }

    /// Cleans up after a panic during initialisation: it drops the object, and makes sure that no
    /// later object gets the vacancy's handle.
    #[cold]
    pub(crate) fn abandon_spawn(&mut self, vacancy: Vacancy) {
        self.break_promise(Some(vacancy.handle));
        self.drop_cell(vacancy.cell);
    }

    #[cold]
    pub(crate) fn reject(&mut self, error: SpawnError) -> SpawnError {
        self.counts.rejected += 1;
        error
    }

    /// Rejects a spawn because the pool or the prefab is full, and counts which of them it was.
    #[cold]
    fn reject_as_full(&mut self, source: Source) -> SpawnError {
        if let Some(index) = source.prefab().filter(|_| self.is_exhausted(source)) {
            self.catalogue.entry_mut(index).counts.rejected += 1;
            self.counts.rejected_by_prefabs += 1;
        }
        self.reject(SpawnError::Full)
    }

    #[inline]
    pub(crate) fn would_recycle(&self) -> Option<Handle<()>> {
        let oldest = self.ledger.columns.spawn_order.oldest().filter(|_| self.is_full())?;
        Some(self.ledger.slots.occupant(oldest).0)
    }

    /// The object that must be evicted before one of `source` can be spawned, if any. It fails if
    /// the pool or the prefab is full and no eviction can help.
    #[inline(always)]
    pub(super) fn choose_victim(
        &mut self,
        source: Source,
        eviction: Eviction,
    ) -> Result<Option<Handle<()>>, SpawnError> {
        let victim = self.would_recycle().filter(|_| eviction == Eviction::Allowed);
        let is_refused = self.is_exhausted(source) || (self.is_full() && victim.is_none());
        if is_refused { Err(self.reject_as_full(source)) } else { Ok(victim) }
    }

    /// Whether an object of `source` is idle, or will be once the `victim` has been evicted.
    #[inline(always)]
    fn is_stocked(&self, source: Source, victim: Option<Handle<()>>) -> bool {
        let frees_one = |victim| {
            !self.settings.watched
                && self.ledger.provenance_of(victim) == self.catalogue.current(source)
        };
        self.idle_of(source) > 0 || victim.is_some_and(frees_one)
    }

    #[inline]
    fn evict(&mut self, victim: Option<Handle<()>>, max_idle: usize) {
        if let Some(victim) = victim {
            let position = self.ledger.slots.occupant(victim.index()).1;
            self.counts.evicted += 1;
            self.leave_within(max_idle, victim, position, Cause::Evicted);
        }
    }

    fn make_room_to_build(&mut self, source: Source) -> Result<(), SpawnError> {
        if !self.can_build(source) {
            return Err(self.reject(SpawnError::Empty));
        }
        self.make_room(1).map_err(|_| self.reject(SpawnError::Full))
    }

    /// The vacancy for the `wanted` handle, whose slot must be free. With `None`, it uses the
    /// pool's next handle.
    #[inline(always)]
    fn vacancy_for(&mut self, wanted: Option<Handle<()>>) -> Result<Vacancy, SpawnError> {
        let handle = match wanted {
            Some(handle) => {
                self.ledger.slots.make_upcoming(&mut self.objects, handle);
                wanted
            }
            None => self.ledger.provide_upcoming(&mut self.objects),
        };
        let handle = handle.ok_or_else(|| self.reject(SpawnError::Full))?;
        let cell = self.ledger.slots.position_for(handle);
        self.fill_up_to(cell);
        Ok(Vacancy { handle, cell })
    }

    #[inline]
    fn build_unless(&mut self, is_stocked: bool, source: Source) {
        if !is_stocked {
            self.build_idle(source);
            self.counts.misses += 1;
            if let Source::Prefab(index) = source {
                self.note_prefab_miss(index);
            }
        }
    }

    /// Moves an idle object of `source` into `cell`, which must not be live.
    #[inline(always)]
    fn fetch(&mut self, source: Source, cell: usize) {
        self.fill_up_to(cell + 1);
        self.stock.fetch_idle(&mut self.objects, source, cell, self.ledger.slots.live());
    }

    #[cold]
    #[track_caller]
    pub(crate) fn cannot_spawn(&self, error: SpawnError, source: Source, instead: &str) -> ! {
        panic!("{}, or call `{instead}`", self.why_not(error, source))
    }

    #[cold]
    pub(crate) fn why_not(&self, error: SpawnError, source: Source) -> String {
        let is_full = error == SpawnError::Full && self.is_exhausted(source);
        let full_prefab = source.prefab().filter(|_| is_full);
        let cause = match (error, full_prefab, self.settings.max_live) {
            (_, Some(index), _) => format!(
                "the prefab {:?} is full (max_live = {}); raise its `max_live`",
                self.catalogue.name(index).unwrap_or("(unnamed)"),
                self.catalogue.entry(index).max_live.unwrap_or_default(),
            ),
            (SpawnError::Full, None, Some(0)) => "its `max_live` is 0; raise it".into(),
            (SpawnError::Full, None, Some(max_live)) if self.live() >= max_live => format!(
                "its pool is full (max_live = {max_live}); raise `max_live`, or set \
                 `when_full = recycle_oldest`"
            ),
            (SpawnError::Full, None, _) => format!(
                "its pool cannot grow past {} live objects, because it has run out of memory or \
                 has used all {MAX_SLOTS} slots; release some objects",
                self.live(),
            ),
            _ => error.to_string(),
        };
        format!("cannot spawn a `{}`: {cause}", self.type_name())
    }
}
