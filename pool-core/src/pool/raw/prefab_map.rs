//! Finding a snapshot's prefabs in a pool.

use alloc::string::String;
use alloc::vec::Vec;

use crate::prefab::{Catalogue, Source};

/// This pool's index for each prefab in a snapshot.
pub(super) enum PrefabMap {
    /// The usual case, which allocates nothing.
    Same,
    /// `None` for a prefab that the pool lacks.
    Moved(Vec<Option<usize>>),
}

impl PrefabMap {
    /// Matches by name, and prefabs without one by their order among themselves.
    pub(super) fn new(saved_names: &[Option<String>], own: &Catalogue) -> Self {
        if own.names().take(saved_names.len()).eq(saved_names) {
            return Self::Same;
        }
        let mut unnamed = (0..own.len()).filter(|&index| own.get(index).name.is_none());
        let find = |name: &Option<String>| match name {
            Some(name) => own.place_of(name),
            None => unnamed.next(),
        };
        Self::Moved(saved_names.iter().map(find).collect())
    }

    #[inline]
    pub(super) fn index_of(&self, saved: usize) -> Option<usize> {
        match self {
            Self::Same => Some(saved),
            Self::Moved(indices) => indices[saved],
        }
    }

    /// For an object whose prefab the pool is known to have.
    #[inline]
    pub(super) fn source_of(&self, saved: Source) -> Source {
        saved.prefab().and_then(|index| self.index_of(index)).map_or(Source::Plain, Source::Prefab)
    }
}
