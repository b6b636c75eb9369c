//! What the game notes in every frame, and what it tells a page.

use std::time::{Duration, Instant};

use pool_core::__private::PoolFacts;
use pool_core::bounds::Inspectable;
use pool_core::{RegistryConfig, WhenFull};
use serde::{Serialize, Serializer, ser};

use crate::history::{History, SAMPLE_TIME, Sample};
use crate::objects::{Page, Reader};
use crate::warnings::{self, Warning};

const MOST_LEAKS: usize = 200;
/// After a search for leaks, the game plays for so many times as long before the next.
const REST_AFTER_SEARCH: u32 = 49;

#[derive(Clone, Copy)]
pub(crate) struct Query {
    /// The index of the pool whose objects are wanted.
    pub(crate) pool: usize,
    pub(crate) first_slot: usize,
    pub(crate) older_than: Duration,
}

#[derive(Serialize)]
pub(crate) struct State {
    pools: Vec<PoolState>,
    page: Option<Page>,
    leaks: Leaks,
    /// How long ago a pool was last ticked, if any ever was.
    seconds_still: Option<f64>,
    #[serde(serialize_with = "as_toml")]
    config: RegistryConfig,
}

#[derive(Serialize)]
struct PoolState {
    name: String,
    type_name: &'static str,
    is_tracing: bool,
    /// As a config or an attribute would have them.
    settings: Vec<String>,
    live: usize,
    idle: usize,
    waiting: usize,
    peak: usize,
    spawned: u64,
    misses: u64,
    rejected: u64,
    evicted: u64,
    warnings: Vec<Warning>,
    samples: Vec<Sample>,
}

#[derive(Clone, Default, Serialize)]
struct Leaks {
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

/// It runs on the server's thread.
fn as_toml<S: Serializer>(config: &RegistryConfig, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&toml::to_string(config).map_err(ser::Error::custom)?)
}

struct Observed {
    facts: PoolFacts,
    history: History,
    reader: Reader,
}

#[derive(Default)]
pub(crate) struct Observer {
    /// In their holder's order.
    pools: Vec<Observed>,
    next_sample: Option<Instant>,
    last_tick: Option<Instant>,
    leaks: Leaks,
    next_search: Option<Instant>,
}

impl Observer {
    pub(crate) fn observe(&mut self, pools: &(impl Inspectable + ?Sized), now: Instant) {
        let begins_sample = self.next_sample <= Some(now);
        if begins_sample {
            // The time of a pause is left out.
            let on_time = self.next_sample.map(|it| it + SAMPLE_TIME).filter(|&it| it > now);
            self.next_sample = on_time.or(Some(now + SAMPLE_TIME));
        }
        let mut index = 0;
        pools.__for_each(&mut |pool| {
            let facts = pool.facts();
            match self.pools[index..].iter().position(|it| it.facts.id == facts.id) {
                Some(0) => {}
                Some(further) => self.pools.swap(index, index + further),
                None => self.pools.insert(
                    index,
                    Observed { facts, history: History::new(), reader: Reader::default() },
                ),
            }
            let observed = &mut self.pools[index];
            if facts.clock != observed.facts.clock {
                self.last_tick = Some(now);
            }
            observed.history.note(&facts, begins_sample);
            observed.facts = facts;
            index += 1;
        });
        self.pools.truncate(index);
    }

    pub(crate) fn state(
        &mut self,
        pools: &(impl Inspectable + ?Sized),
        query: Query,
        now: Instant,
    ) -> State {
        let mut page = None;
        if let Some(wanted) = self.pools.get_mut(query.pool) {
            pools.__for_each(&mut |pool| {
                if pool.facts().id == wanted.facts.id {
                    page = Some(wanted.reader.page(pool, query.first_slot));
                }
            });
        }
        State {
            pools: self.pools.iter().map(Observed::state).collect(),
            page,
            leaks: self.leaks(pools, query.older_than),
            seconds_still: self.last_tick.map(|it| (now - it).as_secs_f64()),
            config: pool_core::__private::suggested_config(pools),
        }
    }

    fn leaks(&mut self, pools: &(impl Inspectable + ?Sized), older_than: Duration) -> Leaks {
        let began = Instant::now();
        if self.next_search <= Some(began) {
            let lines =
                pools.__leaks(older_than).into_iter().take(MOST_LEAKS).map(|it| LeakingLine {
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

impl Observed {
    fn state(&self) -> PoolState {
        let (facts, stats) = (&self.facts, self.facts.row.stats);
        let samples: Vec<_> = self.history.samples.iter().copied().collect();
        PoolState {
            name: facts.row.name(),
            type_name: facts.row.type_name,
            is_tracing: facts.is_tracing,
            settings: settings_of(facts),
            live: stats.live,
            idle: stats.idle,
            waiting: stats.waiting,
            peak: stats.peak_live,
            spawned: stats.spawned,
            misses: stats.misses,
            rejected: stats.rejected,
            evicted: facts.evicted,
            warnings: warnings::of(facts, &samples),
            samples,
        }
    }
}

fn settings_of(facts: &PoolFacts) -> Vec<String> {
    let settings = [
        Some(format!("prewarm = {}", facts.prewarm)),
        facts.max_live.map(|it| format!("max_live = {it}")),
        facts.max_idle.map(|it| format!("max_idle = {it}")),
        (facts.when_full == WhenFull::RecycleOldest).then(|| "when_full = recycle_oldest".into()),
        facts.lifetime.map(|it| format!("lifetime = {}", it.as_secs_f64())),
        facts.is_watched.then(|| "watched".into()),
        facts.is_manual.then(|| "manual".into()),
        facts.is_in_place.then(|| "in_place".into()),
    ];
    settings.into_iter().flatten().collect()
}
