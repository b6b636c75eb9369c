//! Changing the reference's settings, and trimming it.

use pool_core::{PoolConfig, WhenFull};

use super::reference::{FIRST_GENERATION, Reference, Stock, slot_of};
use super::script::{Config, Factory};
use super::subject::Blown;

impl Reference {
    /// Returns whether the changes fit.
    pub(super) fn configure(
        &mut self,
        mut new: Config,
        changes: &PoolConfig,
    ) -> Result<bool, Blown> {
        new.max_idle = changes.max_idle.unwrap_or(new.max_idle);
        new.max_live = changes.max_live.unwrap_or(new.max_live);
        new.lifetime = changes.lifetime.unwrap_or(new.lifetime);
        new.recycles = changes.when_full.map_or(new.recycles, |it| it == WhenFull::RecycleOldest);
        let most = [
            new.max_idle,
            new.max_live.filter(|_| !new.watched),
            (new.factory == Factory::None).then_some(0),
        ];
        let most = most.into_iter().flatten().min().unwrap_or(usize::MAX);
        new.prewarm = changes.prewarm.unwrap_or(new.prewarm.min(most));

        let fits_live =
            new.max_live.map_or(!new.recycles, |max| new.recycles || self.now.live.len() <= max);
        if new.prewarm > most || !fits_live {
            return Ok(false);
        }
        if !self.config.recycles {
            self.take_slice_order_for_age();
        }
        (self.config, self.stocks[0].prewarm) = (new, new.prewarm);
        self.evict_surplus()?;
        self.drop_surplus_idle().map(|()| true)
    }

    pub(super) fn take_slice_order_for_age(&mut self) {
        for position in 0..self.now.live.len() {
            self.now.live[position].born = self.event();
        }
    }

    pub(super) fn evict_surplus(&mut self) -> Result<(), Blown> {
        while self.config.recycles && Some(self.now.live.len()) > self.config.max_live {
            self.evict(self.oldest(), false)?;
        }
        Ok(())
    }

    pub(super) fn drop_surplus_idle(&mut self) -> Result<(), Blown> {
        let max_idle = self.config.max_idle.unwrap_or(usize::MAX);
        self.trim(|_, idle| idle > max_idle)
    }

    /// Drops idle objects, stock by stock, while `is_surplus` says so of that stock.
    pub(super) fn trim(&mut self, is_surplus: impl Fn(Stock, usize) -> bool) -> Result<(), Blown> {
        (0..self.stocks.len()).try_for_each(|index| self.trim_stock(index, &is_surplus))
    }

    pub(super) fn shrink_slots(&mut self) {
        let now = &mut self.now;
        let retired = (0..now.slots).filter(|&slot| now.is_retired(slot));
        let kept = now.objects().map(|life| slot_of(life.handle)).chain(retired);
        now.slots = kept.max().map_or(0, |last| last + 1);
        for next in now.free_handles.extract_if(.., |&mut it| slot_of(it) >= now.slots) {
            now.forgotten_lives = now.forgotten_lives.max(next / FIRST_GENERATION - 1);
        }
    }

    pub(super) fn trim_unused(&mut self) -> Result<(), Blown> {
        for index in 0..self.stocks.len() {
            self.trim_stock(index, |stock, _| stock.unneeded > 0 && stock.idle > stock.prewarm)?;
            self.stocks[index].unneeded = self.stocks[index].idle;
        }
        Ok(())
    }

    pub(super) fn trim_stock(
        &mut self,
        index: usize,
        is_surplus: impl Fn(Stock, usize) -> bool,
    ) -> Result<(), Blown> {
        while self.stocks[index].idle > 0 && is_surplus(self.stocks[index], self.idle()) {
            self.stocks[index].discard();
            self.drop_object()?;
        }
        Ok(())
    }
}
