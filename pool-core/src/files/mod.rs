//! Reading config files and prefab files, in any `serde` format that people type.
mod config;
pub(crate) mod prefabs;
mod value;
