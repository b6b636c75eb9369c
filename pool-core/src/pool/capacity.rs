//! Managing a pool's memory: reserving it, building idle objects, and trimming them.

use super::Pool;
use super::prefab::source::Source;
use crate::object::poolable::Poolable;

/// # Stock
impl<T: Poolable> Pool<T> {
    /// Builds idle objects until the pool has `objects` in all: live, idle and waiting.
    ///
    /// It stops early if it reaches `max_idle` or runs out of memory. A pool that is not watched
    /// also stops at `max_live`. A pool with no factory builds none.
    pub fn prewarm_to(&mut self, objects: usize) {
        self.erased_out_of_line().prewarm_to(objects);
    }

    /// Reserves memory for `objects` more objects, but builds none.
    ///
    /// It reserves nothing beyond `max_live`, unless the pool is watched. Running out of memory is
    /// not reported.
    pub fn reserve(&mut self, objects: usize) {
        let usable = self.raw.settings.stock_limit().saturating_sub(self.raw.stock.len());
        let _ = self.erased_out_of_line().make_room(objects.min(usable));
    }

    /// Resets `object` and keeps it for a later spawn, or drops it if the pool is at `max_idle`.
    pub fn add_idle(&mut self, object: T) {
        if self.erased_mut().make_room_for_idle() {
            self.raw.objects.cells.push(object);
            self.erased_mut().adopt(Source::Plain, false);
        }
    }

    /// Drops idle objects until at most `idle` are left, and frees their memory. Plain objects
    /// (made from no prefab) go first, then each prefab's, in the order the prefabs were added.
    /// Dead handles stay dead.
    pub fn trim_to(&mut self, idle: usize) {
        self.erased_out_of_line().trim_to(idle);
    }

    /// Drops spare idle objects and frees their memory. The pool keeps up to its `prewarm` of plain
    /// idle objects (made from no prefab), and each prefab keeps idle objects up to its own
    /// `prewarm`.
    pub fn trim(&mut self) {
        self.erased_out_of_line().trim();
    }

    /// Drops the idle objects that have not been needed since the last call, and frees their
    /// memory. For example, if at least 30 objects were idle the whole time, it drops up to 30. It
    /// keeps at least as many as [`trim`](Self::trim) would. O(prefabs) if it drops nothing, and
    /// O(prefabs + objects) otherwise.
    ///
    /// Call it periodically to make the pool's size follow its recent peak.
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
        self.erased_out_of_line().trim_unused();
    }

    /// Removes slots, from the highest down, and frees their memory. It stops at a slot that has a
    /// live or waiting object, or that has been reused more than about 2²⁷ times. O(slots).
    ///
    /// Together with [`trim`](Self::trim), this undoes a spike in the number of objects: the pool,
    /// its snapshots and its saves become small again. A live or waiting object in a high slot
    /// keeps all the slots below it.
    ///
    /// Dead handles stay dead, because new slots start at a later generation than any handle that
    /// the removed slots gave out. That changes which handles later spawns get, so network peers
    /// must all call this method in the same frame. Do not call it on a pool that you fill with
    /// [`insert_at`](Self::insert_at), because a valid handle may have a lower generation than the
    /// new slots start at, and `insert_at` would refuse it.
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
        self.erased_out_of_line().shrink_slots();
    }

    /// How many objects (live, idle and waiting) fit in the pool before it has to grow.
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.raw.stock.capacity
    }
}
