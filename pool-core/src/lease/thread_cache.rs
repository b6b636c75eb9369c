//! Per-thread caches, which keep a few idle objects for each lender and need no lock. A *lender*
//! is a `Recycler`, or the store that `lease` keeps for a type. A unique number, its *serial*,
//! identifies it. `front.rs` explains the faster table that sits in front of these caches.
//!
//! No user code runs while the caches are borrowed. Once a thread's caches have been destroyed,
//! every function here behaves as if there were no cache, and leases use the shared stack.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::{iter, mem};

use super::front;
use super::shared::{Idle, SharedStack};

/// The most idle objects that a thread keeps for one lender, including the one in `front`.
const CACHE_SIZE: usize = 8;

std::thread_local! {
    static CACHES: RefCell<Caches> = const { RefCell::new(Caches { table: Vec::new(), used: 0 }) };
}

struct Cache {
    /// The lender's serial.
    lender: usize,
    shared: Weak<SharedStack>,
    objects: Vec<Idle>,
    limit: usize,
}

/// Moves the objects to the shared stack, so that they are not lost when a short-lived thread ends.
impl Drop for Cache {
    fn drop(&mut self) {
        let newest = front::close(self.lender);
        if let Some(shared) = self.shared.upgrade() {
            self.objects.drain(..).chain(newest).for_each(|object| _ = shared.put(object));
        }
    }
}

/// A hash table of one thread's caches, keyed by lender. It uses open addressing with linear
/// probing. Its size depends only on how many lenders this thread uses.
///
/// Invariant: the table's length is zero or a power of two, and at most half of it is used.
struct Caches {
    table: Vec<Option<Cache>>,
    used: usize,
}

impl Caches {
    /// The lender's entry, or the empty entry where it would go. Returns `None` only if the table's
    /// length is zero.
    #[inline(always)]
    fn entry_of(&mut self, lender: usize) -> Option<&mut Option<Cache>> {
        let mask = self.table.len().wrapping_sub(1);
        let mut index = lender & mask;
        while self.table.get(index)?.as_ref().is_some_and(|cache| cache.lender != lender) {
            index = (index + 1) & mask;
        }
        self.table.get_mut(index)
    }

    /// Adds a cache for a lender that has none. Returns any caches that were removed to make room.
    /// The caller must drop them after its borrow ends, since that runs user code.
    fn insert(&mut self, cache: Cache) -> Vec<Cache> {
        let gone = if (self.used + 1) * 2 > self.table.len() { self.grow() } else { Vec::new() };
        let entry = self.entry_of(cache.lender).expect("the table has just grown if it was empty");
        *entry = Some(cache);
        self.used += 1;
        gone
    }

    /// Rebuilds the table with at least four entries for each cache that is kept, so that the
    /// number of caches can double before the table is half full. Removes and returns the caches
    /// whose lenders have been dropped.
    fn grow(&mut self) -> Vec<Cache> {
        let caches = mem::take(&mut self.table).into_iter().flatten();
        let (kept, gone): (Vec<_>, _) = caches.partition(|cache| cache.shared.strong_count() > 0);
        let entries = (kept.len().max(1) * 4).next_power_of_two();
        (self.table, self.used) = (iter::repeat_with(|| None).take(entries).collect(), 0);
        kept.into_iter().for_each(|cache| _ = self.insert(cache));
        gone
    }
}

#[inline(always)]
fn with_cache<R>(lender: usize, work: impl FnOnce(&mut Cache) -> R) -> Option<R> {
    let reach = |caches: &RefCell<Caches>| {
        let mut caches = caches.borrow_mut();
        caches.entry_of(lender)?.as_mut().map(work)
    };
    CACHES.try_with(reach).ok()?
}

#[inline]
pub(super) fn take(lender: usize) -> Option<Idle> {
    with_cache(lender, |cache| cache.objects.pop())?
}

/// Stores the object in this thread's cache. Returns the object if the cache is full or missing.
#[inline]
pub(super) fn put(lender: usize, object: Idle) -> Option<Idle> {
    let mut object = Some(object);
    with_cache(lender, |cache| {
        if let Some(object) = object.take_if(|_| cache.objects.len() < cache.limit) {
            cache.objects.push(object);
        }
    });
    object
}

/// How many objects this thread keeps for the lender, including the one in `front`.
pub(super) fn len(lender: usize) -> usize {
    let newest = front::exchange(lender, None);
    let at_front = usize::from(newest.is_some());
    front::exchange(lender, newest);
    at_front + with_cache(lender, |cache| cache.objects.len()).unwrap_or(0)
}

/// Takes all the objects that this thread keeps for the lender.
pub(super) fn take_all(lender: usize) -> impl Iterator<Item = Idle> {
    let objects = with_cache(lender, |cache| cache.objects.drain(..).collect::<Vec<_>>());
    objects.into_iter().flatten().chain(front::exchange(lender, None))
}

/// Drops the objects that this thread keeps under the serial `lender`, and closes its `front`
/// entry. It is called when a lender is dropped, and when a lender changes its serial so that every
/// thread starts a new cache for it. The empty cache stays in the table.
pub(super) fn close(lender: usize) {
    let newest = front::close(lender);
    drop((with_cache(lender, |cache| mem::take(&mut cache.objects)), newest));
}

/// Gives this thread a cache for the lender if it has none. Returns whether a cache was created.
#[inline]
pub(super) fn open(lender: usize, shared: &Arc<SharedStack>) -> bool {
    with_cache(lender, |_| ()).is_none() && open_new(lender, shared)
}

#[cold]
fn open_new(lender: usize, shared: &Arc<SharedStack>) -> bool {
    let size = shared.limit().min(CACHE_SIZE);
    let cache = Cache {
        lender,
        shared: Arc::downgrade(shared),
        objects: Vec::with_capacity(size),
        limit: 0,
    };
    // Drop the caches that `insert` removed before calling `front::open`, because dropping one may
    // free the `front` entry that this lender needs.
    drop(CACHES.try_with(|caches| caches.borrow_mut().insert(cache)));
    // The `front` entry counts towards `size`. If the lender gets one, the cache holds one fewer.
    with_cache(lender, |cache| cache.limit = size - usize::from(size > 0 && front::open(lender)))
        .is_some()
}
