//! The in-place layout, in which an object stays at the index of its slot for its whole life.
//!
//! Each slot has a handle and three bits. The bits are stored in *words* of 64 slots, so that a
//! loop can skip gaps quickly and a spawn can find the lowest free slot. The parent module has a
//! diagram.

use alloc::vec::Vec;
use core::iter;
use core::ops::Range;

use crate::handle::Handle;
use crate::util::vec::{Reserved, reserve_total};

/// How many slots a [`Word`] has bits for.
pub(crate) const WORD: usize = u64::BITS as usize;

/// How many words form a *group*. The search for a free slot skips a whole group at once if
/// `InPlace::groups` says that the group has no free slot.
const GROUP: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    free: u64,
    /// The slots that are retired, or that have not been added yet.
    absent: u64,
    /// One spare bit for each slot. `Pool::update` marks the slots that it must skip, and
    /// `Pool::retain_ordered` marks those that it will release. Marks are left behind afterwards,
    /// so each of those methods starts by clearing them.
    pub(crate) marked: u64,
}

impl Word {
    const ABSENT: Self = Self { free: 0, absent: u64::MAX, marked: 0 };

    #[inline]
    pub(crate) fn live(&self) -> u64 {
        !(self.free | self.absent)
    }
}

#[inline]
fn bit(index: usize) -> u64 {
    1 << (index % WORD)
}

/// The slots whose bits are set in `bits`, lowest first. `word` is the index of their word.
#[inline]
pub(crate) fn slots_of(word: usize, mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    iter::from_fn(move || {
        let slot = (bits != 0).then(|| word * WORD + bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(slot)
    })
}

#[derive(Default)]
pub(crate) struct InPlace {
    /// One handle for each slot. A live slot holds its own handle. A free slot holds its next
    /// handle in [parked](Handle::parked) form, which equals no real handle of that slot. So a
    /// handle is live exactly when it equals the entry of its slot.
    handles: Vec<Handle<()>>,
    words: Vec<Word>,
    /// Whether each group of words may have a free slot.
    groups: Vec<bool>,
    /// No word before this one has a free slot.
    lowest_word: usize,
}

impl InPlace {
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.handles.clone_from(&other.handles);
        self.words.clone_from(&other.words);
        self.groups.clone_from(&other.groups);
        self.lowest_word = other.lowest_word;
    }

    pub(super) fn capacity(&self) -> usize {
        self.handles.capacity()
    }

    /// The handles, indexed by slot. Only the entries of live slots are real handles.
    #[inline]
    pub(crate) fn handles(&self) -> &[Handle<()>] {
        &self.handles
    }

    /// Reads the handles of the slots in `words`, to bring them into the CPU cache before a loop
    /// gets there. A `retain` often reads a handle only when it releases the object, and would
    /// otherwise wait for memory at that point. This does nothing in a pool with few slots, whose
    /// handles stay in the cache anyway. It also skips a range that runs past the last slot.
    #[inline]
    pub(crate) fn fetch_handles(&self, words: Range<usize>) {
        const PER_CACHE_LINE: usize = 8;
        const TOO_MANY_TO_STAY_CACHED: usize = 30_000;
        if self.handles.len() > TOO_MANY_TO_STAY_CACHED {
            let handles = self.handles.get(words.start * WORD..words.end * WORD).unwrap_or(&[]);
            let firsts = handles.chunks_exact(PER_CACHE_LINE).map(|line| line[0].to_bits());
            core::hint::black_box(firsts.fold(0, |all, it| all | it));
        }
    }

    #[inline]
    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    /// The live bits of a word. A word beyond the last slot has none.
    #[inline]
    pub(crate) fn live_in(&self, word: usize) -> u64 {
        self.words.get(word).map_or(0, Word::live)
    }

    #[inline]
    pub(crate) fn contains(&self, handle: Handle<()>) -> bool {
        matches!(self.handles.get(handle.index()), Some(&own) if own == handle)
    }

    /// The index of the handle's object, if the handle is live. `cells` is the length of the
    /// objects' `Vec`. It is passed in so that one bounds check covers both the objects and the
    /// handles.
    #[inline]
    pub(crate) fn cell_of(&self, handle: Handle<()>, cells: usize) -> Option<usize> {
        let handles = &self.handles[..self.handles.len().min(cells)];
        (*handles.get(handle.index())? == handle).then_some(handle.index())
    }

    #[inline]
    pub(crate) fn is_live(&self, slot: usize) -> bool {
        self.live_in(slot / WORD) & bit(slot) != 0
    }

    pub(crate) fn live_slots(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, word)| slots_of(index, word.live()))
    }

    pub(super) fn free_slots(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, word)| slots_of(index, word.free))
    }

    /// The first live slot from `start` on.
    pub(crate) fn first_live(&self, start: usize) -> Option<usize> {
        let from = |word| if word == start / WORD { !(bit(start) - 1) } else { u64::MAX };
        (start / WORD..self.words.len())
            .find_map(|word| slots_of(word, self.live_in(word) & from(word)).next())
    }

    /// The last live slot before `end`.
    pub(crate) fn last_live(&self, end: usize) -> Option<usize> {
        last_live(&self.words, end)
    }

    /// The handle that a slot has now, or will give out next if it is free. A retired slot has
    /// none.
    #[inline]
    pub(super) fn handle_of(&self, slot: usize) -> Option<Handle<()>> {
        let Word { free, absent, .. } = self.words[slot / WORD];
        let handle =
            if free & bit(slot) == 0 { self.handles[slot] } else { self.handles[slot].unparked() };
        (absent & bit(slot) == 0).then_some(handle)
    }

    /// The lowest free slot. This is O(1), except that it may scan one byte for every 1,024 slots.
    #[inline(always)]
    pub(crate) fn lowest_free(&mut self) -> Option<usize> {
        loop {
            let free = self.words.get(self.lowest_word)?.free;
            if free != 0 {
                return Some(self.lowest_word * WORD + free.trailing_zeros() as usize);
            }
            self.lowest_word += 1;
            if self.lowest_word % GROUP == 0 {
                let next = self.lowest_word / GROUP;
                let [passed, later @ ..] = self.groups.get_mut(next - 1..)? else { return None };
                *passed = false;
                self.lowest_word += GROUP * later.iter().position(|&it| it).unwrap_or(later.len());
            }
        }
    }

    /// Like [`Self::occupy`], for the `slot` that [`Self::lowest_free`] has just returned. Returns
    /// the slot's handle.
    #[inline(always)]
    pub(crate) fn occupy_lowest(&mut self, slot: usize) -> Handle<()> {
        // The next spawn needs the new value of `word.free` to find its slot. So this clears the
        // lowest set bit, and does not work out the bit from the handle as `occupy` does. That way,
        // the next spawn does not have to wait for the handle to arrive from memory.
        let (word, handle) = (&mut self.words[self.lowest_word], &mut self.handles[slot]);
        word.free &= word.free - 1;
        *handle = handle.unparked();
        *handle
    }

    /// Iterates over the free slots below `end` in the first word that has any. Each step of the
    /// iterator occupies one slot, and yields the slot with its handle.
    #[inline(always)]
    pub(crate) fn occupy_lowest_word(
        &mut self,
        end: usize,
    ) -> Option<impl Iterator<Item = (usize, Handle<()>)>> {
        self.lowest_free().filter(|&slot| slot < end)?;
        let (index, end) = (self.lowest_word, end.min(self.handles.len()));
        let (word, handles) = (&mut self.words[index], &mut self.handles[..end]);
        let mut free = word.free;
        Some(iter::from_fn(move || {
            let slot = slots_of(index, free).next()?;
            let handle = handles.get_mut(slot)?;
            free &= free - 1;
            (word.free, *handle) = (free, handle.unparked());
            Some((slot, *handle))
        }))
    }

    /// Makes `handle` live. Its slot must be free.
    #[inline(always)]
    pub(super) fn occupy(&mut self, handle: Handle<()>) {
        let slot = handle.index();
        self.handles[slot] = handle;
        self.words[slot / WORD].free &= !bit(slot);
    }

    /// Makes a slot free. `parked` is the slot's next handle, in parked form.
    #[inline(always)]
    pub(super) fn free(&mut self, slot: usize, parked: Handle<()>) {
        // Writes to memory limit the speed of a run of releases, so `lowest_word` and `groups` are
        // written only if they change.
        let word = slot / WORD;
        self.handles[slot] = parked;
        self.words[word].free |= bit(slot);
        if word < self.lowest_word {
            self.lowest_word = word;
        }
        if !self.groups[word / GROUP] {
            self.groups[word / GROUP] = true;
        }
    }

    /// Retires a free slot.
    pub(super) fn retire(&mut self, slot: usize) {
        let word = &mut self.words[slot / WORD];
        word.free &= !bit(slot);
        word.absent |= bit(slot);
    }

    /// Sets the number of slots. A new slot is neither free nor live until `open` frees it.
    pub(super) fn cover(&mut self, slots: usize) {
        self.handles.resize(slots, Handle::default());
        self.words.resize(slots.div_ceil(WORD), Word::ABSENT);
        self.groups.resize(slots.div_ceil(WORD * GROUP), false);
        self.lowest_word = self.lowest_word.min(self.words.len());
    }

    /// Frees a slot that [`cover`](Self::cover) has just added. The slot will give out `handle`
    /// next.
    pub(super) fn open(&mut self, handle: Handle<()>) {
        self.words[handle.index() / WORD].absent &= !bit(handle.index());
        self.free(handle.index(), handle.parked());
    }

    pub(crate) fn clear_marks(&mut self) {
        self.words.iter_mut().for_each(|word| word.marked = 0);
    }

    #[inline]
    pub(crate) fn mark(&mut self, slot: usize) {
        self.mark_all(slot / WORD, bit(slot));
    }

    #[inline]
    pub(crate) fn mark_all(&mut self, word: usize, bits: u64) {
        self.words[word].marked |= bits;
    }

    pub(super) fn reserve(&mut self, slots: usize) -> Reserved {
        reserve_total(&mut self.handles, slots)?;
        reserve_total(&mut self.words, slots.div_ceil(WORD))?;
        reserve_total(&mut self.groups, slots.div_ceil(WORD * GROUP))
    }

    pub(super) fn shrink_to(&mut self, slots: usize) {
        self.handles.shrink_to(slots);
        self.words.shrink_to(slots.div_ceil(WORD));
        self.groups.shrink_to(slots.div_ceil(WORD * GROUP));
    }
}

/// The last slot before `end` that is live in these `words`.
pub(crate) fn last_live(words: &[Word], end: usize) -> Option<usize> {
    let before = |word| if word == end / WORD { bit(end) - 1 } else { u64::MAX };
    let mut words = words.iter().enumerate().take(end.div_ceil(WORD));
    let (index, word) = words.rfind(|&(index, word)| word.live() & before(index) != 0)?;
    Some(index * WORD + (word.live() & before(index)).ilog2() as usize)
}
