//! Each thread's few idle objects for each recycler: the path that takes no lock.
//!
//! No user code runs while the caches are borrowed. Once a thread's caches are destroyed, every
//! call here misses, and leases go through the store.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::{mem, ptr};

use super::store::{Idle, Store};

/// How many idle objects a thread keeps for one recycler.
pub(super) const CACHE_SIZE: usize = 8;

std::thread_local! {
    static CACHES: RefCell<Vec<Cache>> = const { RefCell::new(Vec::new()) };
}

#[derive(Default)]
struct Cache {
    /// Also tells a recycler from an earlier one that had the same index.
    store: Weak<Store>,
    objects: Vec<Idle>,
}

/// Hands the objects on, so that short-lived threads waste none.
impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(store) = self.store.upgrade() {
            for object in self.objects.drain(..) {
                store.put(object);
            }
        }
    }
}

/// Runs `work` on this thread's objects for `store`, if it has a cache for it.
#[inline]
pub(super) fn with_objects<R>(
    index: usize,
    store: &Arc<Store>,
    work: impl FnOnce(&mut Vec<Idle>) -> R,
) -> Option<R> {
    let reach = |caches: &RefCell<Vec<Cache>>| {
        let mut caches = caches.try_borrow_mut().ok()?;
        let cache = caches.get_mut(index)?;
        ptr::eq(cache.store.as_ptr(), Arc::as_ptr(store)).then(|| work(&mut cache.objects))
    };
    CACHES.try_with(reach).ok()?
}

/// Gives this thread a cache for `store` if it has none, in place of a dropped recycler's.
pub(super) fn open(index: usize, store: &Arc<Store>) {
    if with_objects(index, store, |_| ()).is_some() {
        return;
    }
    let replaced = CACHES.try_with(|caches| {
        let mut caches = caches.borrow_mut();
        let needed = caches.len().max(index + 1);
        caches.resize_with(needed, Cache::default);
        let objects = Vec::with_capacity(CACHE_SIZE);
        mem::replace(&mut caches[index], Cache { store: Arc::downgrade(store), objects })
    });
    drop(replaced);
}

/// Moves this thread's objects at `index` to their store.
pub(super) fn close(index: usize) {
    drop(CACHES.try_with(|caches| caches.borrow_mut().get_mut(index).map(mem::take)));
}
