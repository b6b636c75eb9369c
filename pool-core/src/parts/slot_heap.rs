//! A binary min-heap of slots, which any slot can leave in O(log n).

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use super::{cell, reserve_total};

/// Invariant: no slot comes `before` its parent, and `nodes[node_of[slot]] == slot`.
///
/// The keys live with the caller, who passes the same `before` to every call.
pub(crate) struct SlotHeap {
    nodes: Vec<u32>,
    node_of: Vec<u32>,
}

impl SlotHeap {
    pub(crate) const fn new() -> Self {
        Self { nodes: Vec::new(), node_of: Vec::new() }
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<usize> {
        self.nodes.first().map(|&slot| slot as usize)
    }

    /// Adds a slot that is not in the heap.
    pub(crate) fn push(&mut self, slot: usize, before: impl Fn(usize, usize) -> bool) {
        let node = self.nodes.len();
        self.nodes.push(slot as u32);
        self.rise(slot, node, before);
    }

    /// Removes a slot that is in the heap.
    pub(crate) fn remove(&mut self, slot: usize, before: impl Fn(usize, usize) -> bool) {
        // The gap sinks to a leaf, and the last node rises from there: about half the comparisons
        // of sinking that node from the top.
        let mut gap = self.node_of[slot] as usize;
        while let Some(child) = self.first_child(gap, &before) {
            self.place(self.slot_at(child), gap);
            gap = child;
        }
        self.nodes.swap_remove(gap);
        if let Some(&moved) = self.nodes.get(gap) {
            self.rise(moved as usize, gap, before);
        }
    }

    fn first_child(&self, node: usize, before: impl Fn(usize, usize) -> bool) -> Option<usize> {
        let left = 2 * node + 1;
        match *self.nodes.get(left..)? {
            [] => None,
            [_] => Some(left),
            [a, b, ..] => Some(left + usize::from(before(b as usize, a as usize))),
        }
    }

    fn rise(&mut self, slot: usize, mut node: usize, before: impl Fn(usize, usize) -> bool) {
        while let Some(parent) = node.checked_sub(1).map(|node| node / 2) {
            if !before(slot, self.slot_at(parent)) {
                break;
            }
            self.place(self.slot_at(parent), node);
            node = parent;
        }
        self.place(slot, node);
    }

    fn slot_at(&self, node: usize) -> usize {
        self.nodes[node] as usize
    }

    fn place(&mut self, slot: usize, node: usize) {
        self.nodes[node] = slot as u32;
        *cell(&mut self.node_of, slot) = node as u32;
    }

    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        reserve_total(&mut self.nodes, slots)?;
        reserve_total(&mut self.node_of, slots)
    }
}
