//! A server and a client in two processes, which keep 14,700 objects in step over UDP with `renet`.
//! The link between them loses one datagram in twenty. Start reading at `server.rs` and
//! `client.rs`.

mod arena;
mod client;
mod connection;
mod lossy_link;
mod server;

use std::error::Error;
use std::net::{SocketAddr, UdpSocket};
use std::process::{self, ExitCode};
use std::time::Duration;

use clap::{Command, arg, value_parser};

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> ExitCode {
    let address =
        arg!([ADDRESS]).value_parser(value_parser!(SocketAddr)).default_value("127.0.0.1:5757");
    let seconds = arg!(--seconds <N> "How long the client stays").value_parser(value_parser!(u64));
    let given = Command::new("sync")
        .about("With no command, it starts a server, and a client in a second process")
        .arg(seconds.default_value("60").global(true))
        .subcommand(
            Command::new("server").about("Runs the arena until it is stopped").arg(&address),
        )
        .subcommand(Command::new("client").about("Joins a server").arg(&address))
        .get_matches();

    let seconds: u64 = *given.get_one("seconds").expect("it has a default");
    let outcome = match given.subcommand() {
        None => run_both(seconds),
        Some((role, given)) => {
            let address: SocketAddr = *given.get_one("ADDRESS").expect("it has a default");
            match role {
                "server" => run_server(address),
                _ => client::run(address, Duration::from_secs(seconds)),
            }
        }
    };
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run_server(address: SocketAddr) -> Outcome {
    let socket =
        UdpSocket::bind(address).map_err(|error| format!("cannot listen on {address}: {error}"))?;
    println!("The server is listening on {address}.");
    server::run(socket, || true)
}

fn run_both(seconds: u64) -> Outcome {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let mut client = process::Command::new(std::env::current_exe()?)
        .args(["client", &socket.local_addr()?.to_string(), "--seconds", &seconds.to_string()])
        .spawn()?;
    server::run(socket, || matches!(client.try_wait(), Ok(None)))?;
    if client.wait()?.success() { Ok(()) } else { Err("the client failed".into()) }
}

#[test]
fn a_tick_of_the_arena_takes_few_bytes_and_gives_the_client_every_object() {
    use pool_sync::{Client, Peer, Server};

    for (lag, most_bytes) in [(1, 7000), (6, 21_000)] {
        let (mut arena, mut mirror) = (arena::Arena::new(1), arena::Pools::default());
        let (mut server, mut peer) = (Server::<arena::Shared>::new(), Peer::new());
        let (mut client, mut packet, mut acks) =
            (Client::<arena::Shared>::new(), Vec::new(), Vec::new());
        for tick in 0..16usize {
            arena.step();
            tick.checked_sub(lag).into_iter().for_each(|sent| peer.acknowledge(acks[sent]));
            server.capture(&arena.pools).unwrap();
            server.write(&mut peer, &mut packet);
            assert_eq!(client.apply(&packet, &mut mirror), Ok(true));
            acks.push(client.ack());
            assert!(
                tick <= lag || packet.len() <= most_bytes,
                "{} bytes in tick {tick}",
                packet.len()
            );
        }
        assert_eq!(connection::digest(&mirror), connection::digest(&arena.pools));
    }
}
