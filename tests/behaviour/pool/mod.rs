//! One pool.

mod allocations;
mod basics;
mod extremes;
mod handles;
mod in_place;
mod large_objects;
mod shrinking;
mod spawning;
mod timers;
mod watching;
