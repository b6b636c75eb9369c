//! The strict crate, in edition 2024.

pub mod strict;
