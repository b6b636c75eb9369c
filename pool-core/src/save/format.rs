//! The saved form of a pool. Existing saves depend on the names and the order of the fields here,
//! so never change either.
//!
//! To add a version of the format:
//!
//! 1. Add the new fields at the end, list them in `versions.rs`, and convert older saves there. The
//!    fields of a registry's save are in `set.rs`.
//! 2. Keep `version` first, and leave `whole` where it is. End the new fields with another marker
//!    like `whole`, so that a truncated save is noticed. [`Whole`] explains what a marker needs.
//! 3. Never change a field's type. Add a field with a new name instead, as `prefab_list` was added
//!    to replace `prefabs`. The reason is that a format which sorts its keys puts most fields
//!    before `version`. A release that predates your version skips a field that it does not know,
//!    reaches `version`, and reports that the save is too new. It would fail on a field of a
//!    changed type before it got there, with a misleading error.
//! 4. Raise [`Version::NEWEST`], and add files to `tests/saves`.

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

/// The last field of a save, which proves that the save is complete.
///
/// TOML and YAML have no closing bracket, so a truncated file could otherwise look valid. The field
/// is a table because TOML writes tables last. Its name, `whole`, also comes last when a format
/// sorts its keys.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Whole {
    ends_here: bool,
}

impl Whole {
    pub(crate) const MARK: Self = Self { ends_here: true };
}

/// One pool's save, in version 3 of the format. Version 2 ends after `orphans`. Version 1 ends
/// after `prefabs`, where it lists each prefab's optional name.
///
/// TOML has no null, so no list may hold a `None`, and an `Option` field may be missing.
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
    /// Always empty. This field of version 1 remains so that the later fields keep their positions,
    /// in formats that identify a field by its number.
    pub(super) prefabs: Vec<Option<String>>,
    pub(super) prefab_list: Vec<SavedPrefab>,
    pub(super) waiting: Vec<SavedWaiting<T>>,
    pub(super) orphans: Vec<SavedOrphan>,
    pub(super) first_generation: u32,
    pub(super) whole: Whole,
}

/// A live object and its handle. They are saved together so that each entry takes up some bytes,
/// even if the object is zero-sized. With a list of objects alone, a short file could claim to hold
/// a huge number of zero-sized objects, and loading would try to read them all.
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
    /// How many live and waiting objects come from this prefab. If a damaged save lacks an object's
    /// `prefab` field, that field is read as `None` with no error. Loading checks this count to
    /// notice such damage.
    pub(super) objects: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Orphan")]
pub(super) struct SavedOrphan {
    pub(super) child: AnyHandle,
    pub(super) cause: Cause,
}

/// Counts the objects that come from each prefab. `prefabs` is the number of prefabs, and `fields`
/// yields each object's `prefab` field. An index that is out of range is ignored.
pub(super) fn count_objects(prefabs: usize, fields: impl Iterator<Item = Option<u32>>) -> Vec<u32> {
    let mut counts = alloc::vec![0; prefabs];
    for prefab in fields.flatten() {
        if let Some(count) = counts.get_mut(prefab as usize) {
            *count += 1;
        }
    }
    counts
}
