//! Copying objects between a pool and a snapshot.

use alloc::vec::Vec;
use core::mem;

use super::Snapshot;
use crate::Poolable;
use crate::handle::Tag;
use crate::ledger::{InPlace, WORD, slots_of};

/// Overwrites each of `objects` with the one of `sources` at its position. They are equally long.
pub(crate) fn copy_each<T: Poolable + Clone>(objects: &mut [T], sources: &[T]) {
    if mem::needs_drop::<T>() || T::__HAS_TRANSIENT {
        objects.iter_mut().zip(sources).for_each(|(object, source)| object.__copy_state(source));
    } else {
        objects.clone_from_slice(sources);
    }
}

/// Copies between the cells of the live `slots` and the places of a snapshot. `run` gets a cell, its
/// place and a count, for each stretch of full words. `one` gets each other cell and its place.
#[inline]
pub(crate) fn for_each_live<S: ?Sized>(
    slots: &InPlace,
    into: &mut S,
    run: impl Fn(&mut S, usize, usize, usize),
    one: impl Fn(&mut S, usize, usize),
) {
    let (words, mut word, mut place) = (slots.words(), 0, 0);
    while word < words.len() {
        let full = words[word..].iter().take_while(|it| it.live() == u64::MAX).count();
        if full > 0 {
            run(into, word * WORD, place, full * WORD);
            (word, place) = (word + full, place + full * WORD);
        }
        for cell in slots_of(word, slots.live_in(word)) {
            one(into, cell, place);
            place += 1;
        }
        word += 1;
    }
}

impl<T: Poolable + Clone> Snapshot<T> {
    /// Like [`Self::write_objects`], for one.
    #[inline]
    pub(crate) fn write_object(&mut self, place: usize, object: &T) {
        match self.objects.get_mut(place) {
            Some(copy) => copy.__copy_state(object),
            None => self.write_objects(place, core::slice::from_ref(object)),
        }
    }

    /// Makes its objects from `place` on copies of the `run`. There must be no gap before them.
    pub(crate) fn write_objects(&mut self, place: usize, run: &[T]) {
        let (reused, lacking) = run.split_at(run.len().min(self.objects.len() - place));
        copy_each(&mut self.objects[place..place + reused.len()], reused);
        self.objects.extend_from_slice(lacking);
        if T::__HAS_TRANSIENT {
            // A transient field is never copied again, so its first value must not pass for state.
            self.objects[place + reused.len()..place + run.len()]
                .iter_mut()
                .for_each(T::__blank_transient);
        }
    }

    /// For a panic in a copy.
    #[cold]
    pub(crate) fn clear(&mut self, tag: Tag) {
        self.raw.clear(tag);
        self.objects = Vec::new();
    }
}
