//! The idle objects of prefabs.

use alloc::vec::Vec;
use core::mem;

use crate::util::{Reserved, reserve_amortised};

/// A stack of cells, linked through `Shelves::below`.
#[derive(Clone, Copy, Default)]
struct Stack {
    /// It means nothing while the stack is empty.
    top: usize,
    len: usize,
}

impl Stack {
    fn push(&mut self, cell: usize, below: &mut [u32]) {
        below[cell] = mem::replace(&mut self.top, cell) as u32;
        self.len += 1;
    }

    fn pop(&mut self, below: &[u32]) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        let next = below[self.top] as usize;
        Some(mem::replace(&mut self.top, next))
    }
}

/// A stack of objects for each prefab. They share their cells, so that memory follows the number
/// of objects however many prefabs take turns.
///
/// Invariant: each cell is in one stack: a prefab's if it holds an object, and `empty` if not.
pub(super) struct Shelves<T> {
    cells: Vec<Option<T>>,
    below: Vec<u32>,
    of_prefab: Vec<Stack>,
    empty: Stack,
}

impl<T> Shelves<T> {
    pub(super) fn new() -> Self {
        Self {
            cells: Vec::new(),
            below: Vec::new(),
            of_prefab: Vec::new(),
            empty: Stack::default(),
        }
    }

    pub(super) fn add_prefab(&mut self) {
        self.of_prefab.push(Stack::default());
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.cells.len() - self.empty.len
    }

    pub(super) fn len_of(&self, prefab: usize) -> usize {
        self.of_prefab[prefab].len
    }

    /// Pushes an empty cell, which the caller fills.
    pub(super) fn occupy(&mut self, prefab: usize) -> &mut Option<T> {
        let cell = self.empty.pop(&self.below).unwrap_or_else(|| {
            self.cells.push(None);
            self.below.push(0);
            self.cells.len() - 1
        });
        self.of_prefab[prefab].push(cell, &mut self.below);
        &mut self.cells[cell]
    }

    /// Pops a cell, which the caller empties.
    pub(super) fn vacate(&mut self, prefab: usize) -> &mut Option<T> {
        let cell = self.of_prefab[prefab].pop(&self.below).expect("the prefab has an idle object");
        self.empty.push(cell, &mut self.below);
        &mut self.cells[cell]
    }

    /// Makes room to shelve `more` objects.
    pub(super) fn reserve(&mut self, more: usize) -> Reserved {
        let total = self.len() + more;
        reserve_amortised(&mut self.cells, total)?;
        reserve_amortised(&mut self.below, total)
    }

    /// Frees all memory but that to shelve `more` objects.
    pub(super) fn shrink(&mut self, more: usize) {
        let total = self.len() + more;
        if self.cells.capacity() <= total {
            return;
        }
        let (cells, below) = (Vec::with_capacity(total), Vec::with_capacity(total));
        let of_prefab = self.of_prefab.iter().map(|_| Stack::default()).collect();
        let mut old = mem::replace(self, Self { cells, below, of_prefab, empty: Stack::default() });
        for prefab in 0..self.of_prefab.len() {
            let first = self.cells.len();
            for _ in 0..old.len_of(prefab) {
                mem::swap(self.occupy(prefab), old.vacate(prefab));
            }
            self.cells[first..].reverse();
        }
    }
}
