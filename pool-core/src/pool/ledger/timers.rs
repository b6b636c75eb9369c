//! A clock, and at most one deadline on it for each slot.

use alloc::vec::Vec;
use core::time::Duration;

use super::column::{Column, PerSlot, Storage};
use super::wheel::{Front, PackedTime, TIME_BITS, Time, Timer, Wheel};
use crate::util::list::List;

/// The clock is set back to zero when it gets here. A `Duration` is less than half of this, so a
/// deadline never overflows, and no timer lives to see it happen twice.
const CLOCK_LIMIT: Time = 1 << (TIME_BITS - 1);

/// The deadline of a timer of `Duration::MAX`. It is later than any other, in a bucket of its own.
const NEVER: Time = CLOCK_LIMIT / 4 * 7;

/// Memory for [`Timers::in_firing_order`]: a slot, and its place in the order of setting.
pub(crate) type SortBuffer = Vec<(u32, u32)>;

/// A moment on one clock. It is good until that clock next advances.
#[derive(Clone, Copy)]
pub(crate) struct Deadline(PackedTime);

/// A reading of one clock.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(Time);

#[derive(Default)]
pub(crate) struct Timers {
    of_slot: PerSlot<Timer>,
    wheel: Wheel,
    now: Time,
    /// A slot that is known to have no timer: that of the last spawn, until a timer is started.
    /// Most timers are for that slot, and asking its cell would wait for a cache miss.
    untimed: Option<u32>,
}

impl Timers {
    #[inline]
    pub(crate) fn are_in_use(&self) -> bool {
        self.of_slot.is_in_use()
    }

    pub(super) fn start_using(&mut self, slots: usize) {
        self.wheel.build();
        self.of_slot.start_using(slots);
    }

    #[inline]
    pub(crate) fn advance(&mut self, time: Duration) {
        self.now += time.as_nanos();
        if self.now >= CLOCK_LIMIT {
            self.rewind_clock();
        }
    }

    #[cold]
    fn rewind_clock(&mut self) {
        let now = core::mem::take(&mut self.now);
        let new =
            |deadline: Time| if deadline == NEVER { NEVER } else { deadline.saturating_sub(now) };
        self.wheel.reschedule(&mut self.of_slot, new);
    }

    /// When a timer that is started now falls due.
    #[inline(always)]
    pub(crate) fn deadline_in(&self, time: Duration) -> Deadline {
        Deadline(PackedTime::new(if time == Duration::MAX {
            NEVER
        } else {
            self.now + time.as_nanos()
        }))
    }

    /// Starts a timer, in place of any that the slot has. Timers must be in use.
    #[inline(always)]
    pub(crate) fn start(&mut self, slot: usize, time: Duration) {
        if self.untimed.take() != Some(slot as u32) {
            self.cancel(slot);
        }
        let Deadline(deadline) = self.deadline_in(time);
        self.wheel.insert(&mut self.of_slot, slot, deadline.get());
    }

    /// Records a life that is beginning, with the `deadline` that all of this moment share.
    #[inline(always)]
    pub(super) fn record(&mut self, slot: usize, deadline: Option<Deadline>) {
        self.untimed = deadline.is_none().then_some(slot as u32);
        if let Some(Deadline(deadline)) = deadline {
            self.wheel.insert_again(&mut self.of_slot, slot, deadline.get());
        }
    }

    /// Like [`Self::record`], for several lives.
    #[inline]
    pub(super) fn record_run(
        &mut self,
        slots: impl Iterator<Item = usize>,
        deadline: Option<Deadline>,
    ) {
        if let Some(Deadline(deadline)) = deadline {
            self.untimed = None;
            self.wheel.insert_all(&mut self.of_slot, slots, deadline.get());
        }
    }

    #[inline(always)]
    pub(crate) fn cancel(&mut self, slot: usize) {
        if self.of_slot.get(slot).is_some_and(Timer::is_set) {
            self.wheel.remove(&mut self.of_slot, slot);
        }
    }

    /// Where the timer that fires first is, if it is due.
    #[inline]
    pub(crate) fn front(&mut self) -> Option<Front> {
        self.wheel.front(&mut self.of_slot, self.now)
    }

    #[inline(always)]
    pub(crate) fn first_due(&self, front: Front) -> Option<usize> {
        self.wheel.first_due(front, &self.of_slot, self.now)
    }

    /// Like [`Self::cancel`], for the slot that [`Self::first_due`] has just given.
    #[inline(always)]
    pub(crate) fn cancel_first(&mut self, front: Front, slot: usize) {
        self.wheel.remove_first(front, &mut self.of_slot, slot);
    }

    pub(crate) fn time_left(&self, slot: usize) -> Option<Duration> {
        self.of_slot.get(slot).filter(|timer| timer.is_set()).map(|timer| self.until(timer))
    }

    fn until(&self, timer: &Timer) -> Duration {
        match timer.deadline() {
            NEVER => Duration::MAX,
            deadline => duration_of(deadline.saturating_sub(self.now)),
        }
    }

    #[inline]
    pub(crate) fn now(&self) -> Moment {
        Moment(self.now)
    }

    pub(crate) fn since(&self, moment: Moment) -> Duration {
        duration_of(self.now.saturating_sub(moment.0))
    }

    /// Visits every timer's slot and remaining time. Starting them in this order recreates their
    /// future, and two sets of timers with the same future are visited alike.
    pub(crate) fn in_firing_order(
        &self,
        buffer: &mut SortBuffer,
        mut visit: impl FnMut(usize, Duration),
    ) {
        let timers = &self.of_slot[..];
        let mut visit = |slot: usize| visit(slot, self.until(&timers[slot]));
        let never_fires = |slot: usize| timers[slot].deadline() == NEVER;
        for (bucket, is_sorted) in self.wheel.buckets() {
            if bucket.first().is_some_and(never_fires) {
                // The order in which these were set decides nothing.
                (0..timers.len()).filter(|&slot| never_fires(slot)).for_each(&mut visit);
            } else if is_sorted {
                bucket.iter(timers).for_each(&mut visit);
            } else {
                sorted(bucket, timers, buffer).for_each(&mut visit);
            }
        }
    }
}

#[inline]
fn duration_of(nanos: Time) -> Duration {
    const PER_SECOND: Time = 1_000_000_000;

    // A 128-bit division is slow.
    u64::try_from(nanos).map(Duration::from_nanos).unwrap_or_else(|_| {
        let seconds = u64::try_from(nanos / PER_SECOND);
        seconds.map_or(Duration::MAX, |it| Duration::new(it, (nanos % PER_SECOND) as u32))
    })
}

/// The slots of a `bucket` by deadline, and ties in the order of setting.
fn sorted<'a>(
    bucket: List,
    timers: &[Timer],
    buffer: &'a mut SortBuffer,
) -> impl Iterator<Item = usize> + use<'a> {
    buffer.clear();
    buffer.extend(bucket.iter(timers).map(|slot| slot as u32).zip(0..));
    buffer.sort_unstable_by_key(|&(slot, set)| (timers[slot as usize].deadline(), set));
    buffer.iter().map(|&(slot, _)| slot as usize)
}

impl Column for Timers {
    fn storage(&mut self) -> &mut dyn Storage {
        &mut self.of_slot
    }

    #[inline(always)]
    fn forget(&mut self, slot: usize) {
        self.cancel(slot);
    }

    fn copy_from(&mut self, other: &Self) {
        self.of_slot.copy_from(&other.of_slot);
        self.wheel.copy_from(&other.wheel);
        (self.now, self.untimed) = (other.now, other.untimed);
    }
}
