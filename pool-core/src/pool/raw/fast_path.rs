//! Which spawns and releases can stay inline. A call costs as much as the rest of a release.

use super::RawPool;
use crate::handle::Handle;
use crate::pool::ledger::timers::Deadline;

/// The most that a spawn, or a release, has to do in a pool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Work {
    Slots,
    /// Timers, the spawn order and the shelves of an `in_place` pool too, which are still inline.
    Columns,
    /// Anything else: a prefab, a builder's hook, `max_idle`, children, tracing, or waiting for a drain.
    General,
}

/// All of it follows from the pool's other fields. See [`RawPool::refresh_fast_path`].
pub(crate) struct FastPath {
    releases: Work,
    /// A spawn is inline while fewer objects than this are live: it is then within the limit, and
    /// sets no new peak. It is zero unless a spawn's work is `Slots`.
    pub(crate) slots_spawn_below: usize,
    /// The same, for `Columns`.
    pub(crate) columns_spawn_below: usize,
    /// An eviction is inline when exactly so many objects are live.
    pub(crate) evicts_at: usize,
    /// When an object that is spawned now expires.
    pub(crate) deadline: Option<Deadline>,
}

impl FastPath {
    pub(crate) const CLOSED: Self = Self {
        releases: Work::General,
        slots_spawn_below: 0,
        columns_spawn_below: 0,
        evicts_at: usize::MAX,
        deadline: None,
    };

    #[inline(always)]
    pub(crate) fn work_to_release(&self, handle: Handle<()>) -> Work {
        // Sending a slot's last life out of line keeps every call out of the inline paths.
        if handle.next_life().is_some() { self.releases } else { Work::General }
    }
}

impl RawPool {
    /// Must follow every change of the settings, the prefabs, the clock, or the columns and shelves
    /// in use.
    pub(crate) fn refresh_fast_path(&mut self) {
        let owns = self.pooled().owns;
        let Self { ledger, stock, recipe, settings, counts, trace, .. } = self;
        let has_columns = settings.recycles()
            || ledger.columns.timers.are_in_use()
            || (ledger.slots.is_in_place() && stock.has_open_shelves());
        let has_prefabs = !ledger.is_all_plain();
        let work = |is_general: bool| match (is_general || has_prefabs, has_columns) {
            (true, _) => Work::General,
            (false, true) => Work::Columns,
            (false, false) => Work::Slots,
        };
        let spawns = work(recipe.has_spawn_hook || trace.is_some());
        let limit = settings.live_limit();
        let below = |work| if spawns == work { counts.peak_live.min(limit) } else { 0 };
        self.fast_path = FastPath {
            releases: work(
                owns || settings.watched || settings.max_idle.is_some() || recipe.has_release_hook,
            ),
            slots_spawn_below: below(Work::Slots),
            columns_spawn_below: below(Work::Columns),
            evicts_at: if settings.recycles() && spawns == Work::Columns {
                limit
            } else {
                usize::MAX
            },
            deadline: settings.lifetime.map(|lifetime| ledger.columns.timers.deadline_in(lifetime)),
        };
    }

    #[inline]
    pub(crate) fn note_peak(&mut self) {
        let (live, counts) = (self.live(), &mut self.counts);
        counts.peak_plain = counts.peak_plain.max(self.ledger.plain_in_use());
        if live > counts.peak_live {
            counts.peak_live = live;
            self.refresh_fast_path();
        }
    }
}
