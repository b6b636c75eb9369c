//! Putting the objects of a pool in the order of their slots.
//!
//! A packed pool keeps its objects in another order. Fetching them slot by slot would wait for a
//! cache miss at each object of a large pool. So a capture turns the objects into words in the
//! order of their memory, and then sorts the words, whose misses can be made to overlap.

use std::hint::black_box;
use std::ops::Range;

use pool_core::Handle;

use crate::state::Objects;

/// How many slots have their words fetched into the cache together.
const BATCH: usize = 64;

/// The working memory of a sort, which is kept from one pool to the next.
#[derive(Default)]
pub(crate) struct Sorter {
    unsorted: Objects,
    /// For each slot that is in use, its handle and where its object's words are in `unsorted`.
    by_slot: Vec<Option<(Handle<()>, Range<usize>)>>,
}

impl Sorter {
    /// An empty list, to which objects can be added in any order.
    pub(crate) fn input(&mut self) -> &mut Objects {
        self.unsorted.clear();
        &mut self.unsorted
    }

    /// Appends the objects of the [input](Self::input) to `sorted`.
    pub(crate) fn sort_into(&mut self, sorted: &mut Objects) {
        let Self { unsorted, by_slot } = self;
        let slots = unsorted.handles.iter().map(|it| it.slot() as usize + 1).max();
        by_slot.clear();
        by_slot.resize(slots.unwrap_or(0), None);
        for (index, &handle) in unsorted.handles.iter().enumerate() {
            by_slot[handle.slot() as usize] = Some((handle, unsorted.span_of(index)));
        }
        for batch in by_slot.chunks(BATCH) {
            let objects = batch.iter().flatten();
            black_box(objects.clone().fold(0, |all, (_, span)| all ^ touch(unsorted, span)));
            for (handle, span) in objects {
                sorted.words.extend_from_slice(&unsorted.words[span.clone()]);
                sorted.labels.extend_from_slice(&unsorted.labels[span.clone()]);
                sorted.finish_object(*handle);
            }
        }
    }
}

/// Reads both ends of an object, which brings it into the cache. The result means nothing.
fn touch(objects: &Objects, span: &Range<usize>) -> u64 {
    if span.is_empty() {
        return 0;
    }
    let label = objects.labels[span.start];
    objects.words[span.start] ^ objects.words[span.end - 1] ^ u64::from(label.0)
}
