//! The object that each thread gave back last, for each of the first recyclers.
//!
//! Most leases are taken and dropped in turn, and end here, at a fixed address with no borrow flag.
//! This has no destructor, so it needs no check that it is still alive. Instead, a place is open
//! only while the thread's cache for that recycler exists, and that cache empties it.

use core::cell::Cell;
use core::mem::ManuallyDrop;

use super::address::Address;
use super::store::Idle;

const PLACES: usize = 64;

#[repr(align(32))]
struct Place {
    serial: Cell<usize>,
    object: Cell<Option<ManuallyDrop<Idle>>>,
}

std::thread_local! {
    static FRONT: [Place; PLACES] =
        const { [const { Place { serial: Cell::new(Address::NOBODY), object: Cell::new(None) } }; PLACES] };
}

/// Puts `object` at the front and returns what was there, or `object` if the place is not open.
#[inline(always)]
pub(super) fn exchange(address: Address, object: Option<Idle>) -> Option<Idle> {
    let object = object.map(ManuallyDrop::new);
    let object = FRONT.with(|places| {
        // An index beyond the places finds another recycler's serial there, which spares a check.
        let place = &places[address.index % PLACES];
        if place.serial.get() == address.serial { place.object.replace(object) } else { object }
    });
    object.map(ManuallyDrop::into_inner)
}

/// Opens a place that is closed. Returns whether this recycler has one.
pub(super) fn open(address: Address) -> bool {
    FRONT.with(|places| places.get(address.index).map(|it| it.serial.set(address.serial)).is_some())
}

/// Closes the place, and returns its object.
pub(super) fn close(address: Address) -> Option<Idle> {
    let object = exchange(address, None);
    open(Address { serial: Address::NOBODY, ..address });
    object
}
