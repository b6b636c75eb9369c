//! What is wrong with a pool, in words.

use pool_core::__private::PoolFacts;
use serde::Serialize;

use crate::history::{SAMPLE_TIME, Sample};

/// A pool that fills up for less than these ten seconds is only starting.
const SAMPLES_TO_GROW: usize = 20;

#[derive(Serialize)]
pub(crate) struct Warning {
    title: &'static str,
    text: String,
    /// Whether the pool may be meant to do this.
    is_mild: bool,
}

pub(crate) fn of(facts: &PoolFacts, samples: &[Sample]) -> Vec<Warning> {
    [only_grows, is_undrained, rejects, allocates, evicts]
        .iter()
        .filter_map(|it| it(facts, samples))
        .collect()
}

fn warn(title: &'static str, text: String) -> Option<Warning> {
    Some(Warning { title, text, is_mild: false })
}

fn total(samples: &[Sample], count: fn(&Sample) -> u64) -> Option<u64> {
    Some(samples.iter().map(count).sum()).filter(|&it| it > 0)
}

/// Its lowest count rises from each quarter of the time to the next, and ends above all of the first's.
fn only_grows(facts: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let quarter = Some(samples.len()).filter(|&it| it >= SAMPLES_TO_GROW)? / 4;
    let lows: Vec<_> = samples
        .rchunks_exact(quarter)
        .filter_map(|it| it.iter().map(|it| it.least_live).min())
        .collect();
    let rises = lows.is_sorted_by(|later, earlier| later > earlier);
    (rises && samples[..quarter].iter().all(|it| it.live < lows[0])).then_some(())?;
    let (first, live, time) =
        (samples[0].least_live, facts.row.stats.live, SAMPLE_TIME * samples.len() as u32);
    warn(
        "only grows",
        format!(
            "From {first} live to {live} in {time:.0?}. Leaks shows the line that spawns them."
        ),
    )
}

fn is_undrained(facts: &PoolFacts, _: &[Sample]) -> Option<Warning> {
    let waiting = facts.row.is_undrained.then_some(facts.row.stats.waiting)?;
    warn(
        "is not drained",
        format!(
            "{waiting} released objects wait. Call `drain_released` every frame, or remove `watched`."
        ),
    )
}

fn rejects(facts: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let rejected = total(samples, |it| it.rejected)?;
    match facts.max_live.filter(|&limit| facts.row.stats.peak_live >= limit) {
        Some(limit) => warn(
            "is full",
            format!(
                "{rejected} spawns were rejected in the last minute. Release objects sooner, or raise `max_live` from {limit}."
            ),
        ),
        None => warn(
            "rejects spawns",
            format!(
                "{rejected} in the last minute. A prefab is at its own `max_live` or is gone, or there is no idle object and no factory."
            ),
        ),
    }
}

fn allocates(facts: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let (misses, suggested) = (total(samples, |it| it.misses)?, facts.row.suggested_prewarm);
    let mend = if suggested > facts.prewarm {
        format!("Raise `prewarm` from {} to {suggested}: the suggested config does.", facts.prewarm)
    } else {
        "Prewarm before play begins, or raise `max_idle` or its prefabs' own `prewarm`.".into()
    };
    warn(
        "allocates in play",
        format!("{misses} spawns had to build an object in the last minute. {mend}"),
    )
}

fn evicts(_: &PoolFacts, samples: &[Sample]) -> Option<Warning> {
    let evicted = total(samples, |it| it.evicted)?;
    let text = format!(
        "{evicted} objects made way for newer ones in the last minute. If that shows, raise `max_live`."
    );
    Some(Warning { title: "is full, and recycles", text, is_mild: true })
}

#[cfg(test)]
mod tests {
    use pool_core::bounds::Inspectable;
    use pool_core::{Poolable, Registry};

    use super::*;

    #[derive(Poolable)]
    struct Decal;

    fn seems_to_leak(samples: usize, live: fn(usize) -> usize) -> bool {
        let (mut pools, mut warning) = (Registry::new(), None);
        pools.register::<Decal>();
        let sample = |at| Sample { live: live(at), least_live: live(at), ..Sample::default() };
        let samples: Vec<_> = (0..samples).map(sample).collect();
        pools.__for_each(&mut |pool| warning = only_grows(&pool.facts(), &samples));
        warning.is_some()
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
