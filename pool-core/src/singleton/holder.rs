//! Who holds each lock, so that a wait that would never end can panic instead.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::cell::Cell;
use core::panic::Location;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::{iter, ptr};
use std::sync::Mutex;

use crate::sync::lock;
use crate::type_name::ShortName;

/// Where a pool was asked for.
pub(super) type Site = &'static Location<'static>;

const NOBODY: usize = 0;

/// How many held pools' sites a thread remembers. Beyond that only the message is poorer.
const REMEMBERED_SITES: usize = 32;

std::thread_local! {
    // Fixed in size and without a destructor: it never allocates, and outlives other thread-locals.
    static SITES: [Cell<Option<Site>>; REMEMBERED_SITES] =
        const { [const { Cell::new(None) }; REMEMBERED_SITES] };
}

/// Each blocked thread, and the lock that it waits for.
static WAITS: Mutex<Vec<(usize, &'static Holder)>> = Mutex::new(Vec::new());

#[inline]
fn this_thread() -> usize {
    SITES.with(|sites| ptr::from_ref(sites).addr())
}

/// The holder of one lock. Only that thread writes here.
///
/// `Relaxed` is enough: a thread sees its own writes, and sees a blocked thread's through `WAITS`.
pub(super) struct Holder {
    pool: ShortName,
    thread: AtomicUsize,
    /// An index into that thread's `SITES`.
    site: AtomicUsize,
}

impl Holder {
    pub(super) fn new(pool: ShortName) -> Self {
        Self { pool, thread: AtomicUsize::new(NOBODY), site: AtomicUsize::new(0) }
    }

    /// Notes that this thread has just taken the lock.
    #[inline]
    pub(super) fn enter(&self, site: Site) {
        let index = SITES.with(|sites| {
            let index = sites.iter().position(|site| site.get().is_none())?;
            sites[index].set(Some(site));
            Some(index)
        });
        self.site.store(index.unwrap_or(REMEMBERED_SITES), Relaxed);
        self.thread.store(this_thread(), Relaxed);
    }

    /// Notes that this thread is about to give the lock up.
    #[inline]
    pub(super) fn leave(&self) {
        self.thread.store(NOBODY, Relaxed);
        SITES.with(|sites| sites.get(self.site.load(Relaxed)).map(Cell::take));
    }

    pub(super) fn is_this_thread(&self) -> bool {
        self.thread.load(Relaxed) == this_thread()
    }

    #[track_caller]
    pub(super) fn forbid_reentry(&self, site: Site) {
        if self.is_this_thread() {
            let first = SITES.with(|sites| sites.get(self.site.load(Relaxed)).and_then(Cell::get));
            panic!(
                "the pool of `{}` was asked for at {site}, but this thread has held it since {}; \
                 use that guard or drop it first (a temporary guard lasts to the end of its \
                 statement, and a hook runs while its own pool is held)",
                self.pool,
                first.map_or_else(|| "an earlier call".to_string(), ToString::to_string),
            );
        }
    }

    /// Runs `block`, which waits for this lock, unless it would wait for ever.
    #[cold]
    #[track_caller]
    pub(super) fn wait<R>(&'static self, site: Site, block: impl FnOnce() -> R) -> R {
        self.forbid_reentry(site);
        // A thread that holds nothing cannot be part of a ring.
        if SITES.with(|sites| sites.iter().all(|site| site.get().is_none())) {
            return block();
        }

        let mut waits = lock(&WAITS);
        if let Some(held) = self.ring_back_to_this_thread(&waits) {
            drop(waits);
            panic!(
                "deadlock: this thread holds the pool of `{}` and asked for that of `{}` at \
                 {site}, whose holder is waiting for this thread; take both at once with \
                 `global::pools`",
                held.pool, self.pool,
            );
        }
        waits.push((this_thread(), self));
        drop(waits);

        let outcome = block();
        lock(&WAITS).retain(|&(thread, _)| thread != this_thread());
        outcome
    }

    /// The lock of this thread's that the holder of `self` is waiting for, directly or not.
    fn ring_back_to_this_thread<'a>(&'a self, waits: &[(usize, &'a Self)]) -> Option<&'a Self> {
        let wanted_by_holder = |lock: &&Self| {
            let holder = lock.thread.load(Relaxed);
            waits.iter().find(|&&(thread, _)| thread == holder).map(|&(_, wanted)| wanted)
        };
        // A thread that has just got its lock still seems to wait for itself, so bound the walk.
        let mut chain = iter::successors(Some(self), wanted_by_holder).take(waits.len() + 1);
        chain.find(|lock| lock.is_this_thread())
    }
}
