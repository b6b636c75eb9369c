//! Adding prefabs and spawning from them.

use crate::pool::raw::Eviction;
use crate::prefab::Source;
use crate::{ConfigError, FromTemplate, Handle, Pool, Poolable, Prefab, PrefabId, SpawnError};

/// # Prefabs
///
/// See [`Prefab`] for an example.
impl<T: Poolable> Pool<T> {
    /// Adds a variant of the type, and prewarms it unless the pool is lazy.
    ///
    /// # Errors
    ///
    /// If its name is taken, if its `prewarm` is above its own or the pool's `max_live` in a pool that
    /// is not watched, or if the pool and its prefabs together would prewarm more than `max_idle`. The
    /// pool is unchanged.
    pub fn add_prefab(&mut self, mut prefab: Prefab<T>) -> Result<PrefabId<T>, ConfigError>
    where
        T: FromTemplate,
    {
        self.erased().check_prefab(&prefab.settings)?;
        prefab.template.__disown();
        self.raw.objects.add_template(prefab.template);
        let index = self.erased_mut().add_prefab(prefab.settings);
        Ok(self.raw.catalogue.id(index))
    }

    /// The prefab with this name. O(log prefabs).
    #[must_use]
    pub fn find_prefab(&self, name: &str) -> Option<PrefabId<T>> {
        self.raw.catalogue.find(name).map(|index| self.raw.catalogue.id(index))
    }

    /// The prefab's name, if it has one and belongs to this pool.
    #[must_use]
    pub fn prefab_name(&self, prefab: PrefabId<T>) -> Option<&str> {
        self.raw.catalogue.get(self.raw.catalogue.index_of(prefab)?).name.as_deref()
    }

    /// The prefab that the object was spawned from, or `None` if it is plain or not live. O(1).
    #[must_use]
    pub fn prefab_of(&self, handle: Handle<T>) -> Option<PrefabId<T>> {
        let index =
            self.raw.ledger.source_of(handle.cast()).prefab().filter(|_| self.contains(handle))?;
        Some(self.raw.catalogue.id(index))
    }

    /// Spawns an object with the values of the prefab's template, and lets `init` set it up.
    ///
    /// # Panics
    ///
    /// Where [`try_spawn_from`](Self::try_spawn_from) fails.
    #[track_caller]
    pub fn spawn_from(&mut self, prefab: PrefabId<T>, init: impl FnOnce(&mut T)) -> Handle<T> {
        match self.try_spawn_from(prefab, init) {
            Ok(handle) => handle,
            Err(error) => {
                self.erased().cannot_spawn(error, Source::Prefab(prefab.index), "try_spawn_from")
            }
        }
    }

    /// Like [`spawn_from`](Self::spawn_from), for a pool or a prefab that may be full.
    ///
    /// # Errors
    ///
    /// If the prefab belongs to another pool, if it is at its own `max_live`, or if the pool is at
    /// `max_live` and does not recycle. Then `init` does not run, and nothing is evicted.
    pub fn try_spawn_from(
        &mut self,
        prefab: PrefabId<T>,
        init: impl FnOnce(&mut T),
    ) -> Result<Handle<T>, SpawnError> {
        let source = self.source_for(prefab)?;
        self.enter(source, Eviction::Allowed, |_, cells: &mut [T], cell| init(&mut cells[cell]))
    }

    /// The source for a spawn from `prefab`. An unknown one counts as a rejection.
    pub(super) fn source_for(&mut self, prefab: PrefabId<T>) -> Result<Source, SpawnError> {
        let index = self.raw.catalogue.index_of(prefab);
        index.map(Source::Prefab).ok_or_else(|| self.erased_mut().reject(SpawnError::UnknownPrefab))
    }
}
