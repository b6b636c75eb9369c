//! The slots of a pool whose objects stay in place: a handle and a few bits for each.

use alloc::vec::Vec;
use core::iter;

use crate::handle::Handle;
use crate::util::vec::{Reserved, reserve_total};

/// How many slots a [`Word`] has bits for.
pub(crate) const WORD: usize = u64::BITS as usize;

/// How many words the search for a free slot can skip at once.
const GROUP: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    free: u64,
    /// Retired, or not added yet.
    absent: u64,
    /// For the walk in progress to use as it likes.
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

/// The slots that have these `bits` of this `word`, in order.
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
    /// A live slot's handle, and a free one's next [parked](Handle::parked). So a
    /// handle is live if it is found here.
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

    /// By slot. Only those of live slots mean anything.
    #[inline]
    pub(crate) fn handles(&self) -> &[Handle<()>] {
        &self.handles
    }

    /// Brings a word's handles into the cache. A walk reads one only to release it, and would wait then.
    #[inline(always)]
    pub(crate) fn fetch_handles(&self, word: usize) {
        const PER_CACHE_LINE: usize = 8;
        const TOO_MANY_TO_STAY_CACHED: usize = 30_000;
        let handles = self.handles.get(word * WORD..).and_then(<[_]>::first_chunk::<WORD>);
        if let Some(handles) = handles.filter(|_| self.handles.len() > TOO_MANY_TO_STAY_CACHED) {
            let firsts = handles.chunks_exact(PER_CACHE_LINE).map(|line| line[0].to_bits());
            core::hint::black_box(firsts.fold(0, |all, it| all | it));
        }
    }

    #[inline]
    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }

    /// The live bits of any word, even one beyond the slots.
    #[inline]
    pub(crate) fn live_in(&self, word: usize) -> u64 {
        self.words.get(word).map_or(0, Word::live)
    }

    #[inline]
    pub(crate) fn contains(&self, handle: Handle<()>) -> bool {
        matches!(self.handles.get(handle.index()), Some(&own) if own == handle)
    }

    /// Where a live object is, among so many `cells`. One bounds check does for them and the handles.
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

    /// The live or future handle of a slot, unless that is retired.
    #[inline]
    pub(super) fn handle_of(&self, slot: usize) -> Option<Handle<()>> {
        let Word { free, absent, .. } = self.words[slot / WORD];
        let handle =
            if free & bit(slot) == 0 { self.handles[slot] } else { self.handles[slot].unparked() };
        (absent & bit(slot) == 0).then_some(handle)
    }

    /// O(1), but for a scan of a byte for each 1,024 slots.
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

    /// Like [`Self::occupy`], for the `slot` that [`Self::lowest_free`] has just given. Returns its
    /// handle.
    #[inline(always)]
    pub(crate) fn occupy_lowest(&mut self, slot: usize) -> Handle<()> {
        // The next spawn waits for this word, so it must not depend on the handle.
        let (word, handle) = (&mut self.words[self.lowest_word], &mut self.handles[slot]);
        word.free &= word.free - 1;
        *handle = handle.unparked();
        *handle
    }

    /// Makes a handle of a free slot live.
    #[inline(always)]
    pub(super) fn occupy(&mut self, handle: Handle<()>) {
        let slot = handle.index();
        self.handles[slot] = handle;
        self.words[slot / WORD].free &= !bit(slot);
    }

    /// Makes a slot free, with its next handle `parked` there.
    #[inline(always)]
    pub(super) fn free(&mut self, slot: usize, parked: Handle<()>) {
        // Every load comes first, since one that follows a store may have to wait for it.
        let word = slot / WORD;
        let (handle, free) = (&mut self.handles[slot], &mut self.words[word].free);
        let (group, now_free) = (&mut self.groups[word / GROUP], *free | bit(slot));
        self.lowest_word = self.lowest_word.min(word);
        (*handle, *free, *group) = (parked, now_free, true);
    }

    /// Retires a free slot.
    pub(super) fn retire(&mut self, slot: usize) {
        let word = &mut self.words[slot / WORD];
        word.free &= !bit(slot);
        word.absent |= bit(slot);
    }

    /// Adds retired slots, or cuts off the last, until there are so many.
    pub(super) fn cover(&mut self, slots: usize) {
        self.handles.resize(slots, Handle::default());
        self.words.resize(slots.div_ceil(WORD), Word::ABSENT);
        self.groups.resize(slots.div_ceil(WORD * GROUP), false);
        self.lowest_word = self.lowest_word.min(self.words.len());
    }

    /// Makes a slot that has just been [covered](Self::cover) free, to give out this handle.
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
