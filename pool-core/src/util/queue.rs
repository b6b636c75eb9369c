//! A first-in, first-out queue that stays at the start of its memory.

use alloc::collections::VecDeque;
use core::ops::Deref;

use super::vec::Reserved;

/// A `VecDeque` that goes back to the start of its buffer whenever it becomes empty.
///
/// The buffer is reserved for the busiest frame, so it is usually far larger than the queue. An
/// ordinary `VecDeque` would creep through the whole buffer, and keep missing the cache.
pub(crate) struct Queue<I>(VecDeque<I>);

impl<I> Queue<I> {
    pub(crate) fn new() -> Self {
        Self(VecDeque::new())
    }

    #[inline]
    pub(crate) fn push(&mut self, item: I) {
        self.0.push_back(item);
    }

    pub(crate) fn push_front(&mut self, item: I) {
        self.0.push_front(item);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<I> {
        let first = self.0.pop_front();
        self.rewind_if_empty();
        first
    }

    /// Drops the first `count` items.
    #[inline]
    pub(crate) fn discard(&mut self, count: usize) {
        self.0.drain(..count);
        self.rewind_if_empty();
    }

    #[inline]
    fn rewind_if_empty(&mut self) {
        if self.0.is_empty() {
            self.0.clear();
        }
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut I> {
        self.0.iter_mut()
    }

    pub(crate) fn reserve(&mut self, total: usize) -> Reserved {
        self.0.try_reserve_exact(total.saturating_sub(self.0.len()))
    }

    pub(crate) fn shrink_to(&mut self, total: usize) {
        self.0.shrink_to(total);
    }
}

impl<I: Copy> Queue<I> {
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.extend(&other.0);
    }
}

impl<I> Deref for Queue<I> {
    type Target = VecDeque<I>;

    #[inline]
    fn deref(&self) -> &VecDeque<I> {
        &self.0
    }
}
