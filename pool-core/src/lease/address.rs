//! Where a recycler's objects are on every thread.

use alloc::vec::Vec;
use std::sync::Mutex;

use crate::counter::Counter;
use crate::sync::lock;

static SERIALS: Counter = Counter::new();
static NEW_INDICES: Counter = Counter::new();
static FREE_INDICES: Mutex<Vec<usize>> = Mutex::new(Vec::new());

#[derive(Clone, Copy)]
pub(super) struct Address {
    /// Reused, so that a thread has no more caches than there were recyclers at one time.
    pub(super) index: usize,
    /// Never reused: it tells a recycler from an earlier one that had the same index.
    pub(super) serial: usize,
}

impl Address {
    /// The serial of no recycler.
    pub(super) const NOBODY: usize = usize::MAX;

    pub(super) fn claim() -> Self {
        let index = lock(&FREE_INDICES).pop().unwrap_or_else(|| NEW_INDICES.next());
        Self { index, serial: SERIALS.next() }
    }

    pub(super) fn give_up(self) {
        lock(&FREE_INDICES).push(self.index);
    }
}
