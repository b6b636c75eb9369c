//! Releasing the children of released objects, and their children in turn.
//!
//! When an owner is released, its pool puts the handles of its children in a queue of *orphans*.
//! Settling empties those queues in *rounds*. In one round, each pool that has orphans gets one
//! turn to release them. An orphan stays in its queue until its turn comes, so a deep family needs
//! no recursion, and a panic loses no orphan.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::mem;

use super::Host;
use super::lending::write;
use crate::handle::pool_type::{PoolKey, SortKey};
use crate::pool::ledger::ended::Batch;
use crate::util::guard::OnUnwind;

/// Settles until a round releases nothing. Returns how many objects it released.
#[inline(always)]
#[track_caller]
pub(crate) fn settle<H: Host + ?Sized>(host: &mut H) -> usize {
    let (mut released, mut round) = (0, Round { borrowed: None });
    loop {
        let (released_before, mut next) = (released, round.begin(host));
        while let Some(owner) = next {
            released += release_orphans(host, owner, &mut round);
            next = round.next();
        }
        if released == released_before {
            round.give_back(host);
            return released;
        }
    }
}

/// The pools whose turn is still to come in this round.
///
/// The pools take their turns in the order of their names, so that the result does not depend on
/// the order in which a game first used them. Usually only one pool has orphans, and no list of
/// pools is needed. Otherwise the list borrows its memory from a pool, to avoid an allocation.
struct Round {
    /// The pool that lent the list's memory, and the list of pools. The list is sorted backwards,
    /// so that `pop` gives the pool whose turn is next.
    borrowed: Option<(PoolKey, Vec<SortKey>)>,
}

impl Round {
    /// Finds the pools that have orphans, and returns the first of them.
    #[inline(always)]
    #[track_caller]
    fn begin<H: Host + ?Sized>(&mut self, host: &mut H) -> Option<SortKey> {
        let (mut count, mut found) = (0, None);
        host.__for_each_unsettled(2, &mut |pool| (count, found) = (count + 1, Some(pool)));
        if count > 1 { self.begin_with_several(host, found?) } else { found }
    }

    #[inline(never)]
    #[track_caller]
    fn begin_with_several<H: Host + ?Sized>(
        &mut self,
        host: &mut H,
        lender: SortKey,
    ) -> Option<SortKey> {
        let list = self.list(host, lender);
        host.__for_each_unsettled(usize::MAX, &mut |pool| list.push(pool));
        sort_backwards(list);
        list.pop()
    }

    #[inline]
    fn next(&mut self) -> Option<SortKey> {
        self.borrowed.as_mut()?.1.pop()
    }

    /// Gives `pool` a turn in this round, unless it has one already.
    #[inline(never)]
    #[track_caller]
    fn add<H: Host + ?Sized>(&mut self, host: &mut H, pool: SortKey) {
        let list = self.list(host, pool);
        if let Err(position) = list.binary_search_by(|listed| pool.cmp(listed)) {
            list.insert(position, pool);
        }
    }

    /// Returns the list of pools. The first call borrows the list's memory from the `lender` pool.
    #[track_caller]
    fn list<H: Host + ?Sized>(&mut self, host: &mut H, lender: SortKey) -> &mut Vec<SortKey> {
        let borrow = || {
            let list =
                write(host, lender.pool(), |pool| mem::take(&mut pool.raw_mut().scratch.unsettled));
            (lender.pool(), list.unwrap_or_default())
        };
        &mut self.borrowed.get_or_insert_with(borrow).1
    }

    #[inline(always)]
    #[track_caller]
    fn give_back<H: Host + ?Sized>(self, host: &mut H) {
        if let Some((lender, list)) = self.borrowed {
            write(host, lender, |pool| pool.raw_mut().scratch.unsettled = list);
        }
    }
}

/// This is a function of its own so that the sort is compiled once, and not for each kind of host.
fn sort_backwards(pools: &mut [SortKey]) {
    pools.sort_unstable_by(|a, b| b.cmp(a));
}

/// Gives the `owner` pool its turn: releases the orphans that are in its queue now, and returns how
/// many were live.
///
/// Releasing an orphan can make new orphans in that orphan's own pool. For example, if `owner` is
/// the pool of ships, releasing a ship's turret queues the turret's barrels in the pool of turrets.
/// If that pool's name sorts after the name of `owner`, the pool gets a turn later in this `round`.
/// Otherwise it waits for the next round.
#[inline(never)]
#[track_caller]
fn release_orphans<H: Host + ?Sized>(host: &mut H, owner: SortKey, round: &mut Round) -> usize {
    // `left` counts the orphans that this turn has yet to take, so that those queued during the
    // turn wait for a later one. It starts at `usize::MAX` and is cut to the queue's length when
    // the first batch is taken, because reading the length here would cost another look-up of the
    // pool.
    let (mut left, mut released, mut state) = (usize::MAX, 0, (host, Batch::new()));
    let mut guard = OnUnwind::new(&mut state, |(host, batch)| {
        write(*host, owner.pool(), |pool| {
            batch.rev().for_each(|orphan| pool.raw_mut().ledger.orphans.push_front(orphan));
        });
    });
    let (host, batch) = &mut *guard;
    while left > 0 {
        let filled = write(*host, owner.pool(), |pool| {
            let orphans = &mut pool.raw_mut().ledger.orphans;
            left = left.min(orphans.len());
            batch.fill(orphans, left)
        });
        let Some(child_pool) = filled.flatten() else { break };
        left -= batch.len();
        if host.__is_held(child_pool) {
            // This thread has locked the children's pool, so locking it again would panic.
            postpone(*host, owner, batch);
            continue;
        }
        let found = write(*host, child_pool, |pool| {
            released += pool.release_batch(batch);
            pool.has_orphans().then(|| pool.raw().sort_key())
        });
        match found {
            Some(Some(unsettled)) if unsettled > owner => round.add(*host, unsettled),
            Some(_) => {}
            None if host.has_pools_away() => postpone(*host, owner, batch),
            None => {
                *batch = Batch::new();
                host.on_missing_pool(&owner.pool().to_string(), &child_pool.to_string());
            }
        }
    }
    guard.disarm();
    released
}

/// Moves the `batch` to the back of the `owner` pool's queue, to wait for a later call that can
/// reach the children's pool.
#[cold]
#[track_caller]
fn postpone<H: Host + ?Sized>(host: &mut H, owner: SortKey, batch: &mut Batch) {
    write(host, owner.pool(), |pool| {
        batch.for_each(|orphan| pool.raw_mut().ledger.orphans.push(orphan));
    });
}
