//! The ways in which a life ends.

/// Why an object was released. [`Released::cause`](crate::Released::cause) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Cause {
    // Saved games hold these by name or by number, so a new one goes last.
    /// Your code asked for it: `release`, `retain`, or an entry's `release`.
    Released,
    /// Its timer fell due.
    Expired,
    /// It was the oldest in a full pool that recycles.
    Evicted,
    /// `release_all` ended its life, or its owner's.
    Cleared,
    /// Its owner's life ended, in any way but `release_all`.
    Orphaned,
}

impl Cause {
    #[inline]
    pub(crate) fn for_children(self) -> Self {
        if self == Self::Cleared { Self::Cleared } else { Self::Orphaned }
    }
}
