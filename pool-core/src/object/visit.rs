//! The visitor to which an object shows its children.

use crate::handle::any::AnyHandle;

/// Receives an object's children. Any closure that takes a handle is a visitor.
pub trait ChildVisitor {
    /// Receives one child.
    fn child(&mut self, child: AnyHandle);

    /// Returns the most items to visit in one collection. An object calls this once for each of its
    /// collections. The inspector sets a limit, so that a million children cannot hold up a frame.
    #[inline]
    fn most_items(&self) -> usize {
        usize::MAX
    }
}

impl<F: FnMut(AnyHandle)> ChildVisitor for F {
    #[inline]
    fn child(&mut self, child: AnyHandle) {
        self(child);
    }
}

/// A visitor of children, with its type erased.
pub type Visit<'a> = &'a mut dyn ChildVisitor;
