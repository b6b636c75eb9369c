//! Lists of the cells whose objects are not live, by what they are there for.

use alloc::vec::Vec;

use crate::prefab::Source;
use crate::util::{Links, List, Node, Reserved, reserve_total};

/// Names one list.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shelf(u32);

impl Shelf {
    /// Released objects that a drain has yet to show.
    pub(super) const WAITING: Self = Self(0);
    /// In place only: the plain idle objects.
    pub(super) const PLAIN: Self = Self(1);
    /// In place only: what stands in the gaps that have no idle object.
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

/// Where a cell is listed.
#[derive(Clone, Copy)]
struct Label {
    shelf: Shelf,
    links: Links,
}

impl Default for Label {
    /// On no shelf: it is beyond every list of them.
    #[inline]
    fn default() -> Self {
        Self { shelf: Shelf(u32::MAX), links: Links::default() }
    }
}

impl Node for Label {
    #[inline(always)]
    fn links(&self) -> Links {
        self.links
    }

    #[inline(always)]
    fn links_mut(&mut self) -> &mut Links {
        &mut self.links
    }
}

#[derive(Clone, Copy, Default)]
struct Contents {
    oldest_first: List,
    len: usize,
}

/// Once they are open there is a label for every cell, and before that they take no memory.
#[derive(Default)]
pub(super) struct Shelves {
    labels: Vec<Label>,
    contents: Vec<Contents>,
}

impl Shelves {
    #[inline]
    pub(super) fn are_open(&self) -> bool {
        !self.contents.is_empty()
    }

    pub(super) fn open(&mut self, cells: usize, prefabs: usize) {
        self.labels.resize(cells, Label::default());
        self.contents.resize(Shelf::of_prefab(prefabs).0 as usize, Contents::default());
    }

    /// Forgets every label, and keeps the memory.
    pub(super) fn close(&mut self) {
        self.labels.clear();
        self.contents.clear();
    }

    #[inline]
    pub(super) fn holds(&self, shelf: Shelf, cell: usize) -> bool {
        self.labels.get(cell).is_some_and(|label| label.shelf == shelf)
    }

    #[inline]
    fn contents(&self, shelf: Shelf) -> Contents {
        self.contents.get(shelf.0 as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn len_of(&self, shelf: Shelf) -> usize {
        self.contents(shelf).len
    }

    #[inline]
    pub(super) fn oldest(&self, shelf: Shelf) -> Option<usize> {
        self.contents(shelf).oldest_first.first()
    }

    #[inline]
    pub(super) fn newest(&self, shelf: Shelf) -> Option<usize> {
        self.contents(shelf).oldest_first.last()
    }

    pub(super) fn oldest_first(&self, shelf: Shelf) -> impl Iterator<Item = usize> {
        self.contents(shelf).oldest_first.iter(&self.labels)
    }

    /// Lists a cell that is on no shelf.
    #[inline]
    pub(super) fn put(&mut self, cell: usize, shelf: Shelf) {
        let contents = &mut self.contents[shelf.0 as usize];
        contents.oldest_first.push(&mut self.labels, cell);
        contents.len += 1;
        self.labels[cell].shelf = shelf;
    }

    /// Takes a cell off its shelf, if it is on one.
    #[inline]
    pub(super) fn take(&mut self, cell: usize) {
        let Some(label) = self.labels.get(cell) else { return };
        if let Some(contents) = self.contents.get_mut(label.shelf.0 as usize) {
            contents.oldest_first.remove(&mut self.labels, cell);
            contents.len -= 1;
            self.labels[cell] = Label::default();
        }
    }

    /// Follows an object that has moved `to` a cell that is on no shelf.
    #[inline]
    pub(super) fn follow(&mut self, from: usize, to: usize) {
        let Some(&label) = self.labels.get(from) else { return };
        if let Some(contents) = self.contents.get_mut(label.shelf.0 as usize) {
            self.labels[from] = Label::default();
            self.labels[to] = label;
            contents.oldest_first.rename(&mut self.labels, from, to);
        }
    }

    #[inline]
    pub(super) fn push_cell(&mut self) {
        if self.are_open() {
            self.labels.push(Label::default());
        }
    }

    /// The last cell must be on no shelf.
    #[inline]
    pub(super) fn pop_cell(&mut self) {
        self.labels.pop();
    }

    pub(super) fn reserve(&mut self, cells: usize) -> Reserved {
        if self.are_open() { reserve_total(&mut self.labels, cells) } else { Ok(()) }
    }

    pub(super) fn shrink_to(&mut self, cells: usize) {
        self.labels.shrink_to(cells);
    }
}
