//! Loops over one type that can reach the whole registry, or that settle after it.

use super::RegistryOf;
use super::storage::Kind;
use crate::handle::Handle;
use crate::object::poolable::Poolable;
use crate::pool::Pool;
use crate::pool::update::Entry;
use crate::util::guard::OnUnwind;

/// # Loops
///
/// To these, a type with no pool has no live objects.
impl<K: Kind> RegistryOf<K> {
    /// Visits each object that is live now, and still is at its turn, in the order that
    /// [`iter`](Self::iter) has now. O(n), and once warm it does not allocate.
    ///
    /// `visit` may do anything to the registry: spawn, evict, release, tick, or call this again.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// # #[derive(Poolable)]
    /// # struct Bomb { fuse: u32 }
    /// # #[derive(Poolable)]
    /// # struct Blast;
    /// # let mut pools = Registry::new();
    /// pools.spawn_many::<Bomb>(3, |index, bomb| bomb.fuse = index as u32);
    /// pools.for_each_handle::<Bomb>(|bomb, pools| {
    ///     if pools[bomb].fuse == 0 {
    ///         pools.spawn::<Blast>(|_| {});
    ///         pools.release(bomb);
    ///     }
    /// });
    /// assert_eq!((pools.count::<Bomb>(), pools.count::<Blast>()), (2, 1));
    /// ```
    #[inline]
    pub fn for_each_handle<T: Poolable>(&mut self, mut visit: impl FnMut(Handle<T>, &mut Self)) {
        let mut handles = self.spare_lists.pop().unwrap_or_default();
        handles.clear();
        if let Some(pool) = self.get_pool::<T>() {
            handles.reserve(pool.capacity());
            pool.list_handles(&mut handles);
        }

        // Never disarmed: a loop around this one has to check from then on.
        let mut pools = OnUnwind::new(self, |pools| pools.is_undisturbed = false);
        pools.is_undisturbed = true;
        for handle in handles.iter().map(|it| it.cast()) {
            if pools.is_undisturbed || pools.contains(handle) {
                visit(handle, &mut pools);
            }
        }
        pools.spare_lists.push(handles);
    }

    /// See [`Pool::retain`]. Then it [settles](Self::settle).
    #[inline]
    pub fn retain<T: Poolable>(&mut self, keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        if let Some(pool) = self.get_pool_mut() {
            pool.retain(keep);
        }
        self.settle();
    }

    /// See [`Pool::update`]. Then it [settles](Self::settle).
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
