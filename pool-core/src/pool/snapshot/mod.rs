//! `Snapshot`, a copy of a pool's state. This file has the methods that read and convert a
//! snapshot, and the helpers that copy objects between a snapshot and a pool.

pub(crate) mod raw;

use alloc::vec::Vec;
use core::{fmt, mem};

use self::raw::RawSnapshot;
use super::layout::in_place::{InPlace, WORD, slots_of};
use super::ledger::Ledger;
use super::prefab::catalogue::Label;
use crate::handle::pool_type::PoolKey;
use crate::handle::{Handle, Tag};
use crate::object::poolable::Poolable;
use crate::util::vec::{Reserved, reserve_total};

/// A [`Pool`](crate::Pool) at one moment: for rollback, replays and saved games.
///
/// It holds the live objects, their handles, timers, spawn order and prefabs, the handles that will
/// be given out next, and the tag that marks a handle as this pool's. It also holds any objects
/// that are waiting for a drain, and the handles of any *orphans*: children of a released owner
/// that have yet to be released themselves. It holds no idle objects, templates, settings or stats.
/// For all the pools of a game, see [`RegistrySnapshot`](crate::RegistrySnapshot).
///
/// With the `serde` feature it can be saved, in a versioned format that every later version of this
/// crate can load. Loading checks all of the snapshot's bookkeeping, and allocates in proportion to
/// the bytes read.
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
/// A restore never overwrites a `#[pool(transient)]` field, which must also be `#[reset(keep)]`. An
/// object that is live both before and after the restore keeps its own value of the field. To bring
/// an object back, the restore takes an idle object of the same prefab (or of no prefab), or builds
/// one. The field keeps whatever value it had in that idle or new object.
///
/// A snapshot holds the field's `Default` instead of its value. If the field's type has no
/// `Default`, the snapshot holds a clone that may be out of date, so keep the field out of
/// checksums with `#[serde(skip, default = "..")]`.
///
/// # When a copy allocates
///
/// A `#[pool(rollback)]` type is copied field by field, and so is a prefab's template at each
/// spawn. A *part* is a type of your own that derives `Reset` and is used in a field. A part that
/// is marked `rollback` is copied field by field too, even inside a `Vec`, `VecDeque`, `Option`,
/// `Box`, `RefCell` or array, or in a tuple beside numbers and strings.
///
/// A `HashMap` or `HashSet` keeps its table if the table is large enough, but its keys and values
/// are cloned anew. Any other field is copied as if by `clone_from`. That reuses the buffers of
/// strings and lists, but not those of a `BTreeMap`, or of a struct that only derives `Clone`.
///
/// A release empties an object's lists, which drops their items. So a restore that brings the
/// object back has to allocate again for items such as the strings of a `Vec<String>`.
///
/// When a prefab's object is released, some lists are overwritten with the template's list instead
/// of being emptied, so that the next spawn can reuse the items' memory. This applies if the items
/// are strings, `rollback` parts that own memory, or lists of strings, numbers or `rollback` parts.
pub struct Snapshot<T> {
    pub(crate) raw: RawSnapshot,
    /// The live objects, then the waiting ones. After them may come spare copies, left from a time
    /// when the snapshot held more objects, and kept so that their buffers can be reused.
    pub(crate) objects: Vec<T>,
}

impl<T> Snapshot<T> {
    /// The snapshot of a pool that has never been used. It does not allocate.
    pub(crate) fn of_unused_pool(tag: Tag) -> Self {
        Self { raw: RawSnapshot::of_unused_pool(tag), objects: Vec::new() }
    }

    /// The live objects, then the waiting ones.
    pub(crate) fn objects(&self) -> &[T] {
        &self.objects[..self.raw.object_count()]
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

/// Two snapshots are equal if they hold the same state, however each pool reached it. Comparing
/// them allocates.
impl<T: PartialEq> PartialEq for Snapshot<T> {
    fn eq(&self, other: &Snapshot<T>) -> bool {
        self.objects() == other.objects()
            && self.raw.prefabs == other.raw.prefabs
            && self.raw.outline() == other.raw.outline()
    }
}

impl<T: Eq> Eq for Snapshot<T> {}

impl<T: fmt::Debug> fmt::Debug for Snapshot<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("objects", &self.objects())
            .field("ledger", &self.raw.outline())
            .field("prefabs", &self.raw.prefabs)
            .finish()
    }
}

impl<T> Snapshot<T> {
    /// The object that `handle` names, if it was live when the snapshot was taken. O(1).
    #[inline]
    #[must_use]
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.objects.get(self.raw.index_of(handle.cast())?)
    }

    /// The live objects with their handles, in the order that the pool had them.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Handle<T>, &T)> {
        let mut handles = self.raw.live_handles();
        let objects = self.objects[..self.len()].iter();
        objects.map(move |object| (handles.next().expect("each has a handle").cast(), object))
    }

    /// How many objects were live.
    #[must_use]
    pub fn len(&self) -> usize {
        self.raw.ledger.slots.live()
    }

    /// Whether no object was live.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Converts each live and waiting object to another type. O(objects).
    ///
    /// Handles keep their [bits](Handle::to_bits), and the timers, order and prefabs are unchanged.
    /// So if `OldShip` holds a handle to another ship, declare that field as `Handle<Ship>` in
    /// `OldShip` too, and `convert` can simply copy it. An [`AnyHandle`](crate::AnyHandle)
    /// identifies its pool by name, so give the new type the old one's name with
    /// `#[pool(name = ..)]`.
    ///
    /// ```
    /// # use pool_core::{Handle, Pool, Poolable};
    /// #[derive(Poolable, Clone)]
    /// struct OldShip { fuel: u8 }
    /// #[derive(Poolable, Clone)]
    /// struct Ship { fuel: u32, shield: u32 }
    ///
    /// let (mut old, mut ships) = (Pool::new(), Pool::new());
    /// let bits = old.insert(OldShip { fuel: 9 }).to_bits();
    /// ships.restore(&old.snapshot().map(|ship| Ship { fuel: ship.fuel.into(), shield: 100 }))?;
    /// assert_eq!(ships[Handle::from_bits(bits).unwrap()].fuel, 9);
    /// # Ok::<(), pool_core::RestoreError>(())
    /// ```
    #[must_use]
    pub fn map<New>(mut self, convert: impl FnMut(T) -> New) -> Snapshot<New> {
        self.objects.truncate(self.raw.object_count());
        self.raw.know_orphans_by_name();
        Snapshot { raw: self.raw, objects: self.objects.into_iter().map(convert).collect() }
    }

    /// Moves the objects of the prefab named `old` to the prefab named `new`, which may already
    /// have some. If `new` is `None`, they become objects of no prefab, and are dropped when they
    /// are released. Returns whether there was a prefab named `old`. O(slots).
    pub fn rename_prefab(&mut self, old: &str, new: Option<&str>) -> bool {
        self.raw.rename_prefab(old, new)
    }
}

impl RawSnapshot {
    /// Makes each orphan identify its pool by name instead of by type, as it does in a save. `map`
    /// needs this because the caller may convert the orphan's own pool to a new type too.
    fn know_orphans_by_name(&mut self) {
        for orphan in self.ledger.orphans.iter_mut() {
            orphan.handle.pool = PoolKey::Name(orphan.handle.pool.fingerprint());
        }
    }

    fn rename_prefab(&mut self, old: &str, new: Option<&str>) -> bool {
        let find = |name| self.prefabs.iter().position(|it| it.name.as_deref() == Some(name));
        let Some(index) = find(old) else { return false };
        match (new, new.and_then(find).filter(|&heir| heir != index)) {
            (Some(new), None) => {
                self.prefabs[index] = Label { name: Some(new.into()), is_away: false }
            }
            (_, heir) => self.remove_prefab(index, heir),
        }
        true
    }
}

/// Overwrites each of `objects` with the item of `sources` at the same index. The two slices must
/// be equally long.
pub(crate) fn copy_each<T: Poolable + Clone>(objects: &mut [T], sources: &[T]) {
    if mem::needs_drop::<T>() || T::__HAS_TRANSIENT {
        objects.iter_mut().zip(sources).for_each(|(object, source)| object.__copy_state(source));
    } else {
        objects.clone_from_slice(sources);
    }
}

/// Pairs each live cell of an in-place pool with its index in a snapshot, so that the caller can
/// copy between them. Both callbacks get `into` as their first argument, so both can write to it.
///
/// The pool records its live slots in a bitmap, in *words* of 64 slots. For each stretch of words
/// whose slots are all live, `run` gets the first cell, that cell's index in the snapshot, and the
/// number of cells. For every other live cell, `one` gets the cell and its index.
#[inline]
pub(crate) fn for_each_live<S: ?Sized>(
    slots: &InPlace,
    into: &mut S,
    run: impl Fn(&mut S, usize, usize, usize),
    one: impl Fn(&mut S, usize, usize),
) {
    let (words, mut word, mut index) = (slots.words(), 0, 0);
    while word < words.len() {
        let full = words[word..].iter().take_while(|it| it.live() == u64::MAX).count();
        if full > 0 {
            run(into, word * WORD, index, full * WORD);
            (word, index) = (word + full, index + full * WORD);
        }
        for cell in slots_of(word, slots.live_in(word)) {
            one(into, cell, index);
            index += 1;
        }
        word += 1;
    }
}

impl<T: Poolable + Clone> Snapshot<T> {
    /// Like [`Self::write_objects`], for a single object.
    #[inline]
    pub(crate) fn write_object(&mut self, index: usize, object: &T) {
        match self.objects.get_mut(index) {
            Some(copy) => copy.__copy_state(object),
            None => self.write_objects(index, core::slice::from_ref(object)),
        }
    }

    /// Copies `run` into the snapshot's objects, starting at `index`. `index` must not be greater
    /// than the number of objects already stored.
    pub(crate) fn write_objects(&mut self, index: usize, run: &[T]) {
        let (reused, lacking) = run.split_at(run.len().min(self.objects.len() - index));
        copy_each(&mut self.objects[index..index + reused.len()], reused);
        self.objects.extend_from_slice(lacking);
        if T::__HAS_TRANSIENT {
            // The new clones include their transient fields, which later copies never update. Blank
            // those fields, so that a stale value is not mistaken for saved state.
            self.objects[index + reused.len()..index + run.len()]
                .iter_mut()
                .for_each(T::__blank_transient);
        }
    }

    /// Empties the snapshot. This is the clean-up after a panic during a copy.
    #[cold]
    pub(crate) fn clear(&mut self, tag: Tag) {
        *self = Self::of_unused_pool(tag);
    }
}
