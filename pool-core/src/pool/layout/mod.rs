//! Which handles are live, which come next, and where each live one's object is.

pub(crate) mod in_place;
pub(crate) mod packed;

use self::in_place::{InPlace, WORD};
use self::packed::{HandleList, Packed};
use crate::handle::{Handle, Tag};
use crate::util::vec::{Reserved, reserve_total};

/// A slot that is past this generation is never forgotten, so that new ones have lives left.
pub(crate) const LATEST_FIRST_GENERATION: u32 = 1 << 27;

/// The slots in either layout. That of the other layout is empty, so no handle is found there.
///
/// A live object's *position* is its index in the pool's `Vec`: in place, that is its slot. Only a
/// packed pool uses the `handles` that the calls take.
///
/// Slots are added only when a spawn needs one, never by prewarming, so that handles depend on the
/// spawns and releases alone.
pub(crate) struct Slots {
    pub(crate) packed: Packed,
    pub(crate) in_place: InPlace,
    is_in_place: bool,
    live: usize,
    retired: usize,
    tag: Tag,
    /// That of a new slot: later than any that a forgotten one has had.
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

    /// Fills these empty slots. The `listed` handles are so many `live` ones and then the future ones,
    /// and with the retired slots they name each of `count` once.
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

    /// The same slots in the other layout, whose list of handles goes into the empty `converted`.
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

    /// How many slots have ever been used.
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

    /// How many slots it takes to have `live` objects at once, retired slots included.
    pub(crate) fn needed_for(&self, live: usize) -> usize {
        self.count().max(live + self.retired)
    }

    /// In the order of their positions.
    pub(crate) fn live_handles(
        &self,
        handles: &(impl HandleList + ?Sized),
    ) -> impl Iterator<Item = Handle<()>> {
        let packed = 0..if self.is_in_place { 0 } else { self.live };
        let in_place = self.in_place.live_slots().map(|slot| self.in_place.handles()[slot]);
        packed.map(|position| handles.handle_at(position)).chain(in_place)
    }

    /// In the order that they are given out.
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

    /// Where the object is, if it is live.
    #[inline]
    pub(crate) fn position(&self, handle: Handle<()>) -> Option<usize> {
        // A packed pool pays nothing for the choice, since it needs this bounds check anyway.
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

    /// The next of these `words` of 64 positions in which some are live here and not in `other`. It comes
    /// with a bit for each such position.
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

    /// The live or future handle of a slot, unless that is retired.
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

    /// Where the object goes whose life is about to begin under this handle.
    #[inline]
    pub(crate) fn position_for(&self, upcoming: Handle<()>) -> usize {
        if self.is_in_place { upcoming.index() } else { self.live }
    }

    /// Adds free slots until there are so many, which is no more than a handle can name.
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

    /// Makes a slot that has just been covered free, to give out this handle after the others.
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

    /// The rest of that, for a packed pool or after [`InPlace::occupy_lowest`]. `live` is
    /// [`Self::live`], passed in to spare a load.
    #[inline(always)]
    pub(crate) fn count_one_more(&mut self, live: usize) {
        self.live = live + 1;
    }

    /// Kills a live handle. If it is its slot's last, the caller must then [skip](Self::skip) it.
    /// A walk knows the `slot` long before the handle has come from memory.
    #[inline(always)]
    pub(crate) fn vacate_in_place(&mut self, handle: Handle<()>, slot: usize) {
        self.live -= 1;
        self.in_place.free(slot, handle.parked_next_life());
    }

    /// Like [`Self::vacate_in_place`], for the `handle` at `position`, where the last live one goes.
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

    /// Kills every live handle, and tells `forget` each one's slot.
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

    /// Has the next spawn of a packed pool give out this handle, whose slot is free.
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

    /// Kills a handle whose slot is free, without its being live. If it is the last, the slot is retired.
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

    /// Forgets the free slots at the end, but keeps at `least` so many.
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
