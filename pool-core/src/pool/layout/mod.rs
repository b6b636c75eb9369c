//! The slots of a pool: which handles are live, which come next, and where each live object is.
//!
//! A *life* is the time from one spawn of an object to its release. A handle names one life by a
//! *slot*, which is an index that is reused, and a generation, which rises with each reuse. A slot
//! is *live*, *free*, or *retired*. A retired slot has run out of generations and is never used
//! again. A live object's *position* is its index in the pool's `Vec` of objects.
//!
//! There are two layouts. The diagrams show each of them after `a`, `b`, `c` and `d` were spawned
//! in slots 0 to 3, and `b` was released. `b'` is the next handle of slot 1.
//!
//! In the *packed* layout the live objects fill the front of the `Vec`, so a loop runs over one
//! slice. A release swaps the last live object into the gap, so a table has to map each slot to its
//! position. The handles to give out next follow the live ones, and the slot that was freed last is
//! reused first.
//!
//! ```text
//! position      0   1   2   3
//! objects     [ a | d | c | idle ]
//! handles     [ a | d | c | b'   ]
//!
//! slot          0   1   2   3
//! table       [ 0 | 3 | 2 | 1 ]      the position of each slot
//! ```
//!
//! In the *in-place* layout an object's position is its slot, so a release moves nothing and a
//! look-up needs no table. The price is that loops must skip the gaps, which they do with a bit for
//! each slot. The lowest free slot is reused first, which keeps the live objects close together.
//!
//! ```text
//! slot          0   1      2   3
//! objects     [ a | idle | c | d ]
//! handles     [ a | b'   | c | d ]   b' is stored in a form that matches no handle
//! free bits     0   1      0   0
//! ```

pub(crate) mod in_place;
pub(crate) mod packed;

use self::in_place::{InPlace, WORD};
use self::packed::{HandleList, Packed};
use crate::handle::{Handle, Tag};
use crate::util::vec::{Reserved, reserve_total};

/// The highest generation that a new slot may start at. After `Pool::shrink_slots` has removed some
/// slots, new slots start at the highest generation that the removed ones had reached. It never
/// removes a slot that is past this limit, so that new slots have plenty of generations left.
pub(crate) const LATEST_FIRST_GENERATION: u32 = 1 << 27;

/// The slots of a pool, in either layout. The field of the unused layout stays empty, so looking a
/// handle up there finds nothing.
///
/// Many methods take the pool's list of `handles`. Only the packed layout uses it.
///
/// Prewarming adds no slots. A spawn adds one only if none is free. That way, the handles that a
/// pool gives out do not depend on how many idle objects it has built.
pub(crate) struct Slots {
    pub(crate) packed: Packed,
    pub(crate) in_place: InPlace,
    is_in_place: bool,
    live: usize,
    retired: usize,
    tag: Tag,
    /// The generation that a new slot starts at. `shrink_slots` raises it, so that handles to
    /// removed slots stay dead.
    pub(crate) first_generation: u32,
}

impl Slots {
    pub(crate) fn new(tag: Tag, is_in_place: bool) -> Self {
        let (packed, in_place) = Default::default();
        Self { packed, in_place, is_in_place, live: 0, retired: 0, tag, first_generation: 1 }
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.packed.table.clone_from(&other.packed.table);
        self.in_place.copy_from(&other.in_place);
        (self.is_in_place, self.tag) = (other.is_in_place, other.tag);
        (self.live, self.retired) = (other.live, other.retired);
        self.first_generation = other.first_generation;
    }

    /// Creates `count` slots in an empty `Slots`. The first `live` handles in `listed` become live,
    /// and the rest become the handles to give out next. No slot may be listed twice, and a slot
    /// that is not listed is retired.
    pub(crate) fn fill(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
        listed: impl Iterator<Item = Handle<()>>,
        live: usize,
        count: usize,
    ) {
        self.cover(count);
        self.retired = count;
        for handle in listed {
            self.open(handles, handle);
            if self.live < live {
                self.occupy(handle);
            }
        }
    }

    /// Converts these slots to the other layout. If the result is packed, its list of handles is
    /// written to `converted`, which must be empty.
    pub(crate) fn in_other_layout(
        &self,
        handles: &(impl HandleList + ?Sized),
        converted: &mut (impl HandleList + ?Sized),
    ) -> Self {
        let mut other = Self::new(self.tag, !self.is_in_place);
        other.first_generation = self.first_generation;
        let listed = self.live_handles(handles).chain(self.future_handles(handles));
        other.fill(converted, listed, self.live, self.count());
        other
    }

    #[inline]
    pub(crate) fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    /// How many slots there are, whether live, free or retired.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.packed.table.len() + self.in_place.handles().len()
    }

    pub(crate) fn capacity(&self) -> usize {
        if self.is_in_place { self.in_place.capacity() } else { self.packed.table.capacity() }
    }

    #[inline]
    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    pub(crate) fn retag_if_unused(&mut self, tag: Tag) {
        if self.count() == 0 {
            self.tag = tag;
        }
    }

    #[inline]
    pub(crate) fn live(&self) -> usize {
        self.live
    }

    /// How many slots are neither live nor retired.
    #[inline]
    pub(crate) fn free(&self) -> usize {
        self.count() - self.retired - self.live
    }

    /// How many slots the pool needs for `live` objects to be live at the same time. The result
    /// includes the retired slots, and is never less than the number of slots that exist.
    pub(crate) fn needed_for(&self, live: usize) -> usize {
        self.count().max(live + self.retired)
    }

    /// The live handles, in the order of their positions.
    pub(crate) fn live_handles(
        &self,
        handles: &(impl HandleList + ?Sized),
    ) -> impl Iterator<Item = Handle<()>> {
        let packed = 0..if self.is_in_place { 0 } else { self.live };
        let in_place = self.in_place.live_slots().map(|slot| self.in_place.handles()[slot]);
        packed.map(|position| handles.handle_at(position)).chain(in_place)
    }

    /// The next handle of each free slot, in the order that spawns will give them out.
    pub(crate) fn future_handles(
        &self,
        handles: &(impl HandleList + ?Sized),
    ) -> impl Iterator<Item = Handle<()>> {
        let packed = self.live..if self.is_in_place { 0 } else { self.live + self.free() };
        let in_place = self.in_place.free_slots().filter_map(|slot| self.in_place.handle_of(slot));
        packed.map(|position| handles.handle_at(position)).chain(in_place)
    }

    pub(crate) fn retired(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&slot| self.handle_of(slot).is_none())
    }

    /// The position of the handle's object, if the handle is live.
    #[inline]
    pub(crate) fn position(&self, handle: Handle<()>) -> Option<usize> {
        // An in-place pool has an empty table, so the table's bounds check also picks the layout. A
        // packed pool needs that check anyway, so the choice costs it nothing.
        match self.packed.candidate_position(handle) {
            Some(position) => (position < self.live).then_some(position),
            None => self.in_place.contains(handle).then_some(handle.index()),
        }
    }

    /// The handle of the live object at `position`.
    #[inline]
    pub(crate) fn handle_at(
        &self,
        position: usize,
        handles: &(impl HandleList + ?Sized),
    ) -> Handle<()> {
        if self.is_in_place {
            self.in_place.handles()[position]
        } else {
            handles.handle_at(position)
        }
    }

    /// The last position before `end` that holds a live object.
    #[inline]
    pub(crate) fn last_position_before(&self, end: usize) -> Option<usize> {
        if self.is_in_place {
            self.in_place.last_live(end.min(self.count()))
        } else {
            end.min(self.live).checked_sub(1)
        }
    }

    /// Finds positions that are live here but not in `other`. Positions are grouped in *words* of
    /// 64, and `words` yields the indices of the words to search. This stops at the first word that
    /// has such positions, and returns its index and a bit for each of them.
    #[inline]
    pub(crate) fn next_word_not_in(
        &self,
        other: &Self,
        words: &mut impl Iterator<Item = usize>,
    ) -> Option<(usize, u64)> {
        let differences = |word| (word, self.live_positions(word) & !other.live_positions(word));
        words.map(differences).find(|&(_, bits)| bits != 0)
    }

    #[inline]
    fn live_positions(&self, word: usize) -> u64 {
        if self.is_in_place {
            return self.in_place.live_in(word);
        }
        let live = self.live.saturating_sub(word * WORD);
        if live >= WORD { u64::MAX } else { (1 << live) - 1 }
    }

    /// The handle that a slot has now, or will give out next if it is free. A retired slot has
    /// none.
    #[inline]
    pub(crate) fn handle_of(&self, slot: usize) -> Option<Handle<()>> {
        if self.is_in_place { self.in_place.handle_of(slot) } else { self.packed.handle_of(slot) }
    }

    /// The handle of a live slot, and its position.
    #[inline]
    pub(crate) fn occupant(&self, slot: usize) -> (Handle<()>, usize) {
        if self.is_in_place {
            return (self.in_place.handles()[slot], slot);
        }
        (self.packed.handle_of(slot).expect("the slot is live"), self.packed.position_of_slot(slot))
    }

    /// The handle that the next spawn gives out. A slot must be free.
    #[inline(always)]
    pub(crate) fn upcoming(&mut self, handles: &(impl HandleList + ?Sized)) -> Handle<()> {
        if self.is_in_place {
            let slot = self.in_place.lowest_free();
            slot.and_then(|slot| self.in_place.handle_of(slot)).expect("a slot is free")
        } else {
            handles.handle_at(self.live)
        }
    }

    /// The position of the object that is about to be spawned with the `upcoming` handle.
    #[inline]
    pub(crate) fn position_for(&self, upcoming: Handle<()>) -> usize {
        if self.is_in_place { upcoming.index() } else { self.live }
    }

    /// Adds free slots until there are `slots` in all. That must not be more than a handle can
    /// address.
    pub(crate) fn add_up_to(&mut self, handles: &mut (impl HandleList + ?Sized), slots: usize) {
        let added = self.count()..slots;
        self.cover(slots);
        self.retired += added.len();
        for slot in added {
            let first = Handle::from_parts(slot, self.first_generation, self.tag);
            self.open(handles, first.expect("the slot and the generation are in range"));
        }
    }

    fn cover(&mut self, slots: usize) {
        if self.is_in_place { self.in_place.cover(slots) } else { self.packed.cover(slots) }
    }

    /// Frees a slot that `cover` has just added, so that the slot gives out `handle` next. The
    /// caller must have counted the new slot in `retired`. In a packed pool, the handle goes behind
    /// those of the other free slots.
    fn open(&mut self, handles: &mut (impl HandleList + ?Sized), handle: Handle<()>) {
        if self.is_in_place {
            self.in_place.open(handle);
        } else {
            let end = self.live + self.free();
            self.packed.put(handles, handle, end);
        }
        self.retired -= 1;
    }

    /// Makes the upcoming `handle` live.
    #[inline]
    pub(crate) fn occupy(&mut self, handle: Handle<()>) {
        if self.is_in_place {
            self.in_place.occupy(handle);
        }
        self.live += 1;
    }

    /// Counts one more live object. This is all that `occupy` has to do in a packed pool, or after
    /// [`InPlace::occupy_lowest`]. The caller passes the current [`Self::live`] as `live`, so that
    /// this method does not have to read the count from memory again.
    #[inline(always)]
    pub(crate) fn count_one_more(&mut self, live: usize) {
        self.live = live + 1;
    }

    /// Counts the objects whose slots [`InPlace::occupy_lowest_word`] has occupied.
    #[inline]
    pub(crate) fn count_more(&mut self, spawned: usize) {
        self.live += spawned;
    }

    /// Kills a live handle of an in-place pool. If the handle has its slot's last generation, the
    /// caller must then [skip](Self::skip) it.
    ///
    /// `slot` is the handle's slot. It is passed separately because a loop over the pool already
    /// knows the slot, and the CPU can use that number without waiting for the handle to load.
    #[inline(always)]
    pub(crate) fn vacate_in_place(&mut self, handle: Handle<()>, slot: usize) {
        self.live -= 1;
        self.in_place.free(slot, handle.parked_next_life());
    }

    /// Like [`Self::vacate_in_place`], for a packed pool. The last live handle moves to `position`,
    /// where `handle` was.
    #[inline(always)]
    pub(crate) fn vacate_packed<T>(
        &mut self,
        handles: &mut [Handle<T>],
        handle: Handle<()>,
        position: usize,
    ) {
        self.live -= 1;
        self.packed.vacate(handles, handle, position, self.live);
    }

    /// Kills every live handle, and calls `forget` with the slot of each.
    pub(crate) fn vacate_all(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
        mut forget: impl FnMut(usize),
    ) {
        let mut end = self.count();
        while self.live > 0 {
            self.live -= 1;
            let handle = match self.in_place.last_live(end) {
                Some(slot) => self.in_place.handles()[slot],
                None => handles.handle_at(self.live),
            };
            end = handle.index();
            forget(end);
            self.skip(handles, handle);
        }
    }

    /// Makes `handle` the one that a packed pool's next spawn gives out. Its slot must be free. In
    /// an in-place pool this does nothing.
    pub(crate) fn make_upcoming(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
        handle: Handle<()>,
    ) {
        if !self.is_in_place {
            self.packed.swap(handles, self.live, self.packed.position_of_slot(handle.index()));
            self.packed.put(handles, handle, self.live);
        }
    }

    /// Moves the slot of `handle` on to the next generation, so that `handle` is never given out
    /// again. The slot ends up free, or retired if there is no later generation. This method does
    /// not change the live count, so the slot must not be included in that count.
    #[cold]
    pub(crate) fn skip(&mut self, handles: &mut (impl HandleList + ?Sized), handle: Handle<()>) {
        let next = handle.next_life();
        if self.is_in_place {
            self.in_place.free(handle.index(), handle.parked_next_life());
        } else {
            self.make_upcoming(handles, next.unwrap_or(handle));
        }
        if next.is_none() {
            if self.is_in_place {
                self.in_place.retire(handle.index());
            } else {
                let last = self.live + self.free() - 1;
                self.packed.retire(handles, self.live, last);
            }
            self.retired += 1;
        }
    }

    /// Removes free slots from the end, but keeps at least `least` slots. It stops at a slot that
    /// is live, retired or past `LATEST_FIRST_GENERATION`. It raises `first_generation`, so that
    /// the handles of the removed slots stay dead.
    pub(crate) fn forget_last_free(
        &mut self,
        handles: &mut (impl HandleList + ?Sized),
        least: usize,
    ) {
        let mut count = self.count();
        while let Some(next) =
            count.checked_sub(1).filter(|&last| last >= least).and_then(|last| self.handle_of(last))
        {
            if self.position(next).is_some() || next.generation() > LATEST_FIRST_GENERATION {
                break;
            }
            self.first_generation = self.first_generation.max(next.generation());
            count -= 1;
        }
        if self.is_in_place {
            (count..self.count()).for_each(|slot| self.in_place.retire(slot));
        } else {
            let future = self.live..self.live + self.free();
            self.packed.drop_slots_from(count, handles, future);
        }
        self.cover(count);
    }

    pub(crate) fn reserve(&mut self, slots: usize) -> Reserved {
        if self.is_in_place {
            self.in_place.reserve(slots)
        } else {
            reserve_total(&mut self.packed.table, slots)
        }
    }

    pub(crate) fn shrink_to(&mut self, slots: usize) {
        self.packed.table.shrink_to(slots);
        self.in_place.shrink_to(slots);
    }
}
