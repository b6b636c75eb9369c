//! Which spawns and releases can stay inline. A call costs as much as the rest of a release.

use super::Pool;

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
    pub(super) work: Work,
    /// A spawn is inline while fewer objects than this are live: it is then within the limit, and
    /// sets no new peak.
    pub(super) spawns_below: usize,
    /// An eviction is inline when exactly so many objects are live.
    pub(super) evicts_at: usize,
}

impl FastPath {
    pub(super) const CLOSED: Self =
        Self { work: Work::General, spawns_below: 0, evicts_at: usize::MAX };
}

impl<T> Pool<T> {
    /// Must follow every change of settings, prefabs or the columns in use.
    pub(super) fn refresh_fast_path(&mut self) {
        let Self { ledger, sources, hooks, settings, counts, .. } = self;
        if settings.max_idle.is_some() || sources.prefab_count() > 0 || hooks.exist() {
            self.fast_path = FastPath::CLOSED;
            return;
        }
        let (recycles, limit) = (settings.recycles(), settings.live_limit());
        let has_columns = recycles || ledger.columns.timers.are_in_use();
        self.fast_path = FastPath {
            work: if has_columns { Work::Columns } else { Work::Slots },
            spawns_below: counts.peak_live.min(limit),
            evicts_at: if recycles { limit } else { usize::MAX },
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
