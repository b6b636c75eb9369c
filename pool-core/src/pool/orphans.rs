//! The children of owners that have left. A pool only lists them: they live in other pools.

use super::Pool;
use crate::ledger::Orphan;
use crate::util::Queue;
use crate::{AnyHandle, Cause, Poolable};

/// # Children
impl<T: Poolable> Pool<T> {
    /// Hands over the `#[pool(owns)]` children of the objects that have left, for you to release.
    /// Returns how many there were. O(1) for each.
    ///
    /// It is for a pool outside any registry, where they pile up until you call it. A registry
    /// releases them itself: see [`settle`](crate::RegistryOf::settle). They come in the order that
    /// their owners left, and some may be dead already. If `visit` panics, the later ones stay.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Turret;
    /// #[derive(Poolable)]
    /// struct Ship(#[pool(owns)] TurretHandle);
    ///
    /// let (mut ships, mut turrets) = (Pool::<Ship>::new(), Pool::<Turret>::new());
    /// ships.spawn(|ship| ship.0 = turrets.spawn(|_| {}));
    /// ships.release_all();
    /// ships.drain_orphans(|orphan| _ = turrets.release(orphan.downcast().unwrap()));
    /// assert!(turrets.is_empty());
    /// ```
    pub fn drain_orphans(&mut self, mut visit: impl FnMut(AnyHandle)) -> usize {
        let orphans = self.ledger.orphans.len();
        while let Some(orphan) = self.ledger.orphans.pop() {
            visit(orphan.handle);
        }
        orphans
    }

    pub(crate) fn has_orphans(&self) -> bool {
        !self.ledger.orphans.is_empty()
    }

    #[inline]
    pub(crate) fn orphans(&mut self) -> &mut Queue<Orphan> {
        &mut self.ledger.orphans
    }
}

/// Lists the children of an `owner` that left for this `cause`.
#[inline]
pub(super) fn orphan_children<T: Poolable>(owner: &T, cause: Cause, orphans: &mut Queue<Orphan>) {
    let cause = cause.for_children();
    owner.__for_each_child(&mut |handle| {
        if !handle.untyped.dangles() {
            orphans.push(Orphan { handle, cause });
        }
    });
}
