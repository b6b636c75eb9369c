//! `SecondaryMap`, a table that is kept beside a pool and keyed by its handles.

pub(crate) mod iter;
#[cfg(feature = "serde")]
mod saved;

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Index, IndexMut};

use crate::error::HandleError;
use crate::handle::{Handle, MAX_SLOTS, Tag};
use crate::object::reset::{Fresh, Reset};
use crate::util::guard::OnUnwind;
use crate::util::vec::{REACH_IN_BYTES, get_disjoint_mut, reserve_total};

type Cell<T, V> = Option<(Handle<T>, V)>;

/// Stores extra values for objects of one pool, such as physics bodies, grid cells or sprites.
///
/// The map is a `Vec` indexed by the handle's [slot](Handle::slot). Every operation on one entry is
/// O(1) with no hashing, and memory use grows with the highest slot. A handle never finds the entry
/// of another object that has used the same slot. Iteration is in slot order, and takes O(slots).
///
/// The map does not know when an object is released. The object's entry stays until you remove it,
/// for example in [`drain_released`](crate::Pool::drain_released), or until you insert a newer
/// handle with the same slot. A pool can reuse the slot before you drain it, and the drain then
/// finds the old entry already replaced. So if your values need cleaning up, also clean up the
/// value that [`insert`](Self::insert) returns.
///
/// A game that rolls back must roll its maps back too. Use `clone_from`, which reuses their memory.
///
/// ```
/// # use pool_core::{Pool, Poolable, SecondaryMap};
/// # #[derive(Poolable)]
/// # struct Ship;
/// let mut ships = Pool::<Ship>::new();
/// let mut names = SecondaryMap::new();
/// let first = ships.spawn(|_| {});
/// names.insert(first, "Argo")?;
///
/// ships.release(first);
/// let second = ships.spawn(|_| {}); // the same slot
/// assert_eq!(names.get(second), None);
/// assert_eq!(names.insert(second, "Beagle")?, Some("Argo"));
/// assert!(names.insert(first, "Argo").is_err());
/// # Ok::<(), pool_core::HandleError>(())
/// ```
pub struct SecondaryMap<T, V> {
    /// Invariant: a handle is at the index of its slot.
    cells: Vec<Cell<T, V>>,
    len: usize,
    /// The tag that all the entries' handles share. It is meaningless while the map is empty.
    tag: Tag,
}

impl<T, V> SecondaryMap<T, V> {
    /// An empty map. It does not allocate.
    #[must_use]
    pub const fn new() -> Self {
        Self { cells: Vec::new(), len: 0, tag: Tag::fixed(0) }
    }

    /// An empty map with room for `slots` slots. A pool's number of slots is usually the largest
    /// number of objects that have been live in it at once.
    #[must_use]
    pub fn with_capacity(slots: usize) -> Self {
        Self { cells: Vec::with_capacity(slots.min(MAX_SLOTS)), ..Self::new() }
    }

    /// How many slots the map can cover without allocating.
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.cells.capacity()
    }

    /// How many entries the map has, including those of objects that have been released.
    #[inline]
    #[must_use]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the map has no entries.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Sets the object's value. Returns the value that it replaces, which may belong to an earlier
    /// object in the same slot.
    ///
    /// # Errors
    ///
    /// [`Stale`](HandleError::Stale) if the handle is `Handle::default()`, which never refers to an
    /// object, or if the map has a newer handle with the same slot.
    /// [`Foreign`](HandleError::Foreign) if the map's entries have another tag, and so come from
    /// another pool. [`OutOfReach`](HandleError::OutOfReach) if the map cannot grow to cover the
    /// slot, because memory has run out or the map would pass its size limit. That limit is two
    /// slots for each entry, plus 256 MiB. After any error the map is unchanged, and `value` is
    /// dropped.
    #[inline]
    pub fn insert(&mut self, handle: Handle<T>, value: V) -> Result<Option<V>, HandleError> {
        let replaced = self.cell_for(handle)?.replace((handle, value));
        self.len += usize::from(replaced.is_none());
        Ok(replaced.map(|(_, value)| value))
    }

    /// Returns the object's value, first inserting the result of `make` if there is none. The value
    /// of an earlier object in the same slot is dropped.
    ///
    /// # Errors
    ///
    /// If [`insert`](Self::insert) would return an error. Then `make` does not run.
    pub fn get_or_insert_with(
        &mut self,
        handle: Handle<T>,
        make: impl FnOnce() -> V,
    ) -> Result<&mut V, HandleError> {
        if !self.contains_key(handle) {
            self.cell_for(handle)?;
            self.insert(handle, make())?;
        }
        Ok(&mut self[handle])
    }

    /// The element of `cells` for `handle`'s slot. Fails as `insert` does.
    #[inline]
    fn cell_for(&mut self, handle: Handle<T>) -> Result<&mut Cell<T, V>, HandleError> {
        if handle.tag() != self.tag || handle.index() >= self.cells.len() {
            self.admit(handle)?;
        }
        match &mut self.cells[handle.index()] {
            // The two handles have the same tag and slot, so this compares their generations.
            Some((newer, _)) if *newer > handle => Err(HandleError::Stale),
            cell => Ok(cell),
        }
    }

    #[cold]
    fn admit(&mut self, handle: Handle<T>) -> Result<(), HandleError> {
        if handle.dangles() {
            return Err(HandleError::Stale);
        }
        if handle.tag() != self.tag && !self.is_empty() {
            return Err(HandleError::Foreign);
        }
        // `reach` is how many slots the map may grow to, so that a bogus slot cannot force a huge
        // allocation. It depends on the number of entries. If it depended on the number of slots,
        // each handle with a high slot would raise the limit for the next one. The `2 *` lets a map
        // that is at least half full always grow.
        let reach = 2 * self.len + REACH_IN_BYTES / size_of::<Cell<T, V>>();
        if handle.index() >= reach.max(self.cells.capacity()) {
            return Err(HandleError::OutOfReach);
        }
        self.tag = handle.tag();
        let slots = self.cells.len().max(handle.index() + 1);
        if slots > self.cells.capacity() {
            // The check above accepts any slot within the capacity. Doubling the capacity past
            // `reach` would therefore raise the limit, so the new capacity stops there.
            let capacity = (2 * self.cells.capacity()).clamp(slots, reach);
            reserve_total(&mut self.cells, capacity).map_err(|_| HandleError::OutOfReach)?;
        }
        self.cells.resize_with(slots, || None);
        Ok(())
    }

    /// Removes and returns the value for exactly this handle, if there is one.
    #[inline]
    pub fn remove(&mut self, handle: Handle<T>) -> Option<V> {
        let (_, value) = self.cells.get_mut(handle.index())?.take_if(|(key, _)| *key == handle)?;
        self.len -= 1;
        Some(value)
    }

    /// The value for exactly this handle, if there is one.
    #[inline]
    #[must_use]
    pub fn get(&self, handle: Handle<T>) -> Option<&V> {
        let (key, value) = self.cells.get(handle.index())?.as_ref()?;
        (*key == handle).then_some(value)
    }

    /// The value for exactly this handle, if there is one.
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut V> {
        let (key, value) = self.cells.get_mut(handle.index())?.as_mut()?;
        (*key == handle).then_some(value)
    }

    /// Borrows several values at once. Returns `None` if any is missing or a handle is repeated.
    #[must_use]
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        handles: [Handle<T>; N],
    ) -> Option<[&mut V; N]> {
        let indices = handles.map(|it| if self.contains_key(it) { it.index() } else { usize::MAX });
        let cells = get_disjoint_mut(&mut self.cells, indices)?;
        Some(cells.map(|cell| &mut cell.as_mut().expect("the entry was just found").1))
    }

    /// Whether the map has a value for exactly this handle.
    #[inline]
    #[must_use]
    pub fn contains_key(&self, handle: Handle<T>) -> bool {
        self.get(handle).is_some()
    }

    /// Removes the entries for which `keep` returns `false`. O(slots).
    ///
    /// `map.retain(|handle, _| pool.contains(handle))` removes the entries of released objects.
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<T>, &mut V) -> bool) {
        for cell in &mut self.cells {
            if let Some(_removed) = cell.take_if(|(handle, value)| !keep(*handle, value)) {
                self.len -= 1;
            }
        }
    }

    /// Removes every entry, and keeps the memory. O(slots).
    pub fn clear(&mut self) {
        self.len = 0;
        self.cells.clear();
    }
}

impl<T, V> Default for SecondaryMap<T, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, V: Clone> Clone for SecondaryMap<T, V> {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), ..*self }
    }

    /// Reuses the map's memory, and the memory of each value whose slot has an entry in both maps.
    fn clone_from(&mut self, source: &Self) {
        // A panic in a clone would leave a mixture of the two maps, so the guard empties this map
        // instead.
        let mut map = OnUnwind::new(self, Self::clear);
        map.cells.resize_with(source.cells.len(), || None);
        for (cell, source) in map.cells.iter_mut().zip(&source.cells) {
            match (cell, source) {
                (Some((handle, value)), Some(source)) => {
                    *handle = source.0;
                    value.clone_from(&source.1);
                }
                (cell, source) => cell.clone_from(source),
            }
        }
        (map.len, map.tag) = (source.len, source.tag);
        map.disarm();
    }
}

impl<T, V: PartialEq> PartialEq for SecondaryMap<T, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<T, V: Eq> Eq for SecondaryMap<T, V> {}

impl<T, V: fmt::Debug> fmt::Debug for SecondaryMap<T, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<T, V> Index<Handle<T>> for SecondaryMap<T, V> {
    type Output = V;

    /// # Panics
    ///
    /// If the handle has no entry. [`SecondaryMap::get`] returns `None` instead.
    #[inline]
    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &V {
        let Some(value) = self.get(handle) else { no_entry(handle) };
        value
    }
}

impl<T, V> IndexMut<Handle<T>> for SecondaryMap<T, V> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut V {
        let Some(value) = self.get_mut(handle) else { no_entry(handle) };
        value
    }
}

#[cold]
#[track_caller]
fn no_entry<T>(handle: Handle<T>) -> ! {
    panic!(
        "the `SecondaryMap` has no entry for {handle:?}; use `get` or `get_mut` where it may have none"
    )
}

impl<T, V> Reset for SecondaryMap<T, V> {
    #[inline]
    fn reset(&mut self) {
        self.clear();
    }
}

impl<T, V> Fresh for SecondaryMap<T, V> {
    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}
