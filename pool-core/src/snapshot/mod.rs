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
/// No restore overwrites a `keep` field that is `#[pool(transient)]`, in a `rollback` type.
///
/// - A life that goes on keeps its object. One that the restore brings back takes any idle object.
/// - It works in a `rollback` part too, at any depth inside these:
///
///   | Kind | Types |
///   |---|---|
///   | Your own | `rollback` parts |
///   | Lists | tuples, arrays, `Vec`, `VecDeque`, `LinkedList`, `BinaryHeap`, `Box<[T]>` |
///   | Map values | `HashMap`, `BTreeMap`, `SecondaryMap` |
///   | Enums | `Option`, `Result`, `ControlFlow`, `Bound`, `Poll`, and `Cow`, which is made to own the part |
///   | Cells | `Cell`, `RefCell`, `OnceCell`, `OnceLock` |
///   | Wrappers | `Box`, `Pin<Box<T>>`, `ManuallyDrop`, `Reverse`, `Wrapping`, `Saturating`, `Cursor`, the ranges of `std::ops` |
///
/// - A part that a restore has to build again, because a reset or your code dropped it, gets the field's
///   `Default`. One that a prefab has to build gets the template's.
/// - Any other type is cloned whole, with the parts in it: another crate's collection, an `Rc`, a key, a
///   type parameter. So is a generic field that lacks a bound: `K: Ord` for a map, `T: Unpin` for a
///   `Pin`, `T: Clone` for a part of yours whose name ends in `Handle`.
/// - The derive cannot look into an alias or a macro. A part behind one is found if the other types
///   there are numbers, text, handles or `rollback` parts. Otherwise write the type out:
///   `Vec<(Vec2, Part)>`.
/// - A snapshot holds the field's `Default` in its place. If it has none, keep it out of checksums with
///   `#[serde(skip, default = "..")]`.
///
/// # When a copy allocates
///
/// This holds for a prefab's copies too.
///
/// - A copy allocates if your `clone_from` does, as a derived one will without `#[pool(rollback)]`.
///   Boxed text that has changed is cloned too, and the ends of a `RangeInclusive`.
/// - A map or set whose keys have changed, or are not handles, single bytes or made of integers and
///   strings, is built again, though a hash table with no `transient` field in it keeps its own memory.
/// - A reset drops the elements of a `Vec<String>` or an `Option<Vec<_>>`, so a restore that brings a
///   life back builds those again. A prefab keeps them, unless they may be guards: an `Rc`, a type
///   parameter, or a type with a destructor and no `rollback`.
/// - A reset that assigns frees the buffer in a prefab's object too: `#[reset(EXPR)]`, or a pooled
///   enum's change of variant. So leave a field unmarked, in an `Option` if it has no `Default`.
/// - A one-byte key of a map or set is not copied over an equal one, so derive its `Eq` and `Ord`.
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
