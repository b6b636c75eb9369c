//! The `in_place` versions of `retain`, `retain_ordered` and `update`. They all go in slot order,
//! by reading the bitmap of live slots. Each *word* of that bitmap covers 64 slots.

use core::ops::Range;

use super::Pool;
use super::layout::in_place::{InPlace, WORD, slots_of};
use super::ledger::ended::Cause;
use super::update::Entry;
use crate::handle::Handle;
use crate::object::poolable::Poolable;

/// The most words in one `Stretch::Gapless`. That is 2048 slots, whose handles take 16 KiB, and so
/// fit in the processor's fastest cache.
const MOST_WORDS: usize = 32;

/// Some neighbouring live slots that a `retain` has yet to visit.
enum Stretch {
    /// The slots of consecutive words in which every slot is live. One loop visits them all,
    /// because the processor tends to mispredict the end of each loop, and a loop for each word
    /// would pay for that far more often.
    Gapless(Range<usize>),
    /// The slots of one word whose `bits` are set. `first` is the word's first slot.
    Scattered { first: usize, bits: u64 },
}

impl Stretch {
    /// The stretch that begins at `word`, and the word that follows the stretch.
    #[inline]
    fn at(word: usize, slots: &InPlace) -> Option<(Self, usize)> {
        let (words, first) = (slots.words().get(word..)?, word * WORD);
        let bits = words.first()?.live();
        if bits != u64::MAX {
            slots.fetch_handles(word + 1..word + 2);
            return Some((Self::Scattered { first, bits }, word + 1));
        }
        let full = words.iter().take(MOST_WORDS).take_while(|it| it.live() == u64::MAX).count();
        slots.fetch_handles(word + 1..word + full + 1);
        Some((Self::Gapless(first..first + full * WORD), word + full))
    }

    /// Visits objects until `keep` returns `false` for one, and returns that object's slot.
    #[inline(always)]
    fn next_to_release<T>(
        &mut self,
        handles: &[Handle<()>],
        objects: &mut [T],
        keep: &mut impl FnMut(Handle<T>, &mut T) -> bool,
    ) -> Option<usize> {
        // Each arm cuts both slices to one length, so that the compiler needs fewer bounds checks.
        match self {
            Self::Gapless(slots) => {
                let (handles, objects) = (&handles[..slots.end], &mut objects[..slots.end]);
                while slots.start < slots.end {
                    let slot = slots.start;
                    slots.start += 1;
                    if !keep(handles[slot].cast(), &mut objects[slot]) {
                        return Some(slot);
                    }
                }
            }
            Self::Scattered { first, bits } => {
                let len = handles.len().min(objects.len());
                let (handles, objects) = (&handles[..len], &mut objects[..len]);
                while *bits != 0 {
                    let slot = *first + bits.trailing_zeros() as usize;
                    *bits &= *bits - 1;
                    if !keep(handles[slot].cast(), &mut objects[slot]) {
                        return Some(slot);
                    }
                }
            }
        }
        None
    }
}

impl<T: Poolable> Pool<T> {
    #[inline]
    pub(super) fn retain_in_place(
        &mut self,
        cause: Cause,
        mut keep: impl FnMut(Handle<T>, &mut T) -> bool,
    ) {
        let mut word = 0;
        while let Some((mut stretch, next)) = Stretch::at(word, &self.raw.ledger.slots.in_place) {
            // A release borrows the whole pool, so the slices are taken again after each one.
            while let Some(slot) = stretch.next_to_release(
                self.raw.ledger.slots.in_place.handles(),
                &mut self.raw.objects.cells,
                &mut keep,
            ) {
                self.leave(self.handle_at(slot), slot, cause);
            }
            word = next;
        }
    }

    pub(super) fn retain_ordered_in_place(
        &mut self,
        mut keep: impl FnMut(Handle<T>, &mut T) -> bool,
    ) {
        let words = 0..self.raw.ledger.slots.in_place.words().len();
        self.raw.ledger.slots.in_place.clear_marks();
        for word in words.clone() {
            for slot in slots_of(word, self.raw.ledger.slots.in_place.live_in(word)) {
                if !keep(self.handle_at(slot), &mut self.raw.objects.cells[slot]) {
                    self.raw.ledger.slots.in_place.mark(slot);
                }
            }
        }
        for word in words {
            for slot in slots_of(word, self.raw.ledger.slots.in_place.words()[word].marked) {
                self.leave(self.handle_at(slot), slot, Cause::Released);
            }
        }
    }

    /// Does the work of `update` for an `in_place` pool. When an `Entry` spawns an object or
    /// releases another one, it marks that object's slot, and this loop skips the marked slots.
    #[inline]
    pub(super) fn update_in_place(&mut self, mut visit: impl FnMut(Entry<'_, T>)) {
        self.raw.ledger.slots.in_place.clear_marks();
        for word in 0..self.raw.ledger.slots.in_place.words().len() {
            for slot in slots_of(word, self.raw.ledger.slots.in_place.live_in(word)) {
                if self.raw.ledger.slots.in_place.words()[word].marked >> (slot % WORD) & 1 == 0 {
                    visit(Entry { pool: self, position: slot, unvisited: &mut (0..0) });
                }
            }
        }
    }
}
