//! A few orphans on their way from their owners' pool to their own.

use core::ops::Range;

use crate::handle::PoolKey;
use crate::ledger::Orphan;
use crate::util::Queue;
use crate::{AnyHandle, Cause};

const SIZE: usize = 16;

/// Orphans of one pool, which it yields in order. Finding a pool costs more than a release, and in
/// one loop the releases' cache misses overlap.
pub(crate) struct Batch {
    orphans: [Orphan; SIZE],
    rest: Range<usize>,
}

impl Batch {
    #[inline]
    pub(super) fn new() -> Self {
        let blank = Orphan { handle: AnyHandle::default(), cause: Cause::Orphaned };
        Self { orphans: [blank; SIZE], rest: 0..0 }
    }

    /// Takes at `most` so many from the front of the `queue`, and says which pool they are in.
    #[inline]
    pub(super) fn fill(&mut self, queue: &mut Queue<Orphan>, most: usize) -> Option<PoolKey> {
        self.rest = 0..0;
        let pool = queue.front().filter(|_| most > 0)?.handle.pool;
        // Two keys of one pool may differ, which only ends the batch early.
        let run = queue.iter().take(most).take_while(|it| it.handle.pool.is_identical(pool));
        for (place, &orphan) in self.orphans.iter_mut().zip(run) {
            *place = orphan;
            self.rest.end += 1;
        }
        queue.discard(self.rest.end);
        Some(pool)
    }
}

impl Iterator for Batch {
    type Item = Orphan;

    #[inline]
    fn next(&mut self) -> Option<Orphan> {
        self.rest.next().map(|index| self.orphans[index])
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl DoubleEndedIterator for Batch {
    fn next_back(&mut self) -> Option<Orphan> {
        self.rest.next_back().map(|index| self.orphans[index])
    }
}

impl ExactSizeIterator for Batch {}
