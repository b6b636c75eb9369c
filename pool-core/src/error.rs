//! What can go wrong, and how to mend it.

use alloc::string::String;
use core::error::Error;
use core::fmt;

/// Why a spawn was rejected. The pool is as it was, apart from [`Stats::rejected`](crate::Stats).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpawnError {
    /// The pool or the prefab is at its `max_live`, or the pool cannot grow any more.
    Full,
    /// The pool has no idle object, and no factory to build one.
    Empty,
    /// The prefab belongs to another pool.
    UnknownPrefab,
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
                "the prefab belongs to another pool; use an id from this pool's `add_prefab` or \
                 `find_prefab`"
            }
        })
    }
}

impl Error for SpawnError {}

/// Why a handle does not resolve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HandleError {
    /// Its object has been released, or it is the default handle, which never had one.
    Stale,
    /// It comes from a pool with another tag.
    Foreign,
}

impl fmt::Display for HandleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "the handle is stale: its object was released, or it never had one",
            Self::Foreign => "the handle is foreign: it comes from another pool",
        })
    }
}

impl Error for HandleError {}

/// Settings that contradict each other, in a pool or a prefab.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConfigError {
    /// More objects would be built than can ever be in use.
    #[non_exhaustive]
    PrewarmAboveMaxLive {
        /// The objects asked for.
        prewarm: usize,
        /// The limit, of the pool or the prefab.
        max_live: usize,
    },
    /// More objects would be built than the pool keeps.
    #[non_exhaustive]
    PrewarmAboveMaxIdle {
        /// The objects asked for, by the pool and its prefabs together.
        prewarm: usize,
        /// The limit.
        max_idle: usize,
    },
    /// `prewarm` was set on a pool that cannot build objects.
    PrewarmWithoutFactory,
    /// `RecycleOldest` was set on a pool that is never full.
    RecycleWithoutMaxLive,
    /// The pool already has a prefab of this name.
    #[non_exhaustive]
    RepeatedPrefabName {
        /// The name.
        name: String,
    },
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PrewarmAboveMaxLive { prewarm, max_live } => write!(
                f,
                "`prewarm` ({prewarm}) is above `max_live` ({max_live}); lower `prewarm` or raise \
                 `max_live`"
            ),
            Self::PrewarmAboveMaxIdle { prewarm, max_idle } => write!(
                f,
                "`prewarm` ({prewarm} in all) is above `max_idle` ({max_idle}); lower `prewarm` or \
                 raise `max_idle`"
            ),
            Self::PrewarmWithoutFactory => f.write_str(
                "`prewarm` needs a factory, but the pool is `without_factory`; use `with_factory`, \
                 or stock the pool with `add_idle`",
            ),
            Self::RecycleWithoutMaxLive => f.write_str(
                "`when_full` is `RecycleOldest`, but a pool with no `max_live` is never full; set \
                 `max_live`",
            ),
            Self::RepeatedPrefabName { name } => {
                write!(f, "the pool already has a prefab named {name:?}; choose another name")
            }
        }
    }
}

impl Error for ConfigError {}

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
                "the snapshot uses the prefab {name:?}, which the pool lacks; add it first"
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

/// Why a call on a whole registry failed. No pool has changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegistryError {
    /// The registry has a pool that is neither in the snapshot's set nor `transient`.
    #[non_exhaustive]
    UnlistedPool {
        /// Its name.
        pool: String,
    },
    /// Two pools have one name.
    #[non_exhaustive]
    RepeatedName {
        /// The name.
        pool: String,
    },
    /// The snapshot has used a `factory` type, whose pool has not been inserted.
    #[non_exhaustive]
    NoPool {
        /// Its name.
        pool: String,
    },
    /// A pool cannot restore its snapshot.
    #[non_exhaustive]
    Restore {
        /// Its name.
        pool: String,
        /// The cause, which the message includes.
        error: RestoreError,
    },
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnlistedPool { pool } => write!(
                f,
                "the pool `{pool}` is not in the snapshot's set; add its type to the tuple, or mark \
                 the type `#[pool(transient)]` if it is not part of the game's state"
            ),
            Self::RepeatedName { pool } => write!(
                f,
                "two pools are named `{pool}`; list each type once, and tell two types apart with \
                 `#[pool(name = \"..\")]`"
            ),
            Self::NoPool { pool } => write!(
                f,
                "the snapshot has used the pool `{pool}`, and a `#[pool(factory)]` type cannot \
                 create its own; `insert` one first"
            ),
            Self::Restore { pool, error } => write!(f, "cannot restore the pool `{pool}`: {error}"),
        }
    }
}

impl Error for RegistryError {}
