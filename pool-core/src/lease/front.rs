//! The object that each thread gave back last, for each lender that has a place here.
//!
//! Most leases are taken and dropped in turn, and end here, at a fixed address with no borrow flag.
//! That makes them a quarter faster. The places have no destructor, so on most targets they need no
//! check that they still exist. Instead, a place is open only while the thread's cache for its
//! lender exists, and that cache empties it.

use core::cell::Cell;
use core::mem::ManuallyDrop;

use super::shared::Idle;

const PLACES: usize = 64;
const CLOSED: usize = usize::MAX;

#[repr(align(32))]
struct Place {
    /// A lender's serial.
    owner: Cell<usize>,
    object: Cell<Option<ManuallyDrop<Idle>>>,
}

std::thread_local! {
    static FRONT: [Place; PLACES] =
        const { [const { Place { owner: Cell::new(CLOSED), object: Cell::new(None) } }; PLACES] };
}

/// Runs `work` on the lender's place, if that has this `owner`.
#[inline(always)]
fn with_place<R>(lender: usize, owner: usize, work: impl FnOnce(&Place) -> R) -> Option<R> {
    // Some targets, such as Android, destroy even this. The objects that are here then leak.
    let reach = |places: &[Place; PLACES]| {
        let place = &places[lender % PLACES];
        (place.owner.get() == owner).then(|| work(place))
    };
    FRONT.try_with(reach).ok()?
}

/// Puts `object` at the front and returns what was there, or `object` if the place is not open.
#[inline(always)]
pub(super) fn exchange(lender: usize, object: Option<Idle>) -> Option<Idle> {
    let mut object = object.map(ManuallyDrop::new);
    with_place(lender, lender, |place| object = place.object.replace(object.take()));
    object.map(ManuallyDrop::into_inner)
}

/// Opens the place, unless another lender has it. Returns whether it did.
pub(super) fn open(lender: usize) -> bool {
    with_place(lender, CLOSED, |place| place.owner.set(lender)).is_some()
}

/// Closes the place, and returns its object.
pub(super) fn close(lender: usize) -> Option<Idle> {
    let object = exchange(lender, None);
    with_place(lender, lender, |place| place.owner.set(CLOSED));
    object
}
