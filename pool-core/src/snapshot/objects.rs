//! Copying objects between a pool and a snapshot.

use core::mem;

use super::Snapshot;
use crate::Poolable;

/// Overwrites each of `objects` with the one of `sources` at its position. They are equally long.
pub(crate) fn copy_each<T: Poolable + Clone>(objects: &mut [T], sources: &[T]) {
    if mem::needs_drop::<T>() || T::__has_transient() {
        objects.iter_mut().zip(sources).for_each(|(object, source)| object.__copy_state(source));
    } else {
        objects.clone_from_slice(sources);
    }
}

impl<T: Poolable + Clone> Snapshot<T> {
    /// Makes its first objects copies of those in `runs`, one run after another.
    pub(crate) fn write_objects(&mut self, runs: [&[T]; 3]) {
        let mut written = 0;
        for run in runs {
            let (reused, lacking) = run.split_at(run.len().min(self.objects.len() - written));
            copy_each(&mut self.objects[written..][..reused.len()], reused);
            // A transient field is never copied again, so its first value must not pass for state.
            self.objects.extend(lacking.iter().map(|object| {
                let mut copy = object.clone();
                copy.__blank_transient();
                copy
            }));
            written += run.len();
        }
    }
}
