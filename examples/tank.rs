//! A tank's shells fly for a set time. However one goes back, by timer or by impact, it leaves a
//! burst, because the release hook makes it.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use pool_core::{Pool, Poolable};

const STEP: Duration = Duration::from_millis(100);
const MAGAZINE: usize = 4;
const WALL: f32 = 100.0;

/// When the magazine runs dry more shells are made, and `max_idle` drops them on their return.
#[derive(Poolable)]
#[pool(prewarm = MAGAZINE, max_idle = MAGAZINE, lifetime = 2.0)]
struct Shell {
    distance: f32,
    speed: f32,
}

#[derive(Poolable)]
#[pool(lifetime = 5.0)]
struct Burst {
    distance: f32,
}

struct Range {
    shells: Pool<Shell>,
    bursts: Pool<Burst>,
    landings: Receiver<f32>,
}

impl Range {
    fn new() -> Self {
        // A hook cannot borrow the other pool, so it sends word.
        let (landed, landings) = mpsc::channel();
        let shells =
            Pool::<Shell>::builder().on_release(move |shell| _ = landed.send(shell.distance));
        Self {
            shells: shells.build().expect("no setting was changed"),
            bursts: Pool::new(),
            landings,
        }
    }

    fn fire(&mut self, speed: f32) {
        self.shells.spawn(|shell| shell.speed = speed);
    }

    fn step(&mut self) {
        self.shells.retain(|_, shell| {
            shell.distance = WALL.min(shell.distance + shell.speed * STEP.as_secs_f32());
            shell.distance < WALL
        });
        self.shells.tick(STEP);
        self.bursts.tick(STEP);
        for distance in self.landings.try_iter() {
            self.bursts.spawn(|burst| burst.distance = distance);
        }
    }

    /// Fires a shell at each speed, waits for all to land, and returns where the bursts are.
    fn volley(&mut self, speeds: &[f32]) -> Vec<f32> {
        self.bursts.release_all();
        speeds.iter().for_each(|&speed| self.fire(speed));
        while !self.shells.is_empty() {
            self.step();
        }
        self.bursts.as_slice().iter().map(|burst| burst.distance.round()).collect()
    }
}

fn main() {
    let mut range = Range::new();
    let speeds = [10.0, 20.0, 30.0, 40.0, 80.0, 200.0];
    println!("with a 2 s fuse, bursts at {:?}", range.volley(&speeds));
    range.shells.set_lifetime(Some(Duration::from_secs(1)));
    println!("with a 1 s fuse, bursts at {:?}", range.volley(&speeds));
    println!("{:#?}", range.shells.stats());
}

#[test]
fn every_shell_leaves_a_burst_and_the_fuse_can_change() {
    let mut range = Range::new();
    assert_eq!(range.volley(&[10.0, 80.0]), [WALL, 20.0]);
    range.shells.set_lifetime(Some(Duration::from_secs(1)));
    assert_eq!(range.volley(&[10.0, 80.0]), [10.0, 80.0]);
}

#[test]
fn a_dry_magazine_grows_and_the_surplus_is_dropped() {
    let mut range = Range::new();
    assert_eq!(range.volley(&[10.0; 7]).len(), 7);
    let stats = range.shells.stats();
    assert_eq!((stats.misses, stats.dropped, stats.idle), (3, 3, MAGAZINE));
}
