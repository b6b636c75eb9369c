//! A hierarchical timing wheel: it hands out slots by deadline, and ties in the order added.
//!
//! A deadline is read as digits. Its *level* is the highest digit in which it differs from the
//! wheel's *cursor*, and its bucket in that level is that digit. So the buckets lie in the order of
//! time, and equal deadlines always share one.
//!
//! A bucket that was filled in order is emptied from its front, however much time it spans. That
//! is all that a shared `lifetime` ever needs. Any other bucket is *cascaded* when time reaches it:
//! the cursor moves to its start, which spreads its timers over lower levels. A timer only ever
//! moves down, and a bucket of the lowest level spans one nanosecond, so nothing is ever sorted.

use alloc::vec::Vec;
use core::mem;

use crate::list::{Links, List, Node};

/// Nanoseconds, in [`TIME_BITS`] bits.
pub(super) type Time = u128;

pub(super) const TIME_BITS: usize = 96;

/// The width of each digit, lowest first. The wide one has a bucket for each 17 ms of 8.6 s, so
/// that most of a game's timers start in the bucket that they fire from.
const DIGIT_BITS: [u8; 16] = [6, 6, 6, 6, 9, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 3];

/// Buckets come in groups, so that two bit scans find the first one in use.
const GROUP_SIZE: usize = u64::BITS as usize;
const GROUPS: usize = LEVEL_OF_BIT[TIME_BITS - 1].first_bucket as usize / GROUP_SIZE + 1;

#[derive(Clone, Copy)]
struct Level {
    shift: u8,
    mask: u16,
    first_bucket: u16,
}

/// As long as a `Time` is wide, which spares a bounds check.
static LEVEL_OF_BIT: [Level; Time::BITS as usize] = {
    let mut levels = [Level { shift: 0, mask: 0, first_bucket: 0 }; Time::BITS as usize];
    let (mut digit, mut bit, mut first_bucket) = (0, 0, 0);
    while digit < DIGIT_BITS.len() {
        let (shift, buckets) = (bit, 1 << DIGIT_BITS[digit]);
        while bit < shift + DIGIT_BITS[digit] {
            levels[bit as usize] = Level { shift, mask: buckets - 1, first_bucket };
            bit += 1;
        }
        first_bucket += buckets;
        digit += 1;
    }
    levels
};

/// One slot's deadline, and its place in a bucket: 20 bytes.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    deadline: PackedTime,
    links: Links,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct PackedTime {
    low: u64,
    high: u32,
}

impl Timer {
    /// The high bits of no deadline that is ever set.
    const UNSET: u32 = u32::MAX;

    #[inline(always)]
    pub(super) fn is_set(&self) -> bool {
        self.deadline.high != Self::UNSET
    }

    #[inline(always)]
    pub(super) fn deadline(&self) -> Time {
        Time::from(self.deadline.high) << u64::BITS | Time::from(self.deadline.low)
    }
}

impl Default for Timer {
    fn default() -> Self {
        Self { deadline: PackedTime { low: 0, high: Self::UNSET }, links: Links::default() }
    }
}

impl Node for Timer {
    #[inline(always)]
    fn links(&self) -> Links {
        self.links
    }

    #[inline(always)]
    fn links_mut(&mut self) -> &mut Links {
        &mut self.links
    }
}

#[derive(Clone, Copy)]
struct Group {
    /// A bit for each bucket that holds a timer.
    occupied: u64,
    /// A bit for each bucket in which a timer came after one with a later deadline.
    unsorted: u64,
    buckets: [List; GROUP_SIZE],
}

/// The buckets. The timers that they link are the caller's, one for each slot.
///
/// Invariant: no deadline is before the cursor, and each timer is in `bucket_of` its deadline.
#[derive(Default)]
pub(super) struct Wheel {
    groups: Vec<Group>,
    /// A bit for each group that holds a timer.
    occupied: u32,
    cursor: Time,
}

impl Wheel {
    /// Makes the buckets, unless they exist: 12 KB.
    pub(super) fn build(&mut self) {
        let empty = Group { occupied: 0, unsorted: 0, buckets: [List::default(); GROUP_SIZE] };
        self.groups.resize(GROUPS, empty);
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.groups.clone_from(&other.groups);
        (self.occupied, self.cursor) = (other.occupied, other.cursor);
    }

    #[inline(always)]
    fn level_of(&self, deadline: Time) -> Level {
        LEVEL_OF_BIT[((deadline ^ self.cursor) | 1).ilog2() as usize]
    }

    /// The group, and the bucket within it.
    #[inline(always)]
    fn bucket_of(&self, deadline: Time) -> (usize, usize) {
        let Level { shift, mask, first_bucket } = self.level_of(deadline);
        let bucket = usize::from(first_bucket) + usize::from((deadline >> shift) as u16 & mask);
        (bucket / GROUP_SIZE, bucket % GROUP_SIZE)
    }

    /// Adds a slot that is not in the wheel. No earlier call to `first_due` may have had a `now`
    /// after this `deadline`.
    #[inline(always)]
    pub(super) fn insert(&mut self, timers: &mut [Timer], slot: usize, deadline: Time) {
        let (group_index, bucket) = self.bucket_of(deadline);
        let group = &mut self.groups[group_index];
        match group.buckets[bucket].last_node(timers) {
            Some(last) if last.deadline() <= deadline => {}
            Some(_) => group.unsorted |= 1 << bucket,
            None => {
                group.occupied |= 1 << bucket;
                self.occupied |= 1 << group_index;
            }
        }
        group.buckets[bucket].push(timers, slot);
        timers[slot].deadline =
            PackedTime { low: deadline as u64, high: (deadline >> u64::BITS) as u32 };
    }

    /// Removes a slot that is in the wheel.
    #[inline(always)]
    pub(super) fn remove(&mut self, timers: &mut [Timer], slot: usize) {
        let (group, bucket) = self.bucket_of(timers[slot].deadline());
        self.remove_from((group, bucket), timers, slot);
    }

    #[inline(always)]
    fn remove_from(&mut self, (group, bucket): (usize, usize), timers: &mut [Timer], slot: usize) {
        let list = &mut self.groups[group].buckets[bucket];
        list.remove(timers, slot);
        timers[slot].deadline.high = Timer::UNSET;
        if list.first().is_none() {
            self.mark_empty(group, bucket);
        }
    }

    #[inline(always)]
    fn mark_empty(&mut self, group_index: usize, bucket: usize) {
        let group = &mut self.groups[group_index];
        group.occupied &= !(1 << bucket);
        group.unsorted &= !(1 << bucket);
        if group.occupied == 0 {
            self.occupied &= !(1 << group_index);
        }
    }

    /// The slot that fires first, if it is due by `now`.
    #[inline(always)]
    pub(super) fn first_due(&mut self, timers: &mut [Timer], now: Time) -> Option<usize> {
        loop {
            let group_index = self.occupied.trailing_zeros() as usize;
            let group = self.groups.get(group_index)?;
            let bucket = group.occupied.trailing_zeros() as usize % GROUP_SIZE;
            let first = group.buckets[bucket].first()?;
            let deadline = timers[first].deadline();
            if group.unsorted & 1 << bucket == 0 {
                return (deadline <= now).then_some(first);
            }

            let shift = self.level_of(deadline).shift;
            let start = deadline >> shift << shift;
            if start > now {
                return None;
            }
            self.cascade((group_index, bucket), start, timers);
        }
    }

    #[inline(never)]
    fn cascade(&mut self, (group, bucket): (usize, usize), start: Time, timers: &mut [Timer]) {
        let list = mem::take(&mut self.groups[group].buckets[bucket]);
        self.mark_empty(group, bucket);
        self.cursor = start;
        list.drain(timers, |timers, slot| self.insert(timers, slot, timers[slot].deadline()));
    }

    /// Gives every timer a `new` deadline, which may be before the cursor. O(timers).
    pub(super) fn reschedule(&mut self, timers: &mut [Timer], new: impl Fn(Time) -> Time) {
        let mut in_order = List::default();
        while let Some(slot) = self.first_due(timers, Time::MAX) {
            let deadline = timers[slot].deadline;
            self.remove(timers, slot);
            timers[slot].deadline = deadline;
            in_order.push(timers, slot);
        }
        self.cursor = 0;
        in_order.drain(timers, |timers, slot| {
            self.insert(timers, slot, new(timers[slot].deadline()));
        });
    }

    /// The buckets that hold timers, earliest first, and whether each is in order itself.
    pub(super) fn buckets(&self) -> impl Iterator<Item = (List, bool)> {
        self.groups.iter().filter(|group| group.occupied != 0).flat_map(|group| {
            let occupied = (0..GROUP_SIZE).filter(|bucket| group.occupied & 1 << bucket != 0);
            occupied.map(|bucket| (group.buckets[bucket], group.unsorted & 1 << bucket == 0))
        })
    }
}
