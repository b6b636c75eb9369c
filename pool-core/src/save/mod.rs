//! Saving and loading snapshots with `serde`, and computing their checksums.
//!
//! This file converts between one pool's `Snapshot` and its saved form, which `format.rs` defines.
//! `versions.rs` reads every version of that form, and `validate.rs` checks what was read. `set.rs`
//! saves a whole registry. `checksum.rs` and `digest.rs` compute checksums.
//!
//! In these files, a *waiting* object has been released from a `watched` pool but not yet drained.
//! An *orphan* is a child whose owner has been released, and which `settle` has yet to release.

mod checksum;
mod digest;
mod format;
pub(crate) mod set;
mod validate;
mod versions;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::format::{
    Saved, SavedLife, SavedOrphan, SavedPrefab, SavedWaiting, Version, Whole, count_objects,
};
use crate::handle::name::ShortName;
use crate::pool::ledger::Ledger;
use crate::pool::ledger::ended::{Orphan, ReleasedEntry};
use crate::pool::ledger::outline::{Life, Outline};
use crate::pool::prefab::catalogue::Label;
use crate::pool::prefab::source::{Edition, Provenance, Source};
use crate::pool::snapshot::Snapshot;
use crate::pool::snapshot::raw::RawSnapshot;

impl<T: Serialize> Serialize for Snapshot<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_saved().serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Snapshot<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_saved(Saved::deserialize(deserializer)?).map_err(|damage| {
            let pooled = ShortName::of::<T>();
            Error::custom(format_args!(
                "the snapshot is damaged: {damage}, in the pool of `{pooled}`"
            ))
        })
    }
}

impl<T> Snapshot<T> {
    fn to_saved(&self) -> Saved<&T> {
        let Outline {
            tag,
            first_generation,
            live,
            future_handles,
            retired_slots,
            timers,
            recycles,
            spawn_order,
            waiting,
            orphans,
        } = self.raw.outline();
        let mut names: Vec<_> = self.raw.prefabs.iter().map(saved_name).collect();
        let removed = names.len() as u32;
        let field = |provenance: Provenance| match provenance.source {
            Source::Prefab(index) => Some(index as u32),
            Source::Plain => (provenance == Provenance::REMOVED).then_some(removed),
        };
        let fields = || self.raw.ledger.provenances(&self.raw.handles).map(field);
        if fields().any(|field| field == Some(removed)) {
            names.push(Some(REMOVED.into()));
        }
        let counts = count_objects(names.len(), fields());
        let prefabs = names.into_iter().zip(counts);

        let (live_objects, waiting_objects) = self.objects().split_at(live.len());
        let live =
            live.into_iter().zip(live_objects).map(|(Life { handle, provenance }, object)| {
                SavedLife { handle, prefab: field(provenance), object }
            });
        let waiting = waiting.into_iter().zip(waiting_objects).map(|(entry, object)| {
            let ReleasedEntry { handle, provenance, cause } = entry;
            SavedWaiting { handle, cause, prefab: field(provenance), object }
        });
        let orphan = |Orphan { handle, cause }| SavedOrphan { child: handle, cause };
        Saved {
            version: Version::NEWEST,
            tag,
            live: live.collect(),
            future_handles,
            retired_slots,
            timers,
            recycles,
            spawn_order,
            prefabs: Vec::new(),
            prefab_list: prefabs.map(|(name, objects)| SavedPrefab { name, objects }).collect(),
            waiting: waiting.collect(),
            orphans: orphans.into_iter().map(orphan).collect(),
            first_generation,
            whole: Whole::MARK,
        }
    }

    /// Builds a snapshot from its saved form. If the form is inconsistent, the error says how.
    fn from_saved(saved: Saved<T>) -> Result<Self, String> {
        validate::check(&saved)?;
        let Saved { tag, future_handles, retired_slots, timers, recycles, spawn_order, .. } = saved;
        let provenance = |field: Option<u32>| Provenance {
            source: field.map_or(Source::Plain, |index| Source::Prefab(index as usize)),
            edition: Edition::FIRST,
        };
        let mut objects = Vec::with_capacity(saved.live.len() + saved.waiting.len());
        let live = saved
            .live
            .into_iter()
            .map(|SavedLife { handle, prefab, object }| {
                objects.push(object);
                Life { handle, provenance: provenance(prefab) }
            })
            .collect();
        let waiting = saved
            .waiting
            .into_iter()
            .map(|SavedWaiting { handle, cause, prefab, object }| {
                objects.push(object);
                ReleasedEntry { handle, provenance: provenance(prefab), cause }
            })
            .collect();
        let orphan = |SavedOrphan { child, cause }| Orphan { handle: child, cause };
        let orphans = saved.orphans.into_iter().map(orphan).collect();

        let outline = Outline {
            tag,
            first_generation: saved.first_generation,
            live,
            future_handles,
            retired_slots,
            timers,
            recycles,
            spawn_order,
            waiting,
            orphans,
        };
        let prefabs: Vec<_> = saved.prefab_list.into_iter().map(|it| label_of(it.name)).collect();
        let removed = prefabs.iter().position(|it| it.name.as_deref() == Some(REMOVED));
        let (ledger, handles) = Ledger::from_outline(&outline, prefabs.len());
        let mut raw = RawSnapshot { ledger, handles, prefabs, ranks: Vec::new() };
        if let Some(index) = removed {
            raw.remove_prefab(index, None);
        }
        Ok(Self { raw, objects })
    }
}

// The format has no field to say that a prefab is gone, so a save puts one of the two markers below
// in the prefab's name. The marker lets a later run load the prefab's objects without the prefab.
// If the objects were saved as plain ones (made from no prefab), a plain spawn could reuse one and
// find the prefab's values in its `keep` fields.

/// The name of a made-up prefab, under which a save lists the objects of all removed prefabs.
const REMOVED: &str = "(removed)";

/// The prefix on the saved name of a prefab that is *away*: an earlier load of the prefab files had
/// it, but the latest load did not.
const AWAY: &str = "(away) ";

fn saved_name(label: &Label) -> Option<String> {
    let prefix = if label.is_away { AWAY } else { "" };
    label.name.as_ref().map(|name| format!("{prefix}{name}"))
}

fn label_of(saved_name: Option<String>) -> Label {
    match saved_name.as_deref().and_then(|name| name.strip_prefix(AWAY)) {
        Some(name) => Label { name: Some(name.into()), is_away: true },
        None => Label { name: saved_name, is_away: false },
    }
}
