//! A pool's state as plain data.

#[cfg(feature = "serde")]
mod format;
#[cfg(feature = "serde")]
mod validate;

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use crate::handle::{Handle, Tag};

/// A [`Pool`](crate::Pool) at one moment: for rollback, replays and saved games.
///
/// It holds the live objects, their handles, timers, spawn order and prefabs, the handles that
/// will be given out next, and the tag. It holds no idle objects, templates, settings or stats.
///
/// With the `serde` feature it can be saved, in a versioned format that every later release
/// opens. Loading checks all of its bookkeeping, and allocates in proportion to the bytes read.
///
/// ```
/// # use pool_core::{Pool, Poolable};
/// #[derive(Poolable, Clone)]
/// struct Ship { fuel: u32 }
///
/// let mut ships = Pool::<Ship>::new();
/// let first = ships.spawn(|ship| ship.fuel = 9);
/// let saved = ships.snapshot();
///
/// let second = ships.spawn(|_| {});
/// ships.release(first);
///
/// ships.restore(&saved)?;
/// assert_eq!(ships[first].fuel, 9);
/// assert_eq!(ships.spawn(|_| {}), second); // the same future, bit for bit
/// # Ok::<(), pool_core::RestoreError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot<T>(pub(crate) State<T>);

/// Version 1 of the saved format: the names and the order of the fields here are fixed for ever.
///
/// Inside a [`Snapshot`] it is consistent: it came from a pool, or has been validated.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Snapshot", bound(deserialize = "T: serde::Deserialize<'de>"))
)]
pub(crate) struct State<T> {
    pub(crate) version: Version,
    pub(crate) tag: Tag,
    /// In slice order. An index into it is a position.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "format::list"))]
    pub(crate) live: Vec<SavedObject<T>>,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "format::list"))]
    pub(crate) future_handles: Vec<Handle<T>>,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "format::list"))]
    pub(crate) retired_slots: Vec<u32>,
    /// In firing order.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "format::list"))]
    pub(crate) timers: Vec<SavedTimer>,
    pub(crate) recycles: bool,
    /// Positions, oldest first, if the pool recycles.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "format::list"))]
    pub(crate) spawn_order: Vec<u32>,
    /// Their names, in the order added.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "format::list"))]
    pub(crate) prefabs: Vec<Option<String>>,
}

impl<T> State<T> {
    /// The live handles, then the future ones.
    pub(crate) fn handles(&self) -> impl Iterator<Item = Handle<T>> {
        let live = self.live.iter().map(|object| object.handle);
        live.chain(self.future_handles.iter().copied())
    }
}

/// Saves as the number of the format, and loads from no other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Version;

/// An object is saved beside its handle so that even a zero-sized one takes bytes to claim.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Live"))]
pub(crate) struct SavedObject<T> {
    pub(crate) handle: Handle<T>,
    // Named, so that a missing key is an error and not `None`.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "serde::Deserialize::deserialize"))]
    pub(crate) prefab: Option<u32>,
    pub(crate) object: T,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Timer")
)]
pub(crate) struct SavedTimer {
    pub(crate) position: u32,
    pub(crate) left: Duration,
}
