//! Which line began each life, and when.

use alloc::vec::Vec;
use core::panic::Location;
use core::time::Duration;

use super::RawPool;
use crate::handle::Handle;
use crate::pool::ledger::timers::Moment;

/// A line of the user's.
pub(crate) type Site = &'static Location<'static>;

/// Where and when a life began: see [`Pool::origin`](crate::Pool::origin).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Origin {
    /// The call that began it. Put `#[track_caller]` on a helper of your own to see its callers instead.
    pub site: &'static Location<'static>,
    /// How far its pool has been ticked since.
    pub age: Duration,
}

/// The last life of a slot. It counts only while that is live, so a release need not forget it.
#[derive(Clone, Copy)]
pub(super) struct Record {
    handle: Handle<()>,
    site: Site,
    born: Moment,
}

/// By slot, and `None` while the pool does not trace. It is not in the ledger, so no snapshot has it.
pub(super) type Trace = Option<Vec<Option<Record>>>;

impl RawPool {
    pub(crate) fn is_tracing(&self) -> bool {
        self.trace.is_some()
    }

    pub(crate) fn set_tracing(&mut self, is_on: bool) {
        if is_on != self.is_tracing() {
            self.trace = is_on.then(Vec::new);
            self.apply_settings();
        }
    }

    /// For a pool that joins a holder. One that traces already goes on.
    pub(crate) fn trace_if(&mut self, holder_traces: bool) {
        self.set_tracing(holder_traces || self.is_tracing());
    }

    #[inline]
    pub(super) fn note_origin(&mut self, handle: Handle<()>, site: Site) {
        if let Some(records) = &mut self.trace {
            if handle.index() >= records.len() {
                records.resize(handle.index() + 1, None);
            }
            records[handle.index()] =
                Some(Record { handle, site, born: self.ledger.columns.timers.now() });
        }
    }

    pub(crate) fn origin(&self, handle: Handle<()>) -> Option<Origin> {
        self.ledger.slots.position(handle)?;
        let record =
            (*self.trace.as_ref()?.get(handle.index())?).filter(|it| it.handle == handle)?;
        Some(Origin { site: record.site, age: self.ledger.columns.timers.since(record.born) })
    }

    /// Comes before a restore, which may bring ended lives back, and sets the clock to this `moment`.
    pub(super) fn rewind_trace(&mut self, moment: Moment) {
        for record in self.trace.iter_mut().flatten() {
            let live = record.filter(|it| self.ledger.slots.position(it.handle).is_some());
            *record = live.map(|it| Record { born: it.born.min(moment), ..it });
        }
    }
}
