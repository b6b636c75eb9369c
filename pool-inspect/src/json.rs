//! Converting the game's state to the JSON that the page reads.

use pool_core::__private::{PoolFacts, suggested_config};
use pool_core::WhenFull;
use serde_json::{Value, json};

use crate::history::Sample;
use crate::state::State;
use crate::warnings;

pub(crate) fn of(state: State) -> Value {
    let config = toml::to_string(&suggested_config(&state.pools));
    let pools: Value = state
        .pools
        .iter()
        .zip(&state.samples)
        .map(|(facts, samples)| pool(facts, samples))
        .collect();
    json!({
        "pools": pools,
        "page": state.page,
        "leaks": state.leaks,
        "seconds_still": state.still_for.map(|it| it.as_secs_f64()),
        "config": config.unwrap_or_else(|error| format!("# {error}")),
    })
}

fn pool(facts: &PoolFacts, samples: &[Sample]) -> Value {
    let stats = facts.row.stats;
    json!({
        "name": facts.row.name(),
        "type_name": facts.row.type_name,
        "is_tracing": facts.is_tracing,
        "settings": settings_of(facts),
        "live": stats.live,
        "idle": stats.idle,
        "waiting": stats.waiting,
        "peak": stats.peak_live,
        "spawned": stats.spawned,
        "misses": stats.misses,
        "rejected": stats.rejected,
        "evicted": facts.evicted,
        "warnings": warnings::of(facts, samples),
        "samples": samples,
    })
}

/// The pool's settings, written as they would be in `#[pool(..)]`.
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
