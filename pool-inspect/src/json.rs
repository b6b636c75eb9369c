//! Converting an overview of the pools to the JSON that the page reads.

use std::cmp::Reverse;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use pool_core::__private::PoolFacts;
use pool_core::WhenFull;
use serde_json::{Value, json};

use crate::history::newest;
use crate::overview::{Overview, PoolState, prefab_name};
use crate::{sizing, warnings};

const MOST_PREFABS: usize = 100;

pub(crate) fn of(overview: &Overview) -> Value {
    let pools = &overview.pools;
    let is_chosen = |it: &&PoolState| {
        overview.chosen.as_ref().is_none_or(|name| name == it.facts.row.type_name)
    };
    // The sizes include whole files, so they are sent only if the page's copy is out of date.
    let sizes = sizing::suggest(pools);
    let digest = format!("{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&sizes));
    json!({
        "pools": pools.iter().map(|it| pool(it, overview.first_sample)).collect::<Value>(),
        "prefabs": pools.iter().find(is_chosen).map(prefabs),
        "seconds_still": overview.still_for.map(|it| it.as_secs_f64()),
        "sizes": (overview.known_sizes.as_ref() != Some(&digest)).then_some(sizes),
        "sizes_digest": digest,
    })
}

fn pool(pool: &PoolState, first_sample: u64) -> Value {
    let (facts, stats) = (&pool.facts, pool.facts.row.stats);
    let new_samples = (pool.last_sample + 1).saturating_sub(first_sample) as usize;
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
        "evicted": facts.counts.evicted,
        "warnings": warnings::of(pool),
        "samples": newest(&pool.samples, new_samples),
        "last_sample": pool.last_sample,
        "sample_count": pool.samples.len(),
    })
}

/// The table of a pool's prefabs. If there are too many, it keeps those that miss most.
fn prefabs(pool: &PoolState) -> Value {
    let mut prefabs: Vec<_> = pool.prefabs.iter().collect();
    if prefabs.len() > MOST_PREFABS {
        prefabs.sort_by_key(|it| Reverse(it.misses));
    }
    let rows = prefabs.iter().take(MOST_PREFABS).map(|it| {
        json!({
            "name": prefab_name(it),
            "live": it.live,
            "max_live": it.max_live,
            "prewarm": it.prewarm,
            "misses": it.misses,
            "rejected": it.rejected,
        })
    });
    json!({
        "pool": pool.facts.row.type_name,
        "rows": rows.collect::<Value>(),
        "left_out": prefabs.len().saturating_sub(MOST_PREFABS),
    })
}

/// The pool's settings, written as they would be in `#[pool(..)]`.
fn settings_of(facts: &PoolFacts) -> Vec<String> {
    let own = facts.settings;
    let settings = [
        Some(format!("prewarm = {}", own.prewarm)),
        own.max_live.map(|it| format!("max_live = {it}")),
        own.max_idle.map(|it| format!("max_idle = {it}")),
        (own.when_full == WhenFull::RecycleOldest).then(|| "when_full = recycle_oldest".into()),
        own.lifetime.map(|it| format!("lifetime = {}", it.as_secs_f64())),
        own.watched.then(|| "watched".into()),
        own.manual.then(|| "manual".into()),
        facts.is_in_place.then(|| "in_place".into()),
    ];
    settings.into_iter().flatten().collect()
}
