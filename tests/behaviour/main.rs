//! Behaviour through the public API. It is one binary, so that it links once.

mod allocations;
mod derive;
mod extremes;
mod handles;
mod leases;
mod manual;
mod model;
mod pool;
mod prefabs;
mod registry;
mod saves;
mod singleton;
mod std_types;
mod support;
mod threads;
mod timers;
