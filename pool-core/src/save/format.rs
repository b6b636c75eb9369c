//! The saved form of a pool. The names and the order of the fields here are fixed for ever.
//!
//! For a new version, add fields at the end, list them in `versions.rs`, and migrate there. A registry's
//! are in `snapshot/set/format.rs`. Keep `version` first and a table last, as `whole` is, so that a cut
//! shows. Give a field a new name when its shape changes, so that an older release reports the version
//! whatever the order of the keys. Raise [`Version::NEWEST`], and add files to `tests/saves`.

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::handle::any::AnyHandle;
use crate::handle::{Handle, Tag};
use crate::pool::ledger::ended::Cause;
use crate::pool::ledger::outline::TimerOutline;

/// A version of the saved format that this release reads.
#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
pub(crate) struct Version(pub(crate) u32);

impl Version {
    pub(crate) const NEWEST: Self = Self(3);
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Self(newest) = Self::NEWEST;
        match u32::deserialize(deserializer)? {
            0 => Err(Error::custom("the snapshot is damaged: there is no format version 0")),
            known if known <= newest => Ok(Self(known)),
            newer => Err(Error::custom(format_args!(
                "the snapshot has format version {newer}, but this pool-core reads up to version \
                 {newest}; open it with a newer release"
            ))),
        }
    }
}

/// The last field. TOML and YAML have no closing bracket, so only this shows that a save is not cut
/// short. It is a table, since TOML writes those last, and its name sorts last too.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Whole {
    ends_here: bool,
}

impl Whole {
    pub(crate) const MARK: Self = Self { ends_here: true };
}

/// Version 3. Version 2 ends after `orphans`, and version 1 after `prefabs`, which lists their
/// optional names.
///
/// No list holds a `None`, and an `Option` field may be missing, because TOML has no null.
#[derive(Serialize)]
#[serde(rename = "Snapshot")]
pub(super) struct Saved<T> {
    pub(super) version: Version,
    pub(super) tag: Tag,
    pub(super) live: Vec<SavedLife<T>>,
    pub(super) future_handles: Vec<Handle<()>>,
    pub(super) retired_slots: Vec<u32>,
    pub(super) timers: Vec<TimerOutline>,
    pub(super) recycles: bool,
    pub(super) spawn_order: Vec<u32>,
    /// Always empty. It keeps the place of version 1's field, for formats that number them.
    pub(super) prefabs: Vec<Option<String>>,
    pub(super) prefab_list: Vec<SavedPrefab>,
    pub(super) waiting: Vec<SavedWaiting<T>>,
    pub(super) orphans: Vec<SavedOrphan>,
    pub(super) first_generation: u32,
    pub(super) whole: Whole,
}

/// An object is saved beside its handle, so that a short file cannot list countless zero-sized ones.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Live")]
pub(super) struct SavedLife<T> {
    pub(super) handle: Handle<()>,
    pub(super) prefab: Option<u32>,
    pub(super) object: T,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Waiting")]
pub(super) struct SavedWaiting<T> {
    pub(super) handle: Handle<()>,
    pub(super) cause: Cause,
    pub(super) prefab: Option<u32>,
    pub(super) object: T,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Prefab")]
pub(super) struct SavedPrefab {
    pub(super) name: Option<String>,
    /// How many live and waiting objects come from it. This shows up a lost `prefab` key.
    pub(super) objects: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Orphan")]
pub(super) struct SavedOrphan {
    pub(super) child: AnyHandle,
    pub(super) cause: Cause,
}

/// How many of the objects with these `prefab` fields come from each of so many `prefabs`.
pub(super) fn count_objects(prefabs: usize, fields: impl Iterator<Item = Option<u32>>) -> Vec<u32> {
    let mut counts = alloc::vec![0; prefabs];
    for prefab in fields.flatten() {
        if let Some(count) = counts.get_mut(prefab as usize) {
            *count += 1;
        }
    }
    counts
}
