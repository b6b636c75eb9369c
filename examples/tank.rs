//! A tank's shells fly for a set time. However one goes back, by timer or by impact, it leaves a
//! burst, because the pool is watched.

use std::time::Duration;

use pool_core::{Poolable, Registry};

/// In seconds, as an engine gives it.
const STEP: f32 = 0.1;
const MAGAZINE: usize = 4;
const WALL: f32 = 100.0;

/// When the magazine runs dry more shells are made, and `max_idle` drops them on their return.
#[derive(Poolable)]
#[pool(watched, prewarm = MAGAZINE, max_idle = MAGAZINE, lifetime = 2.0)]
struct Shell {
    distance: f32,
    speed: f32,
}

#[derive(Poolable)]
#[pool(lifetime = 5.0)]
struct Burst {
    distance: f32,
}

fn step(range: &mut Registry) {
    range.pool::<Shell>().retain(|_, shell| {
        shell.distance = WALL.min(shell.distance + shell.speed * STEP);
        shell.distance < WALL
    });
    range.tick_secs(STEP);
    range.drain_released::<Shell>(|shell, range| {
        range.spawn::<Burst>(|burst| burst.distance = shell.distance);
    });
}

/// Fires a shell at each speed, waits for all to land, and returns where the bursts are.
fn volley(range: &mut Registry, speeds: &[f32]) -> Vec<f32> {
    range.pool::<Burst>().release_all();
    for &speed in speeds {
        range.spawn::<Shell>(|shell| shell.speed = speed);
    }
    while !range.pool::<Shell>().is_empty() {
        step(range);
    }
    range.iter::<Burst>().map(|(_, burst)| burst.distance.round()).collect()
}

fn main() {
    let mut range = Registry::new();
    let speeds = [10.0, 20.0, 30.0, 40.0, 80.0, 200.0];
    println!("with a 2 s fuse, bursts at {:?}", volley(&mut range, &speeds));
    range.pool::<Shell>().set_lifetime(Some(Duration::from_secs(1)));
    println!("with a 1 s fuse, bursts at {:?}", volley(&mut range, &speeds));
    println!("{}", range.report());
}

#[test]
fn every_shell_leaves_a_burst_and_the_fuse_can_change() {
    let mut range = Registry::new();
    assert_eq!(volley(&mut range, &[10.0, 80.0]), [WALL, 20.0]);
    range.pool::<Shell>().set_lifetime(Some(Duration::from_secs(1)));
    assert_eq!(volley(&mut range, &[10.0, 80.0]), [10.0, 80.0]);
}

#[test]
fn a_dry_magazine_grows_and_the_surplus_is_dropped() {
    let mut range = Registry::new();
    assert_eq!(volley(&mut range, &[10.0; 7]).len(), 7);
    let stats = range.pool::<Shell>().stats();
    assert_eq!((stats.misses, stats.dropped, stats.idle), (3, 3, MAGAZINE));
}
