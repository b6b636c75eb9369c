//! The `prewarm` that would spare the next run its misses, and the files that set it.

use std::collections::BTreeMap;

use pool_core::__private::PrefabFacts;
use pool_core::{PoolConfig, RegistryConfig};
use serde::Serialize;
use serde_json::{Value, json};

use crate::history::{newest, total};
use crate::overview::{PoolState, prefab_name};

/// A peak counts as still rising until it has stood for this many samples (thirty seconds' worth).
const SAMPLES_TO_SETTLE: usize = 60;
/// The limit on the rows of the page's table. The files have no limit.
const MOST_ROWS: usize = 200;

/// The size of one prefab, or of a pool's plain objects.
pub(crate) struct Size<'a> {
    pub(crate) prefab: Option<&'a PrefabFacts>,
    pub(crate) misses: u64,
    pub(crate) prewarm: usize,
    /// The `prewarm` to suggest. It is never lower than the current one, because a game in progress
    /// may not have reached its peak yet.
    pub(crate) next: usize,
    peak: usize,
    /// The highest `prewarm` that `max_live` allows.
    limit: usize,
}

/// The sizes of a pool's plain objects and of its prefabs. Each that has outgrown its `prewarm`
/// gets its peak plus a quarter, as far as the limits allow.
pub(crate) fn of(pool: &PoolState) -> Vec<Size<'_>> {
    let size = |prefab, misses, prewarm, peak, limit| Size {
        prefab,
        misses,
        prewarm,
        next: prewarm,
        peak,
        limit,
    };
    let facts = &pool.facts;
    let prefab_misses = pool.prefabs.iter().map(|it| it.misses).sum();
    let mut sizes = vec![size(
        None,
        facts.row.stats.misses.saturating_sub(prefab_misses),
        facts.settings.prewarm,
        facts.row.suggested_prewarm,
        facts.most_prewarm,
    )];
    let prefabs = pool.prefabs.iter();
    sizes.extend(
        prefabs.map(|it| size(Some(it), it.misses, it.prewarm, it.most_needed, it.most_prewarm)),
    );

    // They all share one `max_idle`, so every peak is covered before any gets its extra quarter.
    let mut room = facts.room_to_prewarm;
    for quarters in [4, 5] {
        for size in sizes.iter_mut().filter(|it| it.peak > it.prewarm) {
            let wanted = (size.peak * quarters / 4).min(size.limit);
            let added = wanted.saturating_sub(size.next).min(room);
            size.next += added;
            room -= added;
        }
    }
    sizes
}

/// Everything that the page shows under "Suggested sizes".
#[derive(Default, Hash, Serialize)]
pub(crate) struct Suggestion {
    /// The sizes that should be raised, or that have missed.
    rows: Vec<Row>,
    rows_left_out: usize,
    /// The names of the pools whose peak has risen lately.
    rising: Vec<String>,
    /// A config that can replace the game's own, so it repeats the settings that have changed since
    /// the pools were built.
    config: String,
    /// A patch for the prefab files. It repeats every `prewarm` that is above zero, so that it can
    /// replace an earlier patch.
    patch: String,
}

#[derive(Hash, Serialize)]
struct Row {
    pool: String,
    prefab: Option<String>,
    misses: u64,
    prewarm: usize,
    next: usize,
    place: Place,
}

/// Where the game sets a `prewarm`.
#[derive(Clone, Copy, PartialEq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    Config,
    Patch,
    Code,
}

impl Size<'_> {
    fn place(&self) -> Place {
        match self.prefab {
            None => Place::Config,
            Some(prefab) if prefab.is_from_file => Place::Patch,
            Some(_) => Place::Code,
        }
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.next > self.prewarm
    }
}

pub(crate) fn suggest(pools: &[PoolState]) -> Suggestion {
    let mut suggestion = Suggestion::default();
    let mut config = RegistryConfig::new();
    let mut patch = BTreeMap::<String, BTreeMap<&str, Value>>::new();
    for (pool, label) in pools.iter().zip(labels(pools)) {
        let (sizes, mut changes) = (of(pool), pool.facts.changes.clone());
        for size in &sizes {
            match (size.place(), size.prefab) {
                (Place::Config, _) if size.is_raised() => changes.prewarm = Some(size.next),
                (Place::Patch, Some(prefab)) if size.next > 0 => {
                    let settings = json!({ "pool": { "prewarm": size.next } });
                    patch.entry(label.clone()).or_default().insert(prefab_name(prefab), settings);
                }
                _ => {}
            }
        }
        let notable = sizes.iter().filter(|it| it.is_raised() || it.misses > 0);
        suggestion.rows.extend(notable.map(|it| Row {
            pool: label.clone(),
            prefab: it.prefab.map(|it| prefab_name(it).into()),
            misses: it.misses,
            prewarm: it.prewarm,
            next: it.next,
            place: it.place(),
        }));
        if is_rising(pool, &sizes) {
            suggestion.rising.push(label.clone());
        }
        if changes != PoolConfig::new() {
            config.pools.insert(label, changes);
        }
    }
    suggestion.config = to_toml(&config);
    if suggestion.rows.iter().any(|it| it.place == Place::Patch && it.next > it.prewarm) {
        suggestion.patch = to_toml(&patch);
    }
    suggestion.rows_left_out = suggestion.rows.len().saturating_sub(MOST_ROWS);
    suggestion.rows.truncate(MOST_ROWS);
    suggestion
}

/// Whether the pool may soon outgrow the suggestion. Beyond the `prewarm`, each new peak is a miss.
fn is_rising(pool: &PoolState, sizes: &[Size<'_>]) -> bool {
    // A pool that is not drained misses for ever, so playing longer would not help.
    !pool.facts.row.is_undrained
        && sizes.iter().any(|it| it.is_raised() && it.next < it.limit)
        && total(newest(&pool.samples, SAMPLES_TO_SETTLE), |it| it.misses) > 0
}

/// What a file must call each pool: its name, or its type's full name if two pools share a name.
fn labels(pools: &[PoolState]) -> Vec<String> {
    let names: Vec<_> = pools.iter().map(|it| it.facts.row.name()).collect();
    let label = |(pool, name): (&PoolState, &String)| {
        let is_shared = names.iter().filter(|&other| other == name).count() > 1;
        if is_shared { pool.facts.row.type_name.into() } else { name.clone() }
    };
    pools.iter().zip(&names).map(label).collect()
}

fn to_toml(value: &impl Serialize) -> String {
    toml::to_string(value).unwrap_or_else(|error| format!("# {error}"))
}
