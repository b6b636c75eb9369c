//! The bytes and the time that `pool-sync` takes, beside other ways to send the same objects.

#[path = "../../examples/sync/arena.rs"]
mod arena;
mod baselines;
mod games;

use std::collections::VecDeque;
use std::time::Instant;

use pool_sync::{Ack, Client, Peer, Server};

use self::arena::Arena;
use self::baselines::{Records, Zstd, changed_fields};
use self::games::{Game, Traffic};

const WARM_UP_TICKS: usize = 15;

/// A server, its peers, and the client of the first peer. Every peer gets that client's acks.
struct Synced<G: Game> {
    server: Server<G::Shared>,
    peers: Vec<Peer>,
    client: Client<G::Shared>,
    mirror: G::Pools,
    packet: Vec<u8>,
    acks: VecDeque<Ack>,
}

impl<G: Game> Synced<G> {
    /// Each ack arrives `lag` ticks after its packet was written.
    fn new(peers: usize, lag: usize) -> Self {
        let (peers, acks) =
            ((0..peers).map(|_| Peer::new()).collect(), vec![Ack::default(); lag].into());
        Self {
            server: Server::new(),
            peers,
            client: Client::new(),
            mirror: Default::default(),
            packet: Vec::new(),
            acks,
        }
    }

    fn send(&mut self, game: &G) {
        let ack = self.acks.pop_front().unwrap();
        self.server.capture(game.pools()).unwrap();
        for peer in &mut self.peers {
            peer.acknowledge(ack);
            self.server.write(peer, &mut self.packet);
        }
    }

    fn receive(&mut self) {
        assert_eq!(self.client.apply(&self.packet, &mut self.mirror), Ok(true));
        self.acks.push_back(self.client.ack());
    }
}

/// The mean bytes in a tick: every object, the changed fields, XOR and zstd, and ours.
fn bytes<G: Game>(mut game: G, lag: usize) -> [usize; 4] {
    const TICKS: usize = 30;
    let (mut synced, mut zstd, mut total) = (Synced::<G>::new(1, lag), Zstd::new(), [0; 4]);
    let mut history = Vec::new();
    for tick in 0..WARM_UP_TICKS + TICKS {
        game.step();
        synced.send(&game);
        synced.receive();
        history.push((G::records(game.pools(), Records::default()), G::fields(game.pools())));
        assert!(
            G::records(&synced.mirror, Records::default()) == history[tick].0,
            "the client is in step"
        );
        if tick >= WARM_UP_TICKS {
            let [(records, fields), (old_records, old_fields)] =
                [&history[tick], &history[tick - lag]];
            let compressed = zstd.compress(records, old_records).len();
            let sizes = [
                records.bytes(),
                changed_fields(fields, old_fields),
                compressed,
                synced.packet.len(),
            ];
            total.iter_mut().zip(sizes).for_each(|(total, size)| *total += size);
        }
    }
    total.map(|total| total / TICKS)
}

fn timed(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// Prints a row of medians. In each tick, both contestants send to every peer, and receive as one
/// client.
fn times(scale: usize, peers: usize) {
    let (mut game, mut synced, mut zstd) =
        (Arena::new(scale), Synced::<Arena>::new(peers, 1), Zstd::new());
    let ([mut sent, mut old_sent, mut received, mut old_received], mut objects) =
        Default::default();
    let (mut laps, mut packet) = (Vec::new(), Vec::new());
    for _ in 0..WARM_UP_TICKS + (600 / scale / peers).max(15) {
        game.step();
        std::mem::swap(&mut sent, &mut old_sent);
        std::mem::swap(&mut received, &mut old_received);
        let ours_out = timed(|| synced.send(&game));
        let theirs_out = timed(|| {
            sent = Arena::records(&game.pools, std::mem::take(&mut sent));
            (0..peers).for_each(|_| zstd.compress(&sent, &old_sent).clone_into(&mut packet));
        });
        let ours_in = timed(|| synced.receive());
        let theirs_in = timed(|| {
            zstd.decompress(&packet, &old_received, &mut received);
            games::load_arena(&received, &mut objects);
        });
        assert!(received == sent, "the baseline is in step");
        laps.push([ours_out, theirs_out / ours_out, ours_in, theirs_in / ours_in]);
    }
    let [out, out_ratio, r#in, in_ratio] = [0, 1, 2, 3].map(|column| {
        let mut column: Vec<_> = laps[WARM_UP_TICKS..].iter().map(|lap| lap[column]).collect();
        column.sort_by(f64::total_cmp);
        column[column.len() / 2]
    });
    let count = game.pools.bullets.len() + game.pools.ships.len() + game.pools.crates.len();
    let [out_each, in_each] =
        [out / peers as f64, r#in].map(|seconds| seconds * 1e9 / count as f64);
    let [out, r#in] = [out, r#in].map(|seconds| seconds * 1e3);
    println!(
        "| {count} | {peers} | {out:.2} ms | {out_each:.0} ns | {out_ratio:.2} | {in:.2} ms | {in_each:.0} ns | {in_ratio:.2} |"
    );
}

fn main() {
    println!(
        "| Bytes in a tick | Every object | Changed fields | XOR and zstd | `pool-sync` |\n|---|--:|--:|--:|--:|"
    );
    for (lag, late) in [(1, "1 tick late"), (6, "6 ticks late")] {
        for (name, sizes) in
            [("The arena", bytes(Arena::new(1), lag)), ("Traffic", bytes(Traffic::new(), lag))]
        {
            println!(
                "| {name}, acknowledged {late} | {} |",
                sizes.map(|size| size.to_string()).join(" | ")
            );
        }
    }
    println!(
        "\nA ratio is the time of postcard, XOR and zstd divided by ours: above 1, pool-sync is faster.\n"
    );
    println!(
        "| Objects | Peers | Capture and write | For each object and peer | Ratio | Apply | For each object | Ratio |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (scale, peers) in [(1, 1), (1, 8), (1, 64), (10, 1)] {
        times(scale, peers);
    }
}
