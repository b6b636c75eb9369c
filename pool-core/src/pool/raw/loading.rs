//! Prewarming a pool and its prefabs, either all at once or a few objects at a time.

use alloc::vec::Vec;

use super::RawPool;
use crate::pool::prefab::source::Source;
use crate::pool::stats::Progress;

/// The state of one call of `prewarm_some`. `budget` is how many more objects the call may build,
/// in all the host's pools together.
pub(crate) struct Loading {
    budget: usize,
    pub(crate) progress: Progress,
}

impl Loading {
    pub(crate) fn of(max_objects: usize) -> Self {
        Self { budget: max_objects, progress: Progress::default() }
    }
}

/// Where the last call of `prewarm_some` stopped in this pool. Without it, every call would count
/// the objects of every prefab again. `RawPool::apply_settings` discards the bookmark.
pub(crate) struct Bookmark {
    /// The first source that may still lack objects.
    next: Source,
    progress: Progress,
    /// The value of `RawPool::turnover` when the call stopped. The bookmark is out of date once
    /// that value has changed.
    turnover: (usize, u64),
    /// The result of `RawPool::waiting_of_each_prefab`.
    waiting: Vec<usize>,
    /// The value of `RawPool::queue_ends` when `waiting` was counted.
    queue_ends: (u64, u64),
}

impl RawPool {
    /// Builds what the `prewarm` settings still ask for, as far as the budget goes.
    pub(crate) fn load(&mut self, loading: &mut Loading) {
        let kept = self.scratch.bookmark.take().filter(|it| self.can_resume_from(it));
        let mut bookmark = kept.unwrap_or_else(|| self.first_bookmark());
        let Bookmark { next, progress, waiting, .. } = &mut bookmark;
        let mut has_given_up = false;
        while loading.budget > 0 && !progress.is_done() {
            let missing = self.missing(*next, waiting);
            let built = self.build_some(*next, missing, loading.budget);
            loading.budget -= built;
            progress.done += built;
            if loading.budget > 0 {
                // Any objects that are still missing were stopped by a limit or by lack of memory.
                // They count as done, so that loading can finish. The next call tries them again.
                has_given_up |= built < missing;
                progress.done += missing - built;
                *next = Source::Prefab(next.prefab().map_or(0, |index| index + 1));
            }
        }
        loading.progress.total += progress.total;
        loading.progress.done += progress.done;
        bookmark.turnover = self.turnover();
        self.scratch.bookmark = (!has_given_up).then_some(bookmark);
    }

    fn can_resume_from(&self, bookmark: &Bookmark) -> bool {
        // `bookmark.waiting` is out of date once the queue of waiting objects has changed. That
        // only matters while there is more to build, because it is not read after that.
        bookmark.turnover == self.turnover()
            && (bookmark.progress.is_done() || bookmark.queue_ends == self.queue_ends())
    }

    /// How many objects have ever left the queue of waiting objects, and how many have ever joined
    /// it.
    fn queue_ends(&self) -> (u64, u64) {
        (self.counts.done_waiting, self.end_of_drain())
    }

    /// Two counts, of which at least one changes whenever the pool gains or loses an object.
    fn turnover(&self) -> (usize, u64) {
        (self.stock.len(), self.counts.dropped + self.counts.lent)
    }

    /// Counts what the pool has and lacks, in O(prefabs + waiting).
    fn first_bookmark(&self) -> Bookmark {
        let (waiting, mut progress) = (self.waiting_of_each_prefab(), Progress::default());
        for source in self.catalogue.sources() {
            progress.total += self.planned_for(source);
            progress.done += self.planned_for(source) - self.missing(source, &waiting);
        }
        let (turnover, queue_ends) = (self.turnover(), self.queue_ends());
        Bookmark { next: Source::Plain, progress, turnover, waiting, queue_ends }
    }

    /// How many objects of each prefab wait for a drain. The list is empty if none do.
    fn waiting_of_each_prefab(&self) -> Vec<usize> {
        let mut waiting = Vec::new();
        for prefab in self.ledger.waiting.iter().filter_map(|it| it.provenance.source.prefab()) {
            waiting.resize(self.catalogue.len(), 0);
            waiting[prefab] += 1;
        }
        waiting
    }

    /// How many more objects of `source` its `prewarm` asks for. `waiting` is the result of
    /// [`Self::waiting_of_each_prefab`].
    fn missing(&self, source: Source, waiting: &[usize]) -> usize {
        let waiting = match source {
            Source::Plain => self.ledger.waiting.plain(),
            Source::Prefab(index) => waiting.get(index).copied().unwrap_or(0),
        };
        let owned = self.live_of(source) + self.idle_of(source) + waiting;
        self.planned_for(source).saturating_sub(owned)
    }

    pub(crate) fn prewarm_unless_lazy(&mut self, source: Source) {
        if !self.settings.lazy {
            let owned = self.live_of(source) + self.idle_of(source);
            self.build_some(source, self.planned_for(source).saturating_sub(owned), usize::MAX);
        }
    }

    /// How many objects of `source` the pool has once it is prewarmed.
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
