//! Adding, replacing and removing the reference's prefabs.

use super::reference::{Life, Reference, Stock, Timeline};
use super::subject::{Blown, Site};

impl Reference {
    pub(super) fn has_prefab(&self, prefab: usize) -> bool {
        self.stocks.get(prefab + 1).is_some_and(|stock| !stock.is_removed)
    }

    pub(super) fn is_outdated(&self, life: &Life) -> bool {
        life.edition != life.prefab.map_or(0, |prefab| self.stocks[prefab + 1].edition)
    }

    pub(super) fn add_prefab(
        &mut self,
        prewarm: usize,
        max_live: Option<usize>,
    ) -> Result<bool, Blown> {
        if !self.fits(prewarm, max_live, 0) {
            return Ok(false);
        }
        self.stocks.push(Stock { prewarm, max_live, ..Stock::default() });
        self.prewarm(self.stocks.len() - 2).map(|()| true)
    }

    pub(super) fn replace_prefab(
        &mut self,
        prefab: usize,
        prewarm: usize,
        max_live: Option<usize>,
    ) -> Result<bool, Blown> {
        if !self.has_prefab(prefab)
            || !self.fits(prewarm, max_live, self.stocks[prefab + 1].prewarm)
        {
            return self.drop_template().map(|()| false);
        }
        self.clear_stock(Some(prefab)).or_else(|blown| self.drop_template().and(Err(blown)))?;
        let stock = self.stock(Some(prefab));
        (stock.prewarm, stock.max_live, stock.edition) = (prewarm, max_live, stock.edition + 1);
        self.drop_template()?;
        self.prewarm(prefab).map(|()| true)
    }

    pub(super) fn remove_prefab(&mut self, prefab: usize) -> Result<bool, Blown> {
        if !self.has_prefab(prefab) {
            return Ok(false);
        }
        self.clear_stock(Some(prefab))?;
        let stock = self.stock(Some(prefab));
        (stock.prewarm, stock.is_removed) = (0, true);
        self.now = self.without_removed(&self.now);
        self.drop_template().map(|()| true)
    }

    pub(super) fn without_removed(&self, timeline: &Timeline) -> Timeline {
        let mut timeline = timeline.clone();
        for life in timeline.live.iter_mut().chain(timeline.waiting.iter_mut().map(|it| &mut it.0))
        {
            if life.prefab.is_some_and(|it| !self.has_prefab(it)) {
                // No plain object has this edition, so the object is outdated.
                (life.prefab, life.edition) = (None, usize::MAX);
            }
        }
        timeline
    }

    pub(super) fn clear_stock(&mut self, prefab: Option<usize>) -> Result<(), Blown> {
        self.trim_stock(prefab.map_or(0, |it| it + 1), |_, _| true)
    }

    fn fits(&self, prewarm: usize, max_live: Option<usize>, in_place_of: usize) -> bool {
        let in_all =
            prewarm + self.stocks.iter().map(|stock| stock.prewarm).sum::<usize>() - in_place_of;
        let live = if self.config.watched { 0 } else { prewarm };
        let limits =
            [(live, max_live), (live, self.config.max_live), (in_all, self.config.max_idle)];
        limits.iter().all(|&(wanted, limit)| limit.is_none_or(|limit| wanted <= limit))
    }

    fn prewarm(&mut self, prefab: usize) -> Result<(), Blown> {
        let live = self.now.live.iter().filter(|life| life.prefab == Some(prefab)).count();
        for _ in live..self.stock(Some(prefab)).prewarm {
            if self.has_idle_room() {
                self.build(Some(prefab))?;
            }
        }
        Ok(())
    }

    fn drop_template(&mut self) -> Result<(), Blown> {
        self.dropped_templates += 1;
        self.calls.call(Site::Drop)
    }
}
