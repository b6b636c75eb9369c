//! At most one deadline for each slot, and the order in which they fall due.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::time::Duration;

use super::slot_heap::SlotHeap;
use super::slot_queue::SlotQueue;
use super::{cell, reserve_total};

/// Nanoseconds on a clock that wraps. Only differences are used, and the longest `Duration` is a
/// tiny part of the circle, so no amount of elapsed time confuses it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(Rust, packed(8))] // or padding would make each heap node half as large again
struct Moment(u128);

impl Moment {
    #[inline]
    fn plus(self, time: Duration) -> Self {
        Self(self.0.wrapping_add(time.as_nanos()))
    }

    #[inline]
    fn since(self, other: Self) -> i128 {
        self.0.wrapping_sub(other.0) as i128
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Unset,
    Endless,
    InQueue,
    InHeap,
}

/// A timer's place in the firing order.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Turn {
    deadline: Moment,
    /// Breaks ties: the timer that was set first fires first.
    serial: u64,
}

impl Ord for Turn {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.deadline.since(other.deadline).cmp(&0).then(self.serial.cmp(&other.serial))
    }
}

impl PartialOrd for Turn {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Copy, Default)]
struct Timer {
    turn: Turn,
    state: State,
}

/// Invariant: each slot is where its timer's state says, and the queue is in firing order.
///
/// Objects that share a lifetime fall due in the order they were spawned, so most timers join the
/// back of the queue in O(1). The heap takes the rest.
pub(crate) struct Timers {
    of_slot: Vec<Timer>,
    queue: SlotQueue,
    heap: SlotHeap<Turn>,
    now: Moment,
    serial: u64,
}

impl Timers {
    pub(crate) fn new() -> Self {
        let (queue, heap) = (SlotQueue::new(), SlotHeap::new());
        Self { of_slot: Vec::new(), queue, heap, now: Moment(0), serial: 0 }
    }

    #[inline]
    pub(crate) fn advance(&mut self, time: Duration) {
        self.now = self.now.plus(time);
    }

    /// Starts a timer for a slot that has none.
    #[inline(always)]
    pub(crate) fn start(&mut self, slot: usize, time: Duration) {
        let deadline = self.now.plus(time);
        let is_latest = |last: usize| deadline.since(self.of_slot[last].turn.deadline) >= 0;
        let state = if time == Duration::MAX {
            State::Endless
        } else if self.queue.last().is_none_or(is_latest) {
            State::InQueue
        } else {
            State::InHeap
        };

        self.serial += 1;
        let turn = Turn { deadline, serial: self.serial };
        *cell(&mut self.of_slot, slot) = Timer { turn, state };
        match state {
            State::InQueue => self.queue.push(slot),
            State::InHeap => self.heap.push(slot, turn),
            State::Unset | State::Endless => {}
        }
    }

    #[inline]
    pub(crate) fn cancel(&mut self, slot: usize) {
        let Some(timer) = self.of_slot.get_mut(slot) else { return };
        match core::mem::take(&mut timer.state) {
            State::InQueue => self.queue.remove(slot),
            State::InHeap => self.heap.remove(slot),
            State::Unset | State::Endless => {}
        }
    }

    /// The slot that fires first, if it is due.
    #[inline]
    pub(crate) fn first_due(&self) -> Option<usize> {
        let first = match (self.queue.first(), self.heap.first()) {
            (Some(queued), Some(heaped))
                if self.of_slot[heaped].turn < self.of_slot[queued].turn =>
            {
                heaped
            }
            (queued, heaped) => queued.or(heaped)?,
        };
        (self.now.since(self.of_slot[first].turn.deadline) >= 0).then_some(first)
    }

    pub(crate) fn time_left(&self, slot: usize) -> Option<Duration> {
        const NANOS_PER_SECOND: i128 = 1_000_000_000;

        let timer = self.of_slot.get(slot)?;
        match timer.state {
            State::Unset => None,
            State::Endless => Some(Duration::MAX),
            State::InQueue | State::InHeap => {
                let left = timer.turn.deadline.since(self.now).max(0);
                let (seconds, nanos) = (left / NANOS_PER_SECOND, left % NANOS_PER_SECOND);
                Some(Duration::new(seconds as u64, nanos as u32))
            }
        }
    }

    /// Every timer's slot and remaining time. Starting them in this order recreates their future.
    pub(crate) fn in_firing_order(&self) -> impl Iterator<Item = (usize, Duration)> {
        let slots_that_are =
            |state| (0..self.of_slot.len()).filter(move |&slot| self.of_slot[slot].state == state);
        let mut running: Vec<usize> =
            self.queue.iter().chain(slots_that_are(State::InHeap)).collect();
        running.sort_by_key(|&slot| self.of_slot[slot].turn);

        let all = running.into_iter().chain(slots_that_are(State::Endless));
        all.filter_map(|slot| Some((slot, self.time_left(slot)?)))
    }

    pub(crate) fn reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        reserve_total(&mut self.of_slot, slots)?;
        self.queue.reserve(slots)?;
        self.heap.reserve(slots)
    }
}
