//! Finding leaks: old objects that have no timer, grouped by the line that spawned them.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::panic::Location;
use core::time::Duration;
use core::{fmt, ptr};

use super::Host;
use super::lending::SKIP_NONE;
use crate::pool::raw::RawPool;
use crate::pool::raw::trace::Origin;

/// The old objects that one line of code has spawned in one pool. See
/// [`leaks`](crate::RegistryOf::leaks).
///
/// It displays as a line that an editor can jump to:
///
/// ```text
/// src/game.rs:88:14: 412 live `Bullet` with no timer, the oldest for 31.5s
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Leak {
    /// The pool's name.
    pub pool: String,
    /// The call that spawned the objects. Calls on the same line are counted together.
    pub site: &'static Location<'static>,
    /// The number of objects.
    pub count: usize,
    /// The age of the oldest object: the time that the pool has ticked since that object's spawn.
    pub oldest: Duration,
}

impl fmt::Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pool, site, count, oldest } = self;
        write!(f, "{site}: {count} live `{pool}` with no timer, the oldest for {oldest:.1?}")
    }
}

#[track_caller]
pub(crate) fn trace<H: Host + ?Sized>(host: &mut H, is_on: bool) {
    host.__for_each_mut(SKIP_NONE, &mut |pool| pool.raw_mut().set_tracing(is_on));
}

#[track_caller]
pub(super) fn find<H: Host + ?Sized>(host: &H, older_than: Duration) -> Vec<Leak> {
    let mut leaks = Vec::new();
    host.__for_each(&mut |pool| {
        if pool.raw().is_tracing() {
            leaks.extend(in_pool(pool.raw(), older_than));
        }
    });
    leaks.sort_by(|a, b| {
        (Reverse(a.count), &a.pool, a.site).cmp(&(Reverse(b.count), &b.pool, b.site))
    });
    leaks
}

fn in_pool(pool: &RawPool, older_than: Duration) -> Vec<Leak> {
    // Group by the address of the `Location` first, because that is quick to compare. One source
    // line may have several `Location`s, as when it has two calls that spawn, so the second loop
    // merges the groups of each line.
    let mut by_address = BTreeMap::new();
    for handle in pool.live_handles() {
        let Some(Origin { site, age }) = pool.origin(handle) else { continue };
        if age >= older_than && pool.ledger.columns.timers.time_left(handle.index()).is_none() {
            let (_, count, oldest) =
                by_address.entry(ptr::from_ref(site)).or_insert((site, 0, age));
            (*count, *oldest) = (*count + 1, age.max(*oldest));
        }
    }
    let mut by_line = BTreeMap::new();
    for (site, count, oldest) in by_address.into_values() {
        let new = || Leak { pool: pool.pooled().name.to_string(), site, count: 0, oldest };
        let leak = by_line.entry((site.file(), site.line())).or_insert_with(new);
        (leak.site, leak.count, leak.oldest) =
            (leak.site.min(site), leak.count + count, leak.oldest.max(oldest));
    }
    by_line.into_values().collect()
}
