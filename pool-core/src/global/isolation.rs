//! Giving one thread pools of its own.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::{fmt, ptr};
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use super::world::{ISOLATED, World};
use crate::sync::lock;
use crate::unwind::OnUnwind;

/// A `PoolGuard` borrows its world for ever, so worlds are leaked, and emptied ones are reused.
static SPARE: Mutex<Vec<&'static World>> = Mutex::new(Vec::new());

/// Every isolation in force, oldest first. A thread uses its newest.
static IN_FORCE: Mutex<Vec<(ThreadId, &'static World)>> = Mutex::new(Vec::new());

/// An object's `Drop` can create another pool, so emptying a world may take a few rounds.
const CLEARING_ROUNDS: usize = 8;

/// Gives this thread empty pools of its own until the guard drops, so that tests of game code can
/// run in parallel. Other threads, even those that it starts, still see the process's pools.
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
    let world = lock(&SPARE).pop().unwrap_or_else(|| Box::leak(Box::new(World::new())));
    let thread = thread::current().id();
    lock(&IN_FORCE).push((thread, world));
    ISOLATED.set(Some(world));
    Isolation { world, thread, not_send: PhantomData }
}

/// Keeps its thread [isolated](isolate). Isolations nest.
///
/// Dropping it drops that thread's pools. A pool whose guard is still held then is leaked instead.
#[must_use = "isolation ends when this drops: write `let _pools = global::isolate();`"]
pub struct Isolation {
    world: &'static World,
    thread: ThreadId,
    not_send: PhantomData<*const ()>,
}

impl Isolation {
    fn end(&mut self) {
        let mut in_force = lock(&IN_FORCE);
        in_force.retain(|&(_, world)| !ptr::eq(world, self.world));
        let newest = in_force.iter().rfind(|&&(thread, _)| thread == self.thread);
        ISOLATED.set(newest.map(|&(_, world)| world));
    }
}

impl Drop for Isolation {
    fn drop(&mut self) {
        // The world is emptied from inside, so that no `Drop` reaches the pools outside it.
        ISOLATED.set(Some(self.world));
        let guard = OnUnwind::new(self, Self::end);
        let is_empty = (0..CLEARING_ROUNDS).any(|_| guard.world.clear());
        guard.disarm();

        self.end();
        if is_empty {
            lock(&SPARE).push(self.world);
        }
    }
}

impl fmt::Debug for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Isolation").finish_non_exhaustive()
    }
}
