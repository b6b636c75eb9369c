//! Errors in a call over all pools.

use alloc::string::String;
use alloc::vec::Vec;
use core::error::Error;
use core::fmt;

use super::{ConfigError, RestoreError};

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
    /// A config names a pool that is not there.
    #[non_exhaustive]
    UnknownPool {
        /// The name, as the config has it.
        pool: String,
        /// The pools that there are.
        known: Vec<String>,
    },
    /// A config has two entries for one pool, under names that differ in spelling.
    #[non_exhaustive]
    ConfiguredTwice {
        /// Its name.
        pool: String,
    },
    /// A pool cannot take its config.
    #[non_exhaustive]
    Config {
        /// Its name.
        pool: String,
        /// The cause, which the message includes.
        error: ConfigError,
    },
    /// A `transient` type was given to a snapshot, which passes those by.
    #[non_exhaustive]
    TransientPool {
        /// Its name.
        pool: String,
    },
    /// A prefab file has a mistake.
    #[non_exhaustive]
    PrefabFile {
        /// The name that the file was given.
        file: String,
        /// The pool, prefab and key, as in `Ship.frigate.mounts[0].turret`.
        place: String,
        /// What is wrong there, and the mend.
        problem: String,
    },
    /// A [`Host`](crate::host::Host) lacks the pool of a type in the set.
    #[non_exhaustive]
    NotInHost {
        /// Its name.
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
                "the pool `{pool}` is `transient`, so no registry's snapshot holds it; leave it out, or \
                 remove the attribute"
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
            Self::NotInHost { pool } => write!(
                f,
                "the set names `{pool}`, but there is no such pool; add it to the engine first (in Bevy, with `init_pool`)"
            ),
            Self::PrefabFile { file, place, problem } => {
                write!(f, "{file}, at `{place}`: {problem}")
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
