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

mod children;
mod fuse;
mod history;
mod http;
mod json;
mod leaks;
mod link;
mod listing;
mod objects;
mod observer;
mod overview;
mod query;
mod routes;
mod server;
mod sizing;
mod task;
mod warnings;

use std::time::{Duration, Instant};
use std::{fmt, io};

use pool_core::__private::{for_each_pool, pause_tracing};
use pool_core::Host;

use crate::link::GameEnd;
use crate::observer::Observer;
use crate::server::Server;
use crate::task::{Budget, Frame};

/// The shortest time between two looks at the pools. In the frames between them, `frame` only reads
/// the clock, unless an answer is unfinished.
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
    /// It works on the questions of open pages for about half a millisecond, however many pages
    /// there are. A longer job, such as a search for leaks in a large pool, goes on in the next
    /// frames. It cannot interrupt an object's `Debug`, so it stops calling one that is slow.
    pub fn frame(&mut self, pools: &mut (impl Host + ?Sized)) {
        let now = Instant::now();
        if now >= self.next_look {
            match self.link.take_switch() {
                Some(true) => pools.trace(true),
                Some(false) => pause_tracing(pools),
                None => {}
            }
            self.observer.observe(&|visit| for_each_pool(pools, visit), now);
            self.link.take_questions();
            self.next_look = Instant::now() + BETWEEN_LOOKS;
        }
        self.link.answer(&mut Frame {
            pools: &|visit| for_each_pool(pools, visit),
            observer: &mut self.observer,
            budget: Budget::starting_at(now),
        });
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
