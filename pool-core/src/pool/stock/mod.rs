//! The *stock*: it tracks whether each of a pool's objects is live, idle or waiting to be drained.
//! The stock only moves objects. It never builds, resets or drops one. To *give up* an object, the
//! stock stops counting it and returns a `Removal`, and the caller takes it out of the `Vec`.
//!
//! All the objects are in one `Vec`, whose elements are called *cells*. An object's *source* is the
//! prefab that it comes from, and the object is *plain* if it comes from none. An idle object is
//! only reused for its own source, so the stock must quickly find an idle object of any source.
//!
//! For that it has *shelves*. A shelf is a linked list of cells, so its objects need not be next to
//! each other. There is one shelf for the waiting objects, and one for each prefab's idle objects.
//! The shelves are *closed*, and take no memory, until the pool needs them. A packed pool arranges
//! its cells like this:
//!
//! ```text
//! cell        0   1   2   3   4   5   6   7   8
//!           [   live    | plain |  on shelves   ]
//!                       | idle  |
//! waiting shelf                   5 ----> 7
//! prefab 0's shelf                    6 ----> 8
//! ```
//!
//! The plain idle objects need no shelf there, because they directly follow the live ones. For the
//! other layout, see [`in_place`].
//!
//! Many types need no shelves for their prefabs. If a reset leaves none of a prefab's values in an
//! object, and the type needs no drop, then any idle object can serve any source. Such idle objects
//! are *alike*. They are all stored as plain ones, and the stock only counts how many of them are
//! *set aside* for each prefab.
//!
//! In both layouts, an object that is being initialised or reset is on no shelf, and counts as
//! plain and idle. The stock does not know how many objects are live. The ledger (`pool/ledger`)
//! does, so the methods that need that number take it as an argument.

mod in_place;
mod recency;
mod shelves;

use alloc::vec::Vec;

use self::recency::Recency;
use self::shelves::{Shelf, Shelves};
use super::layout::Slots;
use super::prefab::source::Source;
use crate::util::vec::Reserved;

/// The pool's `Vec` of objects, with their type erased.
pub(crate) trait Cells {
    fn swap(&mut self, a: usize, b: usize);
}

/// What the stock counts for one source.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// How many of a prefab's objects are idle. The plain source does not use this field.
    idle: usize,
    /// The lowest number of objects that have been idle at once since the last `trim_unused`. An
    /// idle object that is added later, by prewarming for example, raises this number as if it had
    /// been idle all along.
    unneeded: usize,
    /// The value of `Stock::gains` when the source last gained an idle object.
    gained_at: u64,
}

#[derive(Default)]
pub(crate) struct Stock {
    is_in_place: bool,
    /// Whether the idle objects of all sources are alike.
    are_alike: bool,
    cells: usize,
    /// The number of live objects plus the number of idle ones that are stored as plain. Despite
    /// the name, this includes the objects on an in-place pool's `Shelf::PLAIN`.
    unshelved: usize,
    /// How many of the idle objects that are stored as plain belong to prefabs.
    set_aside: usize,
    shelves: Shelves,
    recency: Recency,
    plain: Tally,
    prefabs: Vec<Tally>,
    /// How many times any source has gained an idle object.
    gains: u64,
    /// How many objects the pool can own before anything has to grow.
    pub(crate) capacity: usize,
}

impl Stock {
    pub(crate) fn new(is_in_place: bool, are_alike: bool) -> Self {
        Self { is_in_place, are_alike, ..Self::default() }
    }

    pub(crate) fn open_shelves(&mut self, slots: &Slots) {
        let were_open = self.shelves.are_open();
        self.shelves.open(self.cells, self.shelved_prefabs());
        if self.is_in_place && !were_open {
            self.shelve_all_idle(&slots.in_place);
        }
    }

    /// Whether idle objects of several sources may be stored together.
    pub(crate) fn mixes_sources(&self) -> bool {
        self.are_alike && !self.prefabs.is_empty()
    }

    /// How many prefabs have a shelf of their own.
    pub(crate) fn shelved_prefabs(&self) -> usize {
        if self.are_alike { 0 } else { self.prefabs.len() }
    }

    /// Extends the stock to this number of `prefabs`.
    pub(crate) fn cover_prefabs(&mut self, prefabs: usize, slots: &Slots) {
        self.prefabs.resize(prefabs, Tally::default());
        if self.shelved_prefabs() > 0 {
            self.open_shelves(slots);
        }
    }

    /// Starts or stops recording the order in which the sources last gained an idle object, which
    /// [`Self::stalest_beside`] needs. Recording that order takes time in every release, and only a
    /// pool with a `max_idle` uses it.
    pub(crate) fn keep_recency(&mut self, is_wanted: bool) {
        let gained_at = self.prefabs.iter().map(|tally| tally.gained_at);
        if is_wanted && !self.prefabs.is_empty() {
            self.recency.keep(self.plain.gained_at, gained_at);
        } else {
            self.recency = Recency::default();
        }
    }

    #[inline(always)]
    fn tally(&mut self, source: Source) -> &mut Tally {
        match source {
            Source::Plain => &mut self.plain,
            Source::Prefab(prefab) => &mut self.prefabs[prefab],
        }
    }

    /// Records that `source` loses an idle object. Returns the source that the object is stored
    /// under, which is the plain source if the idle objects are alike.
    #[inline(always)]
    fn count_out(&mut self, source: Source) -> Source {
        let Source::Prefab(prefab) = source else { return source };
        self.prefabs[prefab].idle -= 1;
        self.set_aside -= usize::from(self.are_alike);
        if self.are_alike { Source::Plain } else { source }
    }

    /// Records that `source` gains an idle object. Returns the source to store it under.
    #[inline(always)]
    fn count_in(&mut self, source: Source) -> Source {
        self.note_gain(source);
        let Source::Prefab(prefab) = source else { return source };
        self.prefabs[prefab].idle += 1;
        self.set_aside += usize::from(self.are_alike);
        if self.are_alike { Source::Plain } else { source }
    }

    #[inline(always)]
    fn note_gain(&mut self, source: Source) {
        self.stamp(source);
        self.recency.touch(source);
    }

    #[inline(always)]
    fn stamp(&mut self, source: Source) {
        self.gains += 1;
        self.tally(source).gained_at = self.gains;
    }

    /// A faster [`Self::fetch_idle`] that only updates the counts. The idle objects must be alike,
    /// and the cell for the spawn must already hold one that is on no shelf.
    #[inline(always)]
    pub(crate) fn take_set_aside(&mut self, prefab: usize) {
        let tally = &mut self.prefabs[prefab];
        tally.idle -= 1;
        if tally.idle < tally.unneeded {
            tally.unneeded = tally.idle;
        }
        self.set_aside -= 1;
    }

    /// A faster [`Self::make_idle`] that only updates the counts. The idle objects must be alike,
    /// the object must need neither a move nor a shelf, and the pool must have no `max_idle`.
    #[inline(always)]
    pub(crate) fn set_aside(&mut self, source: Source) {
        self.stamp(source);
        if let Source::Prefab(prefab) = source {
            self.prefabs[prefab].idle += 1;
            self.set_aside += 1;
        }
    }

    #[inline]
    pub(crate) fn cells(&self) -> usize {
        self.cells
    }

    /// How many objects there are, whether live, idle or waiting. Fillers, the placeholder objects
    /// in the gaps of an `in_place` pool, do not count.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.cells - self.fillers()
    }

    #[inline]
    pub(crate) fn idle(&self, live: usize) -> usize {
        self.len() - live - self.shelves.len_of(Shelf::WAITING)
    }

    #[inline]
    pub(crate) fn idle_of(&self, source: Source, live: usize) -> usize {
        match source {
            Source::Plain => self.unshelved - self.set_aside - live,
            Source::Prefab(prefab) => self.prefabs[prefab].idle,
        }
    }

    /// The most objects that have been needed at once since the last `trim_unused`. While fewer
    /// objects than this are live, a spawn cannot lower `unneeded`, so it can skip `note_need`. The
    /// number means nothing in a pool that has prefabs.
    #[inline]
    pub(crate) fn recent_demand(&self) -> usize {
        self.unshelved - self.plain.unneeded
    }

    #[inline]
    pub(crate) fn unneeded(&mut self, source: Source) -> &mut usize {
        &mut self.tally(source).unneeded
    }

    /// Lowers the `unneeded` count of `source` to the number of its objects that are idle now, if
    /// that number is smaller. `trim_unused` reads the count. `in_use` is the number of objects, of
    /// all sources, that are live or about to be.
    #[inline(always)]
    pub(crate) fn note_need(&mut self, source: Source, in_use: usize) {
        let idle = self.idle_of(source, in_use);
        *self.unneeded(source) = idle.min(*self.unneeded(source));
    }

    /// Moves an idle object of `source` into the cell `to`, for a spawn. The source must have an
    /// idle object.
    #[inline(always)]
    pub(crate) fn fetch_idle(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        source: Source,
        to: usize,
        live: usize,
    ) {
        if self.is_in_place {
            self.fetch_in_place(cells, source, to);
        } else if self.count_out(source) != Source::Plain {
            self.unshelve(cells, self.newest_idle(source), to);
        }
        self.note_need(source, live + 1);
    }

    #[inline]
    fn newest_idle(&self, source: Source) -> usize {
        self.shelves.newest(Shelf::of(source)).expect("the source has an idle object")
    }

    /// Makes the object in `cell` an idle object of `source`. The object must be on no shelf.
    #[inline(always)]
    pub(crate) fn make_idle(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        source: Source,
        cell: usize,
    ) {
        if let Source::Prefab(prefab) = self.count_in(source) {
            self.shelve(cells, cell, Shelf::of_prefab(prefab));
        } else if self.is_in_place {
            self.put_plain(cell);
        }
    }

    /// Chooses another source that can drop an idle object, to make room under `max_idle` for an
    /// object of `source` that is about to become idle. Of the sources that have idle objects, it
    /// picks the one that has gone longest without gaining one. The plain source is a candidate
    /// only if `with_plain` is set.
    ///
    /// The object that is about to become idle must be on no shelf yet. Until that object is
    /// shelved it counts as plain and idle, so `has_idle` compares with `live + 1` to leave it out.
    pub(crate) fn stalest_beside(
        &mut self,
        source: Source,
        live: usize,
        with_plain: bool,
    ) -> Option<Source> {
        self.note_gain(source);
        let has_idle = |other| match other {
            Source::Plain => with_plain && self.unshelved - self.set_aside > live + 1,
            Source::Prefab(prefab) => self.prefabs[prefab].idle > 0,
        };
        self.recency.stalest(|other| other == source || has_idle(other)).filter(|&it| it != source)
    }

    /// Puts the object in `cell` on the waiting shelf. The object must be on no shelf.
    #[inline(always)]
    pub(crate) fn make_wait(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize) {
        self.shelve(cells, cell, Shelf::WAITING);
    }

    /// The cells of the waiting objects, oldest first.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = usize> {
        self.shelves.oldest_first(Shelf::WAITING)
    }

    /// Takes the object that has waited longest off its shelf, and returns its cell. `in_use` is
    /// the number of objects that are neither idle nor waiting. In a packed pool those fill the
    /// first cells, and the object moves to the cell right behind them.
    #[inline]
    pub(crate) fn recall_waiting(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        in_use: usize,
    ) -> usize {
        if self.is_in_place {
            return self.take_waiting();
        }
        self.unshelve(cells, self.oldest_waiting(), in_use);
        in_use
    }

    #[inline]
    fn oldest_waiting(&self) -> usize {
        self.shelves.oldest(Shelf::WAITING).expect("a released object is waiting for a drain")
    }

    /// Counts an object that has just been pushed, and returns its cell, which is on no shelf.
    #[inline(always)]
    pub(crate) fn add(&mut self, cells: &mut (impl Cells + ?Sized)) -> usize {
        self.shelves.push_cell();
        self.cells += 1;
        self.unshelved += 1;
        let cell = if self.is_in_place { self.cells } else { self.unshelved } - 1;
        self.exchange(cells, self.cells - 1, cell);
        cell
    }

    /// Like [`Self::add`], but moves the object into the cell `to`, for a spawn.
    #[inline]
    pub(crate) fn add_at(&mut self, cells: &mut (impl Cells + ?Sized), to: usize) {
        let cell = self.add(cells);
        self.exchange(cells, cell, to);
    }

    /// Gives up the object in `cell`, which must be on no shelf. The last cell must not be live,
    /// because every removal moves the last object into the gap.
    #[inline]
    pub(crate) fn remove(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize) -> Removal {
        self.unshelved -= 1;
        if self.is_in_place || self.unshelved + 1 == self.cells {
            return self.remove_cell(cell);
        }
        self.exchange(cells, cell, self.unshelved);
        self.remove_cell(self.unshelved)
    }

    /// Gives up the object that has waited longest.
    #[inline(always)]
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
        if self.is_in_place {
            let cell = self.take_idle(source, self.cells - 1);
            return self.remove(cells, cell);
        }
        if self.count_out(source) == Source::Plain {
            return self.remove(cells, self.unshelved - 1);
        }
        let cell = self.newest_idle(source);
        self.shelves.take(cell);
        self.remove_cell(cell)
    }

    #[inline(always)]
    fn remove_cell(&mut self, cell: usize) -> Removal {
        self.cells -= 1;
        self.shelves.follow(self.cells, cell);
        self.shelves.pop_cell();
        Removal(cell)
    }

    #[inline(always)]
    fn shelve(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize, shelf: Shelf) {
        self.unshelved -= 1;
        let to = if self.is_in_place { cell } else { self.unshelved };
        self.exchange(cells, cell, to);
        self.shelves.put(to, shelf);
    }

    #[inline(always)]
    fn unshelve(&mut self, cells: &mut (impl Cells + ?Sized), cell: usize, to: usize) {
        self.shelves.take(cell);
        self.exchange(cells, cell, self.unshelved);
        self.exchange(cells, self.unshelved, to);
        self.unshelved += 1;
    }

    /// Swaps the objects in two cells, and updates the shelves. The object in `cell` must be on no
    /// shelf.
    #[inline(always)]
    pub(crate) fn exchange(
        &mut self,
        cells: &mut (impl Cells + ?Sized),
        cell: usize,
        other: usize,
    ) {
        if cell != other {
            self.shelves.follow(other, cell);
            cells.swap(cell, other);
        }
    }

    /// How many cells it takes to own `capacity` objects. An in-place pool needs one more, because
    /// a filler may take the cell of an object that is moved out for a while, as in a drain.
    pub(crate) fn cells_for(&self, capacity: usize) -> usize {
        let cells = capacity.saturating_add(usize::from(self.is_in_place && capacity > 0));
        // After a trim, an in-place pool can have so many fillers that it already has more cells
        // than `capacity` calls for. It still needs spare cells, because a new object is pushed
        // before the filler that it replaces is dropped. Without room for that push, the whole
        // `Vec` would double.
        if self.cells > cells { self.cells + 2 } else { cells }
    }

    pub(crate) fn reserve(&mut self, capacity: usize) -> Reserved {
        self.shelves.reserve(self.cells_for(capacity))
    }

    /// Lowers `capacity` to the number of objects, and frees the shelves' memory beyond that
    /// capacity. The caller shrinks the `Vec` of objects.
    pub(crate) fn shrink(&mut self) {
        self.capacity = self.capacity.min(self.len());
        self.shelves.shrink_to(self.cells_for(self.capacity));
    }
}

/// A cell that the stock has given up, and that the caller must `swap_remove`.
#[must_use]
pub(crate) struct Removal(pub(crate) usize);
