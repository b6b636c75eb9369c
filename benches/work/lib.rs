//! The work that the benchmarks give to every contestant.

#![allow(missing_docs, reason = "shared by the benchmarks only")]

pub mod objects;
pub mod scripts;
pub mod stores;
