//! `SyncError`.

use std::error::Error;
use std::fmt;

use pool_core::{RegistryError, RestoreError};

/// Why a capture failed, or a packet was refused. In both cases nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SyncError {
    /// The packet was cut short or changed on its way, or is not one of this crate's.
    Damaged,
    /// The packet comes from a build of the game that has other types in its set.
    OtherTypes,
    /// The packet was written for another client, or builds on a state that this one does not have.
    OtherConnection,
    /// The pools hold more than can be synced: see [the limits](crate::Server#limits).
    #[non_exhaustive]
    TooLarge {
        /// The pool in which the limit was reached.
        pool: String,
    },
    /// An object's `Serialize` or `Deserialize` failed.
    #[non_exhaustive]
    Object {
        /// The object's pool.
        pool: String,
        /// What went wrong.
        cause: String,
    },
    /// The host lacks a pool, or one of its pools cannot take the server's objects.
    Pools(RegistryError),
}

impl fmt::Display for SyncError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str(
                "the packet is cut short or damaged; skip it, and the next one will make up for it",
            ),
            Self::OtherTypes => f.write_str(
                "the packet comes from a build with other types; the server and the client need the same \
                 set, in the same order, with the same fields",
            ),
            Self::OtherConnection => f.write_str(
                "the packet belongs to another connection's history; give each connection a new `Peer` \
                 and a new `Client`",
            ),
            Self::TooLarge { pool } => write!(
                f,
                "the pool of `{pool}` takes the set past the limits of a sync, which are about four \
                 million numbers in all and a million slots in a pool; sync fewer or smaller objects"
            ),
            Self::Object { pool, cause } => write!(f, "a `{pool}` cannot be synced: {cause}"),
            Self::Pools(RegistryError::Restore {
                pool,
                error: RestoreError::TooManyLive { live, max_live, .. },
                ..
            }) => write!(
                f,
                "the server shows {live} objects of `{pool}`, but the client's pool has a `max_live` \
                 of {max_live}; raise or remove that limit on the client"
            ),
            Self::Pools(error) => error.fmt(f),
        }
    }
}

impl Error for SyncError {}

impl From<RegistryError> for SyncError {
    fn from(error: RegistryError) -> Self {
        Self::Pools(error)
    }
}
