//! The shelves: linked lists of cells whose objects are not live. Each shelf lists one kind of
//! object, such as the waiting objects or one prefab's idle objects.
//!
//! Each cell has a *label*, which holds its shelf and its two neighbours there. Each shelf has one
//! more label, its *head*, which closes the list into a cycle. Adding a cell, removing one, and
//! updating a shelf when an object moves to another cell are all O(1).
//!
//! ```text
//!            oldest                    newest
//! head <---> cell 7 <---> cell 4 <---> cell 9 <---> (the same head)
//! ```

use alloc::vec::Vec;
use core::iter;

use crate::pool::prefab::source::Source;
use crate::util::vec::{Reserved, reserve_total};

/// Identifies one shelf.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shelf(u32);

impl Shelf {
    /// The released objects that are waiting to be drained.
    pub(super) const WAITING: Self = Self(0);
    /// The idle objects that come from no prefab. Only an in-place pool uses this shelf.
    pub(super) const PLAIN: Self = Self(1);
    /// The fillers: placeholder objects in the cells that have no live, idle or waiting object.
    /// Only an in-place pool uses this shelf.
    pub(super) const FILLERS: Self = Self(2);
    const FIRST_PREFAB: u32 = 3;

    #[inline]
    pub(super) fn of(source: Source) -> Self {
        source.prefab().map_or(Self::PLAIN, Self::of_prefab)
    }

    /// The idle objects of a prefab.
    #[inline]
    pub(super) fn of_prefab(index: usize) -> Self {
        Self(Self::FIRST_PREFAB + index as u32)
    }
}

/// A cell, or the head of a shelf. The lowest bit says which.
#[derive(Clone, Copy, PartialEq)]
struct Node(u32);

impl Node {
    #[inline]
    fn of_cell(cell: usize) -> Self {
        Self((cell as u32) << 1)
    }

    #[inline]
    fn head(shelf: Shelf) -> Self {
        Self(shelf.0 << 1 | 1)
    }

    #[inline]
    fn cell(self) -> Option<usize> {
        (self.0 & 1 == 0).then_some(self.0 as usize >> 1)
    }
}

#[derive(Clone, Copy)]
struct Label {
    older: Node,
    newer: Node,
    /// For a cell, the shelf that it is on. For a head, how many cells are on its shelf.
    value: u32,
}

impl Label {
    /// The label of a cell that is on no shelf.
    const BLANK: Self = Self { older: Node(0), newer: Node(0), value: u32::MAX };
}

const CELLS: usize = 0;
const HEADS: usize = 1;

/// Each shelf is a cycle through its head, so that adding or removing a cell never has to test for
/// the end of a list. Each prefab has its own shelf and games mix their prefabs, so the processor
/// would often mispredict such a test, which would cost as much as all the other work.
///
/// The shelves start *closed*: they list nothing and take no memory. A pool *opens* them, which
/// gives every cell a label, once it has prefabs, waiting objects or fillers to keep track of.
#[derive(Default)]
pub(super) struct Shelves {
    labels: [Vec<Label>; 2],
}

impl Shelves {
    #[inline]
    pub(super) fn are_open(&self) -> bool {
        !self.labels[HEADS].is_empty()
    }

    pub(super) fn open(&mut self, cells: usize, prefabs: usize) {
        self.labels[CELLS].resize(cells, Label::BLANK);
        let new = self.labels[HEADS].len() as u32..Shelf::of_prefab(prefabs).0;
        let empty = |head| Label { older: head, newer: head, value: 0 };
        self.labels[HEADS].extend(new.map(Shelf).map(Node::head).map(empty));
    }

    /// Forgets every label, and keeps the memory.
    pub(super) fn close(&mut self) {
        self.labels.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    fn label(&mut self, node: Node) -> &mut Label {
        &mut self.labels[node.0 as usize & 1][node.0 as usize >> 1]
    }

    #[inline]
    fn head(&self, shelf: Shelf) -> Option<&Label> {
        self.labels[HEADS].get(shelf.0 as usize)
    }

    #[inline]
    fn shelf_of(&self, cell: usize) -> Option<Shelf> {
        let value = self.labels[CELLS].get(cell)?.value;
        (value != Label::BLANK.value).then_some(Shelf(value))
    }

    #[inline]
    pub(super) fn holds(&self, shelf: Shelf, cell: usize) -> bool {
        self.labels[CELLS].get(cell).is_some_and(|label| label.value == shelf.0)
    }

    #[inline]
    pub(super) fn len_of(&self, shelf: Shelf) -> usize {
        self.head(shelf).map_or(0, |head| head.value as usize)
    }

    #[inline]
    pub(super) fn oldest(&self, shelf: Shelf) -> Option<usize> {
        self.head(shelf)?.newer.cell()
    }

    #[inline]
    pub(super) fn newest(&self, shelf: Shelf) -> Option<usize> {
        self.head(shelf)?.older.cell()
    }

    pub(super) fn oldest_first(&self, shelf: Shelf) -> impl Iterator<Item = usize> {
        iter::successors(self.oldest(shelf), |&cell| self.labels[CELLS][cell].newer.cell())
    }

    /// Puts a cell on `shelf`, as its newest. The cell must be on no shelf.
    #[inline(always)]
    pub(super) fn put(&mut self, cell: usize, shelf: Shelf) {
        let (node, head) = (Node::of_cell(cell), &mut self.labels[HEADS][shelf.0 as usize]);
        let older = core::mem::replace(&mut head.older, node);
        head.value += 1;
        self.label(older).newer = node;
        self.labels[CELLS][cell] = Label { older, newer: Node::head(shelf), value: shelf.0 };
    }

    /// Takes a cell off its shelf, if it is on one.
    #[inline(always)]
    pub(super) fn take(&mut self, cell: usize) {
        if let Some(shelf) = self.shelf_of(cell) {
            let (older, newer) = self.unlabel(cell);
            self.label(older).newer = newer;
            self.label(newer).older = older;
            self.labels[HEADS][shelf.0 as usize].value -= 1;
        }
    }

    /// Updates the shelves after an object has moved from the cell `from` to the cell `to`. The
    /// cell `to` must be on no shelf.
    #[inline(always)]
    pub(super) fn follow(&mut self, from: usize, to: usize) {
        if let Some(Shelf(value)) = self.shelf_of(from) {
            let (older, newer) = self.unlabel(from);
            self.labels[CELLS][to] = Label { older, newer, value };
            self.label(older).newer = Node::of_cell(to);
            self.label(newer).older = Node::of_cell(to);
        }
    }

    /// Marks a cell as being on no shelf, and returns its older and newer neighbours. The caller
    /// must fix their links.
    #[inline(always)]
    fn unlabel(&mut self, cell: usize) -> (Node, Node) {
        let label = &mut self.labels[CELLS][cell];
        label.value = Label::BLANK.value;
        (label.older, label.newer)
    }

    #[inline]
    pub(super) fn push_cell(&mut self) {
        if self.are_open() {
            self.labels[CELLS].push(Label::BLANK);
        }
    }

    /// Removes the label of the last cell, which must be on no shelf.
    #[inline]
    pub(super) fn pop_cell(&mut self) {
        self.labels[CELLS].pop();
    }

    pub(super) fn reserve(&mut self, cells: usize) -> Reserved {
        if self.are_open() { reserve_total(&mut self.labels[CELLS], cells) } else { Ok(()) }
    }

    pub(super) fn shrink_to(&mut self, cells: usize) {
        self.labels[CELLS].shrink_to(cells);
    }
}
