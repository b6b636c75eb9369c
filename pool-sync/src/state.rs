//! A *state*: the objects of all the synced pools at one tick, as [words](crate::words). Packets are
//! written from states and read into states, so that code never sees an object's type.

use std::iter::Peekable;

use pool_core::Handle;

use crate::words::Label;

/// The most that one state may hold. Each word counts as one, and so does each object.
pub(crate) const LARGEST_STATE: usize = 1 << 22;

/// The most slots that a synced pool may have in use.
pub(crate) const MOST_SLOTS: usize = 1 << 20;

/// How many slots a synced pool of `T` may use. An `in_place` pool needs an object even in each free
/// slot, so a high slot in a packet must not make it take more than 256 MiB.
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
        for Objects { handles, ends, words, labels } in &mut self.pools {
            handles.clear();
            ends.clear();
            words.clear();
            labels.clear();
        }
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

    pub(crate) fn all(&self) -> View<'_> {
        self.without(&[])
    }

    /// `hidden` has a bit for each object. An object beyond its end is not hidden.
    pub(crate) fn without<'a>(&'a self, hidden: &'a [u64]) -> View<'a> {
        let Self { handles, ends, words, labels } = self;
        View { handles, ends, words, labels, hidden, index: 0, start: 0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub(crate) handle: Handle<()>,
    pub(crate) words: &'a [u64],
    pub(crate) labels: &'a [Label],
}

impl Object<'_> {
    #[inline]
    pub(crate) fn has_values_of(&self, other: &Self) -> bool {
        self.words == other.words && self.labels == other.labels
    }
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
    /// Where the words of the object at `index` start.
    start: usize,
}

impl<'a> Iterator for View<'a> {
    type Item = Object<'a>;

    #[inline]
    fn next(&mut self) -> Option<Object<'a>> {
        loop {
            let (index, handle) = (self.index, *self.handles.get(self.index)?);
            let words = self.start..self.ends[index] as usize;
            (self.index, self.start) = (index + 1, words.end);
            if self.hidden.get(index / 64).is_none_or(|bits| bits >> (index % 64) & 1 == 0) {
                let (words, labels) = (&self.words[words.clone()], &self.labels[words]);
                return Some(Object { handle, words, labels });
            }
        }
    }
}

/// Advances through an earlier state to the object with this `handle`, and returns it if it is there.
/// Every other object up to the handle's slot is given to `pass`. Calls must go in the order of slots.
#[inline]
pub(crate) fn seek<'a>(
    earlier: &mut Peekable<View<'a>>,
    handle: Handle<()>,
    mut pass: impl FnMut(Object<'a>),
) -> Option<Object<'a>> {
    while let Some(object) = earlier.next_if(|it| it.handle.slot() <= handle.slot()) {
        if object.handle == handle {
            return Some(object);
        }
        pass(object);
    }
    None
}

/// The same handle, for another type. A state holds handles of `()`.
#[inline]
pub(crate) fn retyped<From, To>(handle: Handle<From>) -> Handle<To> {
    Handle::from_bits(handle.to_bits()).expect("these are a handle's bits")
}
