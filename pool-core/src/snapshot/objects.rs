//! Copying objects between a pool and a snapshot.

use alloc::vec::Vec;
use core::mem;

use super::Snapshot;
use crate::Poolable;
use crate::handle::Tag;

/// Overwrites each of `objects` with the one of `sources` at its position. They are equally long.
pub(crate) fn copy_each<T: Poolable + Clone>(objects: &mut [T], sources: &[T]) {
    if mem::needs_drop::<T>() || T::__has_transient() {
        objects.iter_mut().zip(sources).for_each(|(object, source)| object.__copy_state(source));
    } else {
        objects.clone_from_slice(sources);
    }
}

impl<T: Poolable + Clone> Snapshot<T> {
    /// Makes its objects from `place` on copies of the `run`. There must be no gap before them.
    pub(crate) fn write_objects(&mut self, place: usize, run: &[T]) {
        let (reused, lacking) = run.split_at(run.len().min(self.objects.len() - place));
        copy_each(&mut self.objects[place..place + reused.len()], reused);
        self.objects.extend_from_slice(lacking);
        if T::__has_transient() {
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
