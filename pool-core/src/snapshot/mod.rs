//! A pool's state as plain data.

#[cfg(feature = "serde")]
mod checksum;
mod contents;
#[cfg(feature = "serde")]
mod digest;
mod objects;
mod raw;
#[cfg(feature = "serde")]
mod saved;
pub(crate) mod set;

use alloc::vec::Vec;
use core::fmt;

pub(crate) use self::objects::{copy_each, for_each_live};
pub(crate) use self::raw::RawSnapshot;
use crate::handle::Tag;
use crate::ledger::Ledger;
use crate::util::{Reserved, reserve_total};

/// A [`Pool`](crate::Pool) at one moment: for rollback, replays and saved games.
///
/// It holds the live objects, their handles, timers, spawn order and prefabs, the handles that
/// will be given out next, the tag, and any waiting objects and orphans. It holds no idle objects,
/// templates, settings or stats. For all the pools of a game, see
/// [`RegistrySnapshot`](crate::RegistrySnapshot).
///
/// With the `serde` feature it can be saved, in a versioned format that every later release
/// opens. Loading checks all of its bookkeeping, and allocates in proportion to the bytes read.
///
/// ```
/// # use pool_core::{Pool, Poolable};
/// #[derive(Poolable, Clone)]
/// struct Ship { fuel: u32 }
///
/// let mut ships = Pool::<Ship>::new();
/// let first = ships.spawn(|ship| ship.fuel = 9);
/// let saved = ships.snapshot();
///
/// let second = ships.spawn(|_| {});
/// ships.release(first);
///
/// ships.restore(&saved)?;
/// assert_eq!(ships[first].fuel, 9);
/// assert_eq!(ships.spawn(|_| {}), second); // the same future, bit for bit
/// # Ok::<(), pool_core::RestoreError>(())
/// ```
///
/// # Transient fields
///
/// No restore overwrites a pooled type's `keep` field that is marked `#[pool(transient)]`. A life that goes
/// on through the restore keeps its object, and a life that the restore brings back takes any idle one.
///
/// A snapshot holds the field's `Default` in its place. If the field has none, keep it out of checksums
/// with `#[serde(skip, default = "..")]`.
///
/// # When a copy allocates
///
/// A `#[pool(rollback)]` type, and any prefab, is copied field by field. A field that is a `rollback` part
/// is copied in the same way, also inside a `Vec`, `VecDeque`, `Option`, `Box` or array, or in a tuple
/// beside numbers and strings. Any other field is copied by `clone_from`, which reuses the buffers of
/// strings and lists, but not those of a `BTreeMap`, or of a struct that only derives `Clone`.
///
/// A reset drops the items of a list, so a restore that brings a life back builds them again. A prefab
/// keeps them from life to life if they are strings, `rollback` parts, or lists of those or of numbers.
pub struct Snapshot<T> {
    pub(crate) raw: RawSnapshot,
    /// The live objects, then the waiting ones, then any spare copies.
    objects: Vec<T>,
}

impl<T> Snapshot<T> {
    /// It does not allocate.
    pub(crate) fn of_unused_pool(tag: Tag) -> Self {
        Self { raw: RawSnapshot::of_unused_pool(tag), objects: Vec::new() }
    }

    /// The live objects, then the waiting ones.
    pub(crate) fn objects(&self) -> &[T] {
        &self.objects[..self.raw.places()]
    }

    pub(crate) fn has_room_for(&self, ledger: &Ledger) -> bool {
        self.objects.capacity() >= ledger.slots.live() + ledger.waiting.len()
            && self.raw.has_room_for(ledger)
    }

    pub(crate) fn reserve(&mut self, objects: usize) -> Reserved {
        reserve_total(&mut self.objects, objects)
    }
}

impl<T: Clone> Clone for Snapshot<T> {
    fn clone(&self) -> Snapshot<T> {
        Self { raw: self.raw.clone(), objects: self.objects().to_vec() }
    }
}

/// Snapshots are equal if they hold the same state, however each pool came to it. It allocates.
impl<T: PartialEq> PartialEq for Snapshot<T> {
    fn eq(&self, other: &Snapshot<T>) -> bool {
        self.objects() == other.objects()
            && self.raw.prefab_names == other.raw.prefab_names
            && self.raw.outline() == other.raw.outline()
    }
}

impl<T: Eq> Eq for Snapshot<T> {}

impl<T: fmt::Debug> fmt::Debug for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("objects", &self.objects())
            .field("ledger", &self.raw.outline())
            .field("prefabs", &self.raw.prefab_names)
            .finish()
    }
}
