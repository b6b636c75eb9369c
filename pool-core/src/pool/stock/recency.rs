//! The order in which a pool's sources last gained an idle object. A pool that is at its `max_idle`
//! uses this order to choose which source drops one.

use alloc::vec;
use alloc::vec::Vec;
use core::iter;

use crate::pool::prefab::source::Source;
use crate::util::list::{Links, List};

/// A linked list of sources, which is empty unless the pool has prefabs and a `max_idle`. Index 0
/// is the plain source, and index `n + 1` is prefab `n`.
#[derive(Default)]
pub(super) struct Recency {
    links: Vec<Links>,
    is_listed: Vec<bool>,
    stalest_first: List,
}

impl Recency {
    /// Rebuilds the list with every source in it, if the number of sources has changed. The
    /// arguments say when the plain source and each prefab last gained an idle object, which
    /// decides their order.
    pub(super) fn keep(&mut self, plain: u64, prefabs: impl ExactSizeIterator<Item = u64>) {
        let sources = prefabs.len() + 1;
        if self.links.len() != sources {
            let mut order: Vec<_> = iter::once(plain).chain(prefabs).zip(0..).collect();
            order.sort();
            (self.links, self.is_listed) = (vec![Links::default(); sources], vec![true; sources]);
            self.stalest_first = List::default();
            order.iter().for_each(|&(_, index)| self.stalest_first.push(&mut self.links, index));
        }
    }

    #[inline(always)]
    pub(super) fn touch(&mut self, source: Source) {
        let index = source.prefab().map_or(0, |prefab| prefab + 1);
        let Some(is_listed) = self.is_listed.get_mut(index) else { return };
        if core::mem::replace(is_listed, true) {
            self.stalest_first.remove(&mut self.links, index);
        }
        self.stalest_first.push(&mut self.links, index);
    }

    /// Of the sources that `is_wanted` accepts, returns the one that has gone longest without
    /// gaining an idle object. Rejected sources leave the list until their next `touch`, so this is
    /// amortised O(1).
    pub(super) fn stalest(&mut self, is_wanted: impl Fn(Source) -> bool) -> Option<Source> {
        loop {
            let index = self.stalest_first.first()?;
            let source = index.checked_sub(1).map_or(Source::Plain, Source::Prefab);
            if is_wanted(source) {
                return Some(source);
            }
            self.stalest_first.remove(&mut self.links, index);
            self.is_listed[index] = false;
        }
    }
}
