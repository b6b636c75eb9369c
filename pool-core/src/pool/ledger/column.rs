//! What every per-slot column has in common.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use crate::util::vec::{Reserved, reserve_total};

/// Something that the ledger records for each slot. Moving an object never touches it.
///
/// Name a new one in `columns!`, and it grows, shrinks, forgets and is copied with the others. What a spawn
/// writes in it goes in `record` and `record_run`. If it decides the future, add it to `Outline`, the
/// checksum and the saved format.
pub(crate) trait Column {
    fn storage(&mut self) -> &mut dyn Storage;

    /// Drops the record of a live slot whose life is ending.
    fn forget(&mut self, slot: usize);

    /// Becomes a copy of `other`, in the memory that it already has.
    fn copy_from(&mut self, other: &Self);
}

/// A column's memory, whatever its cells are.
pub(crate) trait Storage {
    /// Adds blank cells, or cuts off the last, until there are `slots`.
    fn cover(&mut self, slots: usize);
    fn reserve(&mut self, slots: usize) -> Reserved;
    fn shrink_to(&mut self, slots: usize);
}

/// A cell for every slot once the column is in use, and none before, so that an unused feature
/// costs no memory.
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
