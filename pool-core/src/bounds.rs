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

pub use crate::all_pools::creation::Registrable;
pub use crate::all_pools::type_set::TypeSet;
pub use crate::registry::kind::{FitsIn, Kind, Local, Shared};
pub use crate::registry::pool_set::PoolSet;
#[cfg(feature = "std")]
pub use crate::singleton::{FitsSingleton, guard_set::GuardSet, holding::Singleton};
#[cfg(feature = "serde")]
pub use crate::world::saved::{LoadSet, SaveSet};
pub use crate::world::set::{RestoreSet, SnapshotSet};
