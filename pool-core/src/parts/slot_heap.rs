//! A min-heap of slots, which any slot can leave in O(log n).

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use super::{cell, reserve_total};

/// Four siblings lie side by side in memory, and make half as many levels to miss the cache on.
const CHILDREN: usize = 4;

/// Invariant: no key is less than its parent's, and `nodes[node_of[slot]]` holds `slot`.
pub(crate) struct SlotHeap<K> {
    nodes: Vec<(K, u32)>,
    node_of: Vec<u32>,
}

impl<K: Ord + Copy> SlotHeap<K> {
    pub(crate) const fn new() -> Self {
        Self { nodes: Vec::new(), node_of: Vec::new() }
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<usize> {
        self.nodes.first().map(|&(_, slot)| slot as usize)
    }

    /// Adds a slot that is not in the heap.
    pub(crate) fn push(&mut self, slot: usize, key: K) {
        let node = self.nodes.len();
        self.nodes.push((key, slot as u32));
        self.rise(node);
    }

    /// Removes a slot that is in the heap.
    pub(crate) fn remove(&mut self, slot: usize) {
        // The gap sinks to a leaf, and the last node rises from there: fewer comparisons than
        // sinking that node from the top.
        let mut gap = self.node_of[slot] as usize;
        while let Some(child) = self.least_child(gap) {
            self.place(self.nodes[child], gap);
            gap = child;
        }
        self.nodes.swap_remove(gap);
        if gap < self.nodes.len() {
            self.rise(gap);
        }
    }

    fn least_child(&self, node: usize) -> Option<usize> {
        let first = CHILDREN * node + 1;
        let children = self.nodes.get(first..)?.iter().take(CHILDREN);
        (first..).zip(children).min_by_key(|&(_, (key, _))| key).map(|(child, _)| child)
    }

    fn rise(&mut self, mut node: usize) {
        let rising = self.nodes[node];
        while let Some(parent) = node.checked_sub(1).map(|node| node / CHILDREN) {
            if self.nodes[parent].0 <= rising.0 {
                break;
            }
            self.place(self.nodes[parent], node);
            node = parent;
        }
        self.place(rising, node);
    }

    fn place(&mut self, (key, slot): (K, u32), node: usize) {
        self.nodes[node] = (key, slot);
        *cell(&mut self.node_of, slot as usize) = node as u32;
    }

    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        reserve_total(&mut self.nodes, slots)?;
        reserve_total(&mut self.node_of, slots)
    }
}
