//! Copying the counts, settings and history of every pool.

use std::time::Duration;

use pool_core::__private::{PoolFacts, PrefabFacts};
use serde_json::Value;

use crate::history::Sample;
use crate::json;
use crate::task::{Frame, Progress, Task};

const PREFABS_PER_STEP: usize = 64;

pub(crate) struct PoolState {
    pub(crate) facts: PoolFacts,
    /// The prefabs that have live objects, settings or trouble. A game may have thousands of
    /// others.
    pub(crate) prefabs: Vec<PrefabFacts>,
    /// The history, oldest first.
    pub(crate) samples: Vec<Sample>,
    /// The number of the newest sample.
    pub(crate) last_sample: u64,
    /// For how long the game has played on since this pool's clock last moved.
    pub(crate) clock_lag: Duration,
}

#[derive(Default)]
pub(crate) struct Overview {
    /// The type of the pool whose prefabs the page shows. With `None`, it is the first pool.
    pub(crate) chosen: Option<String>,
    /// The number of the oldest sample that the page needs. It already has the earlier ones.
    pub(crate) first_sample: u64,
    /// The digest of the suggested sizes that the page already has.
    pub(crate) known_sizes: Option<String>,
    pub(crate) pools: Vec<PoolState>,
    /// How long ago a pool was last ticked, if any ever was.
    pub(crate) still_for: Option<Duration>,
    progress: Progress,
}

impl Overview {
    pub(crate) fn new(
        chosen: Option<String>,
        first_sample: u64,
        known_sizes: Option<String>,
    ) -> Self {
        Self { chosen, first_sample, known_sizes, ..Self::default() }
    }
}

impl Task for Overview {
    fn advance(&mut self, frame: &mut Frame<'_>) -> bool {
        self.still_for = frame.observer.last_tick.map(|it| it.elapsed());
        self.progress.advance(frame, |pool, observer, first_prefab| {
            let id = pool.id();
            if first_prefab == 0 {
                let last_sample = observer.sample_number;
                let observed = observer.find(id)?;
                self.pools.push(PoolState {
                    facts: pool.facts(),
                    prefabs: Vec::new(),
                    samples: observed.history.samples.iter().copied().collect(),
                    last_sample,
                    clock_lag: observed.clock_lag,
                });
            }
            let end = pool.prefab_count().min(first_prefab + PREFABS_PER_STEP);
            let prefabs = (first_prefab..end).filter_map(|index| pool.prefab(index));
            let state = self.pools.iter_mut().rfind(|it| it.facts.counts.id == id)?;
            state.prefabs.extend(prefabs.filter(is_notable));
            (end < pool.prefab_count()).then_some(end)
        })
    }

    fn into_json(self: Box<Self>) -> Value {
        json::of(&self)
    }
}

fn is_notable(prefab: &PrefabFacts) -> bool {
    prefab.live > 0 || prefab.misses > 0 || prefab.prewarm > 0 || prefab.max_live.is_some()
}

pub(crate) fn prefab_name(prefab: &PrefabFacts) -> &str {
    prefab.name.as_deref().unwrap_or("(unnamed)")
}
