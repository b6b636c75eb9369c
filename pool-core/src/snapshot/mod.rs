//! A pool's state as plain data.

#[cfg(feature = "serde")]
mod format;
#[cfg(feature = "serde")]
mod validate;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::ledger::Ledger;

/// A [`Pool`](crate::Pool) at one moment: for rollback, replays and saved games.
///
/// It holds the live objects, their handles, timers, spawn order and prefabs, the handles that
/// will be given out next, and the tag. It holds no idle objects, templates, settings or stats.
///
/// With the `serde` feature it can be saved, in a versioned format that every later release
/// opens. Loading checks all of its bookkeeping, and allocates in proportion to the bytes read.
///
/// ```
/// # use pool_core::{Pool, Poolable};
/// #[derive(Poolable, Clone)]
/// struct Ship { fuel: u32 }
///
/// let mut ships = Pool::<Ship>::new();
/// let first = ships.spawn(|ship| ship.fuel = 9);
/// let saved = ships.snapshot();
///
/// let second = ships.spawn(|_| {});
/// ships.release(first);
///
/// ships.restore(&saved)?;
/// assert_eq!(ships[first].fuel, 9);
/// assert_eq!(ships.spawn(|_| {}), second); // the same future, bit for bit
/// # Ok::<(), pool_core::RestoreError>(())
/// ```
#[derive(Clone)]
pub struct Snapshot<T> {
    pub(crate) ledger: Ledger<T>,
    /// In the order of the ledger's handles.
    objects: Vec<T>,
    /// In the order added.
    pub(crate) prefab_names: Vec<Option<String>>,
}

impl<T> Snapshot<T> {
    pub(crate) fn new(
        ledger: Ledger<T>,
        objects: Vec<T>,
        prefab_names: Vec<Option<String>>,
    ) -> Self {
        Self { ledger, objects, prefab_names }
    }

    pub(crate) fn objects(&self) -> &[T] {
        &self.objects
    }
}

/// Snapshots are equal if they hold the same state, however each pool came to it. It allocates.
impl<T: PartialEq> PartialEq for Snapshot<T> {
    fn eq(&self, other: &Self) -> bool {
        self.objects() == other.objects()
            && self.prefab_names == other.prefab_names
            && self.ledger.outline() == other.ledger.outline()
    }
}

impl<T: Eq> Eq for Snapshot<T> {}

impl<T: fmt::Debug> fmt::Debug for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("objects", &self.objects())
            .field("ledger", &self.ledger.outline())
            .field("prefabs", &self.prefab_names)
            .finish()
    }
}
