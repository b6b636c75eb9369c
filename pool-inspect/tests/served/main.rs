//! The inspector, through its socket. `tests/browser` tries the page itself.

mod clients;
mod contents;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use pool_core::Host;
use pool_inspect::Inspector;
use serde_json::Value;

fn serve() -> Inspector {
    Inspector::serve("127.0.0.1:0").unwrap()
}

fn address_of(inspector: &Inspector) -> String {
    inspector.url().replace("http://", "")
}

fn send(address: &str, request: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut response).unwrap();
    response
}

fn get(address: &str, path: &str) -> String {
    send(address, &format!("GET {path} HTTP/1.1\r\nHost: {address}\r\n\r\n"))
}

fn state_while(address: &str, query: &str, mut frame: impl FnMut()) -> Value {
    loop {
        let response = thread::scope(|scope| {
            let page = scope.spawn(|| get(address, &format!("/state?{query}")));
            while !page.is_finished() {
                frame();
                thread::sleep(Duration::from_millis(1));
            }
            page.join().unwrap()
        });
        // A busy machine can make the game seem paused.
        match serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap() {
            Value::Null => continue,
            state => return state,
        }
    }
}

fn state(inspector: &mut Inspector, pools: &mut impl Host, query: &str) -> Value {
    state_while(&address_of(inspector), query, || inspector.frame(pools))
}
