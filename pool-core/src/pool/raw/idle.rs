//! Building idle objects, and dropping those that are not needed.
//!
//! An object's *source* is the prefab that built it. A *plain* object or spawn has no prefab.

use super::RawPool;
use crate::pool::prefab::source::Source;
use crate::util::guard::OnUnwind;

impl<O: ?Sized> RawPool<O> {
    #[inline]
    pub(super) fn idle(&self) -> usize {
        self.stock.idle(self.live())
    }

    #[inline]
    pub(super) fn idle_of(&self, source: Source) -> usize {
        self.stock.idle_of(source, self.live())
    }
}

impl RawPool {
    pub(crate) fn prewarm_to(&mut self, objects: usize) {
        let missing = objects.min(self.settings.stock_limit()).saturating_sub(self.stock.len());
        self.build_some(Source::Plain, missing, usize::MAX);
    }

    pub(crate) fn trim_to(&mut self, idle: usize) {
        self.drop_idle_above(idle);
        self.shrink();
    }

    pub(crate) fn trim(&mut self) {
        for source in self.catalogue.sources() {
            self.drop_idle(source, self.idle_of(source).saturating_sub(self.prewarm_of(source)));
        }
        self.shrink();
    }

    pub(crate) fn trim_unused(&mut self) {
        let dropped = self.counts.dropped;
        for source in self.catalogue.sources() {
            let surplus = self.idle_of(source).saturating_sub(self.prewarm_of(source));
            let unneeded = surplus.min(*self.stock.unneeded(source));
            self.drop_idle(source, unneeded);
            *self.stock.unneeded(source) = self.idle_of(source);
        }
        if self.counts.dropped > dropped {
            self.shrink();
        }
    }

    pub(super) fn prewarm_of(&self, source: Source) -> usize {
        source.prefab().map_or(self.settings.prewarm, |index| self.catalogue.entry(index).prewarm)
    }

    /// Builds up to `budget` of the `missing` objects, and returns how many it built. It stops
    /// early only if the pool reaches `max_idle`, runs out of memory, or has no factory for a plain
    /// object.
    pub(super) fn build_some(&mut self, source: Source, missing: usize, budget: usize) -> usize {
        if !self.can_build(source) {
            return 0;
        }
        let missing = missing.min(self.settings.idle_limit().saturating_sub(self.idle()));
        // Try to reserve room for all of them at once. If that fails, the loop grows the pool one
        // step at a time, for as long as the memory lasts.
        let _ = self.make_room(missing);
        let mut built = 0;
        while built < missing.min(budget) && self.make_room(1).is_ok() {
            self.build_idle(source);
            built += 1;
        }
        built
    }

    pub(super) fn drop_surplus_idle(&mut self) {
        if let Some(max_idle) = self.settings.max_idle {
            self.drop_idle_above(max_idle);
        }
    }

    fn drop_idle_above(&mut self, idle: usize) {
        for source in self.catalogue.sources() {
            self.drop_idle(source, self.idle().saturating_sub(idle).min(self.idle_of(source)));
        }
    }

    pub(super) fn build_idle(&mut self, source: Source) {
        self.objects.build(source);
        self.adopt(source, source == Source::Plain && self.recipe.builds_fresh);
    }

    /// Returns whether `max_idle` allows one more idle object, and reserves memory for that object
    /// if so. If not, this counts the object as dropped, and the caller must drop it.
    pub(crate) fn make_room_for_idle(&mut self) -> bool {
        let has_room = self.idle() < self.settings.idle_limit();
        if has_room {
            // If memory has run out, the push that follows fails as it would for any `Vec`.
            let _ = self.make_room(1);
        } else {
            self.counts.dropped += 1;
        }
        has_room
    }

    /// Makes the object that has just been pushed onto the `Vec` an idle object of `source`. The
    /// object is reset first, unless `is_fresh` says that it needs no reset.
    pub(crate) fn adopt(&mut self, source: Source, is_fresh: bool) {
        let cell = self.stock.add(&mut self.objects);
        if !is_fresh {
            self.reset_or_drop(cell, source);
        }
        self.stock.make_idle(&mut self.objects, source, cell);
        *self.stock.unneeded(source) += 1;
        self.balance_fillers();
    }

    pub(super) fn reset_or_drop(&mut self, cell: usize, source: Source) {
        let mut pool = OnUnwind::new(self, |pool| pool.drop_cell(cell));
        pool.objects.reset(cell, source);
        pool.disarm();
    }

    pub(crate) fn drop_all_idle(&mut self, source: Source) {
        self.drop_idle(source, self.idle_of(source));
    }

    pub(super) fn drop_idle(&mut self, source: Source, objects: usize) {
        for _ in 0..objects {
            self.prepare_removal();
            self.counts.dropped += 1;
            let removal = self.stock.remove_idle(&mut self.objects, source);
            self.objects.discard(removal);
        }
    }

    /// Whether the game seems never to drain this pool. That is so if the number of waiting objects
    /// is above both `peak_live` and twice the size of the largest drain so far.
    pub(crate) fn is_undrained(&self) -> bool {
        self.ledger.waiting.len() > self.counts.peak_live.max(2 * self.counts.most_drained)
    }

    /// The `prewarm` that would have served every plain spawn so far, capped at what `max_idle` and
    /// `max_live` let the pool prewarm. If the game seems not to drain the pool, the waiting
    /// objects pile up and no `prewarm` is enough. The result is then also capped at an estimate of
    /// what the pool would need if it were drained: `peak_live` plus the size of the largest drain
    /// so far.
    pub(crate) fn suggested_prewarm(&self) -> usize {
        let counts = &self.counts;
        let if_drained =
            if self.is_undrained() { counts.peak_live + counts.most_drained } else { usize::MAX };
        counts
            .peak_plain
            .min(if_drained)
            .min(self.settings.idle_limit())
            .min(self.settings.stock_limit())
    }

    pub(crate) fn can_prewarm(&self) -> bool {
        self.can_build(Source::Plain)
    }
}
