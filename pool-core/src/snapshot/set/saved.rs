//! The sets whose types can be saved and loaded, and their checksums.

use serde::de::MapAccess;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

use super::RegistrySnapshot;
use super::part::Part;
use super::tuples::SnapshotSet;
use crate::handle::Tag;
use crate::holders::all_pools::creation::Registrable;
use crate::snapshot::digest::Digest;
use crate::util::{for_each_set, in_member};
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
