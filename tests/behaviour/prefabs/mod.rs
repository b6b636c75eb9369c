//! Prefabs.

mod costs;
mod files;
mod in_code;
mod shared_idle;
