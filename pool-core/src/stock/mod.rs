//! What each of a pool's objects is there for. The stock only moves them: it builds none, resets none
//! and drops none.
//!
//! They are all in one `Vec`, whose places are called *cells*:
//!
//! ```text
//! [ live | plain and idle | on shelves: the waiting ones, and each prefab's idle ones ]
//! ```
//!
//! How many are live is for the ledger to say, so calls that need it take it as `live`. An object is
//! initialised and reset right behind the live ones, where it counts as plain and idle.

mod recency;
mod shelves;

use alloc::vec::Vec;

use self::recency::Recency;
use self::shelves::{Shelf, Shelves};
use crate::prefab::Source;
use crate::util::Reserved;

/// The objects, of whatever type.
pub(crate) trait Cells {
    fn swap(&mut self, a: usize, b: usize);
}

#[derive(Default)]
pub(crate) struct Stock {
    len: usize,
    /// How many objects are live, or plain and idle.
    unshelved: usize,
    shelves: Shelves,
    recency: Recency,
    /// The fewest objects that have been idle since the last `trim_unused`, counting those stocked
    /// since as idle all along: of the plain ones, and of each prefab's.
    unneeded_plain: usize,
    unneeded_of_prefab: Vec<usize>,
    /// How many objects the pool can own before anything has to grow.
    pub(crate) capacity: usize,
}

impl Stock {
    pub(crate) fn open_shelves(&mut self) {
        self.shelves.open(self.len, self.unneeded_of_prefab.len());
    }

    pub(crate) fn add_prefab(&mut self) {
        self.recency.add_prefab();
        self.unneeded_of_prefab.push(0);
        self.open_shelves();
    }

    /// Every object, wherever it is.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn idle(&self, live: usize) -> usize {
        self.len - live - self.shelves.len_of(Shelf::WAITING)
    }

    #[inline]
    pub(crate) fn idle_of(&self, source: Source, live: usize) -> usize {
        match source {
            Source::Plain => self.unshelved - live,
            Source::Prefab(prefab) => self.shelves.len_of(Shelf::of_prefab(prefab)),
        }
    }

    /// Up to how many objects can be live on the plain ones that have been needed since the last
    /// `trim_unused`. A spawn below that has nothing to note.
    #[inline]
    pub(crate) fn recent_demand(&self) -> usize {
        self.unshelved - self.unneeded_plain
    }

    #[inline]
    pub(crate) fn unneeded(&mut self, source: Source) -> &mut usize {
        match source {
            Source::Plain => &mut self.unneeded_plain,
            Source::Prefab(prefab) => &mut self.unneeded_of_prefab[prefab],
        }
    }

    /// Notes that the first `in_use` objects are not idle.
    #[inline]
    pub(crate) fn note_need(&mut self, source: Source, in_use: usize) {
        let idle = self.idle_of(source, in_use);
        *self.unneeded(source) = idle.min(*self.unneeded(source));
    }

    /// Has an idle object of `source` right behind the live ones. There must be one.
    #[inline]
    pub(crate) fn fetch_idle(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        source: Source,
        live: usize,
    ) {
        if let Source::Prefab(prefab) = source {
            let newest = self.shelves.newest(Shelf::of_prefab(prefab));
            self.unshelve(cells, newest.expect("the prefab has an idle object"), live);
        }
        self.note_need(source, live + 1);
    }

    /// Counts the object in an unshelved `cell` among the idle objects of `source`.
    #[inline]
    pub(crate) fn make_idle(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        source: Source,
        cell: usize,
    ) {
        self.recency.touch(source);
        if let Source::Prefab(prefab) = source {
            self.shelve(cells, cell, Shelf::of_prefab(prefab));
        }
    }

    /// Of the other sources that have idle objects, the one that gained its last longest ago. An
    /// object of `source` is right behind the live ones.
    pub(crate) fn stalest_beside(
        &mut self,
        source: Source,
        live: usize,
        with_plain: bool,
    ) -> Option<Source> {
        self.recency.touch(source);
        let has_idle = |other| match other {
            Source::Plain => with_plain && self.unshelved > live + 1,
            Source::Prefab(prefab) => self.shelves.len_of(Shelf::of_prefab(prefab)) > 0,
        };
        self.recency.stalest(|other| other == source || has_idle(other)).filter(|&it| it != source)
    }

    /// Makes the object in an unshelved `cell` wait.
    #[inline]
    pub(crate) fn make_wait(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize) {
        self.shelve(cells, cell, Shelf::WAITING);
    }

    /// Makes the `count` objects right behind the live ones wait. They and the idle ones keep their order.
    pub(crate) fn make_all_wait(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        live: usize,
        count: usize,
    ) {
        if count > 0 {
            self.open_shelves();
            (live..live + count).for_each(|cell| self.shelves.put(cell, Shelf::WAITING));
            self.unshelved -= count;
            (live..self.unshelved).for_each(|cell| self.exchange(cells, cell + count, cell));
        }
    }

    /// The cells of the waiting objects, oldest first.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = usize> {
        self.shelves.oldest_first(Shelf::WAITING)
    }

    /// Has the object that has waited longest in the unshelved cell `to`.
    pub(crate) fn recall_waiting(&mut self, cells: &mut (impl Cells + ?Sized), to: usize) {
        self.unshelve(cells, self.oldest_waiting(), to);
    }

    #[inline]
    fn oldest_waiting(&self) -> usize {
        self.shelves.oldest(Shelf::WAITING).expect("an object waits")
    }

    /// Counts an object that has just been pushed, and makes it the last plain one. Returns its cell.
    #[inline]
    pub(crate) fn add(&mut self, cells: &mut (impl Cells + ?Sized)) -> usize {
        self.shelves.push_cell();
        self.len += 1;
        self.unshelved += 1;
        self.exchange(cells, self.len - 1, self.unshelved - 1);
        self.unshelved - 1
    }

    /// Like [`Self::add`], into the unshelved cell `to`.
    #[inline]
    pub(crate) fn add_at(&mut self, cells: &mut (impl Cells + ?Sized), to: usize) {
        let cell = self.add(cells);
        self.exchange(cells, cell, to);
    }

    /// Gives up the object in an unshelved `cell`.
    #[inline]
    pub(crate) fn remove(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize) -> Removal {
        self.unshelved -= 1;
        if self.unshelved + 1 == self.len {
            return self.remove_cell(cell);
        }
        self.exchange(cells, cell, self.unshelved);
        self.remove_cell(self.unshelved)
    }

    /// Gives up the object that has waited longest.
    #[inline]
    pub(crate) fn remove_waiting(&mut self) -> Removal {
        let cell = self.oldest_waiting();
        self.shelves.take(cell);
        self.remove_cell(cell)
    }

    /// Gives up an idle object of `source`. There must be one.
    pub(crate) fn remove_idle(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        source: Source,
    ) -> Removal {
        *self.unneeded(source) = self.unneeded(source).saturating_sub(1);
        let Source::Prefab(prefab) = source else { return self.remove(cells, self.unshelved - 1) };
        let cell = self.shelves.newest(Shelf::of_prefab(prefab)).expect("it has an idle object");
        self.shelves.take(cell);
        self.remove_cell(cell)
    }

    #[inline]
    fn remove_cell(&mut self, cell: usize) -> Removal {
        self.len -= 1;
        self.shelves.follow(self.len, cell);
        self.shelves.pop_cell();
        Removal(cell)
    }

    #[inline]
    fn shelve(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize, shelf: Shelf) {
        self.unshelved -= 1;
        self.exchange(cells, cell, self.unshelved);
        self.shelves.put(self.unshelved, shelf);
    }

    #[inline]
    fn unshelve(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize, to: usize) {
        self.shelves.take(cell);
        self.exchange(cells, cell, self.unshelved);
        self.exchange(cells, self.unshelved, to);
        self.unshelved += 1;
    }

    /// Swaps two objects, of which the one in `cell` is on no shelf.
    #[inline]
    fn exchange(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize, other: usize) {
        if cell != other {
            self.shelves.follow(other, cell);
            cells.swap(cell, other);
        }
    }

    pub(crate) fn reserve(&mut self, capacity: usize) -> Reserved {
        self.shelves.reserve(capacity)
    }

    /// Frees the memory of dropped objects.
    pub(crate) fn shrink(&mut self) {
        self.capacity = self.capacity.min(self.len);
        self.shelves.shrink_to(self.capacity);
    }
}

/// A cell that the stock has given up, and that the caller must `swap_remove`.
#[must_use]
pub(crate) struct Removal(pub(crate) usize);
