//! Which spawns and releases can stay inline. A call costs as much as the rest of a release.

use super::Pool;
use crate::Handle;
use crate::ledger::Deadline;

/// The most that a spawn or a release has to do in this pool.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Work {
    Slots,
    /// Timers and the spawn order too, which are still inline.
    Columns,
    /// Whatever needs the general path: prefabs, the builder's hooks, `max_idle`.
    General,
}

/// All of it follows from the pool's other fields. See [`Pool::refresh_fast_path`].
pub(super) struct FastPath {
    work: Work,
    /// A spawn is inline while fewer objects than this are live: it is then within the limit, and
    /// sets no new peak. It is zero unless the work is `Slots`.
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
        work: Work::General,
        slots_spawn_below: 0,
        columns_spawn_below: 0,
        evicts_at: usize::MAX,
        deadline: None,
    };

    #[inline(always)]
    pub(super) fn work_to_release<T>(&self, handle: Handle<T>) -> Work {
        // Sending a slot's last life out of line keeps every call out of the inline paths.
        if handle.next_life().is_some() { self.work } else { Work::General }
    }
}

impl<T> Pool<T> {
    /// Must follow every change of the settings, the prefabs, the clock or the columns in use.
    pub(super) fn refresh_fast_path(&mut self) {
        let Self { ledger, sources, hooks, settings, counts, .. } = self;
        let deadline = settings.lifetime.map(|it| ledger.columns.timers.deadline_in(it));
        let (closed, limit) = (FastPath { deadline, ..FastPath::CLOSED }, settings.live_limit());
        let below = counts.peak_live.min(limit);
        self.fast_path = if settings.max_idle.is_some()
            || sources.prefab_count() > 0
            || hooks.exist()
        {
            closed
        } else if settings.recycles() {
            FastPath { work: Work::Columns, columns_spawn_below: below, evicts_at: limit, ..closed }
        } else if ledger.columns.timers.are_in_use() {
            FastPath { work: Work::Columns, columns_spawn_below: below, ..closed }
        } else {
            FastPath { work: Work::Slots, slots_spawn_below: below, ..closed }
        };
    }

    #[inline]
    pub(super) fn note_peak(&mut self) {
        let (live, counts) = (self.len(), &mut self.counts);
        counts.peak_plain = counts.peak_plain.max(live - self.ledger.columns.membership.live());
        if live > counts.peak_live {
            counts.peak_live = live;
            self.refresh_fast_path();
        }
    }
}
