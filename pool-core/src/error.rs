//! The errors of spawning, using a handle, configuring, restoring, and calls on a whole registry.
//! Each message says what went wrong and how to fix it.

use alloc::string::String;
use alloc::vec::Vec;
use core::error::Error;
use core::fmt;

use crate::handle::MAX_SLOTS;

/// Why a spawn was rejected. The pool is unchanged, apart from [`Stats::rejected`](crate::Stats).
/// The exception is [a prefab with children](crate::host::Host::try_spawn_from): some of its
/// children may already have been spawned, and any objects that they evicted stay gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SpawnError {
    /// The pool or the prefab is at its `max_live`, or the pool cannot grow enough. For
    /// `insert_at`, it can also mean that the handle's slot number is far above the pool's
    /// `max_live` or capacity, so the pool refuses to allocate all the slots below it.
    Full,
    /// The pool has no idle object, and no factory to build one.
    Empty,
    /// The prefab belongs to another pool, has been removed, or is no longer in the prefab files.
    UnknownPrefab,
    /// The handle passed to [`insert_at`](crate::Pool::insert_at) dangles, or the pool has already
    /// used that handle or a newer one with the same slot. You also get this error if
    /// [`shrink_slots`](crate::Pool::shrink_slots) has removed the slot, and the pool can no longer
    /// rule out that it has used the handle.
    StaleHandle,
    /// The handle passed to [`insert_at`](crate::Pool::insert_at) has a different tag from the
    /// pool.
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
                "the prefab belongs to another pool, has been removed, or is no longer in the prefab \
                 files; use an id from this pool's `add_prefab` or `find_prefab`"
            }
            Self::HasChildren => {
                "the prefab has children, in other pools; call `spawn_from` on the registry or other \
                 host that holds the pools"
            }
            Self::StaleHandle => {
                "the handle dangles, or this pool has already used it or a newer handle of the same slot; \
                 if the server's message came late, ignore it; to change a live object, use `get_mut`; \
                 and never call `shrink_slots` on a pool that you fill with `insert_at`"
            }
            Self::ForeignHandle => {
                "the handle has another tag than the pool; give both pools the same one, with \
                 `#[pool(tag = N)]` or `Registry::with_tag`"
            }
        })
    }
}

impl Error for SpawnError {}

/// An object that [`Pool::try_insert`](crate::Pool::try_insert) or
/// [`insert_at`](crate::Pool::insert_at) refused, and why.
#[derive(Clone, PartialEq, Eq)]
pub struct InsertError<T> {
    pub(crate) cause: SpawnError,
    pub(crate) object: T,
}

impl<T> InsertError<T> {
    /// Returns the refused object, unchanged.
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

/// Shows only the cause, so `T` need not be `Debug`.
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
    /// The handle's object has been released, or this is the default handle, which never had one.
    /// From a [`SecondaryMap`](crate::SecondaryMap), it can also mean that the map has a newer
    /// handle with the same slot.
    Stale,
    /// The handle comes from another pool. Its tag, which identifies that pool, differs from the
    /// tag of the pool or the [`SecondaryMap`](crate::SecondaryMap) that it was used with.
    Foreign,
    /// The handle's slot is so high that a [`SecondaryMap`](crate::SecondaryMap) would need too
    /// much memory to reach it.
    OutOfReach,
}

impl fmt::Display for HandleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stale => "the handle is stale: its object was released, or it never had one; if a side table \
                 gives this error, that table holds a newer handle of the same slot, so roll the table back \
                 with its pool",
            Self::Foreign => "the handle is foreign: it comes from another pool; `clear` a side table before \
                 you use it with another pool",
            Self::OutOfReach => "the handle's slot is too high for the side table to reach; if its pool \
                 really has that many slots, create the table with `with_capacity`",
        })
    }
}

impl Error for HandleError {}

/// Why a pool or a prefab cannot be set up as asked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConfigError {
    /// `prewarm` is above `max_live`, so more objects would be built than can ever be live.
    #[non_exhaustive]
    PrewarmAboveMaxLive {
        /// The objects asked for.
        prewarm: usize,
        /// The limit, of the pool or the prefab.
        max_live: usize,
    },
    /// `prewarm` is above `max_idle`, so more objects would be built than the pool keeps.
    #[non_exhaustive]
    PrewarmAboveMaxIdle {
        /// The objects asked for, by the pool and its prefabs together.
        prewarm: usize,
        /// The limit.
        max_idle: usize,
    },
    /// `prewarm` was set on a pool that cannot build objects.
    PrewarmWithoutFactory,
    /// `RecycleOldest` was set on a pool that has no `max_live`, and so is never full.
    RecycleWithoutMaxLive,
    /// The pool already has a prefab of this name.
    #[non_exhaustive]
    RepeatedPrefabName {
        /// The name.
        name: String,
    },
    /// A number in a [`PoolConfig`](crate::PoolConfig), or the total `prewarm` of a pool and its
    /// prefabs, is above the 2²⁴ − 1 objects that a pool can hold.
    #[non_exhaustive]
    BeyondCapacity {
        /// The setting's name.
        setting: &'static str,
    },
    /// The pool has more live objects than its new `max_live`, and does not recycle.
    #[non_exhaustive]
    MaxLiveBelowLive {
        /// The new limit.
        max_live: usize,
        /// The live objects.
        live: usize,
    },
    /// The prefab to be replaced belongs to another pool, or has been removed.
    UnknownPrefab,
    /// A prefab's template lists children, which all of its objects would share.
    TemplateListsChildren,
    /// The `Default` of the pooled type, or of a type nested in it, gives a field a value that the
    /// pool would ignore. For example, `Default` sets `health` to 100, but a spawned object would
    /// start with a `health` of 0.
    #[non_exhaustive]
    IgnoredDefault {
        /// The type that has this `Default`, without module paths.
        type_name: String,
        /// The field's name, or its index in a tuple struct.
        field: &'static str,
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
                 `max_live`, or set `when_full` to `reject`",
            ),
            Self::RepeatedPrefabName { name } => {
                write!(f, "the pool already has a prefab named {name:?}; choose another name")
            }
            Self::UnknownPrefab => SpawnError::UnknownPrefab.fmt(f),
            Self::TemplateListsChildren => f.write_str(
                "the template lists children in an `owns` field, and all of its objects would share \
                 them; leave the field empty, and spawn the children in the initialiser, or name them \
                 in a prefab file",
            ),
            Self::IgnoredDefault { type_name, field } => write!(
                f,
                "the `Default` of `{type_name}` gives the field `{field}` a value that the pool would \
                 ignore; put `#[pool(from_default)]` on `{type_name}` to start from its `Default`, \
                 or give the field its starting value with `#[reset(VALUE)]`"
            ),
            Self::BeyondCapacity { setting } => write!(
                f,
                "`{setting}` is beyond the {MAX_SLOTS} objects that a pool can hold; lower it"
            ),
            Self::MaxLiveBelowLive { max_live, live } => write!(
                f,
                "`max_live` ({max_live}) is below the {live} objects that are live; raise it, release \
                 some first, or set `when_full` to `recycle_oldest`"
            ),
        }
    }
}

impl Error for ConfigError {}

/// Why a snapshot does not fit a pool. The pool is unchanged.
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
        /// The prefab whose limit was exceeded, counted from 0 in the order added. It is `None` if
        /// the limit is the pool's.
        prefab: Option<usize>,
    },
    /// A saved object comes from a prefab that the pool lacks.
    #[non_exhaustive]
    MissingPrefab {
        /// The prefab, counted from 0 in the order that the saved pool had them.
        prefab: usize,
        /// The prefab's name in the snapshot.
        name: Option<String>,
    },
    /// The pool recycles its oldest object, but the snapshot's pool kept no spawn order.
    NoSpawnOrder,
    /// The snapshot has released objects that are waiting for `drain_released`, but the pool is not
    /// `watched`.
    #[non_exhaustive]
    NotWatched {
        /// How many objects are waiting.
        waiting: usize,
    },
    /// The pool has too few objects and cannot make more. It has no factory, and the snapshot's
    /// objects cannot be cloned because they have `transient` fields.
    #[non_exhaustive]
    TooFewObjects {
        /// How many live and waiting objects the snapshot has, not counting those of prefabs.
        needed: usize,
        /// How many live, waiting and idle objects the pool has, not counting those of prefabs.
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
                 objects with `transient` fields cannot be cloned; stock it with `add_idle` first"
            ),
        }
    }
}

impl Error for RestoreError {}

/// Why a call on a whole registry failed. No pool has changed, unless the call was on the singleton
/// and another thread or a hook changed the pools while the call ran.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegistryError {
    /// The host has a pool whose type is neither `transient` nor in the snapshot's tuple of types.
    /// A migration also returns this error, if it maps a pool to a type outside the new tuple.
    #[non_exhaustive]
    UnlistedPool {
        /// The pool's name.
        pool: String,
    },
    /// Two pools have one name.
    #[non_exhaustive]
    RepeatedName {
        /// The name.
        pool: String,
    },
    /// The registry lacks the pool of a `#[pool(factory)]` type, and cannot create it without your
    /// factory. The snapshot needs that pool, because it was taken after a spawn of that type.
    #[non_exhaustive]
    NoPool {
        /// The pool's name.
        pool: String,
    },
    /// A pool cannot restore its snapshot.
    #[non_exhaustive]
    Restore {
        /// The pool's name.
        pool: String,
        /// The cause, which the message includes.
        error: RestoreError,
    },
    /// A config names a pool that is not there.
    #[non_exhaustive]
    UnknownPool {
        /// The name, as the config has it.
        pool: String,
        /// The names of the pools that do exist.
        known: Vec<String>,
    },
    /// A config has two entries for one pool, such as `Bullet` and `bullet`.
    #[non_exhaustive]
    ConfiguredTwice {
        /// The pool's name.
        pool: String,
    },
    /// A pool cannot apply its config.
    #[non_exhaustive]
    Config {
        /// The pool's name.
        pool: String,
        /// The cause, which the message includes.
        error: ConfigError,
    },
    /// A migration maps a pool to a `transient` type. Snapshots skip such types, so the pool's
    /// objects would be lost.
    #[non_exhaustive]
    TransientPool {
        /// The pool's name.
        pool: String,
    },
    /// A [`Migration`](crate::Migration) has a mistake, or would lose a pool.
    #[non_exhaustive]
    Migration {
        /// The pool's name.
        pool: String,
        /// What is wrong, and the fix.
        problem: String,
    },
    /// A prefab file has a mistake.
    #[non_exhaustive]
    PrefabFile {
        /// The file's name, as set with `PrefabFile::named`. If the prefab has been patched, this
        /// may list several files, as in `base.toml as patched by mod.toml`.
        file: String,
        /// The pool, prefab and key, as in `Ship.frigate.mounts[0].turret`.
        place: String,
        /// What is wrong there, and the fix.
        problem: String,
    },
    /// A call such as `snapshot`, `restore` or `load_prefabs` was given a tuple of types, and the
    /// [`Host`](crate::host::Host) has no pool for one of them.
    #[non_exhaustive]
    NotInHost {
        /// The pool's name.
        pool: String,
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
            Self::TransientPool { pool } => write!(
                f,
                "the pool `{pool}` is `transient`, so no registry's snapshot holds it; `discard` the old pool, or \
                 remove the attribute"
            ),
            Self::RepeatedName { pool } => write!(
                f,
                "two pools are named `{pool}`; list each type once, and tell two types apart with \
                 `#[pool(name = \"..\")]`"
            ),
            Self::NoPool { pool } => write!(
                f,
                "the snapshot needs the pool `{pool}`, and a `#[pool(factory)]` type cannot \
                 create its own; `insert` one first"
            ),
            Self::NotInHost { pool } => write!(
                f,
                "the set names `{pool}`, but there is no such pool; add it to the host first: as a field of \
                 its struct, with a registry's `register`, or in Bevy with `init_pool`"
            ),
            Self::PrefabFile { file, place, problem } => {
                write!(f, "{file}, at `{place}`: {problem}")
            }
            Self::Migration { pool, problem } => {
                write!(f, "cannot migrate the pool `{pool}`: {problem}")
            }
            Self::Restore { pool, error } => write!(f, "cannot restore the pool `{pool}`: {error}"),
            Self::UnknownPool { pool, known } => {
                write!(f, "the config names a pool `{pool}`, but ")?;
                match known.as_slice() {
                    [] => f.write_str("there are no pools yet")?,
                    _ => write!(f, "the pools are `{}`", known.join("`, `"))?,
                }
                f.write_str("; correct the name, or register the type first")
            }
            Self::ConfiguredTwice { pool } => {
                write!(f, "the config has two entries for the pool `{pool}`; merge them")
            }
            Self::Config { pool, error } => {
                write!(f, "cannot configure the pool `{pool}`: {error}")
            }
        }
    }
}

impl Error for RegistryError {}
