//! A client that mirrors its server's ships under the server's own handles, over a link that loses
//! and reorders messages. It needs no map of ids, and a ship's `target` works as it came.

use fastrand::Rng;
use pool_core::{Pool, Poolable, SpawnError};

#[derive(Poolable, Clone, Debug, PartialEq)]
#[pool(in_place, tag = 1, max_live = 32)]
struct Ship {
    #[reset = 100]
    hull: u32,
    target: ShipHandle,
}

/// The whole of a ship, or that it is gone.
type Message = (ShipHandle, Option<Ship>);

struct Server {
    ships: Pool<Ship>,
    random: Rng,
}

impl Server {
    fn step(&mut self) -> Vec<Message> {
        let target = self.random.choice(self.ships.iter()).map(|(handle, _)| handle);
        _ = self.ships.try_spawn(|ship| ship.target = target.unwrap_or_default());

        let mut messages = Vec::new();
        self.ships.retain(|handle, ship| {
            ship.hull = ship.hull.saturating_sub(self.random.u32(..10));
            messages.push((handle, (ship.hull > 0).then(|| ship.clone())));
            ship.hull > 0
        });
        messages
    }
}

#[derive(Default)]
struct Client {
    ships: Pool<Ship>,
    late_messages: u32,
}

impl Client {
    fn receive(&mut self, (handle, ship): Message) {
        match (ship, self.ships.get_mut(handle)) {
            (None, _) => _ = self.ships.release(handle),
            (Some(ship), Some(known)) => *known = ship,
            // If the news of the slot's last ship was lost, this evicts that.
            (Some(ship), None) => match self.ships.insert_at(handle, ship).map_err(Into::into) {
                Ok(()) => {}
                Err(SpawnError::StaleHandle) => self.late_messages += 1,
                Err(error) => eprintln!("{error}"),
            },
        }
    }
}

/// The link is bad for this many frames, and then delivers one whole.
fn play(frames: u32) -> (Server, Client) {
    let mut server = Server { ships: Pool::new(), random: Rng::with_seed(1) };
    let (mut client, mut link, mut in_flight) = (Client::default(), Rng::with_seed(2), Vec::new());
    for _ in 0..frames {
        in_flight.extend(server.step().into_iter().filter(|_| link.f32() > 0.2));
        link.shuffle(&mut in_flight);
        in_flight.drain(in_flight.len() / 2..).for_each(|message| client.receive(message));
    }
    server.step().into_iter().for_each(|message| client.receive(message));
    (server, client)
}

fn main() {
    let (server, client) = play(600);
    let mirrored = server.ships.iter().filter(|&(it, ship)| client.ships.get(it) == Some(ship));
    println!("{} of the server's {} ships are mirrored", mirrored.count(), server.ships.len());
    println!("{} messages came after their ship had gone", client.late_messages);
}

#[test]
fn the_client_has_every_ship_under_the_servers_handle() {
    let (server, client) = play(600);
    assert!(server.ships.len() > 10 && client.late_messages > 100);
    assert!(server.ships.iter().all(|(handle, ship)| client.ships.get(handle) == Some(ship)));
}
