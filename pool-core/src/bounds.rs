//! What the registries and the singleton ask of a type. Only generic code needs these names.
//!
//! ```
//! use pool_core::bounds::{FitsIn, Kind, Registrable};
//! use pool_core::{Registry, RegistryOf};
//!
//! /// Works for every derived type, `factory` ones too.
//! fn restock<T: Registrable + Send + Sync>(pools: &mut Registry) {
//!     pools.pool::<T>().prewarm_to(64);
//! }
//!
//! /// Works for a `LocalRegistry` too.
//! fn clear<T: Registrable + FitsIn<K>, K: Kind>(pools: &mut RegistryOf<K>) {
//!     pools.pool::<T>().release_all();
//! }
//! ```

pub use crate::holders::all_pools::creation::Registrable;
pub use crate::holders::all_pools::type_set::TypeSet;
pub use crate::holders::registry::kind::{FitsIn, Kind, Local, Shared};
pub use crate::holders::registry::pool_set::PoolSet;
#[cfg(feature = "std")]
pub use crate::holders::singleton::{FitsSingleton, guard_set::GuardSet, lending::Singleton};
pub use crate::inspection::Inspectable;
#[cfg(feature = "serde")]
pub use crate::prefab::file::set::{PrefabSet, PrefabSetIn};
#[cfg(feature = "serde")]
pub use crate::snapshot::set::saved::{LoadSet, SaveSet};
pub use crate::snapshot::set::tuples::{RestoreSet, SnapshotSet};
