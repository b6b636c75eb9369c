//! Finding a host's pools without asking each.

use core::fmt;

use super::PoolRef;
use crate::handle::pool_type::PoolKey;
use crate::registry::directory;
use crate::util::type_map::OrderedTypeMap;

/// Which index each pool of a [`Host`](super::Host) has. If a host has one, it must list every pool.
#[derive(Clone)]
pub struct Directory {
    pub(super) names: directory::Directory,
    indices: OrderedTypeMap<usize>,
}

impl Directory {
    /// Lists the `pool` under this `index`, unless its type is listed. Returns whether it was new.
    /// O(pools).
    pub fn add(&mut self, index: usize, pool: PoolRef<'_>) -> bool {
        let pooled = pool.0.raw().pooled;
        let is_new = self.indices.get(pooled().id).is_none();
        if is_new {
            self.indices.push(pooled().id, index);
            self.names.add(pooled);
        }
        is_new
    }

    pub(super) fn index_of(&self, key: PoolKey) -> Option<usize> {
        self.indices.get(self.names.type_of(key)?).copied()
    }
}

/// It lists no pools.
impl Default for Directory {
    fn default() -> Self {
        Self { names: directory::Directory::new(), indices: OrderedTypeMap::new() }
    }
}

impl fmt::Debug for Directory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Directory").finish_non_exhaustive()
    }
}
