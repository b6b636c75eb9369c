//! Saying what a restore would do, for a screen that has to follow it.

use core::fmt;
use core::hash::{Hash, Hasher};

use crate::snapshot::RawSnapshot;
use crate::{Handle, Pool, Snapshot};

/// One life that a restore would change. See [`Pool::diff`].
pub enum Change<T> {
    /// It is live now, and is not in the snapshot.
    Ends(Handle<T>),
    /// It is live in the snapshot, and is not now.
    Returns(Handle<T>),
}

/// # Comparing with a snapshot
impl<T> Pool<T> {
    /// The lives that [restoring](Self::restore) the snapshot would end, and then those that it would
    /// bring back, each in the order of a walk. O(live), and it does not allocate.
    ///
    /// A restore runs no hooks, so this is how to hide and show what stands for the objects. A handle
    /// that comes from another prefab in the snapshot, as one can after a misprediction, does both.
    /// One that only has other values is no change.
    ///
    /// For a registry, pass [`saved.pool::<T>()`](crate::RegistrySnapshot::pool) as it is. That is `None` if
    /// the snapshot is from before the type's first use, and then every life ends.
    ///
    /// ```
    /// # use pool_core::{Change, Pool, Poolable};
    /// # #[derive(Poolable, Clone)]
    /// # struct Ship;
    /// let mut ships = Pool::<Ship>::new();
    /// let old = ships.spawn(|_| {});
    /// let saved = ships.snapshot();
    /// ships.release(old);
    /// let new = ships.spawn(|_| {});
    /// assert!(ships.diff(&saved).eq([Change::Ends(new), Change::Returns(old)]));
    /// ```
    pub fn diff<'a>(
        &'a self,
        snapshot: impl Into<Option<&'a Snapshot<T>>>,
    ) -> impl Iterator<Item = Change<T>> {
        let (own, saved) = (&self.raw, snapshot.into().map(|it| &it.raw));
        let differs = move |&handle: &Handle<()>| {
            !saved.is_some_and(|it| it.has_life(handle, &own.ledger, &own.catalogue))
        };
        let ending = own.ledger.slots.live_handles(&own.objects).filter(differs);
        let returning = saved.into_iter().flat_map(RawSnapshot::live_handles).filter(differs);
        ending
            .map(|it| Change::Ends(it.cast()))
            .chain(returning.map(|it| Change::Returns(it.cast())))
    }
}

// These are written out because a derive would ask the same of `T`.

impl<T> Change<T> {
    fn parts(self) -> (&'static str, Handle<T>) {
        match self {
            Self::Ends(handle) => ("Ends", handle),
            Self::Returns(handle) => ("Returns", handle),
        }
    }
}

impl<T> Clone for Change<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Change<T> {}

impl<T> PartialEq for Change<T> {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl<T> Eq for Change<T> {}

impl<T> Hash for Change<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

impl<T> fmt::Debug for Change<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, handle) = self.parts();
        f.debug_tuple(name).field(&handle).finish()
    }
}
