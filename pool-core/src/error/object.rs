//! Errors about one object.

use core::error::Error;
use core::fmt;

/// Why a spawn was rejected. The pool is as it was, apart from [`Stats::rejected`](crate::Stats).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpawnError {
    /// The pool or the prefab is at its `max_live`, or the pool cannot grow as far as it would have to.
    Full,
    /// The pool has no idle object, and no factory to build one.
    Empty,
    /// The prefab belongs to another pool, or has been removed.
    UnknownPrefab,
    /// The handle for [`insert_at`](crate::Pool::insert_at) dangles, or its slot has had that life or
    /// a later one. A slot that [`shrink_slots`](crate::Pool::shrink_slots) forgot may have had any.
    StaleHandle,
    /// The handle for [`insert_at`](crate::Pool::insert_at) has another tag than the pool.
    ForeignHandle,
    /// The prefab has children, which a pool alone cannot spawn.
    HasChildren,
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "the pool or prefab is full; release an object or raise `max_live`",
            Self::Empty => {
                "the pool has no idle object and no factory; stock it with `add_idle`, or spawn \
                 from a prefab"
            }
            Self::UnknownPrefab => {
                "the prefab belongs to another pool, or has been removed; use an id from this pool's `add_prefab` or \
                 `find_prefab`"
            }
            Self::HasChildren => "the prefab has children, in other pools; call the registry's `spawn_from`",
            Self::StaleHandle => {
                "the handle dangles, or its slot has had that life or a later one; drop a late message, \
                 change a live object through `get_mut`, and never call `shrink_slots` on a mirror"
            }
            Self::ForeignHandle => {
                "the handle has another tag than the pool; give both pools the same one, with \
                 `#[pool(tag = N)]` or `Registry::with_tag`"
            }
        })
    }
}

impl Error for SpawnError {}

/// An object that [`Pool::try_insert`](crate::Pool::try_insert) or [`insert_at`](crate::Pool::insert_at)
/// refused, and why.
#[derive(Clone, PartialEq, Eq)]
pub struct InsertError<T> {
    pub(crate) cause: SpawnError,
    pub(crate) object: T,
}

impl<T> InsertError<T> {
    /// The object, as it was.
    #[must_use]
    pub fn into_inner(self) -> T {
        self.object
    }
}

impl<T> From<InsertError<T>> for SpawnError {
    fn from(error: InsertError<T>) -> Self {
        error.cause
    }
}

/// It asks nothing of `T`.
impl<T> fmt::Debug for InsertError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InsertError").field("cause", &self.cause).finish_non_exhaustive()
    }
}

impl<T> fmt::Display for InsertError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl<T> Error for InsertError<T> {}

/// Why a handle does not resolve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HandleError {
    /// Its object has been released, or it is the default handle, which never had one. From a
    /// [`SecondaryMap`](crate::SecondaryMap), the map has a later life of its slot.
    Stale,
    /// It comes from a pool with another tag.
    Foreign,
}

impl fmt::Display for HandleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "the handle is stale: its object was released, or it never had one, or a side table \
                 has a later life of its slot, as one does that was not rolled back with its pool",
            Self::Foreign => "the handle is foreign: it comes from another pool; `clear` a side table before \
                 it serves a new one",
        })
    }
}

impl Error for HandleError {}
