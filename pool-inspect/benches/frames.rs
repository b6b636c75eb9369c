//! The longest time that `Inspector::frame` takes while a page asks about very large pools.

use std::fmt::Debug;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use pool_core::{Poolable, Prefab, Registry};
use pool_inspect::Inspector;

const MILLION: usize = 1_000_000;
const REQUESTS: usize = 9;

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

fn get(address: &str, path: &str) {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes()).unwrap();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.contains(r#""run":"#), "the game did not answer");
}

/// Makes the request several times, and prints the longest frame of a typical request and of all.
fn measure(name: &str, path: &str, fill: impl FnOnce(&mut Registry)) {
    let (mut pools, mut inspector) = (Registry::new(), Inspector::serve("127.0.0.1:0").unwrap());
    fill(&mut pools);
    let address = inspector.url().replace("http://", "");
    let mut longest_frames = [Duration::ZERO; REQUESTS];
    for longest in &mut longest_frames {
        thread::scope(|scope| {
            let page = scope.spawn(|| get(&address, path));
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
    println!("| {name} | {:.2} | {:.2} |", millis(REQUESTS / 2), millis(REQUESTS - 1));
}

fn main() {
    println!(
        "| Request | Longest frame of the median request, ms | Of the worst, ms |\n|---|---|---|"
    );
    measure("One live object after a spike of a million", "/objects", |pools| {
        pools.spawn_many::<Dust>(MILLION, |_, _| {});
        pools.retain::<Dust>(|handle, _| handle.slot() as usize == MILLION - 1);
    });
    measure("An owner of a million children", "/objects", |pools| {
        let cloud = pools.spawn::<Cloud>(|_| {});
        pools[cloud].dust = (0..MILLION).map(|_| pools.spawn::<Dust>(|_| {})).collect();
    });
    measure("A search for leaks in a million objects", "/leaks", |pools| {
        pools.trace(true);
        pools.spawn_many::<Dust>(MILLION, |_, _| {});
    });
    measure("The counts of 10,000 prefabs", "/state", |pools| {
        for index in 0..10_000 {
            let cloud = Cloud { dust: Vec::new(), pixels: Vec::new() };
            let prefab = pools.pool().add_prefab(Prefab::new(cloud).named(index.to_string()));
            pools.spawn_from(prefab.unwrap(), |_| {});
        }
    });
    measure("A `Debug` that goes through a million bytes", "/objects", |pools| {
        pools.spawn::<Cloud>(|cloud| cloud.pixels.resize(MILLION, 0));
    });
}
