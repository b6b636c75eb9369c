//! Releasing orphans, and theirs.

use super::batch::Batch;
use super::{AllPools, Turn};
use crate::handle::PoolKey;
use crate::util::OnUnwind;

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
