//! Working memory that a pool keeps between calls, so that a warm call does not allocate.
//!
//! A host may be a plain struct of pools with no memory of its own, so its calls borrow theirs from here.

use alloc::vec::Vec;

use super::RawPool;
use super::overwrite::Claims;
use crate::handle::Handle;
use crate::handle::pool_type::SortKey;
use crate::pool::prefab::Child;

#[derive(Default)]
pub(crate) struct Scratch {
    /// For a restore.
    pub(super) claims: Claims,
    /// For `for_each_handle`: one list for each level that those loops have nested to.
    pub(crate) handle_lists: Vec<Vec<Handle<()>>>,
    /// For spawning a prefab of this pool: the children that have no parent yet.
    pub(crate) children: Vec<Child>,
    /// For a `settle` that starts in this pool: the pools that have orphans.
    pub(crate) unsettled: Vec<SortKey>,
}

impl Scratch {
    /// Room for this many unsettled pools is made ahead of use, since an owner may first die late in a game.
    pub(super) const USUAL_OWNERS: usize = 8;

    /// Frees what a pool with this `capacity` does not need.
    pub(super) fn shrink_to(&mut self, capacity: usize) {
        if capacity == 0 {
            *self = Self::default();
        }
        self.claims.shrink_to(capacity + 1);
        self.handle_lists.iter_mut().for_each(|list| {
            list.clear();
            list.shrink_to(capacity);
        });
    }
}

impl RawPool {
    /// An empty list, with room for as many handles as the pool has room for objects.
    pub(crate) fn take_handle_list(&mut self) -> Vec<Handle<()>> {
        let mut list = self.scratch.handle_lists.pop().unwrap_or_default();
        list.clear();
        list.reserve(self.stock.capacity);
        list
    }
}
