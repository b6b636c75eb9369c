//! A pool's clock, and its timers. Each slot has at most one timer, and `wheel.rs` keeps the timers
//! in order.

use alloc::vec::Vec;
use core::time::Duration;

use super::column::{Column, PerSlot, Storage};
use super::wheel::{Front, PackedTime, TIME_BITS, Time, Timer, Wheel};
use crate::util::list::List;

/// When the clock reaches this value, it is set back to zero and the deadlines are shifted to
/// match. The longest `Duration` is less than half of this value. So an ordinary deadline is less
/// than 1.5 times this value, which fits in `TIME_BITS` bits and is earlier than `NEVER`.
const CLOCK_LIMIT: Time = 1 << (TIME_BITS - 1);

/// The deadline of a timer that is set to `Duration::MAX`. It is so much later than any other
/// deadline that its bucket in the wheel holds only such timers.
const NEVER: Time = CLOCK_LIMIT / 4 * 7;

/// Working memory for [`Timers::in_firing_order`]. Each item is a slot, and its rank in the order
/// that the timers were set.
pub(crate) type SortBuffer = Vec<(u32, u32)>;

/// The time at which a timer falls due, on one pool's clock. It is valid only until that clock next
/// advances.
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
    /// A slot that is known to have no timer. A spawn that has no deadline stores its slot here,
    /// and starting any timer clears the field. Most timers are started on the object that was just
    /// spawned, so `start` can usually skip the cache miss of checking the slot for an old timer.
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

    /// The deadline of a timer that starts now and runs for `time`.
    #[inline(always)]
    pub(crate) fn deadline_in(&self, time: Duration) -> Deadline {
        Deadline(PackedTime::new(if time == Duration::MAX {
            NEVER
        } else {
            self.now + time.as_nanos()
        }))
    }

    /// Starts a timer for `slot`, replacing any that it has. Timers must be in use.
    #[inline(always)]
    pub(crate) fn start(&mut self, slot: usize, time: Duration) {
        if self.untimed.take() != Some(slot as u32) {
            self.cancel(slot);
        }
        let Deadline(deadline) = self.deadline_in(time);
        self.wheel.insert(&mut self.of_slot, slot, deadline.get());
    }

    /// Records a new life, and starts its timer if there is a `deadline`. The objects that are
    /// spawned between two ticks all get the same deadline, so this uses `Wheel::insert_again`,
    /// which is faster when a deadline repeats.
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

    /// The bucket of the timer that fires first, if that timer is due.
    #[inline]
    pub(crate) fn front(&mut self) -> Option<Front> {
        self.wheel.front(&mut self.of_slot, self.now)
    }

    #[inline(always)]
    pub(crate) fn first_due(&self, front: Front) -> Option<usize> {
        self.wheel.first_due(front, &self.of_slot, self.now)
    }

    /// Like [`Self::cancel`], for the slot that [`Self::first_due`] has just returned.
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

    /// Calls `visit` with the slot and remaining time of every timer, in firing order.
    ///
    /// Loading a save starts its timers again in this order, so timers with equal deadlines still
    /// fire in their original order. The order does not depend on which of the wheel's buckets the
    /// timers are in. So the buckets have no effect on saves, checksums or comparisons of
    /// snapshots.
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
                // These timers never fire, so the order in which they were set must not make two
                // snapshots or checksums differ. Visit them in slot order instead.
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

    // A 128-bit division is slow, so avoid it when the value fits in 64 bits.
    u64::try_from(nanos).map(Duration::from_nanos).unwrap_or_else(|_| {
        let seconds = u64::try_from(nanos / PER_SECOND);
        seconds.map_or(Duration::MAX, |it| Duration::new(it, (nanos % PER_SECOND) as u32))
    })
}

/// The slots in `bucket`, sorted by deadline. Equal deadlines stay in the order that they were set.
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
