//! Iterators over live objects.

use core::iter::{FusedIterator, Zip};
use core::{mem, slice};

use super::Pool;
use super::layout::Slots;
use super::layout::in_place::{WORD, Word, last_live};
use crate::handle::Handle;

/// The live objects of a pool, with their handles. See [`Pool::iter`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct Iter<'a, T>(InLayout<'a, T, slice::Iter<'a, T>>);

/// The live objects of a pool, mutably, with their handles. See [`Pool::iter_mut`].
#[derive(Debug)]
#[must_use = "iterators are lazy"]
pub struct IterMut<'a, T>(InLayout<'a, T, slice::IterMut<'a, T>>);

/// The iterator for each of the two layouts. The variant never changes during iteration, so the
/// compiler can generate a separate loop for each.
#[derive(Debug)]
enum InLayout<'a, T, Cells> {
    Packed(Zip<slice::Iter<'a, Handle<T>>, Cells>),
    InPlace(LiveSlots<'a>, Cells),
}

/// A cursor over the live slots of an `in_place` pool. It advances together with an iterator over
/// all the cells, and tells that iterator how many to skip.
#[derive(Clone, Copy, Debug)]
struct LiveSlots<'a> {
    words: &'a [Word],
    handles: &'a [Handle<()>],
    /// The slot of the cell that comes next.
    front: usize,
    /// The first slot of the word that the cursor is reading. Each word in `words` records which of
    /// 64 consecutive slots are live.
    base: usize,
    /// A bit for each live slot of the word at `base` that the cursor has not reached yet.
    bits: u64,
    /// How many cells, starting at `front`, are left in the current *run* of consecutive live
    /// slots. Their bits have already been cleared from `bits`.
    run: usize,
    /// How many live objects the whole pool has, minus those that have been yielded.
    left: usize,
}

impl<'a> LiveSlots<'a> {
    #[inline]
    fn new(slots: &'a Slots, front: usize, cells: usize) -> Self {
        let (words, handles) = (slots.in_place.words(), slots.in_place.handles());
        let words = &words[..words.len().min((front + cells).div_ceil(WORD))];
        let bits = slots.in_place.live_in(front / WORD) & u64::MAX << (front % WORD);
        Self { words, handles, front, base: front / WORD * WORD, bits, run: 0, left: slots.live() }
    }

    /// Finds the next run of consecutive live slots, and returns how many cells to skip to reach
    /// it.
    #[inline]
    fn start_run(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.base += WORD;
            self.bits = self.words.get(self.base / WORD)?.live();
        }
        // Adding the lowest set bit carries through the lowest run of ones. That clears the run,
        // and sets the bit just above it.
        let carried = self.bits.wrapping_add(self.bits & self.bits.wrapping_neg());
        let (start, end) = (self.bits.trailing_zeros() as usize, carried.trailing_zeros() as usize);
        (self.bits, self.run) = (self.bits & carried, end - start);
        let passed = mem::replace(&mut self.front, self.base + start);
        Some(self.front - passed)
    }

    /// Advances by one slot within the current run, and returns that slot's handle.
    #[inline]
    fn step(&mut self) -> Handle<()> {
        (self.run, self.front, self.left) = (self.run - 1, self.front + 1, self.left - 1);
        self.handle(self.front - 1)
    }

    /// Returns the last live handle, and how many of the remaining `cells` to skip from the back to
    /// reach its object.
    fn next_back(&mut self, cells: usize) -> Option<(Handle<()>, usize)> {
        self.left = self.left.checked_sub(1)?;
        let end = self.front + cells;
        let slot = last_live(self.words, end)?;
        Some((self.handle(slot), end - 1 - slot))
    }

    /// The handle in `slot`. Unlike indexing, `get` cannot panic, so the compiler can remove the
    /// whole look-up from a loop that ignores the handles.
    #[inline]
    fn handle(&self, slot: usize) -> Handle<()> {
        self.handles.get(slot).copied().unwrap_or_default()
    }
}

macro_rules! pool_iterator {
    ($name:ident, $method:ident $(, $mut:tt)?) => {
        impl<'a, T> $name<'a, T> {
            /// Iterates over the live objects in `cells`, whose first element is at position
            /// `start`.
            ///
            /// In a packed pool, `cells` must reach at least to the last live object. In an
            /// `in_place` pool, `cells` may be any range of the cells, but the iterator's `len`
            /// counts all the pool's live objects, even those outside `cells`.
            #[inline]
            pub(super) fn starting_at(start: usize, slots: &'a Slots, handles: &'a [Handle<T>], cells: &'a $($mut)? [T]) -> Self {
                Self(if slots.is_in_place() {
                    InLayout::InPlace(LiveSlots::new(slots, start, cells.len()), cells.$method())
                } else {
                    let handles = &handles[start..slots.live()];
                    InLayout::Packed(handles.iter().zip(cells[..handles.len()].$method()))
                })
            }
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = (Handle<T>, &'a $($mut)? T);

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                match &mut self.0 {
                    InLayout::Packed(pairs) => pairs.next().map(|(&handle, object)| (handle, object)),
                    InLayout::InPlace(slots, cells) => {
                        let object = if slots.run > 0 { cells.next()? } else { cells.nth(slots.start_run()?)? };
                        Some((slots.step().cast(), object))
                    }
                }
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                match &self.0 {
                    InLayout::Packed(pairs) => pairs.size_hint(),
                    InLayout::InPlace(slots, _) => (slots.left, Some(slots.left)),
                }
            }

            #[inline]
            fn nth(&mut self, n: usize) -> Option<Self::Item> {
                if let InLayout::Packed(pairs) = &mut self.0 {
                    return pairs.nth(n).map(|(&handle, object)| (handle, object));
                }
                (0..n).try_for_each(|_| self.next().map(drop))?;
                self.next()
            }

            #[inline]
            fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut sum: B, mut step: F) -> B {
                if let InLayout::Packed(pairs) = self.0 {
                    return pairs.fold(sum, |sum, (&handle, object)| step(sum, (handle, object)));
                }
                for item in self {
                    sum = step(sum, item);
                }
                sum
            }
        }

        impl<T> DoubleEndedIterator for $name<'_, T> {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                match &mut self.0 {
                    InLayout::Packed(pairs) => pairs.next_back().map(|(&handle, object)| (handle, object)),
                    InLayout::InPlace(slots, cells) => {
                        let (handle, gap) = slots.next_back(cells.len())?;
                        Some((handle.cast(), cells.nth_back(gap)?))
                    }
                }
            }
        }

        impl<T> ExactSizeIterator for $name<'_, T> {}

        impl<T> FusedIterator for $name<'_, T> {}

        /// An iterator over nothing.
        impl<T> Default for $name<'_, T> {
            fn default() -> Self {
                Self(InLayout::Packed([].iter().zip([].$method())))
            }
        }

        impl<'a, T> IntoIterator for &'a $($mut)? Pool<T> {
            type Item = (Handle<T>, &'a $($mut)? T);
            type IntoIter = $name<'a, T>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.$method()
            }
        }
    };
}

pool_iterator!(Iter, iter);
pool_iterator!(IterMut, iter_mut, mut);

impl<T> Clone for Iter<'_, T> {
    fn clone(&self) -> Self {
        Self(match &self.0 {
            InLayout::Packed(pairs) => InLayout::Packed(pairs.clone()),
            InLayout::InPlace(slots, cells) => InLayout::InPlace(*slots, cells.clone()),
        })
    }
}
