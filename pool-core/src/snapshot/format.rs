//! Saving and loading with `serde`.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Snapshot;
use crate::handle::{Handle, Tag};
use crate::ledger::{Ledger, Life, Outline, TimerOutline};
use crate::prefab::Source;

const VERSION: u32 = 1;

/// Version 1 of the saved format: the names and the order of the fields here are fixed for ever.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Snapshot", bound(deserialize = "T: Deserialize<'de>"))]
struct Saved<T> {
    version: Version,
    tag: Tag,
    #[serde(deserialize_with = "list")]
    live: Vec<SavedObject<T>>,
    #[serde(deserialize_with = "list")]
    future_handles: Vec<Handle<()>>,
    #[serde(deserialize_with = "list")]
    retired_slots: Vec<u32>,
    #[serde(deserialize_with = "list")]
    timers: Vec<TimerOutline>,
    recycles: bool,
    #[serde(deserialize_with = "list")]
    spawn_order: Vec<u32>,
    #[serde(deserialize_with = "list")]
    prefabs: Vec<Option<String>>,
}

/// Saves as the number of the format, and loads from no other.
struct Version;

/// An object is saved beside its handle, so that a short file cannot list countless zero-sized ones.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Live")]
struct SavedObject<T> {
    handle: Handle<()>,
    // Named, so that a missing key is an error and not `None`.
    #[serde(deserialize_with = "Deserialize::deserialize")]
    prefab: Option<u32>,
    object: T,
}

impl<T: Serialize> Serialize for Snapshot<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Outline { tag, live, future_handles, retired_slots, timers, recycles, spawn_order } =
            self.ledger.outline();
        let live = live.into_iter().zip(self.objects()).map(|(Life { handle, source }, object)| {
            SavedObject { handle, prefab: source.prefab().map(|index| index as u32), object }
        });
        Saved {
            version: Version,
            tag,
            live: live.collect(),
            future_handles,
            retired_slots,
            timers,
            recycles,
            spawn_order,
            prefabs: self.prefab_names.clone(),
        }
        .serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Snapshot<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved {
            tag,
            live,
            future_handles,
            retired_slots,
            timers,
            recycles,
            spawn_order,
            prefabs,
            ..
        } = Saved::deserialize(deserializer)?;
        let (live, objects) = live
            .into_iter()
            .map(|SavedObject { handle, prefab, object }| {
                let source = prefab.map_or(Source::Plain, |index| Source::Prefab(index as usize));
                (Life { handle, source }, object)
            })
            .unzip();
        let outline =
            Outline { tag, live, future_handles, retired_slots, timers, recycles, spawn_order };
        match super::validate::check(&outline, &prefabs) {
            Ok(()) => {
                Ok(Self::new(Ledger::from_outline(&outline, prefabs.len()), objects, prefabs))
            }
            Err(damage) => Err(Error::custom(format_args!("the snapshot is damaged: {damage}"))),
        }
    }
}

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        VERSION.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            VERSION => Ok(Self),
            0 => Err(Error::custom("the snapshot is damaged: there is no format version 0")),
            newer => Err(Error::custom(format_args!(
                "the snapshot has format version {newer}, but this pool-core reads up to version \
                 {VERSION}; open it with a newer release"
            ))),
        }
    }
}

/// Saves as its [bits](Handle::to_bits).
impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bits = u64::deserialize(deserializer)?;
        Self::from_bits(bits).ok_or_else(|| {
            Error::custom(format_args!("{bits} is not a handle: its generation is 0"))
        })
    }
}

/// Loads a list without believing the length that it claims, as `Vec` does up to a megabyte.
fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
            core::iter::from_fn(|| items.next_element().transpose()).collect()
        }
    }

    deserializer.deserialize_seq(List(PhantomData))
}
