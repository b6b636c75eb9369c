//! Keeping every cell of an `in_place` pool filled, up to the last live one. A packed pool has no
//! gaps, so none of this does anything there.

use super::RawPool;
use crate::pool::stock::Removal;

impl RawPool {
    /// Adds fillers until there are so many cells.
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
            // Only a head start.
            let _ = self.stock.reserve(self.stock.capacity);
            self.refresh_fast_path();
        }
    }

    /// Goes back to the fastest path, if only fillers had closed that and they are gone.
    pub(super) fn close_unneeded_shelves(&mut self) {
        if self.is_in_place() && !self.settings.watched && self.catalogue.len() == 0 {
            self.stock.close_shelves_unless_filled();
            self.refresh_fast_path();
        }
    }

    #[inline]
    fn is_last_cell_live(&self) -> bool {
        self.ledger.slots.in_place.is_live(self.stock.cells().wrapping_sub(1))
    }

    /// A removal moves the last cell's object into the gap, so this comes before it.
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

    /// Like [`Self::drop_cell`], but it moves no other object.
    pub(super) fn replace_with_filler(&mut self, cell: usize) {
        self.counts.dropped += 1;
        // Building the filler may panic, so the old object counts as the filler until that has succeeded.
        self.open_shelves();
        self.stock.demote(cell);
        self.objects.push_filler();
        self.objects.discard(Removal(cell));
    }

    /// Follows the building of an object, which can take a filler's place. A watched pool keeps one,
    /// so that a drain need not build it.
    pub(super) fn balance_fillers(&mut self) {
        let wanted = usize::from(self.is_in_place() && self.settings.watched);
        if self.stock.fillers() < wanted {
            self.add_filler();
        } else if self.stock.fillers() > wanted {
            self.drop_filler();
        }
    }

    /// Drops as many fillers as the live objects allow.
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
