//! Lives that have ended: the cause of a release, and the work that a release leaves for later.
//!
//! There are two kinds of such work. In a watched pool, the released object *waits* until the game
//! drains it. And the children of a released owner are *orphans* until they are released in turn.

use core::ops::{Deref, Range};

use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolKey;
use crate::pool::prefab::source::{Provenance, Source};
use crate::util::queue::Queue;
use crate::util::vec::Reserved;

/// Why an object was released. [`Released::cause`](crate::Released::cause) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Cause {
    // Saved games store a cause by its name or by its number, so add any new variant at the end.
    /// Your code asked for it: `release`, `retain`, or an entry's `release`.
    Released,
    /// Its timer fell due.
    Expired,
    /// It was the oldest in a pool that recycles, and the pool was full or above its `max_live`. Or
    /// `insert_at` needed its slot for a newer handle.
    Evicted,
    /// `release_all` ended its life, or its owner's.
    Cleared,
    /// Its owner's life ended, in any way but `release_all`, or its owner's spawn failed.
    Orphaned,
}

impl Cause {
    #[inline]
    pub(crate) fn for_children(self) -> Self {
        if self == Self::Cleared { Self::Cleared } else { Self::Orphaned }
    }
}

/// The record of a released object that is waiting to be drained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ReleasedEntry {
    pub(crate) handle: Handle<()>,
    pub(crate) provenance: Provenance,
    pub(crate) cause: Cause,
}

/// The records of the waiting objects, oldest first.
pub(crate) struct Waiting {
    queue: Queue<ReleasedEntry>,
    plain: usize,
}

impl Waiting {
    pub(super) fn new() -> Self {
        Self { queue: Queue::new(), plain: 0 }
    }

    /// How many of the waiting objects come from no prefab.
    #[inline]
    pub(crate) fn plain(&self) -> usize {
        self.plain
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: ReleasedEntry) {
        self.plain += usize::from(entry.provenance.source == Source::Plain);
        self.queue.push(entry);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<ReleasedEntry> {
        self.queue
            .pop()
            .inspect(|it| self.plain -= usize::from(it.provenance.source == Source::Plain))
    }

    pub(super) fn renumber(&mut self, new: impl Fn(Provenance) -> Provenance) {
        self.queue.iter_mut().for_each(|entry| entry.provenance = new(entry.provenance));
        self.plain = self.queue.iter().filter(|it| it.provenance.source == Source::Plain).count();
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.queue.copy_from(&other.queue);
        self.plain = other.plain;
    }

    pub(crate) fn reserve(&mut self, total: usize) -> Reserved {
        self.queue.reserve(total)
    }

    pub(crate) fn shrink_to(&mut self, total: usize) {
        self.queue.shrink_to(total);
    }
}

impl Deref for Waiting {
    type Target = Queue<ReleasedEntry>;

    #[inline]
    fn deref(&self) -> &Queue<ReleasedEntry> {
        &self.queue
    }
}

/// A child that is still to be released, and the cause that it will have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orphan {
    pub(crate) handle: AnyHandle,
    pub(crate) cause: Cause,
}

const BATCH_SIZE: usize = 16;

/// An iterator over a few orphans that are all in one pool. Releasing them together is faster,
/// because the pool is looked up only once, and the cache misses of the releases overlap.
pub(crate) struct Batch {
    orphans: [Orphan; BATCH_SIZE],
    rest: Range<usize>,
}

impl Batch {
    #[inline]
    pub(crate) fn new() -> Self {
        let blank = Orphan { handle: AnyHandle::default(), cause: Cause::Orphaned };
        Self { orphans: [blank; BATCH_SIZE], rest: 0..0 }
    }

    /// Replaces the batch's contents with orphans from the front of `queue`, and returns the key of
    /// their pool. It takes at most `most` and at most `BATCH_SIZE`, and stops at an orphan of
    /// another pool. Returns `None` if it took none.
    #[inline]
    pub(crate) fn fill(&mut self, queue: &mut Queue<Orphan>, most: usize) -> Option<PoolKey> {
        self.rest = 0..0;
        let pool = queue.front().filter(|_| most > 0)?.handle.pool;
        // Two keys can name the same pool without being identical, such as one by type and one by
        // name. That is harmless, because it only ends the batch early.
        let run = queue.iter().take(most).take_while(|it| it.handle.pool.is_identical(pool));
        for (entry, &orphan) in self.orphans.iter_mut().zip(run) {
            *entry = orphan;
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
