//! Reading a pool's save of any version, and converting it to the newest version.
//!
//! `Deserialize` is written by hand here, because the fields that a save must have depend on its
//! version. In a format with no keys, such as postcard, the version comes first and decides which
//! fields to read. In a format with keys, such as JSON, the version may come after the other
//! fields, so missing fields are looked for only at the end.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::format::{
    Saved, SavedLife, SavedOrphan, SavedPrefab, SavedWaiting, Version, Whole, count_objects,
};
use crate::handle::{Handle, Tag};
use crate::pool::ledger::outline::TimerOutline;
use crate::util::wary_vec::WaryVec;

/// Declares the fields of all versions, in their saved order. Each field lists the versions that
/// have it.
macro_rules! fields {
    ($($name:ident: $type:ty, in $versions:pat,)*) => {
        const NAMES: &[&str] = &["version", $(stringify!($name)),*];

        struct Fields<T> {
            $($name: Option<$type>),*
        }

        impl<'de, T: Deserialize<'de>> Visitor<'de> for SavedVisitor<T> {
            type Value = Saved<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a snapshot")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Saved<T>, A::Error> {
                let version: Version = required(values.next_element()?, "version")?;
                let fields = Fields {
                    $($name: if matches!(version.0, $versions) { values.next_element()? } else { None }),*
                };
                fields.into_newest(version)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Saved<T>, A::Error> {
                let (mut version, mut fields) = (None, Fields { $($name: None),* });
                while let Some(key) = entries.next_key_seed(Key(NAMES))? {
                    match key {
                        Some("version") => read_once(&mut version, "version", &mut entries)?,
                        $(Some(name @ stringify!($name)) => read_once(&mut fields.$name, name, &mut entries)?,)*
                        _ => _ = entries.next_value::<IgnoredAny>()?,
                    }
                }
                fields.into_newest(required(version, "version")?)
            }
        }
    };
}

fields! {
    tag: Tag, in 1..,
    live: WaryVec<SavedLife<T>>, in 1..,
    future_handles: WaryVec<Handle<()>>, in 1..,
    retired_slots: WaryVec<u32>, in 1..,
    timers: WaryVec<TimerOutline>, in 1..,
    recycles: bool, in 1..,
    spawn_order: WaryVec<u32>, in 1..,
    prefabs: WaryVec<Option<String>>, in 1..,
    prefab_list: WaryVec<SavedPrefab>, in 2..,
    waiting: WaryVec<SavedWaiting<T>>, in 2..,
    orphans: WaryVec<SavedOrphan>, in 2..,
    first_generation: u32, in 3..,
    whole: Whole, in 3..,
}

impl<T> Fields<T> {
    fn into_newest<E: Error>(self, version: Version) -> Result<Saved<T>, E> {
        let mut saved = Saved {
            version: Version::NEWEST,
            tag: required(self.tag, "tag")?,
            live: required(self.live, "live")?.0,
            future_handles: required(self.future_handles, "future_handles")?.0,
            retired_slots: required(self.retired_slots, "retired_slots")?.0,
            timers: required(self.timers, "timers")?.0,
            recycles: required(self.recycles, "recycles")?,
            spawn_order: required(self.spawn_order, "spawn_order")?.0,
            prefabs: Vec::new(),
            prefab_list: Vec::new(),
            waiting: Vec::new(),
            orphans: Vec::new(),
            first_generation: 1,
            whole: Whole::MARK,
        };
        let WaryVec(names) = required(self.prefabs, "prefabs")?;
        if version.0 == 1 {
            let counts = count_objects(names.len(), saved.live.iter().map(|life| life.prefab));
            let prefabs = names.into_iter().zip(counts);
            saved.prefab_list =
                prefabs.map(|(name, objects)| SavedPrefab { name, objects }).collect();
        } else {
            saved.prefab_list = required(self.prefab_list, "prefab_list")?.0;
            saved.waiting = required(self.waiting, "waiting")?.0;
            saved.orphans = required(self.orphans, "orphans")?.0;
        }
        if version.0 >= 3 {
            saved.first_generation = required(self.first_generation, "first_generation")?;
            require_whole(self.whole)?;
        }
        Ok(saved)
    }
}

pub(crate) fn require_whole<E: Error>(whole: Option<Whole>) -> Result<(), E> {
    whole
        .map(drop)
        .ok_or_else(|| E::custom("the snapshot is cut short: it lacks its last field, `whole`"))
}

pub(crate) fn required<V, E: Error>(field: Option<V>, name: &'static str) -> Result<V, E> {
    field.ok_or_else(|| E::missing_field(name))
}

pub(crate) fn read_once<'de, V: Deserialize<'de>, A: MapAccess<'de>>(
    field: &mut Option<V>,
    name: &'static str,
    entries: &mut A,
) -> Result<(), A::Error> {
    match field.replace(entries.next_value()?) {
        Some(_) => Err(Error::duplicate_field(name)),
        None => Ok(()),
    }
}

struct SavedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Saved<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Snapshot", NAMES, SavedVisitor(PhantomData))
    }
}

/// Reads a field's key as one of the listed names. An unknown key gives `None`.
pub(crate) struct Key(pub(crate) &'static [&'static str]);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Option<&'static str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Option<&'static str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(self.0.iter().copied().find(|&known| known == name))
    }

    fn visit_bytes<E>(self, name: &[u8]) -> Result<Self::Value, E> {
        Ok(self.0.iter().copied().find(|known| known.as_bytes() == name))
    }

    /// Packed CBOR identifies a field by its index instead of its name.
    fn visit_u64<E>(self, index: u64) -> Result<Self::Value, E> {
        Ok(usize::try_from(index).ok().and_then(|index| self.0.get(index)).copied())
    }
}
