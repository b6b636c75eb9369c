//! The warnings that the page shows for a pool.

use std::time::Duration;

use pool_core::RebuiltField;
use serde::Serialize;

use crate::history::{SAMPLE_TIME, Sample, newest, total};
use crate::overview::{PoolState, prefab_name};
use crate::sizing::{self, Size};

/// How many samples (ten seconds' worth) a full pool must release nothing for, to count as stuck.
const SAMPLES_TO_STICK: usize = 20;
/// How many samples (thirty seconds' worth) growth must last to count as a leak. Shorter growth may
/// be just a level filling up.
const SAMPLES_TO_GROW: usize = 60;
/// How long a pool's clock must stand still before the pool counts as not ticked.
const TIME_TO_STOP: Duration = Duration::from_secs(3);
const MOST_NAMES: usize = 4;

#[derive(Serialize)]
pub(crate) struct Warning {
    title: &'static str,
    text: String,
    /// Whether this behaviour may be intended. The page shows it as a note and not as a warning.
    is_mild: bool,
}

pub(crate) fn of(pool: &PoolState) -> Vec<Warning> {
    [only_grows, is_undrained, is_not_ticked, rejects, allocates, evicts, limits_a_prefab]
        .iter()
        .filter_map(|it| it(pool))
        .chain(pool.facts.rebuilt_fields.iter().map(loses_memory))
        .collect()
}

fn warn(title: &'static str, text: String) -> Option<Warning> {
    Some(Warning { title, text, is_mild: false })
}

/// The number of events in the last minute, if there were any.
fn recent(pool: &PoolState, count: fn(&Sample) -> u64) -> Option<u64> {
    Some(total(&pool.samples, count)).filter(|&it| it > 0)
}

/// Joins the first few `items`, and says how many more there are.
fn some_of(items: &[String]) -> String {
    match items.split_at_checked(MOST_NAMES) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

fn how_to_find_a_leak(pool: &PoolState) -> &'static str {
    if pool.facts.is_tracing {
        "If that is a leak, Leaks has the line of each object that was spawned while tracing. A \
         larger pool would only fill up again."
    } else {
        "If that is a leak, trace the spawns to find its line. Tracing sees only later spawns, so \
         for a pool that is already full, call `trace(true)` when the game starts."
    }
}

/// Warns if the live count keeps growing. The history is cut into quarters, and the lowest count
/// must rise from each quarter to the next. The last quarter's lowest count must also be above
/// every count in the first.
fn only_grows(pool: &PoolState) -> Option<Warning> {
    let samples = &pool.samples;
    let quarter = Some(samples.len()).filter(|&it| it >= SAMPLES_TO_GROW)? / 4;
    let lows: Vec<_> = samples
        .rchunks_exact(quarter)
        .filter_map(|it| it.iter().map(|it| it.least_live).min())
        .collect();
    let rises = lows.is_sorted_by(|later, earlier| later > earlier);
    (rises && samples[..quarter].iter().all(|it| it.live < lows[0])).then_some(())?;
    let (first, live) = (samples[0].least_live, pool.facts.row.stats.live);
    let (time, advice) = (SAMPLE_TIME * samples.len() as u32, how_to_find_a_leak(pool));
    warn("only grows", format!("From {first} live to {live} in {time:.0?}. {advice}"))
}

fn is_undrained(pool: &PoolState) -> Option<Warning> {
    let waiting = pool.facts.row.is_undrained.then_some(pool.facts.row.stats.waiting)?;
    warn(
        "is not drained",
        format!(
            "Released objects pile up: {waiting} so far. Call `drain_released` every frame, or \
             remove `watched`."
        ),
    )
}

/// Warns about timers that do not run. A pool that has been ticked before may be paused on purpose,
/// so its warning is mild.
fn is_not_ticked(pool: &PoolState) -> Option<Warning> {
    let facts = &pool.facts;
    (facts.has_timers && facts.row.stats.live > 0 && pool.clock_lag >= TIME_TO_STOP).then(|| {
        let text = "Its timers do not run, so no object expires. Call `tick` every frame.".into();
        Warning { title: "is not ticked", text, is_mild: !facts.counts.clock.is_zero() }
    })
}

fn rejects(pool: &PoolState) -> Option<Warning> {
    let rejected = recent(pool, |it| it.rejected.saturating_sub(it.rejected_by_prefabs))?;
    let is_stuck = pool.samples.len() >= SAMPLES_TO_STICK
        && total(newest(&pool.samples, SAMPLES_TO_STICK), |it| it.released) == 0;
    let (stats, max_live) = (pool.facts.row.stats, pool.facts.settings.max_live);
    let (title, fix) = match max_live.filter(|&limit| stats.peak_live >= limit) {
        Some(limit) if is_stuck && stats.live >= limit => {
            ("is full, and nothing leaves it", how_to_find_a_leak(pool).into())
        }
        Some(limit) => {
            ("is full", format!("Release objects sooner, or raise `max_live` from {limit}."))
        }
        None => (
            "rejects spawns",
            "A prefab is gone or cannot get its children, or there is no idle object and no factory."
                .into(),
        ),
    };
    warn(title, format!("Spawns rejected in the last minute: {rejected}. {fix}"))
}

fn allocates(pool: &PoolState) -> Option<Warning> {
    let misses = recent(pool, |it| it.misses)?;
    let sizes = sizing::of(pool);
    let missers = sizes.iter().filter(|it| it.misses > 0);
    let names: Vec<_> = missers
        .map(|it| match it.prefab {
            Some(prefab) => format!("{} by `{}`", it.misses, prefab_name(prefab)),
            None => format!("{} by plain spawns", it.misses),
        })
        .collect();
    let culprits = if sizes.iter().any(|it| it.prefab.is_some() && it.misses > 0) {
        format!(" In the whole run: {}.", some_of(&names))
    } else {
        String::new()
    };
    let fix = if pool.facts.row.is_undrained {
        "No `prewarm` is enough until the pool is drained."
    } else if sizes.iter().any(Size::is_raised) {
        "Suggested sizes has the `prewarm` that avoids them."
    } else {
        "Prewarm before play begins, or raise `max_idle`."
    };
    warn(
        "allocates in play",
        format!("Spawns that had to build an object in the last minute: {misses}.{culprits} {fix}"),
    )
}

fn evicts(pool: &PoolState) -> Option<Warning> {
    let evicted = recent(pool, |it| it.evicted)?;
    let text = format!(
        "Objects that made way for newer ones in the last minute: {evicted}. If players can see \
         them vanish, raise `max_live`."
    );
    Some(Warning { title: "is full, and recycles", text, is_mild: true })
}

/// Names the prefabs that have rejected spawns. The warning is mild, because a prefab's `max_live`
/// is usually a rule of the game, such as one boss at a time.
fn limits_a_prefab(pool: &PoolState) -> Option<Warning> {
    let rejected = recent(pool, |it| it.rejected_by_prefabs)?;
    let limits: Vec<_> = (pool.prefabs.iter().filter(|it| it.rejected > 0))
        .filter_map(|it| Some(format!("`{}` has `max_live = {}`", prefab_name(it), it.max_live?)))
        .collect();
    let text = format!("{}. Spawns rejected in the last minute: {rejected}.", some_of(&limits));
    (!limits.is_empty()).then_some(Warning {
        title: "has a prefab at its limit",
        text,
        is_mild: true,
    })
}

/// Warns about a field that is rebuilt at each release. The warning is mild, because a field that
/// needs a drop may have no memory to lose.
fn loses_memory(field: &RebuiltField) -> Warning {
    Warning { title: "has a field that is rebuilt", text: format!("{field}."), is_mild: true }
}

#[cfg(test)]
mod tests {
    use pool_core::__private::for_each_pool;
    use pool_core::{Poolable, Registry};

    use super::*;

    #[derive(Poolable)]
    #[pool(max_live = 1)]
    struct Decal;

    fn titles(samples: impl Iterator<Item = Sample>) -> Vec<&'static str> {
        let (mut pools, mut facts) = (Registry::new(), None);
        pools.spawn::<Decal>(|_| {});
        for_each_pool(&pools, &mut |pool| facts = Some(pool.facts()));
        let pool = PoolState {
            facts: facts.unwrap(),
            prefabs: Vec::new(),
            samples: samples.collect(),
            last_sample: 0,
            clock_lag: Duration::ZERO,
        };
        of(&pool).iter().map(|it| it.title).collect()
    }

    fn seems_to_leak(samples: usize, live: fn(usize) -> usize) -> bool {
        titles((0..samples).map(live).map(|live| Sample {
            live,
            least_live: live,
            ..Sample::default()
        })) == ["only grows"]
    }

    #[test]
    fn a_leak_that_has_filled_its_pool_is_told_from_a_busy_pool() {
        let sample = |at| Sample { rejected: 1, released: u64::from(at == 0), ..Sample::default() };
        assert_eq!(
            [20, 21].map(|count| titles((0..count).map(sample))),
            [["is full"], ["is full, and nothing leaves it"]]
        );
    }

    #[test]
    fn a_slow_or_noisy_leak_only_grows() {
        assert!(seems_to_leak(60, |at| at));
        assert!(seems_to_leak(120, |at| at / 20));
        assert!(seems_to_leak(120, |at| at + at % 7 * 10));
    }

    #[test]
    fn starting_up_and_coming_and_going_do_not() {
        assert!(!seems_to_leak(59, |at| at));
        // A game whose levels fill up for ten seconds is healthy at every moment.
        assert!((1..=120).all(|samples| !seems_to_leak(samples, |at| at % 20)));
        assert!(!seems_to_leak(80, |at| at.min(8)));
        assert!(!seems_to_leak(120, |at| at % 50));
        assert!(!seems_to_leak(120, |at| at / 30 + at % 7 * 10));
    }
}
