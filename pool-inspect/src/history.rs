//! The history of one pool's counts over the last minute.

use std::collections::VecDeque;
use std::time::Duration;

use pool_core::__private::PoolCounts;
use serde::Serialize;

pub(crate) const SAMPLE_TIME: Duration = Duration::from_millis(500);
const SAMPLES: usize = 120;

/// A summary of all the readings of a pool's counts in one [`SAMPLE_TIME`].
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Sample {
    /// The highest number of live objects that was seen. `idle` is the number of idle objects at
    /// that moment.
    pub(crate) live: usize,
    pub(crate) idle: usize,
    pub(crate) waiting: usize,
    #[serde(skip)]
    pub(crate) least_live: usize,
    #[serde(skip)]
    pub(crate) released: u64,
    pub(crate) misses: u64,
    pub(crate) rejected: u64,
    /// How many of the rejected spawns were for a prefab that was at its own `max_live`.
    #[serde(skip)]
    pub(crate) rejected_by_prefabs: u64,
    pub(crate) evicted: u64,
}

pub(crate) struct History {
    /// The samples, oldest first. The last one is still being added to.
    pub(crate) samples: VecDeque<Sample>,
    /// The counts of events so far, from [`totals_of`].
    totals: [u64; 5],
    /// The pool's `peak_live` at the previous reading, or `None` before the first.
    peak: Option<usize>,
}

impl History {
    /// Starts a history. If the pool has been ticked for less than a minute, the events that it has
    /// counted so far are recent, and go into the first sample. For an older pool they are left
    /// out.
    pub(crate) fn new(counts: &PoolCounts) -> Self {
        let totals =
            if counts.clock < SAMPLE_TIME * SAMPLES as u32 { [0; 5] } else { totals_of(counts) };
        Self { samples: VecDeque::with_capacity(SAMPLES), totals, peak: None }
    }

    pub(crate) fn note(&mut self, counts: &PoolCounts, begins_sample: bool) {
        let stats = counts.stats;
        if begins_sample || self.samples.is_empty() {
            self.samples.drain(..self.samples.len().saturating_sub(SAMPLES - 1));
            self.samples.push_back(Sample { least_live: stats.live, ..Sample::default() });
        }
        let sample = self.samples.back_mut().expect("one has been begun");
        let is_new_peak = self.peak.replace(stats.peak_live).is_some_and(|it| it < stats.peak_live);
        let most = if is_new_peak { stats.peak_live } else { stats.live };
        if most >= sample.live {
            (sample.live, sample.idle) = (most, (stats.live + stats.idle).saturating_sub(most));
        }
        sample.least_live = sample.least_live.min(stats.live);
        sample.waiting = sample.waiting.max(stats.waiting);

        let totals = totals_of(counts);
        // A pool that has been replaced counts from zero again.
        let added = |index: usize| totals[index].saturating_sub(self.totals[index]);
        sample.misses += added(0);
        sample.rejected += added(1);
        sample.evicted += added(2);
        sample.released += added(3);
        sample.rejected_by_prefabs += added(4);
        self.totals = totals;
    }
}

/// Adds up one count over the `samples`.
pub(crate) fn total(samples: &[Sample], count: fn(&Sample) -> u64) -> u64 {
    samples.iter().map(count).sum()
}

/// The newest `count` samples, or all of them if there are fewer.
pub(crate) fn newest(samples: &[Sample], count: usize) -> &[Sample] {
    &samples[samples.len().saturating_sub(count)..]
}

fn totals_of(counts: &PoolCounts) -> [u64; 5] {
    let stats = counts.stats;
    [stats.misses, stats.rejected, counts.evicted, stats.released, counts.rejected_by_prefabs]
}
