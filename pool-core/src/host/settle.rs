//! Releasing orphans, and theirs.

use core::ops::Range;

use super::all_pools::{AllPools, Turn};
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolKey;
use crate::pool::ledger::ended::{Cause, Orphan};
use crate::util::guard::OnUnwind;
use crate::util::queue::Queue;

/// Goes round the owners' pools until no orphan is left that can be released. Returns how many were.
///
/// Orphans stay in their pools' queues until their turn, so depth costs no stack, and a panic loses
/// none. The pools go by name, so that the order of first use decides nothing.
#[track_caller]
pub(super) fn settle(pools: &mut impl AllPools) -> usize {
    let mut released = 0;
    loop {
        let (released_before, mut turn) = (released, Turn::default());
        while let Some(owner) = turn.pass(pools.next_owner(&turn)) {
            released += release_orphans(pools, owner);
        }
        if released == released_before {
            return released;
        }
    }
}

/// Deals with the orphans that the `owner` has now. Returns how many were live.
#[track_caller]
fn release_orphans<P: AllPools>(pools: &mut P, owner: PoolKey) -> usize {
    if pools.is_held(owner) {
        return 0;
    }
    let found = pools.read_pool(owner, |it| it.raw().ledger.orphans.len());
    let Some(mut left @ 1..) = found else { return 0 };
    let mut released = 0;
    let mut state = (pools, Batch::new());
    let mut guard = OnUnwind::new(&mut state, |(pools, batch)| {
        pools.with_pool(owner, |pool| {
            batch.rev().for_each(|it| pool.raw_mut().ledger.orphans.push_front(it))
        });
    });
    let (pools, batch) = &mut *guard;
    while let Some(children) =
        pools.with_pool(owner, |it| batch.fill(&mut it.raw_mut().ledger.orphans, left)).flatten()
    {
        left -= batch.len();
        if pools.is_held(children) {
            pools.with_pool(owner, |pool| {
                batch.for_each(|it| pool.raw_mut().ledger.orphans.push(it))
            });
        } else if let Some(live) = pools.with_pool(children, |pool| pool.release_batch(batch)) {
            released += live;
        } else {
            pools.note_missing_pool(owner, children);
        }
    }
    guard.disarm();
    released
}

//~ A few orphans on their way from their owners' pool to their own.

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
