//! The object that each thread gave back last, for each lender that has a place here.
//!
//! Most leases are taken and dropped in turn, and end here, at a fixed address with no borrow flag.
//! That makes them a quarter faster. The places have no destructor, so on most targets they need no
//! check that they still exist. Instead, a place is open only while the thread's cache for its
//! lender exists, and that cache empties it.

use core::cell::Cell;
use core::mem::ManuallyDrop;

use super::shared::Idle;

const ENTRIES: usize = 64;
const CLOSED: usize = usize::MAX;

#[repr(align(32))]
struct Entry {
    /// A lender's serial.
    owner: Cell<usize>,
    object: Cell<Option<ManuallyDrop<Idle>>>,
}

std::thread_local! {
    static FRONT: [Entry; ENTRIES] =
        const { [const { Entry { owner: Cell::new(CLOSED), object: Cell::new(None) } }; ENTRIES] };
}

/// Runs `work` on the lender's place, if that has this `owner`.
#[inline(always)]
fn with_entry<R>(lender: usize, owner: usize, work: impl FnOnce(&Entry) -> R) -> Option<R> {
    // Some targets, such as Android, destroy even this. The objects that are here then leak.
    let reach = |entries: &[Entry; ENTRIES]| {
        let entry = &entries[lender % ENTRIES];
        (entry.owner.get() == owner).then(|| work(entry))
    };
    FRONT.try_with(reach).ok()?
}

/// Puts `object` at the front and returns what was there, or `object` if the place is not open.
#[inline(always)]
pub(super) fn exchange(lender: usize, object: Option<Idle>) -> Option<Idle> {
    let mut object = object.map(ManuallyDrop::new);
    with_entry(lender, lender, |entry| object = entry.object.replace(object.take()));
    object.map(ManuallyDrop::into_inner)
}

/// Opens the place, unless another lender has it. Returns whether it did.
pub(super) fn open(lender: usize) -> bool {
    with_entry(lender, CLOSED, |entry| entry.owner.set(lender)).is_some()
}

/// Closes the place, and returns its object.
pub(super) fn close(lender: usize) -> Option<Idle> {
    let object = exchange(lender, None);
    with_entry(lender, lender, |entry| entry.owner.set(CLOSED));
    object
}
