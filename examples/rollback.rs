//! Rollback netcode. Each peer guesses the other's input, and when the real one arrives late, it
//! restores a snapshot and replays. Both end in the same state, down to the bits of the handles.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use pool_core::{Pool, Poolable, Snapshot};

const FRAME: Duration = Duration::from_millis(20);
const FRAMES: usize = 600;

/// The fixed tag makes the peers' handles agree.
#[derive(Poolable, Clone, Hash)]
#[pool(tag = 1, max_live = 24, when_full = recycle_oldest, lifetime = 0.8)]
struct Drone {
    position: i32,
    speed: i32,
    leader: DroneHandle,
}

/// Whether each player launches a drone.
type Inputs = [bool; 2];

fn simulate(drones: &mut Pool<Drone>, inputs: Inputs) {
    for (launches, side) in inputs.into_iter().zip([-1, 1]) {
        if launches {
            let leader = drones.handles().last().copied().unwrap_or_default();
            let escorted = drones.get(leader).map_or(0, |leader| leader.position.abs() % 3);
            drones.spawn(|it| {
                *it = Drone { position: 100 * side, speed: -side * (4 + escorted), leader }
            });
        }
    }
    drones.retain(|_, drone| {
        drone.position += drone.speed;
        drone.position != 0
    });
    drones.tick(FRAME);
}

fn checksum(drones: &Pool<Drone>) -> u64 {
    let mut hasher = DefaultHasher::new();
    drones
        .iter()
        .for_each(|(handle, drone)| (handle, drone, drones.time_left(handle)).hash(&mut hasher));
    hasher.finish()
}

struct Peer {
    player: usize,
    drones: Pool<Drone>,
    /// The frames that rest on a guess, oldest first: the state before each, and its inputs.
    unconfirmed: VecDeque<(Snapshot<Drone>, Inputs)>,
    rollbacks: usize,
}

impl Peer {
    fn new(player: usize) -> Self {
        Self { player, drones: Pool::new(), unconfirmed: VecDeque::new(), rollbacks: 0 }
    }

    /// Plays a frame, guessing that the other player does nothing.
    fn advance(&mut self, launches: bool) {
        let inputs = [0, 1].map(|player| player == self.player && launches);
        self.unconfirmed.push_back((self.drones.snapshot(), inputs));
        simulate(&mut self.drones, inputs);
    }

    /// Takes the other player's input for the oldest unconfirmed frame.
    fn receive(&mut self, launches: bool) {
        let (before, mut inputs) = self.unconfirmed.pop_front().expect("that frame was played");
        if launches {
            self.rollbacks += 1;
            inputs[1 - self.player] = true;
            self.drones.restore(&before).expect("it is this pool's own snapshot");
            simulate(&mut self.drones, inputs);
            for (before, inputs) in &mut self.unconfirmed {
                *before = self.drones.snapshot();
                simulate(&mut self.drones, *inputs);
            }
        }
    }
}

fn script() -> Vec<Inputs> {
    let mut random = fastrand::Rng::with_seed(5);
    (0..FRAMES).map(|_| [random.f32() < 0.4, random.f32() < 0.3]).collect()
}

/// Plays a match in which each peer hears from the other so many frames late.
fn play(delays: [usize; 2]) -> [Peer; 2] {
    let script = script();
    [0, 1].map(|player| {
        let mut peer = Peer::new(player);
        for now in 0..FRAMES + delays[player] {
            if let Some(inputs) = script.get(now) {
                peer.advance(inputs[player]);
            }
            if let Some(sent) = now.checked_sub(delays[player]) {
                peer.receive(script[sent][1 - player]);
            }
        }
        peer
    })
}

fn main() {
    for Peer { player, drones, rollbacks, .. } in play([3, 8]) {
        println!("peer {player}: {rollbacks} rollbacks, checksum {:016x}", checksum(&drones));
    }
}

#[test]
fn both_peers_end_as_a_game_with_no_lag_does() {
    let mut offline = Pool::new();
    script().into_iter().for_each(|inputs| simulate(&mut offline, inputs));
    assert!(!offline.is_empty());
    for peer in play([3, 8]) {
        assert!(peer.rollbacks > 100);
        assert_eq!(checksum(&peer.drones), checksum(&offline));
    }
}
