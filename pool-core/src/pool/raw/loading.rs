//! Meeting the `prewarm` settings, at once or a few objects at a time.

use alloc::vec::Vec;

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

/// What loading has yet to build in one pool. Working it out takes O(prefabs + waiting), so it is kept
/// from step to step while nothing else builds or drops an object.
pub(super) struct Plan {
    /// The next source is last.
    missing: Vec<(Source, usize)>,
    left: usize,
    total: usize,
    stamp: (usize, u64),
}

impl RawPool {
    /// Whether more wait than a frame explains: more than were ever live, and than twice any drain's.
    pub(crate) fn is_undrained(&self) -> bool {
        self.ledger.waiting.len() > self.counts.peak_live.max(2 * self.counts.most_drained)
    }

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

    pub(crate) fn load(&mut self, loading: &mut Loading) {
        let kept = self.plan.take().filter(|plan| plan.stamp == self.stamp());
        let mut plan = kept.unwrap_or_else(|| self.survey());
        let mut is_exact = true;
        while loading.budget > 0 {
            let Some((source, missing)) = plan.missing.pop() else { break };
            let built = self.build_some(source, missing, loading.budget);
            loading.budget -= built;
            // With budget to spare, whatever is still missing cannot be built: do not wait for it.
            let left = if loading.budget == 0 { missing - built } else { 0 };
            is_exact &= built + left == missing;
            plan.left -= missing - left;
            plan.missing.extend((left > 0).then_some((source, left)));
        }
        loading.progress.total += plan.total;
        loading.progress.done += plan.total - plan.left;
        self.plan = is_exact.then(|| Plan { stamp: self.stamp(), ..plan });
    }

    fn stamp(&self) -> (usize, u64) {
        (self.stock.len(), self.counts.dropped + self.counts.lent)
    }

    fn survey(&self) -> Plan {
        let mut waiting = Vec::new();
        for prefab in self.ledger.waiting.iter().filter_map(|it| it.source.prefab()) {
            waiting.resize(self.catalogue.len(), 0);
            waiting[prefab] += 1;
        }
        let mut plan = Plan { missing: Vec::new(), left: 0, total: 0, stamp: self.stamp() };
        for source in self.catalogue.sources().rev() {
            let waiting = source
                .prefab()
                .map_or(self.ledger.waiting.plain(), |it| waiting.get(it).copied().unwrap_or(0));
            let planned = self.planned_for(source);
            let missing =
                planned.saturating_sub(self.live_of(source) + self.idle_of(source) + waiting);
            plan.missing.extend((missing > 0).then_some((source, missing)));
            (plan.left, plan.total) = (plan.left + missing, plan.total + planned);
        }
        plan
    }

    pub(crate) fn prewarm_unless_lazy(&mut self, source: Source) {
        if !self.settings.lazy {
            let missing = self
                .planned_for(source)
                .saturating_sub(self.live_of(source) + self.idle_of(source));
            self.build_some(source, missing, usize::MAX);
        }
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
