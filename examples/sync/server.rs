//! The server: it plays the arena, and sends each client a packet in each tick.

use std::collections::HashMap;
use std::net::UdpSocket;
use std::time::{Duration, Instant};

use pool_sync::{Peer, Server};
use renet::{ClientId, RenetServer};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use crate::Outcome;
use crate::arena::{Arena, Shared};
use crate::connection::{self, PROTOCOL, RELIABLE, UNRELIABLE};

/// An unreliable packet is lost if any of its datagrams is. One of this size has 25 of them, so it
/// gets through a link that loses 5% about one time in four. A joiner's first packet would almost
/// never get through.
const LARGEST_UNRELIABLE: usize = 30_000;

/// How long to wait for the ack of a large packet. The client may have refused that packet.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Player {
    peer: Peer,
    /// When a large packet was sent, if that was the last one. Until it arrives, every other packet
    /// would be as large.
    large_packet_sent: Option<Instant>,
}

pub(crate) fn run(socket: UdpSocket, mut goes_on: impl FnMut() -> bool) -> Outcome {
    let config = ServerConfig {
        current_time: connection::now(),
        max_clients: 8,
        protocol_id: PROTOCOL,
        public_addresses: vec![socket.local_addr()?],
        // Anyone who can reach the socket may join. A real game gives out connect tokens.
        authentication: ServerAuthentication::Unsecure,
    };
    let mut transport = NetcodeServerTransport::new(config, socket)?;
    let mut network = RenetServer::new(connection::config());
    let (mut arena, mut server) = (Arena::new(1), Server::<Shared>::new());
    let (mut players, mut packet, mut last_tick) =
        (HashMap::<ClientId, Player>::new(), Vec::new(), Instant::now());

    while goes_on() {
        let passed = connection::wait_for_tick(&mut last_tick);
        network.update(passed);
        transport.update(passed, &mut network)?;
        // A client that reconnects must get a new peer, so any news of a client ends its old one.
        while let Some(event) = network.get_event() {
            let (renet::ServerEvent::ClientConnected { client_id }
            | renet::ServerEvent::ClientDisconnected { client_id, .. }) = event;
            players.remove(&client_id);
        }

        arena.step();
        server.capture(&arena.pools)?;
        let digest = connection::digest(&arena.pools).to_le_bytes();

        for id in network.clients_id() {
            let player = players.entry(id).or_default();
            while let Some(message) = network.receive_message(id, UNRELIABLE) {
                postcard::from_bytes(&message)
                    .into_iter()
                    .for_each(|ack| player.peer.acknowledge(ack));
            }
            let is_waiting = player.large_packet_sent.is_some_and(|sent| sent.elapsed() < PATIENCE);
            if is_waiting && player.peer.in_flight() > 0 {
                continue;
            }
            server.write(&mut player.peer, &mut packet);
            let is_large = packet.len() > LARGEST_UNRELIABLE;
            player.large_packet_sent = is_large.then(Instant::now);
            let channel = if is_large { RELIABLE } else { UNRELIABLE };
            network.send_message(id, channel, [&digest, &packet[..]].concat());
        }
        transport.send_packets(&mut network);
    }
    Ok(())
}
