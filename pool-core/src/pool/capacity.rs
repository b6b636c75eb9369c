//! Building and dropping idle objects.

use super::Pool;
use super::prefab::source::Source;
use crate::object::poolable::Poolable;

/// # Stock
impl<T: Poolable> Pool<T> {
    /// Builds idle objects until the pool has `objects` in all: live, idle and waiting.
    ///
    /// It stops early at `max_idle`, at `max_live` unless the pool is watched, or when there is no
    /// memory for the pool to grow. A pool with no factory builds none.
    pub fn prewarm_to(&mut self, objects: usize) {
        self.erased_mut().prewarm_to(objects);
    }

    /// Makes room for `objects` more, within `max_live` unless the pool is watched, and if memory
    /// allows. It builds none.
    pub fn reserve(&mut self, objects: usize) {
        let usable = self.raw.settings.stock_limit().saturating_sub(self.raw.stock.len());
        let _ = self.erased_mut().make_room(objects.min(usable));
    }

    /// Resets `object` and keeps it for a later spawn, or drops it if the pool is at `max_idle`.
    pub fn add_idle(&mut self, object: T) {
        if self.erased_mut().make_room_for_idle() {
            self.raw.objects.cells.push(object);
            self.erased_mut().adopt(Source::Plain, false);
        }
    }

    /// Drops idle objects until at most `idle` are left, and frees their memory. Plain objects go
    /// first, then those of each prefab in the order added. Dead handles stay dead.
    pub fn trim_to(&mut self, idle: usize) {
        self.erased_mut().trim_to(idle);
    }

    /// Drops idle objects down to the pool's `prewarm`, and each prefab's down to its own, and
    /// frees their memory.
    pub fn trim(&mut self) {
        self.erased_mut().trim();
    }

    /// Drops the idle objects that were not needed since the last call, down to `prewarm` as
    /// [`trim`](Self::trim) does. O(prefabs + dropped), and O(objects) if it frees memory.
    ///
    /// Call it every so often, and the pool follows its recent peak.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Spark;
    /// let mut sparks = Pool::<Spark>::new();
    /// for wave in [1000, 10] {
    ///     sparks.spawn_many(wave, |_, _| {});
    ///     sparks.release_all();
    ///     sparks.trim_unused();
    ///     assert_eq!(sparks.stats().idle, wave);
    /// }
    /// ```
    pub fn trim_unused(&mut self) {
        self.erased_mut().trim_unused();
    }

    /// Forgets the free slots above the last one in use, and frees their memory. O(slots).
    ///
    /// After this and a [`trim`](Self::trim), the pool, its snapshots and its saves are as small as if
    /// a spike had never been. Dead handles stay dead, since new slots start at a later generation.
    /// That changes the handles to come, so peers must call it in the same frame. It is not for a pool
    /// that [`insert_at`](Self::insert_at) fills, since that refuses an earlier generation in a new slot.
    ///
    /// ```
    /// # use pool_core::{Pool, Poolable};
    /// # #[derive(Poolable)]
    /// # struct Spark;
    /// let mut sparks = Pool::<Spark>::new();
    /// sparks.spawn_many(50_000, |_, _| {});
    /// sparks.release_all();
    /// sparks.trim();
    /// sparks.shrink_slots();
    /// assert_eq!(sparks.spawn(|_| {}).generation(), 2);
    /// ```
    pub fn shrink_slots(&mut self) {
        self.erased_mut().shrink_slots();
    }

    /// How many objects the pool can own, live, idle or waiting, before it has to grow.
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.raw.stock.capacity
    }
}
