//! Where an object came from, which decides whether it can be reused and for what.
//!
//! A reset leaves `keep` fields alone, so an object carries the values that its template gave those
//! fields into every later life. One rule keeps those values from turning up in the wrong life:
//! **an object is reused only for the template that built it.** Each life records that template as
//! a [`Provenance`]. When the life ends and its template is no longer the current one, the object
//! is *outdated*, and is dropped.
//!
//! If the type has no `keep` or `transient` fields, replacing a template outdates no object. Some
//! such types also share their idle objects among all prefabs: see `pool/stock`.

use crate::util::counter::Counter;

/// The kind of an object, which says which list of idle objects it goes back to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    /// The object comes from no prefab: the factory built it, or the game gave it to the pool.
    Plain,
    /// The object comes from the prefab with this index. Prefabs are numbered in the order added.
    Prefab(usize),
}

impl Source {
    #[inline]
    pub(crate) fn prefab(self) -> Option<usize> {
        match self {
            Self::Plain => None,
            Self::Prefab(index) => Some(index),
        }
    }
}

/// Tells apart the templates that one prefab has had. A prefab gets a new edition when it is
/// removed. If the type has `keep` or `transient` fields, the prefab also gets a new edition each
/// time that it is replaced or loaded from a file, including the first load.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Edition(u32);

impl Edition {
    /// The edition of plain objects, and the one that every prefab starts with. A save holds no
    /// editions, so its objects load with this one.
    pub(crate) const FIRST: Self = Self(0);

    const REMOVED: Self = Self(u32::MAX);

    /// An edition that no other template has, even in another pool.
    pub(crate) fn unique() -> Self {
        static EDITIONS: Counter = Counter::new();

        Self(EDITIONS.next() as u32 % (Self::REMOVED.0 - 1) + 1)
    }
}

/// The template that built an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Provenance {
    pub(crate) source: Source,
    pub(crate) edition: Edition,
}

impl Provenance {
    pub(crate) const PLAIN: Self = Self { source: Source::Plain, edition: Edition::FIRST };

    /// The provenance of an object whose prefab has been removed. The object lives on as a plain
    /// one, but is always outdated, so that no plain spawn gets the `keep` fields of the prefab.
    pub(crate) const REMOVED: Self = Self { source: Source::Plain, edition: Edition::REMOVED };

    /// The same provenance, with its prefab's index translated by `new_index`, for example from a
    /// snapshot's list of prefabs to a pool's. `new_index` gives `None` for a prefab that is gone,
    /// and the result is then `REMOVED`.
    #[inline]
    pub(crate) fn renumbered(self, new_index: impl FnOnce(usize) -> Option<usize>) -> Self {
        match self.source.prefab().map(new_index) {
            None => self,
            Some(None) => Self::REMOVED,
            Some(Some(index)) => Self { source: Source::Prefab(index), ..self },
        }
    }
}
