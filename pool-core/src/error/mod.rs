//! What can go wrong, and how to mend it.

mod config;
mod object;
mod registry;
mod restore;

pub use self::config::ConfigError;
pub use self::object::{HandleError, InsertError, SpawnError};
pub use self::registry::RegistryError;
pub use self::restore::RestoreError;
