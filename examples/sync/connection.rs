//! What the server and the client agree on.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant, SystemTime};

use pool_core::Pool;
use renet::{ChannelConfig, ConnectionConfig, SendType};
use serde::Serialize;

use crate::arena::{Pools, TICKS_PER_SECOND};

pub(crate) const PROTOCOL: u64 = 1;
pub(crate) const UNRELIABLE: u8 = 0;
pub(crate) const RELIABLE: u8 = 1;

pub(crate) fn config() -> ConnectionConfig {
    let resend_time = Duration::from_millis(50);
    let channels =
        [(UNRELIABLE, SendType::Unreliable), (RELIABLE, SendType::ReliableOrdered { resend_time })]
            .map(|(channel_id, send_type)| ChannelConfig {
                channel_id,
                max_memory_usage_bytes: 8 << 20,
                send_type,
            });
    ConnectionConfig {
        server_channels_config: channels.to_vec(),
        client_channels_config: channels.to_vec(),
        ..ConnectionConfig::default()
    }
}

/// The time, as `renet_netcode` wants it.
pub(crate) fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Sleeps until a tick has passed since `last`, and returns the time that really has.
pub(crate) fn wait_for_tick(last: &mut Instant) -> Duration {
    std::thread::sleep((Duration::from_secs(1) / TICKS_PER_SECOND).saturating_sub(last.elapsed()));
    std::mem::replace(last, Instant::now()).elapsed()
}

/// A hash of every object and handle. A game does not need this. The server sends it with each
/// packet so that the client can show that it is in step.
pub(crate) fn digest(pools: &Pools) -> u64 {
    fn of<T: Serialize>(pool: &Pool<T>) -> u64 {
        let hashes = pool.iter().map(|entry| {
            let (mut hasher, mut buffer) = (DefaultHasher::new(), [0; 128]);
            postcard::to_slice(&entry, &mut buffer)
                .expect("the objects are small")
                .hash(&mut hasher);
            hasher.finish()
        });
        hashes.fold(0, u64::wrapping_add)
    }
    of(&pools.bullets) ^ of(&pools.ships) ^ of(&pools.crates)
}
