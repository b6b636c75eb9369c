//! The client: it applies the packets that arrive, and says once a second how it is doing.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use pool_sync::{Client, Event};
use renet::RenetClient;
use renet_netcode::{ClientAuthentication, NetcodeClientTransport};

use crate::arena::{Pools, Shared};
use crate::connection::{self, PROTOCOL, RELIABLE, UNRELIABLE};
use crate::{Outcome, lossy_link};

const LOSS: f32 = 0.05;

/// What has happened in the current second.
#[derive(Default)]
struct Tally {
    packets: usize,
    bytes: usize,
    appeared: usize,
}

pub(crate) fn run(server: SocketAddr, stay: Duration) -> Outcome {
    let (server_addr, now) = (lossy_link::open(server, LOSS)?, connection::now());
    let client_id = fastrand::u64(..);
    let token = ClientAuthentication::Unsecure {
        protocol_id: PROTOCOL,
        client_id,
        server_addr,
        user_data: None,
    };
    let mut transport = NetcodeClientTransport::new(now, token, UdpSocket::bind("127.0.0.1:0")?)?;
    let mut network = RenetClient::new(connection::config());
    let (mut pools, mut client) = (Pools::default(), Client::<Shared>::new());

    let (began, mut last_tick, mut last_report) = (Instant::now(), Instant::now(), Instant::now());
    let (mut tally, mut last_packet, mut longest_wait) =
        (Tally::default(), None::<Instant>, Duration::ZERO);
    while began.elapsed() < stay {
        let passed = connection::wait_for_tick(&mut last_tick);
        network.update(passed);
        transport.update(passed, &mut network)?;

        while let Some(message) =
            network.receive_message(RELIABLE).or_else(|| network.receive_message(UNRELIABLE))
        {
            let (&digest, packet) = message.split_first_chunk().ok_or("a message has no digest")?;
            if !client.apply(packet, &mut pools)? {
                continue;
            }
            if connection::digest(&pools) != u64::from_le_bytes(digest) {
                return Err("the client is out of step".into());
            }
            match last_packet.replace(Instant::now()) {
                Some(last) => longest_wait = longest_wait.max(last.elapsed()),
                None => println!(
                    "In step after {:.2?}, with a first packet of {} bytes.",
                    began.elapsed(),
                    packet.len()
                ),
            }
            (tally.packets, tally.bytes) = (tally.packets + 1, tally.bytes + packet.len());
            tally.appeared += client.events().filter(|it| matches!(it, Event::Appeared(_))).count();
        }
        if network.is_connected() {
            network.send_message(UNRELIABLE, postcard::to_allocvec(&client.ack())?);
        }
        transport.send_packets(&mut network)?;

        if last_report.elapsed() >= Duration::from_secs(1) && tally.packets > 0 {
            let Tally { packets, bytes, appeared } = std::mem::take(&mut tally);
            let objects = pools.bullets.len() + pools.ships.len() + pools.crates.len();
            println!(
                "{:6} bytes a tick; {packets} packets arrived; {objects} objects, {appeared} new",
                bytes / packets
            );
            last_report = Instant::now();
        }
    }
    transport.disconnect();
    let last = last_packet
        .ok_or_else(|| format!("no packet came from {server}; start the server first"))?;
    println!(
        "Every packet left the client in step. The longest wait was {:.0?}.",
        longest_wait.max(last.elapsed())
    );
    Ok(())
}
