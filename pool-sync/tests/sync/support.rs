//! Types and helpers that many tests share.

use std::collections::BTreeMap;

use pool_core::{Host, Poolable, Registry};
use pool_sync::{Client, Peer, Server, SyncError, SyncSet};
use serde::{Deserialize, Serialize};

#[derive(Poolable, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dot {
    pub(crate) at: f32,
    pub(crate) secret: u32,
}

/// Both ends of one connection.
pub(crate) struct Link<S> {
    pub(crate) server: Server<S>,
    pub(crate) peer: Peer,
    pub(crate) client: Client<S>,
    pub(crate) mirror: Registry,
}

impl<S: SyncSet> Link<S> {
    pub(crate) fn new() -> Self {
        Self {
            server: Server::new(),
            peer: Peer::new(),
            client: Client::new(),
            mirror: Registry::new(),
        }
    }

    pub(crate) fn write(&mut self, pools: &impl Host) -> Vec<u8> {
        let mut packet = vec![1, 2, 3];
        self.server.capture(pools).unwrap();
        self.server.write(&mut self.peer, &mut packet);
        packet
    }

    pub(crate) fn apply(&mut self, packet: &[u8]) -> Result<bool, SyncError> {
        self.client.apply(packet, &mut self.mirror)
    }

    /// Sends one tick over a perfect link, and returns the packet.
    pub(crate) fn tick(&mut self, pools: &impl Host) -> Vec<u8> {
        let packet = self.write(pools);
        assert_eq!(self.apply(&packet), Ok(true));
        self.peer.acknowledge(self.client.ack());
        packet
    }
}

/// Each object in `postcard`, which keeps every bit of a float, by its handle's bits.
pub(crate) fn contents<T: Poolable + Serialize>(pools: &impl Host) -> BTreeMap<u64, Vec<u8>> {
    let objects = pools.get_pool::<T>().into_iter().flatten();
    objects.map(|(handle, it)| (handle.to_bits(), postcard::to_allocvec(it).unwrap())).collect()
}

pub(crate) fn dots(count: usize) -> Registry {
    let mut pools = Registry::with_tag(1);
    pools.spawn_many::<Dot>(count, |index, dot| dot.at = index as f32);
    pools
}

#[track_caller]
pub(crate) fn assert_says(message: impl ToString, phrases: &[&str]) {
    let message = message.to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{phrases:?} in {message:?}");
}
