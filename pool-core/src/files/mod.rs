//! Reading config files and prefab files in any human-readable `serde` format, and writing configs.
mod config;
pub(crate) mod prefabs;
mod value;
