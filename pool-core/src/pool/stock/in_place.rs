//! The stock's methods for an in-place pool, where each live object stays in the cell that has its
//! slot's index.
//!
//! Every other cell holds whatever was left there: an idle object, a waiting object or a *filler*.
//! A filler is a fresh object that only plugs a gap in the `Vec`. `Stock::cells` counts fillers,
//! but `Stock::len` and the pool's statistics do not.
//!
//! The *shelves* are linked lists of the cells whose objects are not live (see `shelves.rs`). They
//! are *closed*, and take no memory, until the pool needs them. While they are closed, every object
//! is either live, or idle and stored as plain. The shelves open when the pool is watched, gets a
//! filler, or gets a prefab that needs its own shelf. A restore may open them too. While they are
//! open, every object that is not live is on a shelf, unless the pool is in the middle of working
//! on it, as in a spawn or a release.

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

    /// Closes the shelves if there are no fillers. Do not call this if the pool is watched or a
    /// prefab has its own shelf, because the pool then needs its shelves even without fillers.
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

    /// Puts the object in `cell` on the plain shelf, if the shelves are open. The object must be on
    /// no shelf. Unlike [`Self::make_idle`], this does not record when the plain source last gained
    /// an idle object. Only a pool with prefabs and a `max_idle` needs that record.
    #[inline(always)]
    pub(crate) fn put_plain(&mut self, cell: usize) {
        if self.shelves.are_open() {
            self.shelves.put(cell, Shelf::PLAIN);
        }
    }

    /// Takes an idle object of `source` off its shelf, and returns its cell. The source must have
    /// an idle object.
    ///
    /// `preferred` is the cell that suits the caller best, such as the one that a spawn is about to
    /// use, because an object that is already there need not move. If that cell holds no idle
    /// object of `source`, this takes the one that was shelved last. If the shelves are closed,
    /// this always returns `preferred`, which must then hold an idle object.
    #[inline(always)]
    pub(crate) fn take_idle(&mut self, source: Source, preferred: usize) -> usize {
        let source = self.count_out(source);
        let shelf = Shelf::of(source);
        let newest = self.shelves.newest(shelf).filter(|_| !self.shelves.holds(shelf, preferred));
        let cell = newest.unwrap_or(preferred);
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

    /// Records a new last cell, and puts it on the shelf of fillers. The caller must have just
    /// pushed a filler onto the `Vec` of objects, and the shelves must be open.
    pub(crate) fn add_filler(&mut self) {
        self.shelves.push_cell();
        self.shelves.put(self.cells, Shelf::FILLERS);
        self.cells += 1;
    }

    /// Counts the object in `cell` as a filler from now on. The shelves must be open, and the
    /// object must count as plain and idle. An object whose life has just ended counts that way.
    ///
    /// The object is normally on no shelf. But opening the shelves may have just put it on the
    /// plain shelf, so this method first takes it off.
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

    /// Stops counting a filler, if there is one, and returns the cell that the caller must remove
    /// from the `Vec`. The last cell must not be live.
    pub(crate) fn remove_filler(&mut self) -> Option<Removal> {
        let cell = self.shelves.newest(Shelf::FILLERS)?;
        self.shelves.take(cell);
        Some(self.remove_cell(cell))
    }

    /// Stops counting every object, and returns the cells that the caller must remove from the
    /// `Vec`. The last cell comes first, so that no removal moves an object.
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
