//! The *front*: a per-thread table that holds the object most recently given back to each lender.
//!
//! A *lender* is one store of idle objects: a `Recycler`, or the one that `lease` keeps for a type.
//! Each has a number of its own, its *serial*, and this file knows it only by that number.
//!
//! Most leases are dropped before the next one is taken, so they need only this table. Unlike the
//! thread's caches, the table has a fixed address and is not in a `RefCell`, which saves a quarter
//! of the time that such a lease takes.
//!
//! The entries have no destructor, so on most targets an access need not check that they still
//! exist. Something else must therefore empty them when the thread ends. An entry is *open* while
//! it is reserved for one lender. It is open only while the thread has a cache for that lender (see
//! `thread_cache.rs`), and that cache empties the entry when the cache is dropped. Several lenders
//! can map to one entry, but only one can have it open.

use core::cell::Cell;
use core::mem::ManuallyDrop;

use super::shared::Idle;

const ENTRIES: usize = 64;
const CLOSED: usize = usize::MAX;

#[repr(align(32))]
struct Entry {
    /// The serial of the lender that has this entry open, or `CLOSED`.
    owner: Cell<usize>,
    object: Cell<Option<ManuallyDrop<Idle>>>,
}

std::thread_local! {
    static FRONT: [Entry; ENTRIES] =
        const { [const { Entry { owner: Cell::new(CLOSED), object: Cell::new(None) } }; ENTRIES] };
}

/// Runs `work` on the entry that `lender` maps to, if the entry's owner is `owner`.
#[inline(always)]
fn with_entry<R>(lender: usize, owner: usize, work: impl FnOnce(&Entry) -> R) -> Option<R> {
    // Some targets, such as Android, destroy even a thread-local that has no destructor. Any
    // objects that are still in the table then leak.
    let reach = |entries: &[Entry; ENTRIES]| {
        let entry = &entries[lender % ENTRIES];
        (entry.owner.get() == owner).then(|| work(entry))
    };
    FRONT.try_with(reach).ok()?
}

/// Stores `object` in the lender's entry, and returns what was there. If the lender has no open
/// entry, returns `object` itself.
#[inline(always)]
pub(super) fn exchange(lender: usize, object: Option<Idle>) -> Option<Idle> {
    let mut object = object.map(ManuallyDrop::new);
    with_entry(lender, lender, |entry| object = entry.object.replace(object.take()));
    object.map(ManuallyDrop::into_inner)
}

/// Opens the lender's entry, unless it is already in use. Returns whether it was opened.
pub(super) fn open(lender: usize) -> bool {
    with_entry(lender, CLOSED, |entry| entry.owner.set(lender)).is_some()
}

/// Closes the lender's entry, and returns the object that was in it.
pub(super) fn close(lender: usize) -> Option<Idle> {
    let object = exchange(lender, None);
    with_entry(lender, lender, |entry| entry.owner.set(CLOSED));
    object
}
