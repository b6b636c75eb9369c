//! Timing contestants in interleaved rounds.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// A name, and a closure that plays a script and returns a checksum.
pub(crate) type Contestant<'a, S> = (&'static str, Box<dyn FnMut(&S) -> u64 + 'a>);

const WARM_UP_ROUNDS: usize = 2;
const LEAST_ROUNDS: usize = 9;
const TIME_PER_RACE: Duration = Duration::from_millis(1200);

/// Every contestant's time in every round, in nanoseconds for one unit of work.
pub(crate) struct Times(Vec<(&'static str, Vec<f64>)>);

/// Each round gives a new script of `units` units of work to all, starting with a different one.
pub(crate) fn race<S>(
    units: usize,
    mut next_script: impl FnMut() -> S,
    mut contestants: Vec<Contestant<'_, S>>,
) -> Times {
    let mut times: Vec<_> = contestants.iter().map(|(name, _)| (*name, Vec::new())).collect();
    let race_began = Instant::now();
    let mut round = 0;
    while round < WARM_UP_ROUNDS + LEAST_ROUNDS || race_began.elapsed() < TIME_PER_RACE {
        let script = next_script();
        let mut agreed = None;
        for turn in 0..contestants.len() {
            let index = (round + turn) % contestants.len();
            let (name, play) = &mut contestants[index];
            let began = Instant::now();
            let checksum = play(black_box(&script));
            let took = began.elapsed();
            assert_eq!(checksum, *agreed.get_or_insert(checksum), "{name} got another result");
            if round >= WARM_UP_ROUNDS {
                times[index].1.push(took.as_nanos() as f64 / units as f64);
            }
        }
        round += 1;
    }
    Times(times)
}

impl Times {
    /// Each contestant's median time.
    pub(crate) fn medians(&self) -> Vec<(&'static str, f64)> {
        self.0.iter().map(|(name, times)| (*name, percentile(times.clone(), 0.5))).collect()
    }

    /// For each other contestant, the median over the rounds of its time divided by this one's.
    pub(crate) fn ratios(&self, contestant: usize) -> Vec<(&'static str, f64)> {
        let mut peers: Vec<_> = self.0.iter().collect();
        let (_, ours) = peers.remove(contestant);
        let ratio =
            |theirs: &[f64]| percentile(theirs.iter().zip(ours).map(|(a, b)| a / b).collect(), 0.5);
        peers.iter().map(|(name, times)| (*name, ratio(times))).collect()
    }
}

pub(crate) fn percentile(mut values: Vec<f64>, fraction: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * fraction).round() as usize]
}
