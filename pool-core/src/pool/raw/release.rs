//! The general path of a release, which works in any pool: it ends the life, and then makes the
//! object idle, makes it wait, or drops it.
//!
//! This file also *lends* waiting objects to a drain. A lent object is moved out of the pool's
//! `Vec` while the drain's closure has it. `pool/stock/mod.rs` explains the *shelves*, which are
//! the lists of idle and waiting objects.

use super::{Erase, RawPool};
use crate::handle::Handle;
use crate::handle::name::ShortName;
use crate::pool::ledger::ended::{Cause, ReleasedEntry};
use crate::pool::prefab::source::Source;
use crate::pool::stock::Removal;
use crate::util::guard::OnUnwind;

impl<O: Erase + ?Sized> RawPool<O> {
    /// Releases the live `handle`, which is at `position`. In a watched pool, the object then waits
    /// for a drain. In any other pool, the object is dropped if the template that it came from is
    /// no longer current. Otherwise it becomes idle if `max_idle` allows: see `keep_or_drop`.
    /// `max_idle` is an argument so that a spawn can lift the limit for the object that it evicts.
    #[inline]
    pub(crate) fn leave_within(
        &mut self,
        max_idle: usize,
        handle: Handle<()>,
        position: usize,
        cause: Cause,
    ) {
        let (provenance, is_watched) = (self.ledger.provenance_of(handle), self.settings.watched);
        let source = provenance.source;
        let cell = self.vacate(handle, position);

        let mut guard = OnUnwind::new(&mut *self, |pool| O::erase(pool).drop_cell(cell));
        let Self { objects, ledger, .. } = &mut *guard;
        objects.run_release_hooks(
            cell,
            cause,
            &mut ledger.orphans,
            (!is_watched).then_some(source),
        );
        guard.disarm();

        if is_watched {
            self.stock.make_wait(&mut self.objects, cell);
            self.ledger.waiting.push(ReleasedEntry { handle, provenance, cause });
        } else if self.catalogue.is_outdated(provenance) {
            O::erase(self).drop_cell(cell);
        } else {
            self.keep_or_drop(cell, source, max_idle);
        }
    }

    /// Takes the object that has waited longest off its shelf, and returns its cell and its record.
    /// `in_use` is the number of objects that are neither idle nor waiting. In a packed pool those
    /// fill the first cells, and the object moves to the cell right behind them.
    #[inline]
    pub(crate) fn recall_waiting(&mut self, in_use: usize) -> Option<(usize, ReleasedEntry)> {
        let entry = self.pop_waiting()?;
        Some((self.stock.recall_waiting(&mut self.objects, in_use), entry))
    }

    #[inline]
    pub(super) fn pop_waiting(&mut self) -> Option<ReleasedEntry> {
        self.ledger.waiting.pop().inspect(|_| self.counts.done_waiting += 1)
    }

    /// Ends the life of `handle`, which must be live at `position`, and returns the cell that its
    /// object ends up in.
    #[inline(always)]
    fn vacate(&mut self, handle: Handle<()>, position: usize) -> usize {
        self.ledger.columns.forget(handle.index());
        self.counts.released += 1;
        self.objects.vacate(&mut self.ledger.slots, handle, position);
        if handle.next_life().is_none() {
            self.ledger.slots.skip(&mut self.objects, handle);
        }
        self.ledger.slots.position_for(handle)
    }

    /// Makes the object in `cell` idle. If that would exceed `max_idle`, it drops this object or an
    /// idle one of another source. The object must already be reset.
    #[inline(always)]
    pub(super) fn keep_or_drop(&mut self, cell: usize, source: Source, max_idle: usize) {
        if max_idle != usize::MAX && self.idle() > max_idle {
            O::erase(self).displace_or_drop(cell, source);
        } else {
            self.stock.make_idle(&mut self.objects, source, cell);
        }
    }
}

impl RawPool {
    /// Calls [`Self::leave_within`] with the pool's own `max_idle`. This version is compiled only
    /// once.
    #[inline(never)]
    pub(crate) fn leave(&mut self, handle: Handle<()>, position: usize, cause: Cause) {
        self.leave_within(self.settings.idle_limit(), handle, position, cause);
    }

    /// Releases `handle` if it is live, and returns whether it was.
    pub(crate) fn release(&mut self, handle: Handle<()>, cause: Cause) -> bool {
        let position = self.ledger.slots.position(handle);
        position.map(|position| self.leave(handle, position, cause)).is_some()
    }

    /// Does what `Pool::release_all` does, for a host that does not know the type. The typed
    /// version exists too, because it releases inline and is several times as fast.
    pub(crate) fn release_all(&mut self) {
        if self.is_in_place() {
            let mut start = 0;
            while let Some(slot) = self.ledger.slots.in_place.first_live(start) {
                self.leave(self.ledger.slots.occupant(slot).0, slot, Cause::Cleared);
                start = slot;
            }
        }
        for position in (0..self.live()).rev() {
            self.leave(self.objects.handle_at(position), position, Cause::Cleared);
        }
    }

    /// Evicts the oldest objects of a pool that recycles, until it is within its `max_live`.
    pub(super) fn evict_surplus(&mut self) {
        while let Some(oldest) =
            self.would_recycle().filter(|_| self.live() > self.settings.live_limit())
        {
            self.counts.evicted += 1;
            self.release(oldest, Cause::Evicted);
        }
    }

    /// Ends a life without running hooks or a reset. The caller must then take the object out of
    /// the `Vec`, from the cell that the returned `Removal` names.
    pub(crate) fn detach(&mut self, handle: Handle<()>, position: usize) -> Removal {
        if position + 1 < self.stock.cells() {
            self.prepare_removal();
        }
        let cell = self.vacate(handle, position);
        self.counts.dropped += 1;
        self.stock.remove(&mut self.objects, cell)
    }

    /// Drops one object, because keeping the one in `cell` would exceed `max_idle`. If
    /// `Stock::stalest_beside` finds another source with an idle object, that object is dropped and
    /// the one in `cell` becomes idle. Otherwise the one in `cell` is dropped.
    ///
    /// Always dropping the object in `cell` would be simpler. But a prefab that is no longer used
    /// could then fill `max_idle` for ever, and no other source could keep an idle object.
    #[inline(never)]
    fn displace_or_drop(&mut self, cell: usize, source: Source) {
        match self.stock.stalest_beside(source, self.live(), self.recipe.has_factory) {
            Some(stalest) => {
                self.stock.make_idle(&mut self.objects, source, cell);
                self.drop_idle(stalest, 1);
            }
            None => self.drop_cell(cell),
        }
    }

    /// The value that [`Counts::done_waiting`](crate::pool::stats::Counts) will have once every
    /// object that is waiting now has been drained.
    pub(crate) fn end_of_drain(&self) -> u64 {
        self.counts.done_waiting + self.ledger.waiting.len() as u64
    }

    /// Lends out the object that has waited longest.
    #[inline]
    pub(crate) fn lend_waiting(&mut self) -> Option<(Removal, ReleasedEntry)> {
        self.ledger.waiting.front()?;
        self.counts.most_drained = self.counts.most_drained.max(self.ledger.waiting.len());
        self.prepare_removal();
        let entry = self.pop_waiting()?;
        self.counts.lent += 1;
        Some((self.stock.remove_waiting(), entry))
    }

    /// Updates `peak_plain`, the most plain objects that the pool has needed at once. Call this
    /// just before a lent object of `source` comes back. If that object is plain, it counts as
    /// needed along with the live and waiting ones, because no spawn could take it while it was
    /// lent.
    #[inline]
    pub(crate) fn note_absence(&mut self, source: Source) {
        let needed = self.ledger.plain_in_use() + usize::from(source == Source::Plain);
        self.counts.peak_plain = self.counts.peak_plain.max(needed);
    }

    /// Takes back a lent object as an idle one, or drops an object if that would exceed `max_idle`.
    /// The caller must already have reset the lent object and pushed it onto the `Vec`.
    #[inline]
    pub(crate) fn take_back(&mut self, source: Source) {
        self.counts.lent -= 1;
        let mut cell = self.stock.add(&mut self.objects);
        if !self.is_in_place() {
            let live = self.live();
            self.stock.exchange(&mut self.objects, cell, live);
            cell = live;
        }
        self.keep_or_drop(cell, source, self.settings.idle_limit());
    }
}

#[cold]
#[track_caller]
pub(crate) fn not_watched(pooled: ShortName) -> ! {
    panic!(
        "the pool of `{pooled}` is not watched, so no released object waits in it; put \
         `#[pool(watched)]` on the type, or call `watched()` on its builder"
    )
}
