//! Errors in restoring a pool.

use alloc::string::String;
use core::error::Error;
use core::fmt;

/// Why a snapshot does not fit a pool. The pool is as it was.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RestoreError {
    /// The snapshot has more live objects than the pool, or one of its prefabs, allows.
    #[non_exhaustive]
    TooManyLive {
        /// The live objects in the snapshot.
        live: usize,
        /// The limit.
        max_live: usize,
        /// Whose limit it is: a prefab, counted from 0 in the order added, or else the pool.
        prefab: Option<usize>,
    },
    /// A saved object comes from a prefab that the pool lacks.
    #[non_exhaustive]
    MissingPrefab {
        /// The prefab, counted from 0 in the order that the saved pool had them.
        prefab: usize,
        /// Its name in the snapshot.
        name: Option<String>,
    },
    /// The pool recycles its oldest object, but the snapshot's pool kept no spawn order.
    NoSpawnOrder,
    /// The snapshot has objects that wait for a drain, but the pool is not watched.
    #[non_exhaustive]
    NotWatched {
        /// How many wait.
        waiting: usize,
    },
    /// The objects have `transient` fields, so they cannot be cloned, and the pool has no factory.
    #[non_exhaustive]
    TooFewObjects {
        /// The objects in the snapshot, apart from those of prefabs.
        needed: usize,
        /// The pool's, idle ones included.
        owned: usize,
    },
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyLive { live, max_live, prefab } => {
                write!(f, "the snapshot has {live} live objects")?;
                if let Some(prefab) = prefab {
                    write!(f, " of prefab {prefab}")?;
                }
                write!(f, ", but `max_live` is {max_live}; raise `max_live`")
            }
            Self::MissingPrefab { name: Some(name), .. } => write!(
                f,
                "the snapshot uses the prefab {name:?}, which the pool lacks; add it first, or call \
                 the snapshot's `rename_prefab`"
            ),
            Self::MissingPrefab { prefab, name: None } => write!(
                f,
                "the snapshot uses prefab {prefab}, which has no name and which the pool lacks; \
                 add the same unnamed prefabs, in the same order"
            ),
            Self::NoSpawnOrder => f.write_str(
                "the pool has `when_full = recycle_oldest`, but the snapshot has no spawn order; \
                 restore it into a pool with `when_full = reject`, or call `restore_lenient`",
            ),
            Self::NotWatched { waiting } => write!(
                f,
                "the snapshot has {waiting} released objects that wait for a drain, but the pool is \
                 not watched; make it `watched`, or call `restore_lenient` to leave them out"
            ),
            Self::TooFewObjects { needed, owned } => write!(
                f,
                "the snapshot needs {needed} objects, but the pool has {owned} and no factory, and \
                 their `transient` fields cannot be cloned; stock it with `add_idle` first"
            ),
        }
    }
}

impl Error for RestoreError {}
