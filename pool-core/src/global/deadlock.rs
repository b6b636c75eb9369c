//! Deadlock detection. It tracks which thread holds each lock, so that a wait that would never end
//! can panic instead.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::iter;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use std::sync::Mutex;

use super::this_thread;
use super::this_thread::{NOBODY, Site};
use crate::handle::name::ShortName;
use crate::util::sync::lock;

/// Each blocked thread that holds a lock, and the lock that the thread waits for.
static WAITS: Mutex<Vec<(usize, &'static Occupancy)>> = Mutex::new(Vec::new());

/// Records which thread holds one lock. Only the thread that holds the lock writes to it.
///
/// `Relaxed` is enough, because only two kinds of holder matter to a reader. One is the reading
/// thread itself, which always sees its own writes. The other is a thread that is listed in
/// `WAITS`. That thread wrote here before it added itself to the list, so the list's mutex makes
/// those writes visible.
pub(super) struct Occupancy {
    pool: ShortName,
    thread: AtomicUsize,
    /// Identifies the call site that took the lock. It is an index into a thread-local table, so
    /// only the thread that holds the lock can look it up, with `this_thread::site`.
    site: AtomicUsize,
}

impl Occupancy {
    pub(super) fn new(pool: ShortName) -> Self {
        Self { pool, thread: AtomicUsize::new(NOBODY), site: AtomicUsize::new(0) }
    }

    /// Notes that this thread has just taken the lock.
    #[inline]
    pub(super) fn enter(&self, site: Site) {
        self.site.store(this_thread::hold(site), Relaxed);
        self.thread.store(this_thread::id(), Relaxed);
    }

    /// Notes that this thread is about to give the lock up.
    #[inline]
    pub(super) fn leave(&self) {
        self.thread.store(NOBODY, Relaxed);
        this_thread::let_go(self.site.load(Relaxed));
    }

    pub(super) fn is_this_thread(&self) -> bool {
        self.thread.load(Relaxed) == this_thread::id()
    }

    #[track_caller]
    pub(super) fn forbid_reentry(&self, site: Site) {
        if self.is_this_thread() {
            let first = this_thread::site(self.site.load(Relaxed));
            panic!(
                "the pool of `{}` was asked for at {site}, but this thread has held it since {}; \
                 use that guard or drop it first (a temporary guard lasts to the end of its \
                 statement, and a hook runs while its own pool is held)",
                self.pool,
                first.map_or_else(|| "an earlier call".to_string(), ToString::to_string),
            );
        }
    }

    /// Runs `block`, which waits for this lock. Panics instead if the wait would never end.
    #[cold]
    #[track_caller]
    pub(super) fn wait<R>(&'static self, site: Site, block: impl FnOnce() -> R) -> R {
        self.forbid_reentry(site);
        // A thread that holds nothing cannot be part of a cycle.
        if this_thread::holds_nothing() {
            return block();
        }

        let mut waits = lock(&WAITS);
        if let Some(held) = self.cycle_back_to_this_thread(&waits) {
            drop(waits);
            panic!(
                "deadlock: this thread holds the pool of `{}` and asked for that of `{}` at \
                 {site}, but the thread that holds that one is waiting for this thread; take both \
                 at once with `global::pools`",
                held.pool, self.pool,
            );
        }
        waits.push((this_thread::id(), self));
        drop(waits);

        let outcome = block();
        lock(&WAITS).retain(|&(thread, _)| thread != this_thread::id());
        outcome
    }

    /// Follows the chain of waits that starts at the thread that holds `self`. If the chain reaches
    /// a lock that this thread holds, returns that lock.
    fn cycle_back_to_this_thread<'a>(&'a self, waits: &[(usize, &'a Self)]) -> Option<&'a Self> {
        let wanted_by_holder = |lock: &&Self| {
            let holder = lock.thread.load(Relaxed);
            waits.iter().find(|&&(thread, _)| thread == holder).map(|&(_, wanted)| wanted)
        };
        // A thread that has just got its lock is still in `waits`, and so seems to wait for itself.
        // Limit the length of the chain, or this could loop for ever.
        let mut chain = iter::successors(Some(self), wanted_by_holder).take(waits.len() + 1);
        chain.find(|lock| lock.is_this_thread())
    }
}
