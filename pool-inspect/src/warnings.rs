//! The warnings that the page shows for a pool.

use pool_core::__private::PoolFacts;
use pool_core::RebuiltField;
use serde::Serialize;

use crate::history::{SAMPLE_TIME, Sample};

/// How many samples (ten seconds' worth) a symptom must last to count as a leak. A shorter one may
/// be just a level starting.
const SAMPLES_TO_LEAK: usize = 20;
const FIND_THE_LEAK: &str = "If that is a leak, look under Leaks for the line that spawned the objects. A larger pool would only fill up again.";

#[derive(Serialize)]
pub(crate) struct Warning {
    title: &'static str,
    text: String,
    /// Whether this behaviour may be intended.
    is_mild: bool,
}

pub(crate) fn of(facts: &PoolFacts, samples: &[Sample]) -> Vec<Warning> {
    [only_grows, is_undrained, rejects, allocates, evicts]
        .iter()
        .filter_map(|it| it(facts, samples))
        .chain(facts.rebuilt_fields.iter().map(loses_memory))
        .collect()
}

fn warn(title: &'static str, text: String) -> Option<Warning> {
    Some(Warning { title, text, is_mild: false })
}

fn total(samples: &[Sample], count: fn(&Sample) -> u64) -> Option<u64> {
    Some(samples.iter().map(count).sum()).filter(|&it| it > 0)
}

/// Warns if the live count keeps growing. The history is cut into quarters, and the lowest count
/// must rise from each quarter to the next. The last quarter's lowest count must also be above
/// every count in the first.
fn only_grows(facts: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let quarter = Some(samples.len()).filter(|&it| it >= SAMPLES_TO_LEAK)? / 4;
    let lows: Vec<_> = samples
        .rchunks_exact(quarter)
        .filter_map(|it| it.iter().map(|it| it.least_live).min())
        .collect();
    let rises = lows.is_sorted_by(|later, earlier| later > earlier);
    (rises && samples[..quarter].iter().all(|it| it.live < lows[0])).then_some(())?;
    let (first, live, time) =
        (samples[0].least_live, facts.row.stats.live, SAMPLE_TIME * samples.len() as u32);
    warn("only grows", format!("From {first} live to {live} in {time:.0?}. {FIND_THE_LEAK}"))
}

fn is_undrained(facts: &PoolFacts, _: &[Sample]) -> Option<Warning> {
    let waiting = facts.row.is_undrained.then_some(facts.row.stats.waiting)?;
    warn(
        "is not drained",
        format!(
            "Released objects pile up: {waiting} so far. Call `drain_released` every frame, or remove `watched`."
        ),
    )
}

fn rejects(facts: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let rejected = total(samples, |it| it.rejected)?;
    let is_stuck = samples
        .rchunks_exact(SAMPLES_TO_LEAK)
        .next()
        .is_some_and(|it| total(it, |it| it.released).is_none());
    let (title, fix) = match facts.max_live.filter(|&limit| facts.row.stats.peak_live >= limit) {
        Some(_) if is_stuck => ("is full, and nothing leaves it", FIND_THE_LEAK.into()),
        Some(limit) => ("is full", format!("Release objects sooner, or raise `max_live` from {limit}.")),
        None => ("rejects spawns", "A prefab is at its own `max_live` or is gone, or there is no idle object and no factory.".into()),
    };
    warn(title, format!("Spawns rejected in the last minute: {rejected}. {fix}"))
}

fn allocates(facts: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let (misses, now, next) = (total(samples, |it| it.misses)?, facts.prewarm, facts.next_prewarm);
    let fix = if next > now {
        format!("The suggested config raises `prewarm` from {now} to {next}.")
    } else {
        "Prewarm before play begins, or raise `max_idle` or its prefabs' own `prewarm`.".into()
    };
    warn(
        "allocates in play",
        format!(
            "Misses, or spawns that had to build an object, in the last minute: {misses}. {fix}"
        ),
    )
}

fn evicts(_: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let evicted = total(samples, |it| it.evicted)?;
    let text = format!(
        "Objects that made way for newer ones in the last minute: {evicted}. If players can see them vanish, raise `max_live`."
    );
    Some(Warning { title: "is full, and recycles", text, is_mild: true })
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
        let (mut pools, samples, mut warnings) =
            (Registry::new(), Vec::from_iter(samples), Vec::new());
        pools.spawn::<Decal>(|_| {});
        for_each_pool(&pools, &mut |pool| warnings = of(&pool.facts(), &samples));
        warnings.iter().map(|it| it.title).collect()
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
        assert!(seems_to_leak(20, |at| at));
        assert!(seems_to_leak(120, |at| at / 20));
        assert!(seems_to_leak(120, |at| at + at % 7 * 10));
    }

    #[test]
    fn starting_up_and_coming_and_going_do_not() {
        assert!(!seems_to_leak(19, |at| at));
        assert!(!seems_to_leak(40, |at| at.min(8)));
        assert!(!seems_to_leak(120, |at| at % 50));
        assert!(!seems_to_leak(120, |at| at / 30 + at % 7 * 10));
    }
}
