//! What each thread knows of itself: its number, and the pools that it holds.

use core::cell::Cell;
use core::panic::Location;

use crate::util::counter::Counter;

/// Where a pool was asked for.
pub(super) type Site = &'static Location<'static>;

/// The number of no thread.
pub(super) const NOBODY: usize = 0;

/// How many held pools' sites a thread remembers. Beyond that only the message is poorer.
const REMEMBERED_SITES: usize = u32::BITS as usize;

struct Thread {
    id: Cell<usize>,
    held: Cell<usize>,
    sites: [Cell<Option<Site>>; REMEMBERED_SITES],
    /// A bit for each of `sites` that is free.
    free: Cell<u32>,
}

std::thread_local! {
    // With no destructor, it outlives the thread-locals that may hold guards. Where it does not, as
    // on Android, it starts afresh, and a late guard is not checked against the earlier ones.
    static THREAD: Thread = const {
        let sites = [const { Cell::new(None) }; REMEMBERED_SITES];
        Thread { id: Cell::new(NOBODY), held: Cell::new(0), sites, free: Cell::new(u32::MAX) }
    };
}

/// A number that no other thread has had, even one that has ended.
#[inline]
pub(super) fn id() -> usize {
    static THREADS: Counter = Counter::new();

    THREAD.with(|thread| {
        if thread.id.get() == NOBODY {
            thread.id.set(THREADS.next() + 1);
        }
        thread.id.get()
    })
}

/// Notes one more held pool. Returns the index to ask for its [`site`], and to [`let_go`] by.
#[inline]
pub(super) fn hold(site: Site) -> usize {
    THREAD.with(|Thread { held, sites, free, .. }| {
        held.set(held.get() + 1);
        let index = free.get().trailing_zeros() as usize;
        if let Some(cell) = sites.get(index) {
            cell.set(Some(site));
            free.set(free.get() & !(1 << index));
        }
        index
    })
}

#[inline]
pub(super) fn let_go(index: usize) {
    THREAD.with(|Thread { held, free, .. }| {
        held.set(held.get().saturating_sub(1));
        free.set(free.get() | 1u32.checked_shl(index as u32).unwrap_or(0));
    });
}

pub(super) fn site(index: usize) -> Option<Site> {
    THREAD.with(|thread| thread.sites.get(index)?.get())
}

pub(super) fn holds_nothing() -> bool {
    THREAD.with(|thread| thread.held.get() == 0)
}
