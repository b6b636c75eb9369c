//! Tests of `pool-sync` through its public API.

mod bad_link;
mod bad_packets;
mod differences;
mod hiding;
mod mirroring;
mod reconnecting;
mod sizes;
mod support;
