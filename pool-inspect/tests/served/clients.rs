//! Addresses, and clients that misbehave.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use pool_core::{Poolable, Registry};
use pool_inspect::Inspector;

use crate::{address_of, get, send, serve, state};

#[derive(Poolable)]
#[pool(prewarm = 1)]
struct Bullet;

#[test]
fn a_bad_address_or_a_taken_port_is_named_and_a_dropped_inspector_frees_its_own() {
    let first = serve();
    let taken = address_of(&first);
    for (address, kind, fix) in [
        (&*taken, ErrorKind::AddrInUse, "choose another"),
        ("0.0.0.0:0", ErrorKind::InvalidInput, "not a loopback address"),
        ("7878", ErrorKind::InvalidInput, "as in `127.0.0.1:7878`"),
        ("127.0.0.1:99999", ErrorKind::InvalidInput, "as in `127.0.0.1:7878`"),
    ] {
        let error = Inspector::serve(address).unwrap_err();
        let message = error.to_string();
        assert!(
            error.kind() == kind && message.contains(address) && message.contains(fix),
            "{message}"
        );
    }
    assert!(get(&taken, "/").contains("<title>Pools"));
    drop(first);
    let again = Inspector::serve(taken.replace("127.0.0.1", "localhost")).unwrap();
    assert_eq!(address_of(&again), taken);
}

#[test]
fn a_request_that_is_malformed_oversized_or_for_another_host_is_refused() {
    let inspector = serve();
    let with = |headers: &str| format!("GET / HTTP/1.1\r\n{headers}\r\n");
    for (request, status) in [
        (with("Host: localhost:9\r\n"), "200"),
        (with("host: [::1]\r\n"), "200"),
        (with("Host: localhost.example:80\r\n"), "403"),
        (with("Host: 127.0.0.1.example\r\n"), "403"),
        (with("Host: localhost\r\nHost: game.example\r\n"), "403"),
        (with(""), "403"),
        (with(&format!("Host: localhost\r\nCookie: {}\r\n", "a".repeat(100_000))), "431"),
        (with(&"Host: localhost\r\n".repeat(200)), "431"),
        ("\0\0\0 hello\r\n\r\n".into(), "400"),
        ("GET /../Cargo.toml HTTP/1.1\r\nHost: localhost\r\n\r\n".into(), "404"),
    ] {
        assert_eq!(&send(&address_of(&inspector), &request)[9..12], status, "{request:.60}");
    }
}

#[test]
fn head_gets_the_headers_of_get_and_no_body() {
    let inspector = serve();
    let address = address_of(&inspector);
    for path in ["/", "/main.js", "/nothing"] {
        let head = send(&address, &format!("HEAD {path} HTTP/1.1\r\nHost: {address}\r\n\r\n"));
        assert_eq!(Some(&*head), get(&address, path).split_inclusive("\r\n\r\n").next());
    }
}

#[test]
fn only_its_own_page_can_switch_tracing() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.register::<Bullet>();
    for (line, origin, traces) in [
        ("POST /trace/on", "", false),
        ("POST /trace/on", "Origin: http://localhost:2\r\n", false),
        ("GET /trace/on", "Origin: http://localhost:1\r\n", false),
        ("POST /trace/on", "Origin: http://localhost:1\r\n", true),
        ("POST /trace/off", "Origin: null\r\n", true),
        ("POST /trace/off", "Origin: http://localhost:1\r\n", false),
    ] {
        send(
            &address_of(&inspector),
            &format!("{line} HTTP/1.1\r\nHost: localhost:1\r\n{origin}\r\n"),
        );
        assert_eq!(
            state(&mut inspector, &mut pools, "")["pools"][0]["is_tracing"],
            traces,
            "{line} {origin}"
        );
    }
}

#[test]
fn stuck_clients_cost_the_game_nothing_and_make_way_for_a_new_one() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.register::<Bullet>();
    inspector.frame(&mut pools);
    let mut stuck: Vec<_> =
        (0..100).map(|_| TcpStream::connect(address_of(&inspector)).unwrap()).collect();
    stuck.iter_mut().step_by(2).for_each(|it| _ = it.write(b"GET /state HTTP/1.1\r\nHo"));

    let frames = allocation_counter::measure(|| {
        for _ in 0..40 {
            thread::sleep(Duration::from_millis(16));
            inspector.frame(&mut pools);
        }
    });
    assert_eq!(frames.count_total, 0);
    assert_eq!(state(&mut inspector, &mut pools, "")["pools"][0]["name"], "Bullet");
    stuck[1].set_nonblocking(true).unwrap();
    assert_eq!(stuck[1].read(&mut [0]).ok(), Some(0), "the oldest have been cut off");
}

#[test]
fn a_game_that_plays_no_frames_is_paused_until_it_does() {
    let mut inspector = serve();
    assert!(get(&address_of(&inspector), "/state").ends_with("\r\n\r\nnull"));
    assert_eq!(state(&mut inspector, &mut Registry::new(), "")["pools"], serde_json::json!([]));
}
