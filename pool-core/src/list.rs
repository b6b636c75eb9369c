//! A doubly linked list of indices, threaded through a slice, which any index can leave in O(1).

use core::iter;

/// Beyond every slice, so that looking it up finds the list's own end instead.
const END: u32 = u32::MAX;

/// One index's neighbours. They mean nothing while it is in no list.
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
        linked(self.first)
    }

    #[inline(always)]
    pub(crate) fn last_node<N>(self, nodes: &[N]) -> Option<&N> {
        nodes.get(self.last as usize)
    }

    pub(crate) fn iter<N: Node>(self, nodes: &[N]) -> impl Iterator<Item = usize> {
        iter::successors(self.first(), |&index| linked(nodes[index].links().later))
    }

    /// Appends an index that is in no list.
    #[inline(always)]
    pub(crate) fn push<N: Node>(&mut self, nodes: &mut [N], index: usize) {
        let earlier = self.last;
        *nodes[index].links_mut() = Links { earlier, later: END };
        *self.link_after(nodes, earlier) = index as u32;
        self.last = index as u32;
    }

    /// Removes an index that is in this list.
    #[inline(always)]
    pub(crate) fn remove<N: Node>(&mut self, nodes: &mut [N], index: usize) {
        let Links { earlier, later } = nodes[index].links();
        *self.link_after(nodes, earlier) = later;
        *self.link_before(nodes, later) = earlier;
    }

    /// Runs `visit` on each index in order. It may put that index in another list.
    #[inline]
    pub(crate) fn drain<N: Node>(self, nodes: &mut [N], mut visit: impl FnMut(&mut [N], usize)) {
        let mut next = self.first();
        while let Some(index) = next {
            next = linked(nodes[index].links().later);
            visit(nodes, index);
        }
    }

    #[inline(always)]
    fn link_after<'a, N: Node>(&'a mut self, nodes: &'a mut [N], index: u32) -> &'a mut u32 {
        nodes.get_mut(index as usize).map_or(&mut self.first, |node| &mut node.links_mut().later)
    }

    #[inline(always)]
    fn link_before<'a, N: Node>(&'a mut self, nodes: &'a mut [N], index: u32) -> &'a mut u32 {
        nodes.get_mut(index as usize).map_or(&mut self.last, |node| &mut node.links_mut().earlier)
    }
}

#[inline(always)]
fn linked(link: u32) -> Option<usize> {
    (link != END).then_some(link as usize)
}
