//! The order and the moment of firing, at every scale of time. The model covers the rest.

use std::time::Duration;

use fastrand::Rng;
use pool_core::{Handle, Pool};

use crate::support::{Item, secs};

/// A time below 2 to the power of `bits` nanoseconds, of any size, and often one that came before.
fn any_time(random: &mut Rng, bits: u32) -> Duration {
    let nanos = random.u128(..8) << random.u32(..bits) | random.u128(..2) << random.u32(..bits);
    Duration::from_nanos_u128(nanos.min(Duration::MAX.as_nanos()))
}

#[test]
fn timers_fire_earliest_first_and_ties_in_the_order_set_at_every_scale() {
    for (seed, bits) in [4, 10, 22, 30, 36, 64, 70, 94].into_iter().enumerate() {
        let mut random = Rng::with_seed(seed as u64);
        let mut pool = Pool::<Item>::new();
        // Each timer's remaining time, in the order set.
        let mut expected: Vec<(Duration, Handle<Item>)> = Vec::new();
        for round in 0..600 {
            for _ in 0..random.usize(..12) {
                let handle = match random.choice(pool.handles()) {
                    Some(&handle) if pool.len() > 300 || random.bool() => handle,
                    _ => pool.spawn(|_| {}),
                };
                let delay = any_time(&mut random, bits);
                pool.release_after(handle, delay);
                expected.retain(|&(_, earlier)| earlier != handle);
                expected.push((delay, handle));
            }
            if round % 50 == 49 {
                let saved = postcard::to_allocvec(&pool.snapshot()).unwrap();
                pool.restore(&postcard::from_bytes(&saved).unwrap()).unwrap();
            }

            let dt = any_time(&mut random, bits) / if round % 10 == 0 { 1 } else { 64 };
            let is_due = |left: Duration| left <= dt && left != Duration::MAX;
            let mut due: Vec<_> = expected.extract_if(.., |timer| is_due(timer.0)).collect();
            due.sort_by_key(|&(left, _)| left);
            let mut fired = Vec::new();
            pool.tick_with(dt, |handle, _| fired.push(handle));
            assert!(fired.into_iter().eq(due.into_iter().map(|(_, handle)| handle)), "{bits} bits");

            for (left, handle) in &mut expected {
                *left -= if *left == Duration::MAX { Duration::ZERO } else { dt };
                assert_eq!(pool.time_left(*handle), Some(*left));
            }
        }
        assert!(pool.stats().released > 500, "{bits} bits");
    }
}

#[test]
fn a_timer_outlasts_the_clock_being_set_back() {
    let (half, nanosecond) = (Duration::MAX / 2, Duration::from_nanos(1));
    let mut pool = Pool::<Item>::new();
    for _ in 0..20 {
        let [later, first, second] = [(); 3].map(|()| pool.spawn(|_| {}));
        pool.release_after(later, half + 2 * nanosecond);
        pool.release_after(first, half + nanosecond);
        pool.release_after(second, half + nanosecond);
        assert_eq!((pool.tick(half), pool.time_left(first)), (0, Some(nanosecond)));

        let mut fired = Vec::new();
        pool.tick_with(2 * nanosecond, |handle, _| fired.push(handle));
        assert_eq!(fired, [first, second, later]);
    }
}

#[test]
fn three_seconds_take_181_sixtieths() {
    let mut pool = Pool::<Item>::builder().lifetime(secs(3)).build().unwrap();
    pool.spawn(|_| {});
    assert_eq!((1..200).find(|_| pool.tick(secs(1) / 60) == 1), Some(181));
}

#[test]
fn a_timer_replaces_the_lifetime_of_a_wave_in_a_slot_that_had_none() {
    let mut pool = Pool::<Item>::new();
    pool.spawn_many(8, |_, _| {});
    pool.release_after(pool.handles()[0], secs(1));
    pool.release_all();
    pool.spawn(|_| {});
    pool.release_all();

    pool.set_lifetime(Some(secs(1)));
    pool.spawn_many(8, |_, _| {});
    pool.release_after(pool.handles()[0], secs(2));
    assert_eq!([pool.tick(secs(1)), pool.tick(secs(1))], [7, 1]);
}
