//! Per-thread state for deadlock detection: the thread's id, and the pools that it holds.

use core::cell::Cell;
use core::panic::Location;

use crate::util::counter::Counter;

/// The call site that asked for a pool.
pub(super) type Site = &'static Location<'static>;

/// An id that no thread has.
pub(super) const NOBODY: usize = 0;

/// How many call sites a thread remembers. It can hold more pools than this, but a panic message
/// then cannot say where the extra ones were locked.
const REMEMBERED_SITES: usize = u32::BITS as usize;

struct Thread {
    id: Cell<usize>,
    held: Cell<usize>,
    sites: [Cell<Option<Site>>; REMEMBERED_SITES],
    /// Bit `i` is set if `sites[i]` is free.
    free: Cell<u32>,
}

std::thread_local! {
    // `Thread` has no destructor, so `THREAD` outlives the other thread-locals, which may hold
    // `PoolGuard`s. On some targets, such as Android, `THREAD` is destroyed anyway while the thread
    // exits, and its next use creates it again with a new id. After that, a deadlock with a pool
    // that the thread locked under its old id is not detected.
    static THREAD: Thread = const {
        let sites = [const { Cell::new(None) }; REMEMBERED_SITES];
        Thread { id: Cell::new(NOBODY), held: Cell::new(0), sites, free: Cell::new(u32::MAX) }
    };
}

/// This thread's id. Ids are never reused, even after a thread has ended.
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

/// Notes that this thread holds one more pool. Returns the index to pass to [`site`] and
/// [`let_go`].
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
