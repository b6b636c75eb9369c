//! Saving, loading and checksums for the snapshot of a registry, which holds a set of pools.
//!
//! This file also defines a registry's saved form. Existing saves depend on the names and the order
//! of the fields of `Saved`, so never change either.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::digest::Digest;
use super::format::{Version, Whole};
use super::versions::{Key, read_once, require_whole, required};
use crate::handle::Tag;
use crate::handle::name::is_same_name;
use crate::host::creation::Registrable;
use crate::host::snapshot::RegistrySnapshot;
use crate::host::snapshot::part::Part;
use crate::host::snapshot::set::SnapshotSet;
use crate::object::poolable::Poolable;
use crate::pool::snapshot::Snapshot;
use crate::util::tuples::{for_each_set, in_member};

/// A [`SnapshotSet`] whose types are all `Serialize`. Needs the `serde` feature.
#[diagnostic::on_unimplemented(
    message = "a snapshot of `{Self}` cannot be saved or given a checksum",
    label = "each type in the set must be `Serialize`"
)]
pub trait SaveSet: SnapshotSet {
    #[doc(hidden)]
    fn checksum(parts: &Self::Parts, index: usize) -> u64;

    #[doc(hidden)]
    fn save<M: SerializeMap>(
        parts: &Self::Parts,
        index: usize,
        pools: &mut M,
    ) -> Result<(), M::Error>;
}

/// A [`SnapshotSet`] whose types are all `Deserialize`. Needs the `serde` feature.
#[diagnostic::on_unimplemented(
    message = "a snapshot of `{Self}` cannot be loaded",
    label = "each type in the set must be `Deserialize`"
)]
pub trait LoadSet<'de>: SnapshotSet {
    #[doc(hidden)]
    fn load<M: MapAccess<'de>>(
        parts: &mut Self::Parts,
        index: usize,
        pools: &mut M,
    ) -> Result<(), M::Error>;
}

impl<T: Poolable + Registrable + Clone + Serialize> SaveSet for T {
    fn checksum(part: &Part<T>, _: usize) -> u64 {
        match &part.snapshot {
            Some(snapshot) => snapshot.checksum(),
            None => Snapshot::<T>::of_unused_pool(Tag::fixed(0)).checksum(),
        }
    }

    fn save<M: SerializeMap>(part: &Part<T>, _: usize, pools: &mut M) -> Result<(), M::Error> {
        part.snapshot.iter().try_for_each(|snapshot| pools.serialize_entry(&part.name, snapshot))
    }
}

impl<'de, T: Poolable + Registrable + Clone + Deserialize<'de>> LoadSet<'de> for T {
    fn load<M: MapAccess<'de>>(
        part: &mut Part<T>,
        _: usize,
        pools: &mut M,
    ) -> Result<(), M::Error> {
        part.snapshot = Some(pools.next_value()?);
        Ok(())
    }
}

macro_rules! saved_set {
    ($($set:ident $field:tt),*) => {
        impl<$($set: SaveSet),*> SaveSet for ($($set,)*) {
            fn checksum(parts: &Self::Parts, index: usize) -> u64 {
                in_member!(index, $($set => $set::checksum(&parts.$field, index)),*)
            }

            fn save<M: SerializeMap>(parts: &Self::Parts, index: usize, pools: &mut M) -> Result<(), M::Error> {
                in_member!(index, $($set => $set::save(&parts.$field, index, pools)),*)
            }
        }

        impl<'de, $($set: LoadSet<'de>),*> LoadSet<'de> for ($($set,)*) {
            fn load<M: MapAccess<'de>>(parts: &mut Self::Parts, index: usize, pools: &mut M) -> Result<(), M::Error> {
                in_member!(index, $($set => $set::load(&mut parts.$field, index, pools)),*)
            }
        }
    };
}

for_each_set!(saved_set, up to 12);

impl<S: SnapshotSet> RegistrySnapshot<S> {
    /// Returns a hash of every pool's name and [checksum](Snapshot::checksum), for peers to
    /// compare. The order of the types in `S` does not affect it. Needs the `serde` feature.
    ///
    /// The checksum covers the handles, and a handle includes its pool's tag. So to get the same
    /// tags, peers must create their registries with
    /// [`Registry::with_tag`](crate::RegistryOf::with_tag).
    #[must_use]
    pub fn checksum(&self) -> u64
    where
        S: SaveSet,
    {
        self.checksums().map(|named| Digest::of(&named)).fold(0, u64::wrapping_add)
    }

    /// Yields each pool's name and [checksum](Snapshot::checksum), in the order of `S`. After a
    /// desync, compare these to find the pool that differs.
    pub fn checksums(&self) -> impl Iterator<Item = (&str, u64)>
    where
        S: SaveSet,
    {
        self.parts().enumerate().map(|(index, part)| (part.name(), S::checksum(&self.parts, index)))
    }
}

/// A registry's save, in version 3 of the format. Version 2 ends after `pools`.
#[derive(Serialize)]
#[serde(rename = "RegistrySnapshot")]
struct Saved<P> {
    version: Version,
    pools: P,
    spare_tag: Option<Tag>,
    whole: Whole,
}

const NAMES: &[&str] = &["version", "pools", "spare_tag", "whole"];

/// A map from each pool's name to its snapshot.
struct Pools<R>(R);

impl<S: SaveSet> Serialize for RegistrySnapshot<S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        self.check_names().map_err(ser::Error::custom)?;
        let (version, spare_tag) = (Version::NEWEST, self.spare_tag);
        Saved { version, pools: Pools(self), spare_tag, whole: Whole::MARK }.serialize(serializer)
    }
}

impl<S: SaveSet> Serialize for Pools<&RegistrySnapshot<S>> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let Self(snapshot) = self;
        let mut pools =
            serializer.serialize_map(Some(snapshot.parts().filter_map(|it| it.saved()).count()))?;
        (0..S::LEN).try_for_each(|index| S::save(&snapshot.parts, index, &mut pools))?;
        pools.end()
    }
}

impl<'de, S: LoadSet<'de>> Deserialize<'de> for RegistrySnapshot<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Fields { version: None, pools: None, spare_tag: None, whole: None };
        deserializer.deserialize_struct("RegistrySnapshot", NAMES, fields)
    }
}

/// The fields that have been read so far, from a save of any version.
struct Fields<S: SnapshotSet> {
    version: Option<Version>,
    pools: Option<Pools<RegistrySnapshot<S>>>,
    spare_tag: Option<Option<Tag>>,
    whole: Option<Whole>,
}

impl<S: SnapshotSet> Fields<S> {
    fn into_snapshot<E: Error>(self) -> Result<RegistrySnapshot<S>, E> {
        let damaged = |damage| Err(E::custom(format_args!("the snapshot is damaged: {damage}")));
        match required(self.version, "version")? {
            Version(1) => return damaged("format version 1 holds one pool, and not a registry"),
            Version(2) => {}
            Version(_) => require_whole(self.whole)?,
        }
        let Pools(mut snapshot) = required(self.pools, "pools")?;
        snapshot.spare_tag = self.spare_tag.flatten();
        if snapshot.spare_tag.is_some_and(|tag| !tag.is_valid()) {
            return damaged("`spare_tag` is above 4095");
        }
        Ok(snapshot)
    }
}

impl<'de, S: LoadSet<'de>> Visitor<'de> for Fields<S> {
    type Value = RegistrySnapshot<S>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a registry's snapshot")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut values: A) -> Result<Self::Value, A::Error> {
        (self.version, self.pools) = (values.next_element()?, values.next_element()?);
        if self.version.is_some_and(|version| version.0 >= 3) {
            (self.spare_tag, self.whole) = (values.next_element()?, values.next_element()?);
        }
        self.into_snapshot()
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
        while let Some(key) = entries.next_key_seed(Key(NAMES))? {
            match key {
                Some(name @ "version") => read_once(&mut self.version, name, &mut entries)?,
                Some(name @ "pools") => read_once(&mut self.pools, name, &mut entries)?,
                Some(name @ "spare_tag") => read_once(&mut self.spare_tag, name, &mut entries)?,
                Some(name @ "whole") => read_once(&mut self.whole, name, &mut entries)?,
                _ => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        self.into_snapshot()
    }
}

impl<'de, S: LoadSet<'de>> Deserialize<'de> for Pools<RegistrySnapshot<S>> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PoolsVisitor(PhantomData)).map(Pools)
    }
}

struct PoolsVisitor<S>(PhantomData<S>);

impl<'de, S: LoadSet<'de>> Visitor<'de> for PoolsVisitor<S> {
    type Value = RegistrySnapshot<S>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from the names of pools to their snapshots")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut pools: M) -> Result<Self::Value, M::Error> {
        let mut snapshot = RegistrySnapshot::<S>::default();
        snapshot.check_names().map_err(Error::custom)?;
        while let Some(name) = pools.next_key::<String>()? {
            let index = snapshot.index_to_load(&name).map_err(Error::custom)?;
            S::load(&mut snapshot.parts, index, &mut pools)?;
        }
        Ok(snapshot)
    }
}

impl<S: SnapshotSet> RegistrySnapshot<S> {
    fn index_to_load(&self, name: &str) -> Result<usize, String> {
        match self.parts().enumerate().find(|(_, part)| is_same_name(part.name(), name)) {
            Some((_, part)) if part.saved().is_some() => {
                Err(format!("the snapshot is damaged: it has the pool `{name}` twice"))
            }
            Some((index, _)) => Ok(index),
            None => Err(format!(
                "the save has a pool `{name}`, but the set has only `{}`; add its type to the set, or \
                 if the type was renamed, give it `#[pool(name = {name:?})]`; if it was deleted, load the \
                 save with the old types, call `migrate` on it, and `discard` the deleted type there",
                self.parts().map(|part| part.name()).collect::<Vec<_>>().join("`, `"),
            )),
        }
    }
}
