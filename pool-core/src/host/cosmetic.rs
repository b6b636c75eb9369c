//! Releasing the cosmetic children that have no owner after a restore.
//!
//! A *cosmetic* child is an owned object in a `transient` pool, which a restore leaves alone. The
//! child's owner is rolled back, though. After the restore, the owner may no longer be live, or may
//! no longer hold the child's handle. Nothing would then release the child. So a restore records
//! the cosmetic children first, and afterwards releases those that no owner holds any more.

use alloc::vec::Vec;
use core::mem;

use super::Host;
use super::lending::write;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::PoolKey;
use crate::pool::ledger::ended::{Cause, Orphan};

/// The cosmetic children from before a restore.
pub(crate) struct CosmeticChildren {
    /// The pool from which the `children` buffer was borrowed. That pool keeps the buffer between
    /// restores, so that each restore need not allocate a new one.
    lender: PoolKey,
    /// A pool whose type can own children. It is set only while [`Host::has_pools_away`] is `true`,
    /// which means that some pool is out of the host's reach for a moment. If a child is to be
    /// released and its pool is out of reach, the child is put in the keeper's queue of orphans, so
    /// that a later `settle` releases it.
    keeper: Option<PoolKey>,
    /// Each child, and whether an owner still lists it after the restore. The entries are sorted by
    /// handle, for a binary search.
    children: Vec<(AnyHandle, bool)>,
}

impl CosmeticChildren {
    /// Lists the cosmetic children. Returns `None` if there can be none, because the host has no
    /// transient pool. A pool that is out of reach is assumed to be transient, provided that some
    /// pool within reach can own children.
    #[track_caller]
    pub(crate) fn before_restore(host: &mut impl Host) -> Option<Self> {
        let (mut lender, mut keeper, has_pools_away) = (None, None, host.has_pools_away());
        host.__for_each(&mut |pool| {
            if pool.raw().pooled().is_transient {
                lender = Some(pool.raw().key());
            } else if has_pools_away && pool.raw().pooled().owns {
                keeper = Some(pool.raw().key());
            }
        });
        let lender = lender.or(keeper)?;
        let mut children = write(host, lender, |it| mem::take(&mut it.raw_mut().scratch.cosmetic))?;
        for_each_cosmetic_child(host, &mut |child| children.push((child, false)));
        children.sort_unstable();
        children.dedup();
        Some(Self { lender, keeper, children })
    }

    #[track_caller]
    pub(crate) fn release_forgotten(mut self, host: &mut impl Host) {
        if !self.children.is_empty() {
            for_each_cosmetic_child(host, &mut |child| {
                if let Ok(index) = self.children.binary_search_by_key(&child, |it| it.0) {
                    self.children[index].1 = true;
                }
            });
        }
        for (child, _) in self.children.drain(..).filter(|&(_, is_listed)| !is_listed) {
            let cause = Cause::Orphaned;
            let found = write(host, child.pool, |it| it.raw_mut().release(child.untyped, cause));
            if let (None, Some(keeper)) = (found, self.keeper) {
                let orphan = Orphan { handle: child, cause };
                write(host, keeper, |pool| pool.raw_mut().ledger.orphans.push(orphan));
            }
        }
        write(host, self.lender, |pool| pool.raw_mut().scratch.cosmetic = self.children);
    }
}

/// Visits the cosmetic children of the objects that are rolled back. That includes the *orphans*:
/// children whose owner has been released, and that wait in a queue in the owner's pool for the
/// next `settle`. A restore replaces that queue too.
#[track_caller]
fn for_each_cosmetic_child(host: &impl Host, visit: &mut dyn FnMut(AnyHandle)) {
    let mut visit = |child: AnyHandle| {
        if child.pool.is_transient() && !child.untyped.dangles() {
            visit(child);
        }
    };
    host.__for_each(&mut |pool| {
        let (pool, pooled) = (pool.raw(), pool.raw().pooled());
        if pooled.owns && !pooled.is_transient {
            for position in pool.live_handles().filter_map(|it| pool.ledger.slots.position(it)) {
                pool.for_each_child(position, &mut visit);
            }
            pool.ledger.orphans.iter().for_each(|orphan| visit(orphan.handle));
        }
    });
}
