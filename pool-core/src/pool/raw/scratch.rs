//! Working memory that a pool keeps between calls, so that a call can reuse what an earlier one
//! allocated.
//!
//! A host may be just a struct of pools, with no memory of its own. So a host's methods borrow
//! their working memory from here too.

use alloc::vec::Vec;

use super::RawPool;
use super::loading::Bookmark;
use super::overwrite::Claims;
use crate::handle::Handle;
use crate::handle::any::AnyHandle;
use crate::handle::pool_type::SortKey;
use crate::pool::prefab::Child;

#[derive(Default)]
pub(crate) struct Scratch {
    /// Used by a restore, to match objects with saved lives.
    pub(super) claims: Claims,
    /// Used by `prewarm_some`, to go on from where it stopped.
    pub(super) bookmark: Option<Bookmark>,
    /// Used by `for_each_handle`. Those loops can nest, so there is one list for each level of
    /// nesting.
    pub(crate) handle_lists: Vec<Vec<Handle<()>>>,
    /// Used to spawn a prefab of this pool that has children. Children are spawned before their
    /// owner, and are listed here until the owner is spawned.
    pub(crate) children: Vec<Child>,
    /// Used by a host's `settle`, to list the pools that have orphans. `settle` borrows the list
    /// from one of those pools.
    pub(crate) unsettled: Vec<SortKey>,
    /// Used by a restore of a whole host, to list the children that are in `transient` pools. The
    /// restore rolls back their owners but not these children, so it must release any child that no
    /// owner lists afterwards. The flag says whether an owner still lists the child. See
    /// `host/cosmetic.rs`.
    pub(crate) cosmetic: Vec<(AnyHandle, bool)>,
}

impl Scratch {
    /// How many entries of `unsettled` are reserved in advance, which is a guess at how many pools
    /// have orphans at once. The first release of an object with children may come late in a game,
    /// and should not allocate then.
    pub(super) const USUAL_OWNERS: usize = 8;

    /// Frees what a pool with this `capacity` does not need.
    pub(super) fn shrink_to(&mut self, capacity: usize) {
        if capacity == 0 {
            *self = Self::default();
        }
        self.cosmetic.shrink_to(capacity);
        self.claims.shrink_to(capacity + 1);
        self.handle_lists.iter_mut().for_each(|list| {
            list.clear();
            list.shrink_to(capacity);
        });
    }
}

impl RawPool {
    /// Takes an empty list from the scratch memory, with room for `stock.capacity` handles.
    pub(crate) fn take_handle_list(&mut self) -> Vec<Handle<()>> {
        let mut list = self.scratch.handle_lists.pop().unwrap_or_default();
        list.clear();
        list.reserve(self.stock.capacity);
        list
    }
}
