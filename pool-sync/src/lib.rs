//! Keeps the pools of a game's clients in step with those of its server. It does no I/O, so any
//! transport can carry its packets.
//!
//! ```
//! use pool_core::{Poolable, Registry};
//! use pool_sync::{Client, Peer, Server};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Poolable, Clone, Serialize, Deserialize)]
//! struct Ship { position: [f32; 2] }
//!
//! let (mut pools, mut server, mut peer) = (Registry::new(), Server::<Ship>::new(), Peer::new());
//! let ship = pools.spawn::<Ship>(|ship| ship.position = [3.0, 4.0]);
//! let mut packet = Vec::new();
//! server.capture(&pools)?;
//! server.write(&mut peer, &mut packet);
//!
//! let (mut mirror, mut client) = (Registry::new(), Client::<Ship>::new());
//! client.apply(&packet, &mut mirror)?;
//! assert_eq!(mirror[ship].position, [3.0, 4.0]);
//! peer.acknowledge(client.ack());
//! # Ok::<(), pool_sync::SyncError>(())
//! ```
//!
//! | You want | Use |
//! |---|---|
//! | To send pools | A [`Server`], and a [`Peer`] for each connection |
//! | To receive them | A [`Client`] |
//! | To know why two copies of a game have drifted apart | [`differences`] |
//!
//! # What it leaves out
//!
//! A client gets the server's objects as they were at one tick. Predicting the player's own moves,
//! and interpolating between ticks, are up to the game. Encryption, authentication and splitting a
//! packet into datagrams are up to the transport.

#![warn(missing_debug_implementations)]

mod client;
mod differences;
mod error;
mod history;
mod packet;
mod peer;
mod schema;
mod server;
mod sorter;
mod state;
mod words;

#[doc(inline)]
pub use pool_core::__private::sync_set::SyncSet;

pub use crate::client::{Client, Event};
pub use crate::differences::{Difference, differences};
pub use crate::error::SyncError;
pub use crate::peer::{Ack, Peer};
pub use crate::server::Server;
