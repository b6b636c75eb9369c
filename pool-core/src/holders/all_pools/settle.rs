//! Releasing orphans, and theirs.

use super::AllPools;
use super::batch::Batch;
use crate::handle::{PoolKey, PoolName};
use crate::util::OnUnwind;

/// Goes round the owners' pools until no orphan is left that can be released. Returns how many were.
///
/// Orphans stay in their pools' queues until their turn, so depth costs no stack, and a panic loses
/// none. The pools go by name, so that the order of first use decides nothing.
#[track_caller]
pub(super) fn settle(pools: &mut impl AllPools) -> usize {
    let mut released = 0;
    loop {
        let (released_before, mut previous) = (released, None);
        while let Some(owner) = next_owner(pools, previous) {
            released += release_orphans(pools, &owner);
            previous = Some(owner.name);
        }
        if released == released_before {
            return released;
        }
    }
}

struct Owner {
    key: PoolKey,
    name: PoolName,
    orphans: usize,
}

/// The first pool by name, after the `previous` one, that has orphans.
#[track_caller]
fn next_owner(pools: &mut impl AllPools, previous: Option<PoolName>) -> Option<Owner> {
    let mut first: Option<Owner> = None;
    pools.for_each_owner(&mut |pool| {
        let (orphans, name) = (pool.raw_mut().ledger.orphans.len(), pool.raw().pooled().name);
        if orphans > 0 && Some(name) > previous && first.as_ref().is_none_or(|it| name < it.name) {
            first = Some(Owner { key: pool.raw().key(), name, orphans });
        }
    });
    first
}

/// Deals with the orphans that the `owner` had when it was found. Returns how many were live.
#[track_caller]
fn release_orphans<P: AllPools>(pools: &mut P, owner: &Owner) -> usize {
    let (mut left, mut released) = (owner.orphans, 0);
    let mut state = (pools, Batch::new());
    let mut guard = OnUnwind::new(&mut state, |(pools, batch)| {
        pools.with_pool(owner.key, |pool| {
            batch.rev().for_each(|it| pool.raw_mut().ledger.orphans.push_front(it))
        });
    });
    let (pools, batch) = &mut *guard;
    while let Some(children) = pools
        .with_pool(owner.key, |it| batch.fill(&mut it.raw_mut().ledger.orphans, left))
        .flatten()
    {
        left -= batch.len();
        if pools.is_held(children) {
            pools.with_pool(owner.key, |pool| {
                batch.for_each(|it| pool.raw_mut().ledger.orphans.push(it))
            });
        } else if let Some(live) = pools.with_pool(children, |pool| pool.release_batch(batch)) {
            released += live;
        } else {
            pools.note_missing_pool(owner.name, children);
        }
    }
    guard.disarm();
    released
}
