//! Giving one thread pools of its own.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::{fmt, ptr};
use std::sync::Mutex;
use std::thread;
use std::thread::ThreadId;

use super::instance::{ISOLATED, Instance};
use crate::util::guard::OnUnwind;
use crate::util::sync::lock;

/// Empty instances, ready for reuse. An instance is one set of pools: see `instance.rs`. It has to
/// be leaked, because a `PoolGuard` borrows it for `'static`. Reusing instances limits the leak.
static SPARE: Mutex<Vec<&'static Instance>> = Mutex::new(Vec::new());

/// Every active isolation, oldest first. Each thread uses the newest one that it started.
static IN_FORCE: Mutex<Vec<(ThreadId, &'static Instance)>> = Mutex::new(Vec::new());

/// Dropping an `Isolation` tries up to this many times to empty its instance. Once may not be
/// enough, because an object's `Drop` can create another pool. An instance that still has a pool
/// after the last try is never reused.
const CLEARING_ROUNDS: usize = 8;

/// Gives this thread empty pools of its own until the guard drops, so that tests of game code can
/// run in parallel. Other threads, even those that this thread starts, still see the process's
/// pools.
///
/// ```
/// # use pool_core::{Poolable, global};
/// # #[derive(Poolable)]
/// # struct Bullet;
/// Bullet::pool().spawn(|_| {});
/// {
///     let _pools = global::isolate();
///     assert_eq!(Bullet::pool().len(), 0);
/// }
/// assert_eq!(Bullet::pool().len(), 1);
/// ```
pub fn isolate() -> Isolation {
    let instance = lock(&SPARE).pop().unwrap_or_else(|| Box::leak(Box::new(Instance::new())));
    let thread = thread::current().id();
    lock(&IN_FORCE).push((thread, instance));
    ISOLATED.set(Some(instance));
    Isolation { instance, thread, not_send: PhantomData }
}

/// Keeps its thread [isolated](isolate). Isolations nest.
///
/// Dropping this guard drops the thread's isolated pools. A pool that is still locked by a
/// `PoolGuard` at that time is leaked instead.
#[must_use = "isolation ends when this drops: write `let _pools = global::isolate();`"]
pub struct Isolation {
    instance: &'static Instance,
    thread: ThreadId,
    not_send: PhantomData<*const ()>,
}

impl Isolation {
    fn end(&mut self) {
        let mut in_force = lock(&IN_FORCE);
        in_force.retain(|&(_, instance)| !ptr::eq(instance, self.instance));
        let newest = in_force.iter().rfind(|&&(thread, _)| thread == self.thread);
        ISOLATED.set(newest.map(|&(_, instance)| instance));
    }
}

impl Drop for Isolation {
    fn drop(&mut self) {
        // Make this instance the current one while it is emptied, so that no object's `Drop`
        // reaches the pools outside it.
        ISOLATED.set(Some(self.instance));
        let guard = OnUnwind::new(self, Self::end);
        let is_empty = (0..CLEARING_ROUNDS).any(|_| guard.instance.clear());
        guard.disarm();

        self.end();
        if is_empty {
            lock(&SPARE).push(self.instance);
        }
    }
}

impl fmt::Debug for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Isolation").finish_non_exhaustive()
    }
}
