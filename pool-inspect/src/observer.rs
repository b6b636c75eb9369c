//! What the game's thread records each time it looks at the pools, whether or not a page is open.

use std::any::TypeId;
use std::time::{Duration, Instant};

use pool_core::__private::PoolCounts;

use crate::history::{History, SAMPLE_TIME};
use crate::objects::Reader;
use crate::task::Pools;

pub(crate) struct Observed {
    counts: PoolCounts,
    pub(crate) history: History,
    pub(crate) reader: Reader,
    /// For how long the game has played on since this pool's clock last moved. Time in which the
    /// whole game is paused does not count.
    pub(crate) clock_lag: Duration,
}

#[derive(Default)]
pub(crate) struct Observer {
    /// The pools, in their host's order.
    pools: Vec<Observed>,
    /// The number of the sample that every history is adding to. The first is number 1.
    pub(crate) sample_number: u64,
    next_sample: Option<Instant>,
    last_look: Option<Instant>,
    /// When any pool's clock last moved.
    pub(crate) last_tick: Option<Instant>,
}

impl Observer {
    pub(crate) fn observe(&mut self, pools: Pools<'_>, now: Instant) {
        let begins_sample = self.next_sample <= Some(now);
        if begins_sample {
            // After a pause, start again from now instead of catching up on the missed samples.
            let on_time = self.next_sample.map(|it| it + SAMPLE_TIME).filter(|&it| it > now);
            self.next_sample = on_time.or(Some(now + SAMPLE_TIME));
            self.sample_number += 1;
        }
        let last_look = self.last_look.replace(now);
        let is_playing = self.last_tick.is_none() || self.last_tick == last_look;
        let played = last_look.filter(|_| is_playing).map(|it| (now - it).min(SAMPLE_TIME));

        let mut index = 0;
        pools(&mut |pool| {
            let counts = pool.counts();
            match self.pools[index..].iter().position(|it| it.counts.id == counts.id) {
                Some(0) => {}
                Some(further) => self.pools.swap(index, index + further),
                None => self.pools.insert(index, Observed::new(counts)),
            }
            let observed = &mut self.pools[index];
            if counts.clock == observed.counts.clock {
                observed.clock_lag += played.unwrap_or_default();
            } else {
                observed.clock_lag = Duration::ZERO;
                self.last_tick = Some(now);
            }
            observed.history.note(&counts, begins_sample);
            observed.counts = counts;
            index += 1;
        });
        self.pools.truncate(index);
    }

    /// The record of a pool. A pool that was added since the last look has none yet.
    pub(crate) fn find(&mut self, pool: TypeId) -> Option<&mut Observed> {
        self.pools.iter_mut().find(|it| it.counts.id == pool)
    }
}

impl Observed {
    fn new(counts: PoolCounts) -> Self {
        let history = History::new(&counts);
        Self { counts, history, reader: Reader::default(), clock_lag: Duration::ZERO }
    }
}
