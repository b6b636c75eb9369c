//! What the game's thread records each time it looks at the pools, and the state that it sends to a
//! page.

use std::time::{Duration, Instant};

use pool_core::__private::{PoolCounts, PoolFacts, for_each_pool};
use pool_core::Host;
use serde::Serialize;

use crate::history::{History, SAMPLE_TIME, Sample};
use crate::objects::{Page, Reader};

const MOST_LEAKS: usize = 200;
/// The pause after a search for leaks, as a multiple of the time that the search took. It limits
/// searching to 2% of the game's time.
const REST_AFTER_SEARCH: u32 = 49;

#[derive(Clone, Copy)]
pub(crate) struct Query {
    /// The index of the pool whose objects are wanted.
    pub(crate) pool: usize,
    pub(crate) first_slot: usize,
    pub(crate) older_than: Duration,
}

/// The answer to a query. The game's thread only copies the data, and leaves the [conversion to
/// JSON](crate::json) to a server thread.
pub(crate) struct State {
    pub(crate) pools: Vec<PoolFacts>,
    /// The history of each pool, in the same order as `pools`.
    pub(crate) samples: Vec<Vec<Sample>>,
    pub(crate) page: Option<Page>,
    pub(crate) leaks: Leaks,
    /// How long ago a pool was last ticked, if any ever was.
    pub(crate) still_for: Option<Duration>,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Leaks {
    older_than: u64,
    lines: Vec<LeakingLine>,
}

#[derive(Clone, Serialize)]
struct LeakingLine {
    pool: String,
    site: String,
    count: usize,
    oldest: f64,
}

struct Observed {
    counts: PoolCounts,
    history: History,
    reader: Reader,
}

#[derive(Default)]
pub(crate) struct Observer {
    /// The pools, in their host's order.
    pools: Vec<Observed>,
    next_sample: Option<Instant>,
    last_tick: Option<Instant>,
    leaks: Leaks,
    next_search: Option<Instant>,
}

impl Observer {
    pub(crate) fn observe(&mut self, pools: &(impl Host + ?Sized), now: Instant) {
        let begins_sample = self.next_sample <= Some(now);
        if begins_sample {
            // After a pause, start again from now instead of catching up on the missed samples.
            let on_time = self.next_sample.map(|it| it + SAMPLE_TIME).filter(|&it| it > now);
            self.next_sample = on_time.or(Some(now + SAMPLE_TIME));
        }
        let mut index = 0;
        for_each_pool(pools, &mut |pool| {
            let counts = pool.counts();
            match self.pools[index..].iter().position(|it| it.counts.id == counts.id) {
                Some(0) => {}
                Some(further) => self.pools.swap(index, index + further),
                None => self.pools.insert(
                    index,
                    Observed { counts, history: History::new(&counts), reader: Reader::default() },
                ),
            }
            let observed = &mut self.pools[index];
            if counts.clock != observed.counts.clock {
                self.last_tick = Some(now);
            }
            observed.history.note(&counts, begins_sample);
            observed.counts = counts;
            index += 1;
        });
        self.pools.truncate(index);
    }

    pub(crate) fn state(
        &mut self,
        pools: &(impl Host + ?Sized),
        query: Query,
        now: Instant,
    ) -> State {
        let (leaks, still_for) =
            (self.leaks(pools, query.older_than), self.last_tick.map(|it| now - it));
        let mut state =
            State { pools: Vec::new(), samples: Vec::new(), page: None, leaks, still_for };
        for_each_pool(pools, &mut |pool| {
            let (index, id) = (state.pools.len(), pool.counts().id);
            // Another thread may have changed the singleton's pools since they were observed.
            let Some(observed) = self.pools.get_mut(index).filter(|it| it.counts.id == id) else {
                return;
            };
            state.pools.push(pool.facts());
            state.samples.push(observed.history.samples.iter().copied().collect());
            if index == query.pool {
                state.page = Some(observed.reader.page(pool, query.first_slot));
            }
        });
        state
    }

    fn leaks(&mut self, pools: &(impl Host + ?Sized), older_than: Duration) -> Leaks {
        let began = Instant::now();
        if self.next_search <= Some(began) {
            let lines =
                pools.leaks(older_than).into_iter().take(MOST_LEAKS).map(|it| LeakingLine {
                    pool: it.pool,
                    site: it.site.to_string(),
                    count: it.count,
                    oldest: it.oldest.as_secs_f64(),
                });
            self.leaks = Leaks { older_than: older_than.as_secs(), lines: lines.collect() };
            self.next_search = Some(Instant::now() + began.elapsed() * REST_AFTER_SEARCH);
        }
        self.leaks.clone()
    }
}
