//! A hierarchical timer wheel, and the bit set that it uses. The wheel yields slots in the order of
//! their deadlines, and equal deadlines in the order that they were added.
//!
//! The wheel keeps timers in *buckets*, which are linked lists. It also has a *cursor*, a time that
//! is no later than any deadline. To choose a bucket, it reads the deadline as a row of digits. The
//! highest digit in which the deadline differs from the cursor gives the *level*, and the value of
//! that digit gives the bucket within the level. So the buckets are in time order, and equal
//! deadlines always share a bucket.
//!
//! This example uses decimal digits. The real ones are groups of bits: see `DIGIT_BITS`.
//!
//! ```text
//! cursor = 1200                          after the cascade, cursor = 1240
//!
//! level 0, bucket 3: 1203                level 0, bucket 1: 1241
//! level 1, bucket 4: 1247, 1241   --->   level 0, bucket 7: 1247
//! level 2, bucket 5: 1510, 1580          level 2, bucket 5: 1510, 1580
//!
//! 1203 fires first. The next bucket is out of order, so it is cascaded at time 1240.
//! ```
//!
//! If a bucket's timers were added in deadline order, the wheel simply takes them from the front,
//! however much time the bucket spans. That is always the case when all the objects share one
//! `lifetime`.
//!
//! Any other bucket is *cascaded* when the clock reaches it: the cursor moves to the start of the
//! bucket, and its timers are inserted again, which spreads them over lower levels. A timer only
//! ever moves down, and a bucket of the lowest level spans one nanosecond, so its deadlines are all
//! equal. The wheel therefore never has to sort.

use alloc::vec::Vec;
use core::mem;

use crate::util::list::{Links, List, Node};

/// Nanoseconds, in [`TIME_BITS`] bits.
pub(super) type Time = u128;

pub(super) const TIME_BITS: usize = 96;

/// The width of each digit in bits, lowest digit first. The 9-bit digit is the *wide* level. It
/// covers 8.6 s, which is longer than most of a game's timers, in buckets of 17 ms, which is about
/// one frame. A timer that starts at this level is therefore not cascaded until about the frame in
/// which it fires.
const DIGIT_BITS: [u8; 16] = [6, 6, 6, 6, 9, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 3];

const TOP: Level = LEVEL_OF_BIT[TIME_BITS - 1];
const BUCKETS: usize = (TOP.first_bucket + TOP.mask + 1) as usize;

type BucketSet = BitSet<{ BUCKETS.div_ceil(u64::BITS as usize) }>;

#[derive(Clone, Copy)]
struct Level {
    shift: u8,
    mask: u16,
    first_bucket: u16,
}

impl Level {
    #[inline(always)]
    fn bucket_of(self, deadline: Time) -> usize {
        usize::from(self.first_bucket) + usize::from((deadline >> self.shift) as u16 & self.mask)
    }
}

const WIDE: Level = LEVEL_OF_BIT[24];

/// The level that each bit of a time belongs to. The table has an entry for every bit of `Time`,
/// even the unused ones, so that indexing it needs no bounds check.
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

/// One slot's deadline, and its links in a bucket's list. It takes 20 bytes.
#[derive(Clone, Copy)]
pub(super) struct Timer {
    deadline: PackedTime,
    links: Links,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(super) struct PackedTime {
    low: u64,
    high: u32,
}

impl PackedTime {
    #[inline(always)]
    pub(super) fn new(time: Time) -> Self {
        Self { low: time as u64, high: (time >> u64::BITS) as u32 }
    }

    #[inline(always)]
    pub(super) fn get(self) -> Time {
        Time::from(self.high) << u64::BITS | Time::from(self.low)
    }
}

impl Timer {
    /// The value of `high` that marks a timer as not set. No real deadline is this late.
    const UNSET: u32 = u32::MAX;

    #[inline(always)]
    pub(super) fn is_set(&self) -> bool {
        self.deadline.high != Self::UNSET
    }

    #[inline(always)]
    pub(super) fn deadline(&self) -> Time {
        self.deadline.get()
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

/// The bucket that holds the earliest timers, in deadline order. It is valid until a timer is next
/// added to the wheel.
#[derive(Clone, Copy)]
pub(crate) struct Front(usize);

/// The buckets of the wheel. The caller owns the timers, one for each slot, and passes them to each
/// method.
///
/// Invariant: no deadline is before the cursor, and each timer is in the bucket that `bucket_of`
/// gives for its deadline.
#[derive(Default)]
pub(super) struct Wheel {
    buckets: Vec<List>,
    occupied: BucketSet,
    /// The buckets that are out of order, because a timer was added behind one with a later
    /// deadline.
    unsorted: BucketSet,
    cursor: Time,
    /// The bucket that `insert_again` last added to. It is only a hint.
    recent: usize,
}

impl Wheel {
    /// Allocates the buckets, unless they exist already. They take 12 KB.
    pub(super) fn build(&mut self) {
        self.buckets.resize(BUCKETS, List::default());
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.buckets.clone_from(&other.buckets);
        (self.occupied, self.unsorted, self.cursor) =
            (other.occupied, other.unsorted, other.cursor);
    }

    #[inline(always)]
    fn level_of(&self, deadline: Time) -> Level {
        LEVEL_OF_BIT[((deadline ^ self.cursor) | 1).ilog2() as usize]
    }

    #[inline(always)]
    fn bucket_of(&self, deadline: Time) -> usize {
        // Try the wide level first. Most deadlines fall in it, and its shift is a constant.
        let is_wide =
            (1..=Time::from(WIDE.mask)).contains(&((deadline ^ self.cursor) >> WIDE.shift));
        if is_wide { WIDE.bucket_of(deadline) } else { self.level_of(deadline).bucket_of(deadline) }
    }

    /// Adds a timer for a slot that has none. `deadline` must not be before the `now` of any
    /// earlier call to `front`, because the cursor may have moved up to that time.
    #[inline(always)]
    pub(super) fn insert(&mut self, timers: &mut [Timer], slot: usize, deadline: Time) {
        let bucket = self.bucket_of(deadline);
        let list = &mut self.buckets[bucket];
        match list.last_node(timers) {
            Some(last) if last.deadline() <= deadline => {}
            Some(_) => self.unsorted.insert(bucket),
            None => self.occupied.insert(bucket),
        }
        append(list, timers, slot, deadline);
    }

    /// Like [`Self::insert`], but faster if the last call had the same deadline.
    #[inline(always)]
    pub(super) fn insert_again(&mut self, timers: &mut [Timer], slot: usize, deadline: Time) {
        let list = &mut self.buckets[self.recent];
        if list.last_node(timers).is_some_and(|last| last.deadline() == deadline) {
            append(list, timers, slot, deadline);
        } else {
            self.insert_and_remember(timers, slot, deadline);
        }
    }

    /// Like [`Self::insert`], for several slots that share a deadline.
    #[inline]
    pub(super) fn insert_all(
        &mut self,
        timers: &mut [Timer],
        mut slots: impl Iterator<Item = usize>,
        deadline: Time,
    ) {
        let Some(first) = slots.next() else { return };
        self.insert_again(timers, first, deadline);
        let list = &mut self.buckets[self.recent];
        for slot in slots {
            append(list, timers, slot, deadline);
        }
    }

    #[cold]
    fn insert_and_remember(&mut self, timers: &mut [Timer], slot: usize, deadline: Time) {
        self.recent = self.bucket_of(deadline);
        self.insert(timers, slot, deadline);
    }

    /// Removes a slot that is in the wheel.
    #[inline(always)]
    pub(super) fn remove(&mut self, timers: &mut [Timer], slot: usize) {
        self.remove_from(self.bucket_of(timers[slot].deadline()), timers, slot);
    }

    /// Removes the slot that [`Self::first_due`] has just returned.
    #[inline(always)]
    pub(super) fn remove_first(&mut self, Front(bucket): Front, timers: &mut [Timer], slot: usize) {
        self.remove_from(bucket, timers, slot);
    }

    #[inline(always)]
    fn remove_from(&mut self, bucket: usize, timers: &mut [Timer], slot: usize) {
        if self.buckets[bucket].remove(timers, slot) {
            self.mark_empty(bucket);
        }
        timers[slot].deadline.high = Timer::UNSET;
    }

    #[inline(always)]
    fn mark_empty(&mut self, bucket: usize) {
        self.occupied.remove(bucket);
        self.unsorted.remove(bucket);
    }

    /// The bucket of the timer that fires first, if that timer is due by `now`. Buckets that are
    /// out of order are cascaded on the way.
    #[inline]
    pub(super) fn front(&mut self, timers: &mut [Timer], now: Time) -> Option<Front> {
        loop {
            let bucket = self.occupied.first()?;
            let deadline = timers[self.buckets[bucket].first()?].deadline();
            if !self.unsorted.contains(bucket) {
                return (deadline <= now).then_some(Front(bucket));
            }

            let shift = self.level_of(deadline).shift;
            let start = deadline >> shift << shift;
            if start > now {
                return None;
            }
            self.cascade(bucket, start, timers);
        }
    }

    /// The first slot in the front bucket, if it is due by `now`.
    #[inline(always)]
    pub(super) fn first_due(
        &self,
        Front(bucket): Front,
        timers: &[Timer],
        now: Time,
    ) -> Option<usize> {
        let (slot, timer) = self.buckets[bucket].first_node(timers)?;
        (timer.deadline() <= now).then_some(slot)
    }

    #[inline(never)]
    fn cascade(&mut self, bucket: usize, start: Time, timers: &mut [Timer]) {
        self.mark_empty(bucket);
        let list = mem::take(&mut self.buckets[bucket]);
        self.cursor = start;
        list.drain(timers, |timers, slot| self.insert(timers, slot, timers[slot].deadline()));
    }

    /// Replaces every deadline with `new(deadline)`. The new deadlines may be before the cursor,
    /// because this sets the cursor back to zero. O(timers).
    pub(super) fn reschedule(&mut self, timers: &mut [Timer], new: impl Fn(Time) -> Time) {
        let mut in_order = List::default();
        while let Some(slot) =
            self.front(timers, Time::MAX).and_then(|Front(it)| self.buckets[it].first())
        {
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

    /// The buckets that hold timers, earliest first. Each comes with whether its timers are in
    /// deadline order.
    pub(super) fn buckets(&self) -> impl Iterator<Item = (List, bool)> {
        let mut left = self.occupied;
        core::iter::from_fn(move || {
            let bucket = left.first()?;
            left.remove(bucket);
            Some((self.buckets[bucket], !self.unsorted.contains(bucket)))
        })
    }
}

#[inline(always)]
fn append(bucket: &mut List, timers: &mut [Timer], slot: usize, deadline: Time) {
    bucket.push(timers, slot);
    timers[slot].deadline = PackedTime::new(deadline);
}

const WORD_BITS: usize = u64::BITS as usize;

/// A set of numbers below `64 * WORDS`, which finds its smallest member in two bit scans. `WORDS`
/// must be at most 32.
#[derive(Clone, Copy)]
pub(super) struct BitSet<const WORDS: usize> {
    words: [u64; WORDS],
    /// A bit for each word that is not zero.
    summary: u32,
}

impl<const WORDS: usize> Default for BitSet<WORDS> {
    fn default() -> Self {
        Self { words: [0; WORDS], summary: 0 }
    }
}

impl<const WORDS: usize> BitSet<WORDS> {
    #[inline(always)]
    pub(super) fn contains(&self, number: usize) -> bool {
        self.words[number / WORD_BITS] & 1 << (number % WORD_BITS) != 0
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, number: usize) {
        self.words[number / WORD_BITS] |= 1 << (number % WORD_BITS);
        self.summary |= 1 << (number / WORD_BITS);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, number: usize) {
        let word = &mut self.words[number / WORD_BITS];
        *word &= !(1 << (number % WORD_BITS));
        self.summary &= !(u32::from(*word == 0) << (number / WORD_BITS));
    }

    #[inline(always)]
    pub(super) fn first(&self) -> Option<usize> {
        let word = self.summary.trailing_zeros() as usize;
        Some(word * WORD_BITS + self.words.get(word)?.trailing_zeros() as usize)
    }
}
