//! Overwriting a pool's objects with those of a snapshot, reusing the buffers that the objects
//! already have.
//!
//! There are four steps, which are the same in both layouts:
//!
//! 1. Each life that exists in both the pool and the snapshot keeps its object.
//! 2. The other objects are reset, and become idle.
//! 3. Each saved life that has no object yet takes an idle one, or a new one. Every object moves to
//!    the cell that the layout gives its life.
//! 4. The saved values are copied in.
//!
//! Step 1 has to compare handles in only three cases: the type has `transient` fields; the pool has
//! had prefabs, or holds objects of a removed prefab; or the snapshot and the pool have different
//! layouts. Otherwise any object can take any life. A faster path then leaves alone each cell that
//! is live in both the pool and the snapshot, and does steps 2 and 3 only for the other lives.
//!
//! Steps 2 to 4 run user code, which may panic. The clean-up after a panic needs the ledger's slots
//! intact in order to end every life, so no step may change them. The caller copies the snapshot's
//! ledger into the pool after the last step.

use alloc::vec::Vec;
use core::mem;

use super::RawPool;
use crate::handle::Handle;
use crate::pool::layout::in_place::{WORD, slots_of};
use crate::pool::prefab::source::{Provenance, Source};
use crate::pool::snapshot::raw::RawSnapshot;
use crate::util::guard::OnUnwind;

/// A pool together with the objects of a snapshot, with their type erased.
pub(crate) trait Restoring {
    fn pool(&mut self) -> &mut RawPool;
    /// Overwrites the object in `cell` with the saved object at `index`. A snapshot numbers its
    /// live objects first, and then its waiting ones.
    fn copy(&mut self, cell: usize, index: usize);
    /// Copies the snapshot's live objects over the pool's, which must already be in their final
    /// cells.
    fn copy_live(&mut self);
    /// Gives a packed pool the snapshot's list of handles.
    fn copy_handles(&mut self);
    /// Pushes a clone of the saved object at `index`.
    fn push_clone(&mut self, index: usize);
}

/// The pool's index for each of a snapshot's prefabs, or `None` for one that is gone.
pub(super) type PrefabMap<'a> = &'a dyn Fn(usize) -> Option<usize>;

/// Copies the snapshot's objects into the cells where the snapshot's ledger expects them. If user
/// code panics, the pool is left with no objects.
pub(super) fn overwrite(target: &mut dyn Restoring, saved: &RawSnapshot, prefabs: PrefabMap<'_>) {
    let pool = target.pool();
    let (own_slots, saved_slots) = (&pool.ledger.slots, &saved.ledger.slots);
    let is_same_layout = own_slots.is_in_place() == saved_slots.is_in_place();
    let is_all_plain = pool.ledger.is_all_plain();
    let are_interchangeable = is_same_layout && is_all_plain && !pool.pooled().has_transient;

    // If the stock's shelves (the lists of cells that `pool/stock` explains) may be needed later,
    // open them now. Opening them asks the ledger which cells are live, and the ledger's answer
    // will be wrong once the steps below have begun.
    let may_need_fillers = own_slots.is_in_place()
        && (!is_same_layout
            || !is_all_plain
            || saved_slots.in_place.last_live(saved_slots.count()) >= Some(pool.stock.cells()));
    if may_need_fillers || !saved.ledger.waiting.is_empty() {
        pool.open_shelves();
    }

    let (in_use, claims) = (pool.live(), mem::take(&mut pool.scratch.claims));
    let mut overwrite = Overwrite { target, saved, prefabs, in_use, claims };
    let mut guard = OnUnwind::new(&mut overwrite, |it| it.target.pool().drop_everything());
    if are_interchangeable {
        guard.match_by_position();
    } else {
        guard.match_by_handle();
    }
    guard.target.copy_live();
    guard.restore_waiting();
    guard.disarm();

    overwrite.target.copy_handles();
    overwrite.claims.clear();
    overwrite.target.pool().scratch.claims = overwrite.claims;
}

struct Overwrite<'a> {
    target: &'a mut dyn Restoring,
    saved: &'a RawSnapshot,
    prefabs: PrefabMap<'a>,
    /// How many objects are neither idle nor waiting. In a packed pool they fill the first cells.
    in_use: usize,
    claims: Claims,
}

impl Overwrite<'_> {
    /// Steps 1 to 3, for a pool in which any object can take any life.
    fn match_by_position(&mut self) {
        while let Some((cell, _, provenance)) = self.recall_waiting() {
            self.put_away(cell, provenance);
        }
        let saved = &self.saved.ledger.slots;
        let word_count = saved.count().max(self.target.pool().ledger.slots.count()).div_ceil(WORD);

        // Make idle the objects in the cells that are live in the pool but not in the snapshot.
        // Start from the last cell, so that a packed pool does not have to move any of them.
        let mut words = (0..word_count).rev();
        while let Some((word, mut ending)) =
            self.target.pool().ledger.slots.next_word_not_in(saved, &mut words)
        {
            while let Some(bit) = ending.checked_ilog2() {
                ending ^= 1 << bit;
                self.put_away(word * WORD + bit as usize, Provenance::PLAIN);
            }
        }

        let mut words = 0..word_count;
        while let Some((word, returning)) =
            saved.next_word_not_in(&self.target.pool().ledger.slots, &mut words)
        {
            for cell in slots_of(word, returning) {
                let handle = saved.handle_at(cell, &self.saved.handles);
                let index = self.saved.index_of(handle).expect("the life is in the snapshot");
                self.bring_to(cell, index, Source::Plain);
            }
        }
    }

    /// Steps 1 to 3, for any pool.
    fn match_by_handle(&mut self) {
        self.claims.start(self.saved, self.target.pool());
        while let Some((cell, handle, provenance)) = self.recall_waiting() {
            self.keep_or_put_away(cell, handle, provenance);
        }

        // Visit the live objects from last to first. When a packed pool makes an object idle, it
        // fills the gap from a later cell, so it only moves objects that were already visited.
        let mut end = usize::MAX;
        while let Some(cell) = self.target.pool().ledger.slots.last_position_before(end) {
            let pool = self.target.pool();
            let handle = pool.ledger.slots.handle_at(cell, &pool.objects);
            let provenance = pool.ledger.provenance_of(handle);
            self.keep_or_put_away(cell, handle, provenance);
            end = cell;
        }

        let is_in_place = self.target.pool().is_in_place();
        for (index, handle) in self.saved.live_handles().enumerate() {
            let source = self.source_of(self.saved.ledger.provenance_of(handle));
            self.bring_to(if is_in_place { handle.index() } else { index }, index, source);
        }
    }

    /// Steps 3 and 4 for the snapshot's waiting objects, which go back on their shelf in order.
    fn restore_waiting(&mut self) {
        let waiting = self.saved.ledger.waiting.iter();
        for (index, entry) in (self.saved.ledger.slots.live()..).zip(waiting) {
            let cell = match self.claims.cell_of(index) {
                Some(cell) => cell,
                None => self.take_object(index, self.source_of(entry.provenance), None),
            };
            self.target.copy(cell, index);
            let (cell, pool) = (self.stop_using(cell), self.target.pool());
            pool.stock.make_wait(&mut pool.objects, cell);
        }
    }

    /// This pool's source for a saved life.
    fn source_of(&self, saved: Provenance) -> Source {
        saved.renumbered(self.prefabs).source
    }

    /// Takes the object that has waited longest, and counts it as in use. Returns its cell, its
    /// handle and its provenance, which says which template built it.
    fn recall_waiting(&mut self) -> Option<(usize, Handle<()>, Provenance)> {
        let (cell, entry) = self.target.pool().recall_waiting(self.in_use)?;
        self.in_use += 1;
        Some((cell, entry.handle, entry.provenance))
    }

    /// Lets the object in `cell` keep its life, if the snapshot has that life from the same source.
    /// Otherwise [`Self::put_away`] makes the object idle or drops it.
    fn keep_or_put_away(&mut self, cell: usize, handle: Handle<()>, provenance: Provenance) {
        match self.claims.find_unclaimed(self.saved, handle) {
            Some((index, saved)) if self.source_of(saved) == provenance.source => {
                self.claims.claim(index, cell);
            }
            _ => self.put_away(cell, provenance),
        }
    }

    /// Makes the object in `cell` idle. The object is dropped instead if it is outdated, which
    /// means that the template that built it is no longer current.
    fn put_away(&mut self, cell: usize, provenance: Provenance) {
        let (cell, pool) = (self.stop_using(cell), self.target.pool());
        if !pool.catalogue.is_outdated(provenance) {
            pool.objects.reset(cell, provenance.source);
            pool.stock.make_idle(&mut pool.objects, provenance.source, cell);
        } else if pool.is_in_place() {
            pool.replace_with_filler(cell);
        } else {
            pool.drop_cell(cell);
        }
    }

    /// Stops counting the object in `cell` as in use. A packed pool moves the object, so this
    /// returns the cell that it ends up in.
    fn stop_using(&mut self, cell: usize) -> usize {
        self.in_use -= 1;
        if self.target.pool().is_in_place() {
            return cell;
        }
        self.exchange(cell, self.in_use);
        self.in_use
    }

    /// Moves the object for the saved life at `index` into `cell`. If the life kept no object in
    /// step 1, it takes an idle or new object of `source`.
    #[inline]
    fn bring_to(&mut self, cell: usize, index: usize, source: Source) {
        let from = match self.claims.cell_of(index) {
            Some(own) => own,
            None => self.take_object(index, source, Some(cell)),
        };
        if from != cell {
            self.target.pool().fill_up_to(cell + 1);
            self.exchange(from, cell);
        }
    }

    /// Takes an idle or new object of `source` for the saved life at `index`, counts it as in use,
    /// and returns its cell. An `in_place` pool prefers the object that is already in the `wanted`
    /// cell.
    fn take_object(&mut self, index: usize, source: Source, wanted: Option<usize>) -> usize {
        let pool = self.target.pool();
        pool.fill_up_to(wanted.unwrap_or(0));
        if pool.stock.idle_of(source, self.in_use) == 0 {
            // If memory has run out, the push below fails as any `Vec`'s would.
            let _ = pool.make_room(1);
            // A snapshot holds no usable value for a `transient` field, so an object that has such
            // a field is built instead of cloned.
            if pool.pooled().has_transient && pool.can_build(source) {
                pool.build_idle(source);
            } else {
                // Normally the code below takes this very clone, so the clone needs no reset. But
                // if the stock keeps the idle objects of several sources together, that code may
                // take another object and leave the clone idle. The clone must then be reset.
                let is_taken_at_once = !pool.stock.mixes_sources();
                self.target.push_clone(index);
                self.target.pool().adopt(source, is_taken_at_once);
            }
        }
        let RawPool { stock, objects, ledger, .. } = self.target.pool();
        let cell = if ledger.slots.is_in_place() {
            let cell = stock.take_idle(source, wanted.unwrap_or(usize::MAX));
            stock.note_need(source, self.in_use + 1);
            cell
        } else {
            stock.fetch_idle(objects, source, self.in_use, self.in_use);
            self.in_use
        };
        self.in_use += 1;
        cell
    }

    /// Swaps the object in `cell`, which is in use, with whatever is in `other`.
    fn exchange(&mut self, cell: usize, other: usize) {
        if cell != other {
            let pool = self.target.pool();
            pool.stock.exchange(&mut pool.objects, cell, other);
            self.claims.follow_swap(cell, other);
        }
    }
}

/// Records which of the pool's objects is kept for which saved life. It maps cells to the
/// snapshot's indices, and back. A pool keeps an empty `Claims` between restores, so that later
/// restores reuse its memory.
#[derive(Default)]
pub(super) struct Claims {
    cell_of_index: Vec<u32>,
    index_in_cell: Vec<u32>,
    /// The snapshot's waiting objects, as positions in its queue, sorted by their handles.
    waiting: Vec<u32>,
}

impl Claims {
    const NONE: u32 = u32::MAX;

    fn start(&mut self, saved: &RawSnapshot, pool: &RawPool) {
        // Reserve the pool's whole capacity, so that these lists grow only when the pool does.
        let (capacity, waiting) =
            (pool.stock.cells_for(pool.stock.capacity), &saved.ledger.waiting);
        self.cell_of_index.reserve(capacity);
        self.index_in_cell.reserve(capacity);
        self.waiting.reserve(waiting.capacity());

        self.cell_of_index.resize(saved.object_count(), Self::NONE);
        self.index_in_cell.resize(pool.stock.cells(), Self::NONE);
        self.waiting.extend(0..waiting.len() as u32);
        self.waiting.sort_unstable_by_key(|&position| waiting[position as usize].handle);
    }

    pub(super) fn shrink_to(&mut self, cells: usize) {
        self.cell_of_index.shrink_to(cells);
        self.index_in_cell.shrink_to(cells);
        self.waiting.shrink_to(cells);
    }

    fn clear(&mut self) {
        self.cell_of_index.clear();
        self.index_in_cell.clear();
        self.waiting.clear();
    }

    /// The index and provenance of the saved life that has this handle. Returns `None` if there is
    /// no such life, or if it already has an object.
    fn find_unclaimed(
        &self,
        saved: &RawSnapshot,
        handle: Handle<()>,
    ) -> Option<(usize, Provenance)> {
        let ledger = &saved.ledger;
        let live = saved.index_of(handle).map(|index| (index, ledger.provenance_of(handle)));
        let waiting = || {
            let handle_at = |&position: &u32| ledger.waiting[position as usize].handle;
            let found = self.waiting.binary_search_by_key(&handle, handle_at).ok()?;
            let position = self.waiting[found] as usize;
            Some((ledger.slots.live() + position, ledger.waiting[position].provenance))
        };
        live.or_else(waiting).filter(|&(index, _)| self.cell_of(index).is_none())
    }

    fn claim(&mut self, index: usize, cell: usize) {
        if cell >= self.index_in_cell.len() {
            self.index_in_cell.resize(cell + 1, Self::NONE);
        }
        self.cell_of_index[index] = cell as u32;
        self.index_in_cell[cell] = index as u32;
    }

    fn cell_of(&self, index: usize) -> Option<usize> {
        self.cell_of_index.get(index).filter(|&&cell| cell != Self::NONE).map(|&cell| cell as usize)
    }

    /// Updates the map after the objects in two cells have been swapped.
    fn follow_swap(&mut self, a: usize, b: usize) {
        let [in_a, in_b] = [a, b].map(|cell| {
            self.index_in_cell.get_mut(cell).map_or(Self::NONE, |it| mem::replace(it, Self::NONE))
        });
        for (index, cell) in [(in_a, b), (in_b, a)] {
            if index != Self::NONE {
                self.claim(index as usize, cell);
            }
        }
    }
}

impl RawPool {
    /// Ends every life and drops every object. This is the clean-up after a panic in a restore,
    /// when it is not known which objects have been overwritten.
    #[cold]
    fn drop_everything(&mut self) {
        self.counts.released += self.live() as u64;
        self.counts.dropped += self.stock.len() as u64;
        self.ledger.end_all_lives(&mut self.objects);
        while self.pop_waiting().is_some() {}
        self.stock.remove_all().for_each(|removal| self.objects.discard(removal));
    }
}
