//! Why a life has ended, and what it can leave to be done.

use core::ops::Deref;

use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::pool::prefab::source::{Provenance, Source};
use crate::util::queue::Queue;
use crate::util::vec::Reserved;

/// Why an object was released. [`Released::cause`](crate::Released::cause) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Cause {
    // Saved games hold these by name or by number, so a new one goes last.
    /// Your code asked for it: `release`, `retain`, or an entry's `release`.
    Released,
    /// Its timer fell due.
    Expired,
    /// It was the oldest in a full pool that recycles.
    Evicted,
    /// `release_all` ended its life, or its owner's.
    Cleared,
    /// Its owner's life ended, in any way but `release_all`.
    Orphaned,
}

impl Cause {
    #[inline]
    pub(crate) fn for_children(self) -> Self {
        if self == Self::Cleared { Self::Cleared } else { Self::Orphaned }
    }
}

/// A life whose object waits for a drain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ReleasedEntry {
    pub(crate) handle: Handle<()>,
    pub(crate) provenance: Provenance,
    pub(crate) cause: Cause,
}

/// The departures, oldest first.
pub(crate) struct Waiting {
    queue: Queue<ReleasedEntry>,
    plain: usize,
}

impl Waiting {
    pub(super) fn new() -> Self {
        Self { queue: Queue::new(), plain: 0 }
    }

    /// How many come from no prefab.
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
