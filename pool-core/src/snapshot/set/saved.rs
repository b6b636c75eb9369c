//! Saving, loading and hashing a registry's snapshot.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::ser::{self, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::RegistrySnapshot;
use super::part::Part;
use super::tuples::{SnapshotSet, in_member};
use crate::handle::Tag;
use crate::holders::all_pools::creation::Registrable;
use crate::snapshot::digest::Digest;
use crate::snapshot::saved::Version;
use crate::util::for_each_set;
use crate::{Poolable, Snapshot};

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
    /// A hash of every pool's name and [checksum](Snapshot::checksum), for peers to compare. It does
    /// not depend on the order of `S`. Needs the `serde` feature.
    ///
    /// Handles carry their pool's tag, so peers start from
    /// [`Registry::with_tag`](crate::RegistryOf::with_tag).
    #[must_use]
    pub fn checksum(&self) -> u64
    where
        S: SaveSet,
    {
        self.checksums().map(|named| Digest::of(&named)).fold(0, u64::wrapping_add)
    }

    /// Each pool's name and [checksum](Snapshot::checksum), in the order of `S`: to find a desync.
    pub fn checksums(&self) -> impl Iterator<Item = (&str, u64)>
    where
        S: SaveSet,
    {
        self.parts().enumerate().map(|(index, part)| (part.name(), S::checksum(&self.parts, index)))
    }
}

/// The names and the order of the fields are fixed for ever.
#[derive(Serialize, Deserialize)]
#[serde(rename = "RegistrySnapshot")]
struct Saved<P> {
    version: Version,
    pools: P,
}

/// A map from each pool's name to its snapshot.
struct Pools<R>(R);

impl<S: SaveSet> Serialize for RegistrySnapshot<S> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        Saved { version: Version::NEWEST, pools: Pools(self) }.serialize(serializer)
    }
}

impl<S: SaveSet> Serialize for Pools<&RegistrySnapshot<S>> {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        let Self(snapshot) = self;
        let mut pools = serializer
            .serialize_map(Some(snapshot.parts().filter(|it| it.saved().is_some()).count()))?;
        for (index, part) in snapshot.parts().enumerate() {
            let named = |error| {
                ser::Error::custom(format_args!("cannot save the pool `{}`: {error}", part.name()))
            };
            S::save(&snapshot.parts, index, &mut pools).map_err(named)?;
        }
        pools.end()
    }
}

impl<'de, S: LoadSet<'de>> Deserialize<'de> for RegistrySnapshot<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Saved::deserialize(deserializer)? {
            Saved { version: Version(1), .. } => Err(Error::custom(
                "the snapshot is damaged: format version 1 holds one pool, and not a registry",
            )),
            Saved { pools: Pools(snapshot), .. } => Ok(snapshot),
        }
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
        let mut snapshot = RegistrySnapshot::<S>::unused().map_err(Error::custom)?;
        while let Some(name) = pools.next_key::<String>()? {
            let index = snapshot.index_to_load(&name).map_err(Error::custom)?;
            let named =
                |error| Error::custom(format_args!("cannot load the pool `{name}`: {error}"));
            S::load(&mut snapshot.parts, index, &mut pools).map_err(named)?;
        }
        Ok(snapshot)
    }
}

impl<S: SnapshotSet> RegistrySnapshot<S> {
    fn index_to_load(&self, name: &str) -> Result<usize, String> {
        match self.parts().enumerate().find(|(_, part)| part.name() == name) {
            Some((_, part)) if part.saved().is_some() => {
                Err(format!("the snapshot is damaged: it has the pool `{name}` twice"))
            }
            Some((index, _)) => Ok(index),
            None => Err(format!(
                "the save has a pool `{name}`, but the set has only `{}`; add its type to the set, or \
                 if the type was renamed, give it `#[pool(name = {name:?})]`",
                self.parts().map(|part| part.name()).collect::<Vec<_>>().join("`, `"),
            )),
        }
    }
}
