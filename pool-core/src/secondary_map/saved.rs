//! Saving and loading a [`SecondaryMap`].

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SecondaryMap;
use crate::handle::{Handle, Tag};
use crate::util::wary_vec::WaryVec;

/// The saved form of a map. Existing saves depend on the names and order of the fields, so neither
/// may change.
///
/// Empty slots are listed too. Otherwise a short file could name one high slot, and make the map
/// allocate room for up to sixteen million slots.
#[derive(Serialize, Deserialize)]
#[serde(rename = "SecondaryMap")]
struct Saved<V> {
    tag: Tag,
    /// For each slot, the generation of its entry's handle, or 0 if the slot is empty. The empty
    /// slots after the highest occupied slot are left out.
    generations: WaryVec<u32>,
    values: WaryVec<V>,
}

impl<T, V: Serialize> Serialize for SecondaryMap<T, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let last = self.keys().next_back();
        let cells = &self.cells[..last.map_or(0, |handle| handle.index() + 1)];
        let generations = cells.iter().map(|cell| cell.as_ref().map_or(0, |it| it.0.generation()));
        let tag = last.map_or(Tag::fixed(0), Handle::tag);
        Saved {
            tag,
            generations: WaryVec(generations.collect()),
            values: WaryVec(self.values().collect()),
        }
        .serialize(serializer)
    }
}

impl<'de, T, V: Deserialize<'de>> Deserialize<'de> for SecondaryMap<T, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let damaged = |cause: &dyn core::fmt::Display| {
            Error::custom(format_args!("the `SecondaryMap` is damaged: {cause}"))
        };
        let Saved { tag, generations: WaryVec(generations), values: WaryVec(values) } =
            Saved::<V>::deserialize(deserializer)?;
        let used = || generations.iter().enumerate().filter(|&(_, &generation)| generation != 0);
        if used().count() != values.len() {
            let (entries, values) = (used().count(), values.len());
            return Err(damaged(&format_args!("it lists {entries} entries but {values} values")));
        }
        let entry = |((slot, &generation), value)| match Handle::from_parts(slot, generation, tag) {
            Some(handle) => Ok((handle, value)),
            None => Err(damaged(&format_args!("the handle of slot {slot} is out of range"))),
        };
        let mut map = Self::with_capacity(used().next_back().map_or(0, |(slot, _)| slot + 1));
        for entry in used().zip(values).map(entry) {
            map.extend([entry?]);
        }
        Ok(map)
    }
}
