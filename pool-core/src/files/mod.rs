//! The `serde` code that reads and writes configs, and reads prefab files.
mod config;
pub(crate) mod prefabs;
mod value;
