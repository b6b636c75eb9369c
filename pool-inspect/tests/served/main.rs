//! The inspector, through its socket. `tests/browser` tries the page itself.

mod clients;
mod contents;
mod objects;
mod sizes;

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

fn answer_while(address: &str, path: &str, mut frame: impl FnMut()) -> Value {
    loop {
        let response = thread::scope(|scope| {
            let page = scope.spawn(|| get(address, path));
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

fn answer(inspector: &mut Inspector, pools: &mut impl Host, path: &str) -> Value {
    answer_while(&address_of(inspector), path, || inspector.frame(pools))
}

fn state(inspector: &mut Inspector, pools: &mut impl Host, query: &str) -> Value {
    answer(inspector, pools, &format!("/state?{query}"))
}

/// Switches tracing `on` or `off` as the page does, and plays until the game has done so.
fn switch_tracing(inspector: &mut Inspector, pools: &mut impl Host, position: &str) {
    let headers = "Host: localhost\r\nOrigin: http://localhost\r\n\r\n";
    send(&address_of(inspector), &format!("POST /trace/{position} HTTP/1.1\r\n{headers}"));
    state(inspector, pools, "");
}

/// The value of one `key` in each object of a `list`.
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|it| &it[key]).collect()
}
