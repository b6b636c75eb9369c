//! The registry's calls on objects, which find the pool from the object's type.

use core::ops::{Index, IndexMut};
use core::time::Duration;

use super::RegistryOf;
use super::storage::{FitsIn, Kind};
use crate::error::{InsertError, SpawnError};
use crate::handle::Handle;
use crate::handle::name::ShortName;
use crate::host::creation::{Prewarm, Registrable};
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::iter::{Iter, IterMut};
use crate::pool::update::Entry;

/// # Objects
///
/// Each of these calls forwards to the type's [`Pool`]. Only spawning and inserting create a pool.
/// The other calls treat a type with no pool as one with no live objects.
impl<K: Kind> RegistryOf<K> {
    /// See [`Pool::spawn`].
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) fails.
    #[inline(always)]
    #[track_caller]
    pub fn spawn<T: Registrable + FitsIn<K>>(&mut self, init: impl FnOnce(&mut T)) -> Handle<T> {
        // This loop runs at most twice. It is faster than `self.pool()`, because it checks the type
        // once instead of twice. The borrow checker would reject the same loop in `Self::pool`,
        // because that method returns the borrowed pool.
        loop {
            match self.get_pool_mut() {
                Some(pool) => return pool.spawn(init),
                None => self.create::<T>(Prewarm::Now),
            };
        }
    }

    /// See [`Pool::try_spawn`].
    ///
    /// # Errors
    ///
    /// If the pool is full, or if it has no idle object and no factory.
    #[inline(always)]
    #[track_caller]
    pub fn try_spawn<T: Registrable + FitsIn<K>>(
        &mut self,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError> {
        self.pool().try_spawn(init)
    }

    /// See [`Pool::spawn_with_handle`].
    ///
    /// # Panics
    ///
    /// Where [`try_spawn`](Self::try_spawn) fails.
    #[doc(alias = "insert_with_key")]
    #[inline]
    #[track_caller]
    pub fn spawn_with_handle<T: Registrable + FitsIn<K>>(
        &mut self,
        init: impl FnOnce(Handle<T>, &mut T),
    ) -> Handle<T> {
        self.pool().spawn_with_handle(init)
    }

    /// See [`Pool::spawn_many`].
    #[inline]
    #[track_caller]
    pub fn spawn_many<T: Registrable + FitsIn<K>>(
        &mut self,
        count: usize,
        init: impl FnMut(usize, &mut T),
    ) -> usize {
        self.pool().spawn_many(count, init)
    }

    /// See [`Pool::try_spawn_with`].
    ///
    /// # Errors
    ///
    /// If the pool is full, if it has no idle object and no factory, or if `init` fails.
    #[inline]
    #[track_caller]
    pub fn try_spawn_with<T: Registrable + FitsIn<K>, E: From<SpawnError>>(
        &mut self,
        init: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<Handle<T>, E> {
        self.pool().try_spawn_with(init)
    }

    /// See [`Pool::insert`]. The registry's own [`insert`](Self::insert) takes a pool.
    ///
    /// # Panics
    ///
    /// Where [`try_insert_object`](Self::try_insert_object) fails.
    #[inline]
    #[track_caller]
    pub fn insert_object<T: Registrable + FitsIn<K>>(&mut self, object: T) -> Handle<T> {
        self.pool().insert(object)
    }

    /// See [`Pool::try_insert`].
    ///
    /// # Errors
    ///
    /// If the pool is full.
    #[inline]
    #[track_caller]
    pub fn try_insert_object<T: Registrable + FitsIn<K>>(
        &mut self,
        object: T,
    ) -> Result<Handle<T>, InsertError<T>> {
        self.pool().try_insert(object)
    }

    /// See [`Pool::release_after`].
    #[inline]
    pub fn release_after<T: Poolable>(&mut self, handle: Handle<T>, delay: Duration) -> bool {
        self.objects_of().is_some_and(|pool| pool.release_after(handle, delay))
    }

    /// See [`Pool::get`].
    #[inline]
    #[must_use]
    pub fn get<T: Poolable>(&self, handle: Handle<T>) -> Option<&T> {
        self.get_pool()?.get(handle)
    }

    /// See [`Pool::get_mut`].
    #[inline]
    #[must_use]
    pub fn get_mut<T: Poolable>(&mut self, handle: Handle<T>) -> Option<&mut T> {
        self.objects_of()?.get_mut(handle)
    }

    /// See [`Pool::contains`].
    #[doc(alias = "contains_key")]
    #[inline]
    #[must_use]
    pub fn contains<T: Poolable>(&self, handle: Handle<T>) -> bool {
        self.get(handle).is_some()
    }

    /// See [`Pool::iter`].
    #[inline]
    pub fn iter<T: Poolable>(&self) -> Iter<'_, T> {
        self.get_pool().map(Pool::iter).unwrap_or_default()
    }

    /// See [`Pool::iter_mut`].
    #[inline]
    pub fn iter_mut<T: Poolable>(&mut self) -> IterMut<'_, T> {
        self.objects_of().map(Pool::iter_mut).unwrap_or_default()
    }

    /// Calls [`Pool::retain`], and then [`settle`](Self::settle) to release the children of the
    /// released objects.
    #[inline]
    pub fn retain<T: Poolable>(&mut self, keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        if let Some(pool) = self.get_pool_mut() {
            pool.retain(keep);
        }
        self.settle();
    }

    /// Calls [`Pool::update`], and then [`settle`](Self::settle) to release the children of the
    /// released objects.
    #[inline]
    pub fn update<T: Poolable>(&mut self, visit: impl FnMut(Entry<'_, T>)) {
        if let Some(pool) = self.get_pool_mut() {
            pool.update(visit);
        }
        self.settle();
    }

    /// How many objects of the type are live. O(1).
    #[inline]
    #[must_use]
    pub fn count<T: Poolable>(&self) -> usize {
        self.get_pool::<T>().map_or(0, Pool::len)
    }
}

impl<K: Kind, T: Poolable> Index<Handle<T>> for RegistryOf<K> {
    type Output = T;

    /// # Panics
    ///
    /// If the object is not live. [`RegistryOf::get`] returns `None` instead.
    #[inline]
    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        let Some(pool) = self.get_pool() else { no_pool_for(handle.cast(), ShortName::of::<T>()) };
        &pool[handle]
    }
}

impl<K: Kind, T: Poolable> IndexMut<Handle<T>> for RegistryOf<K> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        let Some(pool) = self.objects_of() else {
            no_pool_for(handle.cast(), ShortName::of::<T>())
        };
        pool.index_mut_for_known_layout(handle)
    }
}

#[cold]
#[track_caller]
fn no_pool_for(handle: Handle<()>, pooled: ShortName) -> ! {
    panic!(
        "no live `{pooled}` for {:?}: this registry has no pool of that type; use `get` or \
         `get_mut` where it may be gone",
        handle.typed_as(pooled)
    )
}
