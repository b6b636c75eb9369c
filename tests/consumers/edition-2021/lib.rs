//! The strict crate, in edition 2021.

#[path = "../edition-2024/strict.rs"]
pub mod strict;
