//! Tracing: recording which line of code spawned each object, and when.

use alloc::vec::Vec;
use core::mem;
use core::panic::Location;
use core::time::Duration;

use super::RawPool;
use crate::handle::Handle;
use crate::pool::ledger::timers::Moment;

/// A location in the user's source code.
pub(crate) type Site = &'static Location<'static>;

/// Where and when a life began: see [`Pool::origin`](crate::Pool::origin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Origin {
    /// The call that spawned the object. Put `#[track_caller]` on a helper of your own to see its
    /// callers instead.
    pub site: &'static Location<'static>,
    /// How far the pool's clock has advanced since the spawn. Ticking the pool advances its clock.
    pub age: Duration,
}

/// The origin of a slot's latest life. A record is ignored unless its handle is live, so a release
/// does not have to clear it.
#[derive(Clone, Copy)]
pub(super) struct Record {
    handle: Handle<()>,
    site: Site,
    born: Moment,
}

/// The records, indexed by slot. They are not part of the ledger, so snapshots do not hold them.
#[derive(Default)]
pub(super) struct Trace {
    /// This is `None` while the pool is not tracing.
    pub(super) active: Option<Vec<Option<Record>>>,
    /// Holds the records while tracing is paused. The inspector (the `pool-inspect` crate) pauses
    /// tracing instead of turning it off, so that it can still show where objects came from.
    paused: Option<Vec<Option<Record>>>,
    next_stop_is_a_pause: bool,
}

impl Trace {
    fn records(&self) -> &[Option<Record>] {
        self.active.as_deref().or(self.paused.as_deref()).unwrap_or_default()
    }

    pub(super) fn records_mut(&mut self) -> Option<&mut Vec<Option<Record>>> {
        self.active.as_mut().or(self.paused.as_mut())
    }
}

impl RawPool {
    pub(crate) fn is_tracing(&self) -> bool {
        self.trace.active.is_some()
    }

    pub(crate) fn set_tracing(&mut self, is_on: bool) {
        let was_on = self.is_tracing();
        let records = self.trace.active.take().or(self.trace.paused.take());
        let keeps_records = mem::take(&mut self.trace.next_stop_is_a_pause);
        if is_on {
            self.trace.active = Some(records.unwrap_or_default());
        } else if keeps_records {
            self.trace.paused = records;
        }
        if is_on != was_on {
            self.apply_settings();
        }
    }

    /// Makes the next `set_tracing(false)` keep the records, for the inspector and for when tracing
    /// is next turned on.
    pub(crate) fn make_next_stop_a_pause(&mut self) {
        self.trace.next_stop_is_a_pause = true;
    }

    /// How many slots may have a record, whether tracing is on or paused.
    pub(crate) fn traced_slots(&self) -> usize {
        self.trace.records().len()
    }

    /// Turns tracing on if the host that this pool joins is tracing. A pool that is already tracing
    /// keeps doing so.
    pub(crate) fn trace_if(&mut self, host_traces: bool) {
        if host_traces {
            self.set_tracing(true);
        }
    }

    #[inline]
    pub(super) fn note_origin(&mut self, handle: Handle<()>, site: Site) {
        if let Some(records) = &mut self.trace.active {
            if handle.index() >= records.len() {
                records.resize(handle.index() + 1, None);
            }
            records[handle.index()] =
                Some(Record { handle, site, born: self.ledger.columns.timers.now() });
        }
    }

    pub(crate) fn origin(&self, handle: Handle<()>) -> Option<Origin> {
        self.recorded_origin(handle).filter(|_| self.is_tracing())
    }

    /// Like [`Self::origin`], but it also answers while tracing is paused.
    #[inline]
    pub(crate) fn recorded_origin(&self, handle: Handle<()>) -> Option<Origin> {
        self.ledger.slots.position(handle)?;
        let record =
            (*self.trace.records().get(handle.index())?).filter(|it| it.handle == handle)?;
        Some(Origin { site: record.site, age: self.ledger.columns.timers.since(record.born) })
    }

    /// Prepares the records for a restore that sets the clock to `moment`.
    ///
    /// `Pool::origin` promises that an object that a restore brings back has no origin. So if
    /// tracing is on, this method clears the records of released objects. It also caps the other
    /// records' spawn times at `moment`, so that no spawn lies in the future.
    pub(super) fn rewind_trace(&mut self, moment: Moment) {
        for record in self.trace.active.iter_mut().flatten() {
            let live = record.filter(|it| self.ledger.slots.position(it.handle).is_some());
            *record = live.map(|it| Record { born: it.born.min(moment), ..it });
        }
        // If the restore undoes a spawn, a later spawn may get the same handle. While tracing is
        // paused, the later spawn writes no record, so it would seem to have the old one's origin.
        // Therefore the records of spawns at or after `moment` are cleared.
        for record in self.trace.paused.iter_mut().flatten() {
            *record = record.filter(|it| it.born < moment);
        }
    }
}
