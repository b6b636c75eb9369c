//! Building and dropping idle objects.

use super::Pool;
use crate::Poolable;
use crate::prefab::Source;
use crate::util::OnUnwind;

/// # Stock
impl<T: Poolable> Pool<T> {
    /// Builds idle objects until the pool has `objects` in all: live, idle and waiting.
    ///
    /// It stops early at `max_idle`, at `max_live` unless the pool is watched, or when there is no
    /// memory for the pool to grow. A pool with no factory builds none.
    pub fn prewarm_to(&mut self, objects: usize) {
        let missing = objects.min(self.settings.stock_limit()).saturating_sub(self.stock.len());
        self.build_some(Source::Plain, missing, usize::MAX);
    }

    /// Makes room for `objects` more, within `max_live` unless the pool is watched, and if memory
    /// allows. It builds none.
    pub fn reserve(&mut self, objects: usize) {
        let usable = self.settings.stock_limit().saturating_sub(self.stock.len());
        let _ = self.make_room(Source::Plain, objects.min(usable));
    }

    /// Resets `object` and keeps it for a later spawn, or drops it if the pool is at `max_idle`.
    pub fn add_idle(&mut self, object: T) {
        if self.idle() < self.settings.idle_limit() {
            // Out of memory, the push that follows fails as any `Vec` does.
            let _ = self.make_room(Source::Plain, 1);
            self.stock.build_behind_live(|| object, self.stock.objects().len());
            self.adopt_last(Source::Plain, false);
        } else {
            self.counts.dropped += 1;
        }
    }

    /// Drops idle objects until at most `idle` are left, and frees their memory. Plain objects go
    /// first, then those of each prefab in the order added. Dead handles stay dead.
    pub fn trim_to(&mut self, idle: usize) {
        self.drop_idle_above(idle);
        self.shrink();
    }

    /// Drops idle objects down to the pool's `prewarm`, and each prefab's down to its own, and
    /// frees their memory.
    pub fn trim(&mut self) {
        for source in self.sources.all() {
            self.drop_idle(source, self.idle_of(source).saturating_sub(self.prewarm_of(source)));
        }
        self.shrink();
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
        let dropped = self.counts.dropped;
        for source in self.sources.all() {
            let surplus = self.idle_of(source).saturating_sub(self.prewarm_of(source));
            let unneeded = surplus.min(*self.stock.unneeded(source));
            self.drop_idle(source, unneeded);
            *self.stock.unneeded(source) = self.idle_of(source);
        }
        if self.counts.dropped > dropped {
            self.shrink();
        }
    }

    /// How many objects the pool can own, live, idle or waiting, before it has to grow.
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.stock.capacity()
    }

    #[inline]
    pub(super) fn idle_of(&self, source: Source) -> usize {
        self.stock.idle_of(source, self.len())
    }

    pub(super) fn prewarm_of(&self, source: Source) -> usize {
        source.prefab().map_or(self.settings.prewarm, |index| self.sources.prefab(index).prewarm)
    }

    /// Builds up to `budget` of the `missing` objects. Returns how many it built: fewer than both
    /// only if no more can be built.
    pub(super) fn build_some(&mut self, source: Source, missing: usize, budget: usize) -> usize {
        if !self.sources.can_build(source) {
            return 0;
        }
        let missing = missing.min(self.settings.idle_limit().saturating_sub(self.idle()));
        // One allocation if there is memory for it. If not, grow by steps as far as it lasts.
        let _ = self.make_room(source, missing);
        let mut built = 0;
        while built < missing.min(budget) && self.make_room(source, 1).is_ok() {
            self.build_idle(source);
            built += 1;
        }
        built
    }

    pub(super) fn build_idle(&mut self, source: Source) {
        let end = self.stock.objects().len();
        self.stock.build_behind_live(|| self.sources.build(source), end);
        self.adopt_last(source, self.sources.builds_fresh(source));
    }

    /// Makes the object that has just been put last in the slice one of the idle ones of `source`.
    fn adopt_last(&mut self, source: Source, is_fresh: bool) {
        let last = self.stock.objects().len() - 1;
        if !is_fresh {
            let mut guard = OnUnwind::new(self, |pool| pool.drop_at(last));
            let Self { sources, stock, .. } = &mut *guard;
            sources.reset(source, &mut stock.objects_mut()[last]);
            guard.disarm();
        }
        self.stock.make_idle(source, last);
        *self.stock.unneeded(source) += 1;
    }

    pub(super) fn drop_surplus_idle(&mut self) {
        if let Some(max_idle) = self.settings.max_idle {
            self.drop_idle_above(max_idle);
        }
    }

    fn drop_idle_above(&mut self, idle: usize) {
        for source in self.sources.all() {
            self.drop_idle(source, self.idle().saturating_sub(idle).min(self.idle_of(source)));
        }
    }

    pub(super) fn drop_idle(&mut self, source: Source, objects: usize) {
        for _ in 0..objects {
            self.counts.dropped += 1;
            drop(self.stock.pop_idle(source));
        }
    }
}
