//! A player and a spawner that share no references fire through the global pools.

use std::thread;
use std::time::Duration;

use pool_core::{Pool, Poolable, global};

const STEP: Duration = Duration::from_millis(250);

/// It hides itself after a second. With no limit, the pool grows on demand.
#[derive(Poolable)]
#[pool(prewarm = 4, lifetime = 1.0)]
struct Bullet {
    #[reset = "nobody"]
    owner: &'static str,
}

fn player_fires() {
    Bullet::with_pool(|bullets| bullets.spawn(|bullet| bullet.owner = "player"));
}

fn spawner_fires() {
    // One lock for the whole fan.
    Bullet::pool().spawn_many(3, |_, bullet| bullet.owner = "spawner");
}

fn in_flight(owner: &str) -> usize {
    Bullet::pool().iter().filter(|(_, bullet)| bullet.owner == owner).count()
}

/// Both fire for six steps and then rest. Returns how many bullets each had in flight at each step.
fn play() -> Vec<[usize; 2]> {
    let step = |step| {
        if step < 6 {
            let worker = thread::spawn(spawner_fires);
            player_fires();
            worker.join().expect("the spawner does not panic");
        }
        global::tick(STEP);
        [in_flight("player"), in_flight("spawner")]
    };
    (0..9).map(step).collect()
}

/// Statics are never dropped, so a game that wants its objects dropped takes the pool out.
fn tear_down() -> Pool<Bullet> {
    global::remove().expect("bullets were fired")
}

fn main() {
    for [player, spawner] in play() {
        println!("in flight: {player} of the player's, {spawner} of the spawner's");
    }
    println!("\n{}\n", global::report());
    println!("tearing down drops {} idle bullets", tear_down().stats().idle);
}

#[test]
fn both_fire_through_one_pool_that_grows_and_is_torn_down() {
    assert_eq!(play(), [1, 2, 3, 3, 3, 3, 2, 1, 0].map(|volleys| [volleys, 3 * volleys]));
    let stats = tear_down().stats();
    assert_eq!((stats.spawned, stats.misses, stats.idle), (24, 12, 16));
    assert!(global::report().rows().is_empty());
}
