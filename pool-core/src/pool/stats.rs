//! A pool's statistics, the counters behind them, and the progress of prewarming.

use super::ledger::Ledger;
use super::stock::Stock;

/// A pool's counts at one moment.
///
/// `created == live + idle + waiting + dropped` and `spawned == live + released`, always.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Stats {
    /// Objects in use.
    pub live: usize,
    /// Objects ready to be used, those of prefabs included.
    pub idle: usize,
    /// Released objects that [`drain_released`](crate::Pool::drain_released) has yet to show.
    pub waiting: usize,
    /// The most objects that have been live at once.
    pub peak_live: usize,
    /// Objects that the pool has built or been given.
    pub created: u64,
    /// Objects that the pool has dropped, or given up to `detach`. An object also counts here for
    /// as long as `drain_released` has lent it to your closure.
    pub dropped: u64,
    /// Objects made live so far, counting each reuse.
    pub spawned: u64,
    /// Objects that have stopped being live, for any reason.
    pub released: u64,
    /// Spawns that had to build an object. A higher `prewarm` avoids them.
    pub misses: u64,
    /// Spawns that failed with a [`SpawnError`](crate::SpawnError). `StaleHandle` and
    /// `ForeignHandle` are not counted, because a late network message does not mean that the pool
    /// is too small.
    pub rejected: u64,
}

/// The counters that a pool stores. The rest of `Stats` is computed from these, the ledger and the
/// stock.
#[derive(Default)]
pub(crate) struct Counts {
    pub(crate) peak_live: usize,
    /// The most plain objects that were live or waiting at once. This is what the pool's `prewarm`
    /// must cover.
    pub(crate) peak_plain: usize,
    pub(crate) dropped: u64,
    /// Objects that are out of the pool, on loan to user code. They count as dropped, since a panic
    /// would drop them.
    pub(crate) lent: u64,
    pub(crate) released: u64,
    pub(crate) misses: u64,
    pub(crate) rejected: u64,
    /// How many of the rejected spawns were for a prefab that was at its own `max_live`.
    pub(crate) rejected_by_prefabs: u64,
    pub(crate) evicted: u64,
    /// How many objects have stopped waiting, because of a drain or a restore.
    pub(crate) done_waiting: u64,
    /// The most waiting objects that any one drain has found.
    pub(crate) most_drained: usize,
}

/// The counters of one prefab, which the inspector reads. They change only when a spawn is rejected
/// or *misses*, which means that it has to build an object. So a spawn that finds an idle object
/// pays nothing for them.
#[derive(Clone, Copy, Default)]
pub(crate) struct PrefabCounts {
    pub(crate) misses: u64,
    /// Spawns that failed because the prefab was at its own `max_live`.
    pub(crate) rejected: u64,
    /// The most objects of the prefab that were live or waiting just after a miss. Only a spawn
    /// that misses can set a new peak above `prewarm`, so other spawns need not be measured. In a
    /// watched pool the number is an estimate: see `RawPool::note_prefab_miss`.
    pub(crate) most_needed: usize,
}

impl Counts {
    pub(crate) fn stats(&self, ledger: &Ledger, stock: &Stock) -> Stats {
        let Self { peak_live, released, misses, rejected, .. } = *self;
        let (live, waiting) = (ledger.slots.live(), ledger.waiting.len());
        let (idle, dropped) = (stock.idle(live), self.dropped + self.lent);
        let created = (live + idle + waiting) as u64 + dropped;
        let spawned = live as u64 + released;
        Stats {
            live,
            idle,
            waiting,
            peak_live,
            created,
            dropped,
            spawned,
            released,
            misses,
            rejected,
        }
    }
}

/// How far prewarming has come, counted in objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    /// Objects that have been built, or that will not be built because of a limit.
    pub done: usize,
    /// Objects that the `prewarm` settings ask for.
    pub total: usize,
}

impl Progress {
    /// Whether nothing is left to build.
    #[must_use]
    pub fn is_done(self) -> bool {
        self.done >= self.total
    }

    /// How much of a loading bar to fill: from 0.0 to 1.0, and 1.0 if there was nothing to build.
    #[must_use]
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { self.done as f32 / self.total as f32 }
    }
}
