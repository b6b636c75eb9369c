//! Saved games.

pub(crate) mod formats;
mod migrations;
mod one_pool;
pub(crate) mod registries;
