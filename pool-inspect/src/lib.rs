//! Watch a running game's [`pool_core`] pools in a browser: how full they are, what is in them, and
//! which line leaks. The game serves the page itself, so it suits any engine, and a server with no
//! screen.
//!
//! ```
//! use pool_core::Registry;
//! use pool_inspect::Inspector;
//!
//! let mut pools = Registry::new();
//! let mut inspector = Inspector::serve("127.0.0.1:0")?;
//! println!("the pools are at {}", inspector.url());
//! for _frame in 0..60 {
//!     pools.tick_secs(1.0 / 60.0);
//!     inspector.frame(&mut pools);
//! }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The page shows an object's fields if its type lists `Debug` in `#[pool(implements(..))]`. The
//! only thing that the page can change is whether the pools [trace](pool_core::RegistryOf::trace).

#![warn(missing_debug_implementations)]

mod history;
mod http;
mod json;
mod link;
mod objects;
mod routes;
mod server;
mod state;
mod warnings;

use std::time::{Duration, Instant};
use std::{fmt, io};

use pool_core::Host;

use crate::link::GameEnd;
use crate::server::Server;
use crate::state::Observer;

/// The shortest time between two looks at the pools. In the frames between them, `frame` only reads
/// the clock, however many pages are open.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// Serves the page, on threads of its own, until it is dropped.
pub struct Inspector {
    link: GameEnd,
    server: Server,
    observer: Observer,
    next_look: Instant,
}

impl Inspector {
    /// Listens at an `address` such as `127.0.0.1:7878` or `localhost:7878`. Port 0 takes any free
    /// port. With a fixed port, though, an open page reconnects when the game restarts.
    ///
    /// # Errors
    ///
    /// If the address is malformed or is not a loopback address, or if its port is taken. The
    /// message names the address.
    pub fn serve(address: impl fmt::Display) -> io::Result<Self> {
        let (link, page_end) = link::new();
        let server = Server::start(&address.to_string(), page_end)?;
        Ok(Self { link, server, observer: Observer::default(), next_look: Instant::now() })
    }

    /// The URL to open in a browser, such as `http://127.0.0.1:7878`.
    #[must_use]
    pub fn url(&self) -> String {
        format!("http://{}", self.server.address)
    }

    /// Records the pools' counts, and answers an open page. Call it once a frame, with a registry
    /// or any [`Host`]. It never waits for the network.
    ///
    /// It looks at the pools up to 20 times a second. The chart can miss a spike that falls between
    /// two looks, unless the spike is a new peak. With no page open, a look is O(pools), and
    /// allocates only when it finds a new pool.
    ///
    /// An open page asks for the counts and 25 objects twice a second. While the pools trace, an
    /// answer may also search for leaks, which is O(live). The searches are spaced out to take at
    /// most 2% of the game's time.
    pub fn frame(&mut self, pools: &mut (impl Host + ?Sized)) {
        let now = Instant::now();
        if now < self.next_look {
            return;
        }
        if let Some(is_on) = self.link.take_switch() {
            pools.trace(is_on);
        }
        self.observer.observe(pools, now);
        if let Some(question) = self.link.next_question(now) {
            let state = self.observer.state(pools, question.query, now);
            question.answer(state);
        }
        self.next_look = Instant::now() + BETWEEN_LOOKS;
    }

    /// Like [`frame`](Self::frame), for [the singleton](pool_core::global). It locks each pool in
    /// turn.
    ///
    /// # Panics
    ///
    /// If this thread holds one of the singleton's pools.
    pub fn frame_global(&mut self) {
        self.frame(&mut pool_core::__private::singleton());
    }
}

impl fmt::Debug for Inspector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Inspector").field(&self.server.address).finish()
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/inspector.md")]
mod manual {}
