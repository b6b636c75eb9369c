//! Prefabs that have children in other pools, and files of them.

use super::RegistryOf;
use super::storage::Kind;
#[cfg(feature = "serde")]
use crate::error::RegistryError;
use crate::error::SpawnError;
#[cfg(feature = "serde")]
use crate::files::prefabs::PrefabFile;
#[cfg(feature = "serde")]
use crate::files::prefabs::set::PrefabSetIn;
use crate::handle::Handle;
use crate::host::family::{spawn_family, try_spawn_family};
use crate::object::poolable::Poolable;
use crate::pool::prefab::PrefabId;

/// # Prefabs
impl<K: Kind> RegistryOf<K> {
    /// Makes the `files` the only source of file prefabs in the pools of `S`: at the start, and again
    /// whenever one changes. It creates those pools if need be, and prewarms the prefabs unless a pool
    /// is lazy. O(prefabs · log prefabs + slots). See [`PrefabFile`] for an example.
    ///
    /// The order of the files decides nothing. A prefab that was loaded before is
    /// [replaced](crate::Pool::replace_prefab), or if it has left the files,
    /// [removed](crate::Pool::remove_prefab). Those added in code stay.
    ///
    /// An object with old `keep` fields is not reused. If the type has such fields, every load builds all
    /// its prefabs' idle objects anew. One that was live then, or that a save or an earlier snapshot brings
    /// back, is dropped when its life ends. Call `prewarm` to build its successor ahead of use.
    ///
    /// # Errors
    ///
    /// For an unknown pool, key, parent or child; a name given twice; a ring of parents or of children; a
    /// family of more than 32 levels or 10,000 objects; or a `prewarm` above a limit. Then no pool is
    /// changed or created.
    #[cfg(feature = "serde")]
    pub fn load_prefabs<S: PrefabSetIn<Self>>(
        &mut self,
        files: &[PrefabFile<S>],
    ) -> Result<(), RegistryError> {
        crate::files::prefabs::set::load(self, files, S::create_pools)
    }

    /// The type's prefab of this name. O(log prefabs).
    #[must_use]
    pub fn find_prefab<T: Poolable>(&self, name: &str) -> Option<PrefabId<T>> {
        self.get_pool()?.find_prefab(name)
    }

    /// Like [`Pool::spawn_from`](crate::Pool::spawn_from), with the prefab's children. They are spawned
    /// first, depth first and in the order of the fields, so `init` sees their handles. O(family), and
    /// once warm it does not allocate.
    ///
    /// If `init` or a hook panics, the children so far go at the next [`settle`](Self::settle).
    ///
    /// # Panics
    ///
    /// Where [`try_spawn_from`](Self::try_spawn_from) fails.
    #[inline]
    #[track_caller]
    pub fn spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Handle<T> {
        spawn_family(self, prefab, init)
    }

    /// Like [`spawn_from`](Self::spawn_from), for pools that may be full.
    ///
    /// # Errors
    ///
    /// If the prefab or one of its children [cannot be spawned](crate::Pool::try_spawn_from). Then `init`
    /// does not run, and the children so far are released as `Orphaned`, in a [`settle`](Self::settle).
    /// What they evicted stays gone.
    #[inline]
    #[track_caller]
    pub fn try_spawn_from<T: Poolable>(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError> {
        try_spawn_family(self, prefab, init)
    }
}
