//! The trait bounds that the registries and the singleton put on a type. Only generic code needs
//! these names.
//!
//! ```
//! use pool_core::bounds::{FitsIn, Kind, Registrable};
//! use pool_core::{Registry, RegistryOf};
//!
//! /// If `T` is a `#[pool(factory)]` type, its pool must have been inserted first.
//! fn restock<T: Registrable + Send + Sync>(pools: &mut Registry) {
//!     pools.pool::<T>().prewarm_to(64);
//! }
//!
//! /// Works for a `LocalRegistry` too.
//! fn clear<T: Registrable + FitsIn<K>, K: Kind>(pools: &mut RegistryOf<K>) {
//!     pools.pool::<T>().release_all();
//! }
//! ```

#[cfg(feature = "serde")]
pub use crate::files::prefabs::set::{PrefabSet, PrefabSetIn};
#[cfg(feature = "std")]
pub use crate::global::guard::GuardSet;
#[cfg(feature = "std")]
pub use crate::global::lock::FitsSingleton;
#[cfg(feature = "std")]
pub use crate::global::singleton::Singleton;
pub use crate::host::creation::Registrable;
pub use crate::host::snapshot::set::{RestoreSet, SnapshotSet};
pub use crate::host::type_set::TypeSet;
pub use crate::registry::pool_set::PoolSet;
pub use crate::registry::storage::{FitsIn, Kind, Local, Shared};
#[cfg(feature = "serde")]
pub use crate::save::set::{LoadSet, SaveSet};
