//! The fast path: it decides which spawns and releases can run inline, with no function call. That
//! matters because one call costs as much as all the rest of a release.
//!
//! Most pools use few features, and testing for each feature on every spawn would be slow. So
//! `refresh_fast_path` does those tests whenever their answers may have changed, and stores the
//! result in a few fields. The code in `pool/inline.rs` then picks a path by comparing the live
//! count with those fields, or by one `match`.
//!
//! ```text
//! spawn     live < slots_spawn_below     inline: update the slots
//!           live < columns_spawn_below   inline: update the slots and the columns
//!           live == evicts_at            inline: evict the oldest, then as above
//!           otherwise                    call the general path in raw/spawn.rs
//!
//! spawn from a prefab
//!           live < prefabs_spawn_below   update the slots, the columns and the stock
//!           otherwise                    call the general path in raw/spawn.rs
//!
//! release   Work::Slots                  inline: update the slots
//!           Work::Columns                inline: update the slots and the columns
//!           Work::General                take the short path in pool/from_prefab.rs if possible,
//!                                        or else call the general path in raw/release.rs
//! ```
//!
//! A spawn path is closed by setting its threshold so that the comparison is never true. An inline
//! spawn also needs a free slot and an idle object, and takes the general path if either is
//! missing.

use super::RawPool;
use super::spawn::Eviction;
use crate::handle::Handle;
use crate::pool::ledger::Ledger;
use crate::pool::ledger::timers::Deadline;

/// The most that a spawn, or a release, has to do in a pool.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Work {
    Slots,
    /// The spawn or release updates the slots, and also whichever of these are in use: the timers,
    /// the spawn order, and the *shelves* of an `in_place` pool, which list the cells whose objects
    /// are not live (see `pool/stock/shelves.rs`). This work is still done inline.
    Columns,
    /// The spawn or release has more to do than `Columns` covers. Spawns are `General` if the pool
    /// has prefabs, is tracing, or got a spawn hook from its builder. Releases are `General` if the
    /// type has children, or if the pool has prefabs, has a `max_idle`, keeps released objects for
    /// `drain_released`, or got a release hook from its builder.
    General,
}

/// The cached decisions. Every field is derived from the pool's other fields, by
/// [`RawPool::refresh_fast_path`].
pub(crate) struct FastPath {
    releases: Work,
    /// A spawn is inline while fewer objects than this are live. If a spawn's work is `Slots`, the
    /// value is the lower of `max_live` and `peak_live`, so an inline spawn need not check the
    /// limit or update the peak. Otherwise the value is zero.
    pub(crate) slots_spawn_below: usize,
    /// Like `slots_spawn_below`, for a pool in which a spawn's work is `Columns`.
    pub(crate) columns_spawn_below: usize,
    /// Like `slots_spawn_below`, for a spawn from a prefab. The value is zero if the pool traces,
    /// got a spawn hook from its builder, or records which template version built each object.
    pub(crate) prefabs_spawn_below: usize,
    /// Whether releases may take the short path. Prefabs must be the only reason that releases are
    /// `General`. The pool must also not be recording which template version built each object,
    /// because the short path does not check for outdated objects.
    has_only_prefabs: bool,
    /// Whether a spawn or a release may have to update the timers, the spawn order, or the shelves
    /// of an `in_place` pool.
    pub(crate) has_columns: bool,
    /// A spawn can evict inline when exactly this many objects are live. The value is `usize::MAX`
    /// if it never can.
    pub(crate) evicts_at: usize,
    /// The deadline of an object that is spawned now, if the pool has a `lifetime`.
    pub(crate) deadline: Option<Deadline>,
}

impl FastPath {
    pub(crate) const CLOSED: Self = Self {
        releases: Work::General,
        slots_spawn_below: 0,
        columns_spawn_below: 0,
        prefabs_spawn_below: 0,
        has_only_prefabs: false,
        has_columns: true,
        evicts_at: usize::MAX,
        deadline: None,
    };

    #[inline(always)]
    pub(crate) fn work_to_release(&self, handle: Handle<()>) -> Work {
        // If this handle has the slot's last generation, the release must take the slot out of use
        // for good, which needs a function call. Sending that case to the general path keeps the
        // inline paths free of calls.
        if handle.next_life().is_some() { self.releases } else { Work::General }
    }

    /// The slot of the oldest object, if the pool is full and a spawn may evict that object inline.
    #[inline(always)]
    pub(crate) fn slot_to_evict(&self, ledger: &Ledger, eviction: Eviction) -> Option<usize> {
        if eviction == Eviction::Forbidden || ledger.slots.live() != self.evicts_at {
            return None;
        }
        ledger.columns.spawn_order.oldest()
    }

    /// Whether a release whose work is `General` can take the short path in `pool/from_prefab.rs`.
    #[inline(always)]
    pub(crate) fn can_leave_shortly(&self, handle: Handle<()>) -> bool {
        self.has_only_prefabs && handle.next_life().is_some()
    }
}

impl RawPool {
    /// Recomputes the fast path. Call this after every change to the settings, the prefabs, the
    /// clock, tracing or `peak_live`, and whenever a column or the shelves come into use or go out
    /// of use.
    pub(crate) fn refresh_fast_path(&mut self) {
        let owns = self.pooled().owns;
        let Self { ledger, stock, recipe, settings, counts, trace, .. } = self;
        let has_columns = settings.recycles()
            || ledger.columns.timers.are_in_use()
            || (ledger.slots.is_in_place() && stock.has_open_shelves());
        let (has_prefabs, has_editions) =
            (!ledger.is_all_plain(), ledger.columns.editions.are_in_use());
        let work = |is_general: bool| match (is_general || has_prefabs, has_columns) {
            (true, _) => Work::General,
            (false, true) => Work::Columns,
            (false, false) => Work::Slots,
        };
        let spawns_are_general = recipe.has_spawn_hook || trace.active.is_some();
        let releases_are_general =
            owns || settings.watched || settings.max_idle.is_some() || recipe.has_release_hook;
        let (spawns, limit) = (work(spawns_are_general), settings.live_limit());
        let below_if = |is_open| if is_open { counts.peak_live.min(limit) } else { 0 };
        self.fast_path = FastPath {
            releases: work(releases_are_general),
            slots_spawn_below: below_if(spawns == Work::Slots),
            columns_spawn_below: below_if(spawns == Work::Columns),
            prefabs_spawn_below: below_if(!spawns_are_general && !has_editions),
            has_only_prefabs: !releases_are_general && !has_editions,
            has_columns,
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
