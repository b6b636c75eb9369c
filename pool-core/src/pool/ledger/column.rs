//! What all the ledger's columns have in common. A *column* has one entry for each slot.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use crate::util::vec::{Reserved, reserve_total};

/// One kind of fact that the ledger records for each slot. A column is indexed by slot and not by
/// cell, so moving an object to another cell never touches the column.
///
/// To add a column:
///
/// 1. Name it in `columns!`. It then grows, shrinks and is copied with the others, and
///    `Columns::forget` clears its entry when a life ends.
/// 2. If a spawn writes to it, do that in `Columns::record` and `Columns::record_run`.
/// 3. Check the fast paths. They skip the columns unless `refresh_fast_path` finds one in use, and
///    `Pool::expire_inline` and `Pool::leave_shortly` clear their columns one by one instead of
///    calling `Columns::forget`.
/// 4. If it affects what the pool does later, add it to `Outline`, the checksum and the saved
///    format.
pub(crate) trait Column {
    fn storage(&mut self) -> &mut dyn Storage;

    /// Drops the record of a live slot whose life is ending.
    fn forget(&mut self, slot: usize);

    /// Makes this column a copy of `other`, reusing its memory.
    fn copy_from(&mut self, other: &Self);
}

/// A column's memory, whatever the type of its entries.
pub(crate) trait Storage {
    /// Sets the number of entries to `slots`, if the column is in use. Any new entries are blank.
    fn cover(&mut self, slots: usize);
    fn reserve(&mut self, slots: usize) -> Reserved;
    fn shrink_to(&mut self, slots: usize);
}

/// The entries of a column, one for each slot. There are none until the column is in use, so that
/// an unused feature costs no memory.
#[derive(Default)]
pub(crate) struct PerSlot<C> {
    cells: Vec<C>,
    is_in_use: bool,
}

impl<C: Copy + Default> PerSlot<C> {
    pub(super) fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    pub(super) fn start_using(&mut self, slots: usize) {
        self.is_in_use = true;
        self.cover(slots);
    }

    pub(super) fn stop_using(&mut self) {
        self.is_in_use = false;
        self.cells.clear();
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.is_in_use = other.is_in_use;
        self.cells.clone_from(&other.cells);
    }
}

impl<C: Copy + Default> Storage for PerSlot<C> {
    fn cover(&mut self, slots: usize) {
        if self.is_in_use {
            self.cells.resize(slots, C::default());
        }
    }

    fn reserve(&mut self, slots: usize) -> Reserved {
        if self.is_in_use { reserve_total(&mut self.cells, slots) } else { Ok(()) }
    }

    fn shrink_to(&mut self, slots: usize) {
        self.cells.shrink_to(slots);
    }
}

impl<C> Deref for PerSlot<C> {
    type Target = [C];

    #[inline(always)]
    fn deref(&self) -> &[C] {
        &self.cells
    }
}

impl<C> DerefMut for PerSlot<C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [C] {
        &mut self.cells
    }
}
