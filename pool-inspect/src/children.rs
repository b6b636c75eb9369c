//! Listing an object's first few children, without visiting all of a very large family.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use pool_core::__private::{ObjectView, PoolView, untyped};
use pool_core::{AnyHandle, Handle};
use serde_json::{Value, json};

use crate::query::id_of;

/// The number of handles in one owner at which counting stops.
pub(crate) const CROWD: usize = 20_000;

pub(crate) struct Child {
    handle: AnyHandle,
    /// The type of the child's pool, if the host has that pool.
    pool: Option<&'static str>,
    is_live: bool,
}

#[derive(Default)]
pub(crate) struct Children {
    pub(crate) first: Vec<Child>,
    count: usize,
    /// Whether counting stopped early, so that there may be more than `count`.
    pub(crate) is_crowd: bool,
    /// Whether the children are unknown, because listing them panics or is too slow.
    is_unread: bool,
}

impl Children {
    /// Counts the children, and keeps the first `most`. With `expects_crowd`, it stops after
    /// [`CROWD`] handles. That takes unwinding, which a debugger may stop at, so it is not the
    /// default.
    pub(crate) fn of(owner: &ObjectView<'_>, most: usize, expects_crowd: bool) -> Self {
        let (mut children, mut visits) = (Self::default(), 0);
        let can_stop = expects_crowd && cfg!(panic = "unwind");
        let mut walk = || {
            owner.for_each_child(&mut |handle| {
                visits += 1;
                if can_stop && visits > CROWD {
                    resume_unwind(Box::new(Stop));
                }
                children.add(handle, most);
            });
        };
        if can_stop {
            run_until_stopped(&mut walk);
        } else {
            walk();
        }
        Self { is_crowd: can_stop && visits > CROWD, ..children }
    }

    pub(crate) fn unread() -> Self {
        Self { is_unread: true, ..Self::default() }
    }

    fn add(&mut self, handle: AnyHandle, most: usize) {
        if untyped(handle) != Handle::dangling() {
            self.count += 1;
            if self.count <= most {
                self.first.push(Child { handle, pool: None, is_live: false });
            }
        }
    }

    /// Fills in the children that belong to this `pool`.
    pub(crate) fn look_up_in(&mut self, pool: PoolView<'_>) {
        for child in self.first.iter_mut().filter(|it| it.pool.is_none()) {
            if let Some(is_live) = pool.is_live(child.handle) {
                (child.pool, child.is_live) = (Some(pool.type_name()), is_live);
            }
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        let first = self.first.iter().map(|child| {
            let handle = untyped(child.handle);
            json!({
                "pool": child.pool,
                "id": id_of(handle),
                "slot": handle.slot(),
                "generation": handle.generation(),
                "is_live": child.is_live,
            })
        });
        json!({
            "first": first.collect::<Value>(),
            "count": self.count,
            "is_crowd": self.is_crowd,
            "is_unread": self.is_unread,
        })
    }
}

/// The payload that ends a walk early. `Owns` gives a visitor no other way to stop, and
/// `resume_unwind` prints nothing.
struct Stop;

/// Runs `walk` until it returns or unwinds with [`Stop`]. Any other panic is passed on.
///
/// A hand-written `Owns` may hold a lock while it visits, and unwinding would poison that lock.
/// A lock is not poisoned if the thread was already unwinding when it was taken. So this starts to
/// unwind first, and runs `walk` from a destructor.
fn run_until_stopped(walk: &mut dyn FnMut()) {
    struct OnDrop<F: FnMut()>(F);

    impl<F: FnMut()> Drop for OnDrop<F> {
        fn drop(&mut self) {
            self.0();
        }
    }

    let mut payload = None;
    _ = catch_unwind(AssertUnwindSafe(|| {
        let _walks = OnDrop(|| payload = catch_unwind(AssertUnwindSafe(&mut *walk)).err());
        resume_unwind(Box::new(Stop));
    }));
    if let Some(panic) = payload.filter(|it| !it.is::<Stop>()) {
        resume_unwind(panic);
    }
}
