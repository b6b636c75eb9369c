//! A doubly linked list of indices, whose links are stored in the items of a slice. Any index can
//! be removed in O(1).

use core::{iter, mem};

/// The value of `first` and `last` in an empty list. It is out of bounds for every slice that a
/// list runs through.
const END: u32 = u32::MAX;

/// The neighbours of one index. The first item's `earlier` and the last item's `later` are never
/// followed, so they are not kept up to date.
#[derive(Clone, Copy, Default)]
pub(crate) struct Links {
    earlier: u32,
    later: u32,
}

/// An item of the slice that a list runs through.
pub(crate) trait Node {
    fn links(&self) -> Links;
    fn links_mut(&mut self) -> &mut Links;
}

impl Node for Links {
    #[inline(always)]
    fn links(&self) -> Links {
        *self
    }

    #[inline(always)]
    fn links_mut(&mut self) -> &mut Links {
        self
    }
}

#[derive(Clone, Copy)]
pub(crate) struct List {
    first: u32,
    last: u32,
}

impl Default for List {
    #[inline]
    fn default() -> Self {
        Self { first: END, last: END }
    }
}

impl List {
    #[inline(always)]
    pub(crate) fn first(self) -> Option<usize> {
        (self.first != END).then_some(self.first as usize)
    }

    #[inline(always)]
    pub(crate) fn first_node<N>(self, nodes: &[N]) -> Option<(usize, &N)> {
        Some((self.first as usize, nodes.get(self.first as usize)?))
    }

    #[inline(always)]
    pub(crate) fn last_node<N>(self, nodes: &[N]) -> Option<&N> {
        nodes.get(self.last as usize)
    }

    pub(crate) fn iter<N: Node>(self, nodes: &[N]) -> impl Iterator<Item = usize> {
        iter::successors(self.first(), move |&index| self.after(nodes, index))
    }

    #[inline(always)]
    fn after<N: Node>(self, nodes: &[N], index: usize) -> Option<usize> {
        (index != self.last as usize).then(|| nodes[index].links().later as usize)
    }

    /// Appends an index that is in no list.
    #[inline(always)]
    pub(crate) fn push<N: Node>(&mut self, nodes: &mut [N], index: usize) {
        let earlier = mem::replace(&mut self.last, index as u32);
        if let Some(node) = nodes.get_mut(earlier as usize) {
            node.links_mut().later = index as u32;
            nodes[index].links_mut().earlier = earlier;
        } else {
            self.first = index as u32;
        }
    }

    /// Removes an index that is in this list. Returns whether the list is now empty.
    #[inline(always)]
    pub(crate) fn remove<N: Node>(&mut self, nodes: &mut [N], index: usize) -> bool {
        let Links { earlier, later } = nodes[index].links();
        let (is_first, is_last) = (index == self.first as usize, index == self.last as usize);
        match (is_first, is_last) {
            (true, true) => *self = Self::default(),
            (true, false) => self.first = later,
            (false, true) => self.last = earlier,
            (false, false) => {
                nodes[earlier as usize].links_mut().later = later;
                nodes[later as usize].links_mut().earlier = earlier;
            }
        }
        is_first && is_last
    }

    /// Runs `visit` on each index in order. `visit` may add that index to another list.
    #[inline]
    pub(crate) fn drain<N: Node>(self, nodes: &mut [N], mut visit: impl FnMut(&mut [N], usize)) {
        let mut next = self.first();
        while let Some(index) = next {
            next = self.after(nodes, index);
            visit(nodes, index);
        }
    }
}
