//! Meeting the `prewarm` settings, at once or a few objects at a time.

use super::RawPool;
use crate::Progress;
use crate::prefab::Source;

/// One step of loading, over any number of pools.
pub(crate) struct Loading {
    budget: usize,
    pub(crate) progress: Progress,
}

impl Loading {
    pub(crate) fn of(max_objects: usize) -> Self {
        Self { budget: max_objects, progress: Progress::default() }
    }
}

impl RawPool {
    pub(crate) fn suggested_prewarm(&self) -> usize {
        self.counts.peak_plain.min(self.settings.idle_limit()).min(self.settings.stock_limit())
    }

    pub(crate) fn can_prewarm(&self) -> bool {
        self.can_build(Source::Plain)
    }

    pub(crate) fn load(&mut self, loading: &mut Loading) {
        for source in self.catalogue.sources() {
            self.load_source(source, loading);
        }
    }

    pub(super) fn prewarm_unless_lazy(&mut self, source: Source) {
        if !self.settings.lazy {
            self.load_source(source, &mut Loading::of(usize::MAX));
        }
    }

    fn load_source(&mut self, source: Source, loading: &mut Loading) {
        let total = self.planned_for(source);
        let short = total.saturating_sub(self.live_of(source) + self.idle_of(source));
        let waiting = self.ledger.waiting.iter().filter(|departure| departure.source == source);
        let missing = short - waiting.take(short).count();
        let built = self.build_some(source, missing, loading.budget);
        loading.budget -= built;

        // With budget to spare, whatever is still missing cannot be built: do not wait for it.
        let left = if loading.budget == 0 { missing - built } else { 0 };
        loading.progress.total += total;
        loading.progress.done += total - left;
    }

    /// How many objects of `source` loading builds.
    pub(super) fn planned_for(&self, source: Source) -> usize {
        if self.can_build(source) {
            self.prewarm_of(source).min(self.settings.stock_limit())
        } else {
            0
        }
    }

    fn live_of(&self, source: Source) -> usize {
        let membership = &self.ledger.columns.membership;
        match source {
            Source::Plain => self.live() - membership.live(),
            Source::Prefab(index) => membership.live_of(index),
        }
    }
}
