//! The stock's methods for an in-place pool, where each live object stays in the cell that has its
//! slot's index.
//!
//! Every other cell holds whatever was left there: an idle object, a waiting object or a *filler*.
//! A filler is a fresh object that only plugs a gap in the `Vec`, and no count includes it.
//!
//! While all of those other objects are plain and idle, there is nothing to tell apart, so the
//! shelves stay closed. Once the shelves are open, each of those objects is on one.

use super::shelves::Shelf;
use super::{Cells, Removal, Stock};
use crate::pool::layout::in_place::InPlace;
use crate::pool::prefab::source::Source;

impl Stock {
    #[inline]
    pub(crate) fn has_open_shelves(&self) -> bool {
        self.shelves.are_open()
    }

    #[inline]
    pub(crate) fn fillers(&self) -> usize {
        self.shelves.len_of(Shelf::FILLERS)
    }

    pub(super) fn shelve_all_idle(&mut self, slots: &InPlace) {
        // Shelve the lowest cell last. That makes it the newest, and so the first to be taken.
        for cell in (0..self.cells).rev().filter(|&cell| !slots.is_live(cell)) {
            self.shelves.put(cell, Shelf::PLAIN);
        }
    }

    /// Closes the shelves if there are no fillers. The pool must not need the shelves for anything
    /// else.
    pub(crate) fn close_shelves_unless_filled(&mut self) {
        if self.fillers() == 0 {
            self.shelves.close();
        }
    }

    /// Takes the object in a free `cell` for a spawn, if the object is plain and idle. Returns
    /// whether it was.
    #[inline(always)]
    pub(crate) fn take_if_plain(&mut self, cell: usize) -> bool {
        let is_shelved = self.shelves.holds(Shelf::PLAIN, cell);
        if is_shelved {
            self.shelves.take(cell);
        }
        is_shelved || !self.shelves.are_open()
    }

    /// Like [`Self::make_idle`], for a plain object in a pool with no prefabs.
    #[inline(always)]
    pub(crate) fn put_plain(&mut self, cell: usize) {
        if self.shelves.are_open() {
            self.shelves.put(cell, Shelf::PLAIN);
        }
    }

    /// Takes an idle object of `source` off its shelf, and returns its cell. The source must have
    /// an idle object. If the cell `nearest` holds one, that one is taken, and otherwise the newest
    /// is. If the shelves are closed, `nearest` must hold an idle object.
    #[inline(always)]
    pub(crate) fn take_idle(&mut self, source: Source, nearest: usize) -> usize {
        let source = self.count_out(source);
        let shelf = Shelf::of(source);
        let newest = self.shelves.newest(shelf).filter(|_| !self.shelves.holds(shelf, nearest));
        let cell = newest.unwrap_or(nearest);
        self.shelves.take(cell);
        self.unshelved += usize::from(source != Source::Plain);
        cell
    }

    /// Takes the object that has waited longest off its shelf, and returns its cell.
    #[inline]
    pub(crate) fn take_waiting(&mut self) -> usize {
        let cell = self.oldest_waiting();
        self.shelves.take(cell);
        self.unshelved += 1;
        cell
    }

    /// Counts a filler that has just been pushed. The shelves must be open.
    pub(crate) fn add_filler(&mut self) {
        self.shelves.push_cell();
        self.shelves.put(self.cells, Shelf::FILLERS);
        self.cells += 1;
    }

    /// Counts the object in `cell` as a filler from now on. The shelves must be open. Opening them
    /// puts every object that is not live on the plain shelf. The caller may have only just opened
    /// them, so this first takes the object off any shelf that it is on.
    pub(crate) fn demote(&mut self, cell: usize) {
        self.shelves.take(cell);
        self.shelves.put(cell, Shelf::FILLERS);
        self.unshelved -= 1;
    }

    /// If `cell` holds a filler, counts it from now on as a real object that is on no shelf.
    /// Returns whether it held one.
    pub(crate) fn promote(&mut self, cell: usize) -> bool {
        let is_filler = self.shelves.holds(Shelf::FILLERS, cell);
        if is_filler {
            self.shelves.take(cell);
            self.unshelved += 1;
        }
        is_filler
    }

    /// Gives up a filler, if there is one. The last cell must not be live.
    pub(crate) fn remove_filler(&mut self) -> Option<Removal> {
        let cell = self.shelves.newest(Shelf::FILLERS)?;
        self.shelves.take(cell);
        Some(self.remove_cell(cell))
    }

    /// Gives up every object. The removals start from the last cell, so that none of them moves an
    /// object.
    pub(crate) fn remove_all(&mut self) -> impl Iterator<Item = Removal> + use<> {
        let (cells, was_open) = (core::mem::take(&mut self.cells), self.shelves.are_open());
        (self.unshelved, self.set_aside) = (0, 0);
        for tally in self.prefabs.iter_mut().chain([&mut self.plain]) {
            (tally.idle, tally.unneeded) = (0, 0);
        }
        self.shelves.close();
        if was_open {
            self.shelves.open(0, self.shelved_prefabs());
        }
        (0..cells).rev().map(Removal)
    }

    #[inline(always)]
    pub(super) fn fetch_in_place(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        source: Source,
        to: usize,
    ) {
        let cell = self.take_idle(source, to);
        self.exchange(cells, cell, to);
    }
}
