//! Releasing orphans, and theirs.

use super::AllPools;
use crate::any_handle::PoolKey;
use crate::type_name::PoolName;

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
            for _ in 0..owner.orphans {
                released += usize::from(release_one(pools, owner.key));
            }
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
        let (orphans, name) = (pool.orphans().len(), pool.pooled().name);
        if orphans > 0 && Some(name) > previous && first.as_ref().is_none_or(|it| name < it.name) {
            first = Some(Owner { key: pool.key(), name, orphans });
        }
    });
    first
}

/// Deals with the first orphan in the `owner`'s queue. Returns whether that released an object.
#[inline]
#[track_caller]
fn release_one(pools: &mut impl AllPools, owner: PoolKey) -> bool {
    let Some(orphan) = pools.with_pool(owner, |pool| pool.orphans().pop()).flatten() else {
        return false;
    };
    if pools.is_held(orphan.handle.pool) {
        pools.with_pool(owner, |pool| pool.orphans().push(orphan));
        return false;
    }
    let released = pools
        .with_pool(orphan.handle.pool, |pool| pool.release(orphan.handle.untyped, orphan.cause));
    released == Some(true)
}
