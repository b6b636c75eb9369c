//! Adding and dropping the fillers of an `in_place` pool.
//!
//! A live object of such a pool must stay at its index, and a `Vec` cannot have holes. Suppose that
//! cells 0 and 2 are live, and the object in cell 1 is dropped. Cell 1 then gets a *filler*: a
//! fresh object that only holds the place. A filler is not live, idle or waiting, and the pool's
//! stats leave it out. A packed pool has no gaps, so it never gets a filler.

use super::RawPool;
use crate::pool::stock::Removal;

impl RawPool {
    /// Adds fillers until the pool has at least `cells` cells.
    #[inline]
    pub(super) fn fill_up_to(&mut self, cells: usize) {
        while self.stock.cells() < cells {
            self.add_filler();
        }
    }

    #[cold]
    fn add_filler(&mut self) {
        self.open_shelves();
        self.objects.push_filler();
        self.stock.add_filler();
    }

    pub(super) fn open_shelves(&mut self) {
        if !self.stock.has_open_shelves() {
            self.stock.open_shelves(&self.ledger.slots);
            // A failure is harmless here, because the shelves also grow on demand.
            let _ = self.stock.reserve(self.stock.capacity);
            self.refresh_fast_path();
        }
    }

    /// Closes the shelves of an `in_place` pool if it has no fillers, is not watched, and has no
    /// prefab with a shelf of its own. The *shelves* are the stock's lists of cells that are not
    /// live (see `pool/stock/mod.rs`). Closed shelves need no updating, so spawns and releases are
    /// faster.
    pub(super) fn close_unneeded_shelves(&mut self) {
        if self.is_in_place() && !self.settings.watched && self.stock.shelved_prefabs() == 0 {
            self.stock.close_shelves_unless_filled();
            self.refresh_fast_path();
        }
    }

    #[inline]
    fn is_last_cell_live(&self) -> bool {
        self.ledger.slots.in_place.is_live(self.stock.cells().wrapping_sub(1))
    }

    /// Call this before removing an object. A removal moves the last cell's object into the gap,
    /// and a live object must not move. So if the last cell is live, this pushes a filler, and the
    /// removal moves the filler instead.
    #[inline]
    pub(super) fn prepare_removal(&mut self) {
        if self.is_last_cell_live() {
            self.add_filler();
        }
    }

    /// Drops an object that is not live, and that is on no shelf.
    #[cold]
    pub(crate) fn drop_cell(&mut self, cell: usize) {
        if self.is_last_cell_live() {
            return self.replace_with_filler(cell);
        }
        self.counts.dropped += 1;
        let removal = self.stock.remove(&mut self.objects, cell);
        self.objects.discard(removal);
    }

    /// Like [`Self::drop_cell`], but it puts a filler in the cell, so that no other object moves.
    /// The pool must be `in_place`.
    pub(super) fn replace_with_filler(&mut self, cell: usize) {
        self.counts.dropped += 1;
        // Building a filler may panic, so the stock is told first that `cell` holds a filler. After
        // a panic, the old object stays in the cell and serves as that filler.
        self.open_shelves();
        self.stock.demote(cell);
        self.objects.push_filler();
        self.objects.discard(Removal(cell));
    }

    /// Drops one filler, if there is one to spare. Call this after adding an idle object, which can
    /// take that filler's cell.
    ///
    /// A watched `in_place` pool keeps one filler, and builds it here if it has none. A drain can
    /// then move a waiting object out of the `Vec` without building a filler for the gap.
    pub(super) fn balance_fillers(&mut self) {
        let wanted = usize::from(self.is_in_place() && self.settings.watched);
        if self.stock.fillers() < wanted {
            self.add_filler();
        } else if self.stock.fillers() > wanted {
            self.drop_filler();
        }
    }

    /// Drops fillers until none is left or the last cell is live, except that a watched pool keeps
    /// one. Then closes the shelves if nothing needs them.
    pub(crate) fn drop_spare_fillers(&mut self) {
        while self.stock.fillers() > usize::from(self.settings.watched) && !self.is_last_cell_live()
        {
            self.drop_filler();
        }
        self.close_unneeded_shelves();
    }

    fn drop_filler(&mut self) {
        if let Some(removal) = self.stock.remove_filler() {
            self.objects.discard(removal);
        }
    }
}
