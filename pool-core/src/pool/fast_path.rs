//! Which spawns and releases can stay inline. A call costs as much as the rest of a release.

use super::Pool;
use crate::ledger::Deadline;
use crate::{Handle, Poolable};

/// The most that a spawn, or a release, has to do in a pool.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Work {
    Slots,
    /// Timers and the spawn order too, which are still inline.
    Columns,
    /// Anything else: a prefab, a builder's hook, `max_idle`, children, or waiting for a drain.
    General,
}

/// All of it follows from the pool's other fields. See [`Pool::refresh_fast_path`].
pub(super) struct FastPath {
    releases: Work,
    /// A spawn is inline while fewer objects than this are live: it is then within the limit, and
    /// sets no new peak. It is zero unless a spawn's work is `Slots`.
    pub(super) slots_spawn_below: usize,
    /// The same, for `Columns`.
    pub(super) columns_spawn_below: usize,
    /// An eviction is inline when exactly so many objects are live.
    pub(super) evicts_at: usize,
    /// When an object that is spawned now expires.
    pub(super) deadline: Option<Deadline>,
}

impl FastPath {
    pub(super) const CLOSED: Self = Self {
        releases: Work::General,
        slots_spawn_below: 0,
        columns_spawn_below: 0,
        evicts_at: usize::MAX,
        deadline: None,
    };

    #[inline(always)]
    pub(super) fn work_to_release<T>(&self, handle: Handle<T>) -> Work {
        // Sending a slot's last life out of line keeps every call out of the inline paths.
        if handle.next_life().is_some() { self.releases } else { Work::General }
    }
}

impl<T: Poolable> Pool<T> {
    /// Must follow every change of the settings, the prefabs, the clock or the columns in use.
    pub(super) fn refresh_fast_path(&mut self) {
        let Self { ledger, sources, hooks, settings, counts, .. } = self;
        let has_columns = settings.recycles() || ledger.columns.timers.are_in_use();
        let work = |is_general: bool| match (is_general || sources.prefab_count() > 0, has_columns)
        {
            (true, _) => Work::General,
            (false, true) => Work::Columns,
            (false, false) => Work::Slots,
        };
        let spawns = work(hooks.on_spawn.exists());
        let limit = settings.live_limit();
        let below = |work| if spawns == work { counts.peak_live.min(limit) } else { 0 };
        self.fast_path = FastPath {
            releases: work(
                T::__OWNS
                    || settings.watched
                    || settings.max_idle.is_some()
                    || hooks.on_release.exists(),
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
    pub(super) fn note_peak(&mut self) {
        let (live, counts) = (self.len(), &mut self.counts);
        counts.peak_plain = counts.peak_plain.max(self.ledger.plain_in_use());
        if live > counts.peak_live {
            counts.peak_live = live;
            self.refresh_fast_path();
        }
    }
}
