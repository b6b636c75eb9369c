//! Each thread's few idle objects for each recycler, which it reaches without a lock.
//!
//! No user code runs while the caches are borrowed. Once a thread's caches are destroyed, every
//! call here misses, and leases go through the store.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::cell::RefCell;

use super::address::Address;
use super::front;
use super::store::{Idle, Store};

/// How many idle objects a thread keeps for one recycler, the one at the front included.
const CACHE_SIZE: usize = 8;

std::thread_local! {
    static CACHES: RefCell<Vec<Option<Cache>>> = const { RefCell::new(Vec::new()) };
}

struct Cache {
    address: Address,
    store: Weak<Store>,
    objects: Vec<Idle>,
    limit: usize,
}

/// Hands the objects on, so that short-lived threads waste none.
impl Drop for Cache {
    fn drop(&mut self) {
        let newest = front::close(self.address);
        if let Some(store) = self.store.upgrade() {
            for object in self.objects.drain(..).chain(newest) {
                store.put(object);
            }
        }
    }
}

fn with_cache<R>(address: Address, work: impl FnOnce(&mut Cache) -> R) -> Option<R> {
    let reach = |caches: &RefCell<Vec<Option<Cache>>>| {
        let mut caches = caches.borrow_mut();
        let cache = caches.get_mut(address.index)?.as_mut()?;
        (cache.address.serial == address.serial).then(|| work(cache))
    };
    CACHES.try_with(reach).ok()?
}

pub(super) fn take(address: Address) -> Option<Idle> {
    with_cache(address, |cache| cache.objects.pop())?
}

/// Keeps the object, or returns it if this thread has no room.
pub(super) fn put(address: Address, object: Idle) -> Option<Idle> {
    let mut object = Some(object);
    with_cache(address, |cache| {
        if cache.objects.len() < cache.limit {
            cache.objects.extend(object.take());
        }
    });
    object
}

/// How many objects this thread keeps, the one at the front included.
pub(super) fn len(address: Address) -> usize {
    let newest = front::exchange(address, None);
    let at_front = usize::from(newest.is_some());
    front::exchange(address, newest);
    at_front + with_cache(address, |cache| cache.objects.len()).unwrap_or(0)
}

/// Gives this thread a cache if it has none, in place of a dropped recycler's. Returns whether it did.
pub(super) fn open(address: Address, store: &Arc<Store>) -> bool {
    if with_cache(address, |_| ()).is_some() {
        return false;
    }
    // Dropping the old objects runs user code, which may open this very cache.
    close(address);
    let size = store.limit().min(CACHE_SIZE);
    let open = |caches: &RefCell<Vec<Option<Cache>>>| {
        let mut caches = caches.borrow_mut();
        let needed = caches.len().max(address.index + 1);
        caches.resize_with(needed, || None);
        caches[address.index].get_or_insert_with(|| {
            let limit = size - usize::from(size > 0 && front::open(address));
            Cache {
                address,
                store: Arc::downgrade(store),
                objects: Vec::with_capacity(limit),
                limit,
            }
        });
    };
    CACHES.try_with(open).is_ok()
}

/// Moves this thread's objects at this index to their store, if that still exists.
pub(super) fn close(address: Address) {
    drop(CACHES.try_with(|caches| caches.borrow_mut().get_mut(address.index)?.take()));
}
