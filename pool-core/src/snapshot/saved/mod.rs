//! Between a snapshot and its saved form.

mod format;
mod validate;
mod versions;

use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::format::{Saved, SavedDeparture, SavedLife, SavedOrphan, SavedPrefab, count_objects};
pub(super) use self::format::{Version, Whole};
pub(super) use self::versions::{Key, read_once, require_whole, required};
use super::{RawSnapshot, Snapshot};
use crate::handle::ShortName;
use crate::ledger::{Departure, Ledger, Life, Orphan, Outline};
use crate::prefab::Source;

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
        let field = |source: Source| source.prefab().map(|index| index as u32);
        let sources = live.iter().map(|it| it.source).chain(waiting.iter().map(|it| it.source));
        let counts = count_objects(self.raw.prefab_names.len(), sources.map(field));
        let prefabs = self.raw.prefab_names.iter().cloned().zip(counts);

        let (live_objects, waiting_objects) = self.objects().split_at(live.len());
        let live = live.into_iter().zip(live_objects).map(|(Life { handle, source }, object)| {
            SavedLife { handle, prefab: field(source), object }
        });
        let waiting = waiting.into_iter().zip(waiting_objects).map(|(departure, object)| {
            let Departure { handle, source, cause } = departure;
            SavedDeparture { handle, cause, prefab: field(source), object }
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

    /// Says what is wrong with a form that is not consistent.
    fn from_saved(saved: Saved<T>) -> Result<Self, String> {
        validate::check(&saved)?;
        let Saved { tag, future_handles, retired_slots, timers, recycles, spawn_order, .. } = saved;
        let source =
            |field: Option<u32>| field.map_or(Source::Plain, |it| Source::Prefab(it as usize));
        let mut objects = Vec::with_capacity(saved.live.len() + saved.waiting.len());
        let live = saved
            .live
            .into_iter()
            .map(|SavedLife { handle, prefab, object }| {
                objects.push(object);
                Life { handle, source: source(prefab) }
            })
            .collect();
        let waiting = saved
            .waiting
            .into_iter()
            .map(|SavedDeparture { handle, cause, prefab, object }| {
                objects.push(object);
                Departure { handle, source: source(prefab), cause }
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
        let prefab_names: Vec<_> = saved.prefab_list.into_iter().map(|it| it.name).collect();
        let (ledger, handles) = Ledger::from_outline(&outline, prefab_names.len());
        let mut raw = RawSnapshot { ledger, handles, ..RawSnapshot::of_unused_pool(outline.tag) };
        raw.set_prefab_names(prefab_names);
        Ok(Self { raw, objects })
    }
}
