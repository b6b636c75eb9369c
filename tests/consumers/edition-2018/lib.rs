//! The strict crate, in edition 2018.

#[path = "../edition-2024/strict.rs"]
pub mod strict;
