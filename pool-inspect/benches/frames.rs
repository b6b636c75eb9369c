//! The longest time that `Inspector::frame` takes while a page asks about very large pools.

use std::fmt::Debug;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use pool_core::{Poolable, Prefab, Registry};
use pool_inspect::Inspector;

const MILLION: usize = 1_000_000;
const ROUNDS: usize = 9;

#[derive(Poolable, Clone, Debug)]
#[pool(prefab, implements(Debug))]
struct Cloud {
    #[pool(owns)]
    dust: Vec<DustHandle>,
    pixels: Vec<u8>,
}

#[derive(Poolable, Debug)]
#[pool(implements(Debug))]
struct Dust;

/// Sends a request such as `GET /state`, and waits for the answer.
fn send(address: &str, request: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    let headers = "Host: localhost\r\nOrigin: http://localhost\r\n\r\n";
    stream.write_all(format!("{request} HTTP/1.1\r\n{headers}").as_bytes()).unwrap();
    stream.read_to_string(&mut response).unwrap();
    response
}

/// Sends the `requests` several times, and prints the longest frame of a typical round and of all.
fn measure(name: &str, requests: &[&str], fill: impl FnOnce(&mut Registry)) {
    let (mut pools, mut inspector) = (Registry::new(), Inspector::serve("127.0.0.1:0").unwrap());
    fill(&mut pools);
    let address = inspector.url().replace("http://", "");
    let mut longest_frames = [Duration::ZERO; ROUNDS];
    for longest in &mut longest_frames {
        thread::scope(|scope| {
            let page = scope.spawn(|| {
                let last = requests.iter().fold(String::new(), |_, it| send(&address, it));
                assert!(last.contains(r#""run":"#), "the game did not answer");
            });
            while !page.is_finished() {
                thread::sleep(Duration::from_millis(4));
                let began = Instant::now();
                inspector.frame(&mut pools);
                *longest = began.elapsed().max(*longest);
            }
        });
    }
    longest_frames.sort();
    let millis = |index: usize| longest_frames[index].as_secs_f64() * 1000.0;
    println!("| {name} | {:.2} | {:.2} |", millis(ROUNDS / 2), millis(ROUNDS - 1));
}

fn main() {
    println!(
        "| Request | Longest frame of the median round, ms | Of the worst, ms |\n|---|---|---|"
    );
    measure("One live object after a spike of a million", &["GET /objects"], |pools| {
        pools.spawn_many::<Dust>(MILLION, |_, _| {});
        pools.retain::<Dust>(|handle, _| handle.slot() as usize == MILLION - 1);
    });
    measure("An owner of a million children", &["GET /objects"], |pools| {
        let cloud = pools.spawn::<Cloud>(|_| {});
        pools[cloud].dust = (0..MILLION).map(|_| pools.spawn::<Dust>(|_| {})).collect();
    });
    measure("A search for leaks in a million objects", &["GET /leaks"], |pools| {
        pools.trace(true);
        pools.spawn_many::<Dust>(MILLION, |_, _| {});
    });
    let switches = ["POST /trace/on", "GET /state", "POST /trace/off", "GET /state"];
    measure("Switching tracing for a million objects", &switches, |pools| {
        pools.spawn_many::<Dust>(MILLION, |_, _| {});
    });
    measure("The counts of 10,000 prefabs", &["GET /state"], |pools| {
        for index in 0..10_000 {
            let cloud = Cloud { dust: Vec::new(), pixels: Vec::new() };
            let prefab = pools.pool().add_prefab(Prefab::new(cloud).named(index.to_string()));
            pools.spawn_from(prefab.unwrap(), |_| {});
        }
    });
    measure("A `Debug` that goes through a million bytes", &["GET /objects"], |pools| {
        pools.spawn::<Cloud>(|cloud| cloud.pixels.resize(MILLION, 0));
    });
}
