//! What an open page costs the shooter. Two games play in real time, frame for frame, and one has
//! an inspector that is asked what its page asks.

mod game;
mod objects;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use pool_inspect::Inspector;

use crate::game::{FRAME, FRAMES_PER_LEVEL, Game};

fn get(address: &str, path: &str) -> std::io::Result<String> {
    let (mut stream, mut response) = (TcpStream::connect(address)?, String::new());
    stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())?;
    stream.read_to_string(&mut response)?;
    Ok(response)
}

fn ask(address: &str) -> std::io::Result<bool> {
    get(address, "/state")?;
    get(address, "/leaks?older=10")?;
    Ok(get(address, "/objects")?.contains("Bullet {"))
}

/// The time with no inspector, divided by the time with one.
fn ratio(traces: bool) -> f64 {
    let mut inspector = Inspector::serve("127.0.0.1:0").expect("a port is free");
    let address = inspector.url().replace("http://", "");
    let page = thread::spawn(move || {
        let answers = std::iter::from_fn(|| ask(&address).ok());
        answers.inspect(|_| thread::sleep(Duration::from_millis(500))).filter(|&it| it).count()
    });

    let (mut games, mut times) = ([7, 7].map(Game::new), [Duration::ZERO; 2]);
    games.iter_mut().for_each(|game| game.pools.prewarm());
    games[1].pools.trace(traces);
    for turn in 0..4 * FRAMES_PER_LEVEL as usize {
        thread::sleep(FRAME / 2);
        let (game, began) = (&mut games[turn % 2], Instant::now());
        game.step(game.autopilot());
        if turn % 2 == 1 {
            inspector.frame(&mut game.pools);
        }
        times[turn % 2] += began.elapsed();
    }
    drop(inspector);
    assert!(page.join().expect("the page does not panic") > 30, "the page was not answered");
    times[0].div_duration_f64(times[1])
}

fn main() {
    println!("| The shooter, with the inspector's page open | {:.2} |", ratio(false));
    println!("| The same, while it traces and looks for leaks | {:.2} |", ratio(true));
}
