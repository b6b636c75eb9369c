//! Errors in settings.

use alloc::string::String;
use core::error::Error;
use core::fmt;

use crate::handle::MAX_SLOTS;

/// Why a pool or a prefab cannot be set up as asked.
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
    /// A [`PoolConfig`](crate::PoolConfig) has a number above the 2²⁴ − 1 objects that a pool holds.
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
    /// The pooled type, or a part in it, has a `Default` that gives an unmarked field a value which no
    /// life would start with.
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
            Self::UnknownPrefab => crate::SpawnError::UnknownPrefab.fmt(f),
            Self::TemplateListsChildren => f.write_str(
                "the template lists children in an `owns` field, and all of its objects would share \
                 them; leave the field empty, and spawn the children in the initialiser, or name them \
                 in a prefab file",
            ),
            Self::IgnoredDefault { type_name, field } => write!(
                f,
                "the `Default` of `{type_name}` gives the field `{field}` a value that no life would \
                 start with; put `#[pool(from_default)]` on `{type_name}` to start from its `Default`, \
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
