//! Behaviour through the public API. It is one binary, so that it links once.

mod allocations;
mod checksums;
mod derive;
mod extremes;
mod formats;
mod handles;
mod large_objects;
mod leases;
mod manual;
mod model;
mod ownership;
mod pool;
mod prefab_costs;
mod prefabs;
mod registry;
mod releases;
mod rollback;
mod saves;
mod secondary_map;
mod singleton;
mod std_types;
mod support;
mod threads;
mod timers;
mod worlds;
