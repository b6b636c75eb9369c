//! Behaviour through the public API. It is one binary, so that it links once.

mod config;
mod derive;
mod global;
mod host;
mod lease;
mod manual;
mod model;
mod pool;
mod prefabs;
mod saves;
mod secondary_map;
mod snapshots;
mod support;
