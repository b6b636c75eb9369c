//! The calls over many pools: in a derived host, a hand-written one, and a registry.

mod all_pools;
mod by_hand;
mod children;
mod derived;
mod leaks;
mod loops;
pub(crate) mod registry;
