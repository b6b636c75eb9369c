//! The typed entry points for spawning from a prefab, and for releasing in a pool that has prefabs.
//!
//! Like the plain ones in `inline.rs`, each has a short path for the common case, and passes every
//! other case on to the [`RawPool`](super::RawPool).

use super::Pool;
use super::inline::{Initialiser, Start};
use super::ledger::column::Column;
use super::ledger::ended::Cause;
use super::prefab::PrefabId;
use super::prefab::source::{Provenance, Source};
use super::raw::objects::Objects;
use super::raw::spawn::{Eviction, Vacancy};
use super::raw::trace::Site;
use crate::error::SpawnError;
use crate::handle::Handle;
use crate::object::poolable::{FromTemplate, Poolable};
use crate::util::guard::OnUnwind;

impl<T: Poolable> Pool<T> {
    /// Spawns an object of `prefab`. `children` is the number of children that have already been
    /// spawned for it.
    #[inline(always)]
    pub(super) fn enter_from(
        &mut self,
        prefab: PrefabId<()>,
        children: usize,
        site: Site,
        eviction: Eviction,
        init: impl Initialiser<T>,
    ) -> Result<Handle<T>, SpawnError> {
        let Some(vacancy) = self.ready_vacancy_from(prefab, children) else {
            return self.enter_generally_from(prefab, children, site, eviction, init);
        };
        let live = self.len();
        self.initialise_from(vacancy, prefab.index, init);
        let (raw, slot) = (&mut self.raw, vacancy.handle.index());
        raw.ledger.slots.count_one_more(live);
        raw.ledger.columns.membership.record(slot, Source::Prefab(prefab.index));
        if raw.fast_path.has_columns {
            raw.ledger.columns.record(slot, Provenance::PLAIN, raw.fast_path.deadline);
        }
        Ok(vacancy.handle.cast())
    }

    #[inline(never)]
    fn enter_generally_from(
        &mut self,
        prefab: PrefabId<()>,
        children: usize,
        site: Site,
        eviction: Eviction,
        init: impl Initialiser<T>,
    ) -> Result<Handle<T>, SpawnError> {
        let vacancy = self.erased_mut().prepare_spawn_from(prefab, children, eviction)?;
        self.initialise_from(vacancy, prefab.index, init);
        self.erased_mut().finish_spawn(vacancy, Source::Prefab(prefab.index), site);
        Ok(vacancy.handle.cast())
    }

    #[inline(always)]
    fn initialise_from(&mut self, vacancy: Vacancy, prefab: usize, init: impl Initialiser<T>) {
        let mut pool =
            OnUnwind::new(&mut *self, |pool| pool.erased_out_of_line().abandon_spawn(vacancy));
        pool.raw.objects.copy_template(vacancy.cell, prefab);
        pool.disarm();
        self.initialise(vacancy, Start::AsItIs, init);
    }

    /// The handle and cell for the next spawn, if the short path can be used. The pool and the
    /// prefab must be below their `max_live`, the spawn must set no new `peak_live`, and a free
    /// slot and an idle object of `prefab` must be ready.
    ///
    /// This function moves the idle object into the returned cell. In an in-place pool, the
    /// function also marks the slot as occupied. A panic in the spawn frees the slot again.
    #[inline(always)]
    fn ready_vacancy_from(&mut self, prefab: PrefabId<()>, children: usize) -> Option<Vacancy> {
        let (live, raw, source) = (self.len(), &mut self.raw, Source::Prefab(prefab.index));
        let is_ready = live < raw.fast_path.prefabs_spawn_below
            && raw.catalogue.spawnable(prefab)?.children.len() == children
            && !raw.is_exhausted(source)
            && raw.stock.idle_of(source, live) > 0;
        if !is_ready {
            return None;
        }
        let vacancy = if T::__IN_PLACE {
            let slots = &mut raw.ledger.slots.in_place;
            let cell = slots.lowest_free().filter(|&cell| cell < raw.objects.cells.len())?;
            Vacancy { handle: slots.occupy_lowest(cell), cell }
        } else {
            Vacancy { handle: raw.objects.handles.get(live)?.cast(), cell: live }
        };
        if self.only_counts_idle() {
            self.raw.stock.take_set_aside(prefab.index);
        } else {
            self.raw.stock.fetch_idle(&mut self.raw.objects, source, vacancy.cell, live);
        }
        Some(vacancy)
    }

    /// Whether a spawn or a release only has to update the stock's counts of idle objects. Every
    /// idle object must suit every prefab, so that none has to move to another cell. An in-place
    /// pool must also have no *shelves* (linked lists of idle objects) to update.
    #[inline(always)]
    fn only_counts_idle(&self) -> bool {
        T::__ARE_IDLE_ALIKE && !(T::__IN_PLACE && self.raw.stock.has_open_shelves())
    }

    /// Releases the live `handle`, which is at `position`.
    pub(super) fn leave_with_prefabs(&mut self, handle: Handle<()>, position: usize, cause: Cause)
    where
        T: FromTemplate,
    {
        if T::__OWNS || !self.raw.fast_path.can_leave_shortly(handle) {
            return self.leave_typed(handle, position, cause);
        }
        self.leave_shortly(handle, position, Objects::reset_directly);
    }

    /// Releases the live `handle` by the short path. The caller must have checked
    /// `FastPath::can_leave_shortly`.
    ///
    /// `reset` gets the cell and the source of the released object, and must reset that object. If
    /// any idle object can serve any prefab (`__ARE_IDLE_ALIKE`), the object gets the type's
    /// ordinary reset instead, and `reset` is not called.
    #[inline(always)]
    pub(super) fn leave_shortly(
        &mut self,
        handle: Handle<()>,
        position: usize,
        reset: impl FnOnce(&mut Objects<T>, usize, Source),
    ) {
        let (raw, slot) = (&mut self.raw, handle.index());
        let source = raw.ledger.columns.membership.take(slot);
        if raw.fast_path.has_columns {
            raw.ledger.columns.timers.forget(slot);
            raw.ledger.columns.spawn_order.forget(slot);
        }
        raw.counts.released += 1;

        let cell = if T::__IN_PLACE { position } else { raw.ledger.slots.live() - 1 };
        let mut pool = OnUnwind::new(&mut *self, |pool| pool.erased_out_of_line().drop_cell(cell));
        let raw = &mut pool.raw;
        let object = raw.objects.end_life(&mut raw.ledger.slots, handle, position);
        object.__on_release();
        if T::__ARE_IDLE_ALIKE {
            object.__reset_at_release();
        } else {
            reset(&mut raw.objects, cell, source);
        }
        pool.disarm();

        if self.only_counts_idle() {
            self.raw.stock.set_aside(source);
        } else {
            self.raw.stock.make_idle(&mut self.raw.objects, source, cell);
        }
    }
}
