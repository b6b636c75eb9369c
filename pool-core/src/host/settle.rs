//! Releasing the children of released objects, and their children in turn.
//!
//! When an owner is released, its pool puts the handles of its children in a queue of *orphans*.
//! Settling empties those queues in rounds. An orphan stays in its queue until its turn comes, so a
//! deep family needs no recursion, and a panic loses no orphan.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::mem;

use super::Host;
use super::lending::{read, write};
use crate::handle::pool_type::{PoolKey, SortKey};
use crate::pool::ledger::ended::Batch;
use crate::util::guard::OnUnwind;

/// Returns how many objects it released.
#[inline(always)]
#[track_caller]
pub(crate) fn settle<H: Host + ?Sized>(host: &mut H) -> usize {
    let (mut count, mut last) = (0, None);
    host.__for_each_unsettled(&mut |pool| (count, last) = (count + 1, Some(pool.raw().sort_key())));
    match last {
        Some(pool) => settle_in_rounds(host, pool, count == 1),
        None => 0,
    }
}

/// Settles until a round releases nothing. The list of unsettled pools borrows its memory from the
/// pool `lender`, to avoid an allocation. Usually it `is_alone`, and the first round needs no
/// search.
#[inline(never)]
#[track_caller]
fn settle_in_rounds<H: Host + ?Sized>(host: &mut H, lender: SortKey, is_alone: bool) -> usize {
    let (mut unsettled, mut released) = (Vec::new(), 0);
    swap_list(host, lender.pool(), &mut unsettled);
    if is_alone {
        unsettled.push(lender);
    } else {
        list_unsettled(host, &mut unsettled);
    }
    while !unsettled.is_empty() {
        let released_before = released;
        while let Some(owner) = unsettled.pop() {
            released += release_orphans(host, owner, &mut unsettled);
        }
        if released > released_before {
            list_unsettled(host, &mut unsettled);
        }
    }
    swap_list(host, lender.pool(), &mut unsettled);
    released
}

#[inline(always)]
#[track_caller]
fn swap_list<H: Host + ?Sized>(host: &mut H, lender: PoolKey, list: &mut Vec<SortKey>) {
    host.__lend_mut(lender, &mut |pool| mem::swap(&mut pool.raw_mut().scratch.unsettled, list));
}

/// Lists the pools that have orphans. They are sorted by name, so that the result does not depend
/// on the order in which a game first used its pools, and then reversed, so that `pop` gives the
/// next.
#[inline(always)]
#[track_caller]
fn list_unsettled<H: Host + ?Sized>(host: &H, list: &mut Vec<SortKey>) {
    host.__for_each_unsettled(&mut |pool| list.push(pool.raw().sort_key()));
    list.sort_unstable_by(|a, b| b.cmp(a));
}

/// Releases the orphans that are in the queue of the `owner` pool now, and returns how many were
/// live. That may give orphans to another pool. If that pool's turn in this round is still to come,
/// it is added to `later`.
#[track_caller]
fn release_orphans<H: Host + ?Sized>(
    host: &mut H,
    owner: SortKey,
    later: &mut Vec<SortKey>,
) -> usize {
    let mut left = read(host, owner.pool(), |pool| pool.raw().ledger.orphans.len()).unwrap_or(0);
    let (mut released, mut state) = (0, (host, Batch::new()));
    let mut guard = OnUnwind::new(&mut state, |(host, batch)| {
        write(*host, owner.pool(), |pool| {
            batch.rev().for_each(|orphan| pool.raw_mut().ledger.orphans.push_front(orphan));
        });
    });
    let (host, batch) = &mut *guard;
    while left > 0 {
        let filled =
            write(*host, owner.pool(), |pool| batch.fill(&mut pool.raw_mut().ledger.orphans, left));
        let Some(children) = filled.flatten() else { break };
        left -= batch.len();
        if host.__is_held(children) {
            // This thread has locked the children's pool. They go to the back of the queue, to wait
            // for a call that can reach it.
            write(*host, owner.pool(), |pool| {
                batch.for_each(|orphan| pool.raw_mut().ledger.orphans.push(orphan));
            });
            continue;
        }
        let found = write(*host, children, |pool| {
            released += pool.release_batch(batch);
            if pool.has_orphans() {
                add_if_later(pool.raw().sort_key(), owner, later);
            }
        });
        if found.is_none() {
            *batch = Batch::new();
            host.on_missing_pool(&owner.pool().to_string(), &children.to_string());
        }
    }
    guard.disarm();
    released
}

fn add_if_later(pool: SortKey, current: SortKey, later: &mut Vec<SortKey>) {
    if pool > current {
        if let Err(position) = later.binary_search_by(|listed| pool.cmp(listed)) {
            later.insert(position, pool);
        }
    }
}
