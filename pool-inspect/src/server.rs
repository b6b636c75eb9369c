//! The listener, and a thread for each client.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::link::PageEnd;
use crate::{http, routes};

/// The limit on open connections. A further client disconnects the oldest, so that stuck clients
/// never keep a new one waiting.
const MOST_CLIENTS: usize = 32;

pub(crate) struct Server {
    pub(crate) address: SocketAddr,
    is_ending: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Server {
    pub(crate) fn start(typed: &str, link: PageEnd) -> io::Result<Self> {
        let listener = bind(typed).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("the inspector cannot listen at `{typed}`: {error}"),
            )
        })?;
        let (address, is_ending) = (listener.local_addr()?, Arc::new(AtomicBool::new(false)));
        let ends = Arc::clone(&is_ending);
        let listening = named_thread().spawn(move || listen(&listener, &link, &ends))?;
        Ok(Self { address, is_ending, listening: Some(listening) })
    }
}

/// Stops the server, and frees the port before it returns.
impl Drop for Server {
    fn drop(&mut self) {
        self.is_ending.store(true, SeqCst);
        // The listener is blocked until a client arrives, so connect to wake it.
        if TcpStream::connect_timeout(&self.address, Duration::from_secs(1)).is_ok() {
            _ = self.listening.take().map(JoinHandle::join);
        }
    }
}

fn bind(typed: &str) -> io::Result<TcpListener> {
    let refuse = |why| io::Error::new(ErrorKind::InvalidInput, why);
    let address: SocketAddr =
        (typed.trim().to_lowercase().replacen("localhost:", "127.0.0.1:", 1).parse())
            .map_err(|_| refuse("write a loopback address and a port, as in `127.0.0.1:7878`"))?;
    if !address.ip().is_loopback() {
        return Err(refuse(
            "that is not a loopback address; use `127.0.0.1`, and an SSH tunnel to reach it from another machine",
        ));
    }
    TcpListener::bind(address).map_err(|error| match error.kind() {
        kind @ ErrorKind::AddrInUse => {
            io::Error::new(kind, "that port is taken; choose another, or 0 for any that is free")
        }
        _ => error,
    })
}

fn named_thread() -> thread::Builder {
    thread::Builder::new().name("pool-inspect".into())
}

fn listen(listener: &TcpListener, link: &PageEnd, is_ending: &AtomicBool) {
    let mut clients = VecDeque::new();
    for stream in listener.incoming().take_while(|_| !is_ending.load(SeqCst)) {
        let Ok(stream) = stream.map(Arc::new) else {
            // Pause before trying again. If the process is out of file descriptors, accepting would
            // fail again at once.
            thread::sleep(Duration::from_millis(100));
            continue;
        };
        clients.retain(|it: &Weak<_>| it.strong_count() > 0);
        clients.push_back(Arc::downgrade(&stream));
        clients.drain(..clients.len().saturating_sub(MOST_CLIENTS)).for_each(cut_off);
        let link = link.clone();
        _ = named_thread().spawn(move || http::serve(&stream, |it| routes::respond(it, &link)));
    }
    clients.into_iter().for_each(cut_off);
}

fn cut_off(client: Weak<TcpStream>) {
    _ = client.upgrade().map(|stream| stream.shutdown(Shutdown::Both));
}
