//! A *state*: the objects of all the synced pools at one tick, as [words](crate::words). Packets
//! are written from states and read into states, so that code never sees an object's type.

use std::ops::Range;

use pool_core::Handle;

use crate::words::Label;

/// The most that one state may hold. Each word counts as one, and so does each object.
pub(crate) const LARGEST_STATE: usize = 1 << 22;

/// Every object of a synced pool must be in a slot whose number is below this.
pub(crate) const MOST_SLOTS: usize = 1 << 20;

/// How many slots a synced pool of `T` may use. An `in_place` pool needs an object even in each
/// free slot, so a high slot in a packet must not make it take more than 256 MiB.
pub(crate) fn most_slots<T: pool_core::Poolable>() -> usize {
    let filler = if T::__IN_PLACE { size_of::<T>() } else { 0 };
    MOST_SLOTS.min((256 << 20) / filler.max(1))
}

#[derive(Default)]
pub(crate) struct State {
    /// One entry for each type of the set.
    pub(crate) pools: Vec<Objects>,
}

impl State {
    /// Empties the state, keeps its memory, and gives it this many pools.
    pub(crate) fn clear(&mut self, pools: usize) {
        self.pools.resize_with(pools, Objects::default);
        self.pools.iter_mut().for_each(Objects::clear);
    }

    /// How much memory the state holds on to.
    pub(crate) fn bytes(&self) -> usize {
        fn of<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        self.pools
            .iter()
            .map(|it| of(&it.handles) + of(&it.ends) + of(&it.words) + of(&it.labels))
            .sum()
    }
}

/// The objects of one pool, in the order of their slots.
#[derive(Default)]
pub(crate) struct Objects {
    pub(crate) handles: Vec<Handle<()>>,
    /// Where the words of each object end.
    ends: Vec<u32>,
    pub(crate) words: Vec<u64>,
    /// One label for each word.
    pub(crate) labels: Vec<Label>,
}

impl Objects {
    pub(crate) fn clear(&mut self) {
        self.handles.clear();
        self.ends.clear();
        self.words.clear();
        self.labels.clear();
    }

    /// The pool's share of [`LARGEST_STATE`].
    pub(crate) fn size(&self) -> usize {
        self.handles.len() + self.labels.len()
    }

    /// Makes an object of the words that have been pushed since the last one.
    #[inline]
    pub(crate) fn finish_object(&mut self, handle: Handle<()>) {
        self.handles.push(handle);
        self.ends.push(self.words.len() as u32);
    }

    /// Where the words of the object at `index` start, which is where those before it end.
    #[inline]
    pub(crate) fn start_of(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    /// Where the words of the object at `index` are.
    #[inline]
    pub(crate) fn span_of(&self, index: usize) -> Range<usize> {
        self.start_of(index)..self.ends[index] as usize
    }

    /// Counts objects from `index` on that are unchanged in `other`, from `other_index` on. The
    /// objects at those two indices must have the same handle.
    ///
    /// The result is 0, 1 or `BLOCK`, so more unchanged objects may follow. Objects at rest tend to
    /// be neighbours, so at each multiple of `BLOCK` a whole block is compared at once.
    #[inline(always)]
    pub(crate) fn same_ahead(&self, index: usize, other: &Self, other_index: usize) -> usize {
        const BLOCK: usize = 32;
        fn part(objects: &Objects, start: usize, count: usize) -> Option<(&[Handle<()>], &[u64])> {
            let handles = objects.handles.get(start..start + count)?;
            Some((
                handles,
                &objects.words[objects.start_of(start)..objects.start_of(start + count)],
            ))
        }
        if !are_same(&self.words[self.span_of(index)], &other.words[other.span_of(other_index)]) {
            return 0;
        }
        let block = part(self, index, BLOCK).filter(|_| index % BLOCK == 0);
        if block.is_some() && block == part(other, other_index, BLOCK) { BLOCK } else { 1 }
    }

    /// Appends copies of some of the objects of `other`.
    pub(crate) fn extend_from(&mut self, other: &Self, objects: Range<usize>) {
        let words = other.start_of(objects.start)..other.start_of(objects.end);
        let (old_start, new_start) = (words.start as u32, self.words.len() as u32);
        self.ends.extend(other.ends[objects.clone()].iter().map(|end| end - old_start + new_start));
        self.handles.extend_from_slice(&other.handles[objects]);
        self.words.extend_from_slice(&other.words[words.clone()]);
        self.labels.extend_from_slice(&other.labels[words]);
    }

    pub(crate) fn all(&self) -> View<'_> {
        self.without(&[])
    }

    /// `hidden` has a bit for each object. An object beyond its end is not hidden.
    pub(crate) fn without<'a>(&'a self, hidden: &'a [u64]) -> View<'a> {
        let Self { handles, ends, words, labels } = self;
        View { handles, ends, words, labels, hidden, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub(crate) handle: Handle<()>,
    pub(crate) words: &'a [u64],
    pub(crate) labels: &'a [Label],
}

/// Whether two objects have the same words. Objects of one type that have the same words also have
/// the same labels, so the labels are not compared. An object that moves usually differs in its
/// first word, so that word is compared first.
#[inline(always)]
pub(crate) fn are_same(words: &[u64], others: &[u64]) -> bool {
    words.first() == others.first() && words == others
}

/// An iterator over the objects of one pool that a client sees. By default it is empty.
#[derive(Clone, Default)]
pub(crate) struct View<'a> {
    handles: &'a [Handle<()>],
    ends: &'a [u32],
    words: &'a [u64],
    labels: &'a [Label],
    hidden: &'a [u64],
    index: usize,
}

impl<'a> View<'a> {
    /// Advances to the object with this `handle`, and returns it if it is there. Every other object
    /// up to the handle's slot is given to `pass`. Calls must go in the order of slots.
    #[inline(always)]
    pub(crate) fn seek(
        &mut self,
        handle: Handle<()>,
        mut pass: impl FnMut(Handle<()>),
    ) -> Option<Object<'a>> {
        loop {
            let index = self.index;
            let own = *self.handles.get(index).filter(|own| own.slot() <= handle.slot())?;
            self.index += 1;
            match self.is_shown(index) {
                true if own == handle => return Some(self.object(index, own)),
                true => pass(own),
                false => {}
            }
        }
    }

    #[inline(always)]
    fn is_shown(&self, index: usize) -> bool {
        self.hidden.get(index / 64).is_none_or(|bits| bits >> (index % 64) & 1 == 0)
    }

    #[inline(always)]
    fn object(&self, index: usize, handle: Handle<()>) -> Object<'a> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        let words = start as usize..self.ends[index] as usize;
        Object { handle, words: &self.words[words.clone()], labels: &self.labels[words] }
    }
}

impl<'a> Iterator for View<'a> {
    type Item = Object<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Object<'a>> {
        loop {
            let (index, handle) = (self.index, *self.handles.get(self.index)?);
            self.index += 1;
            if self.is_shown(index) {
                return Some(self.object(index, handle));
            }
        }
    }
}

/// The same handle, for another type. A state holds handles of `()`.
#[inline]
pub(crate) fn retyped<From, To>(handle: Handle<From>) -> Handle<To> {
    Handle::from_bits(handle.to_bits()).expect("these are a handle's bits")
}
