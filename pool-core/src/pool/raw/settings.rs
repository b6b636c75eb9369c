//! Changing a running pool's settings and prefabs.

use core::time::Duration;

use super::RawPool;
use crate::handle::Tag;
use crate::prefab::{PrefabSettings, Source};
use crate::settings::{Settings, check_max_idle, check_max_live};
use crate::{ConfigError, PoolConfig};

impl RawPool {
    /// Sets the bookkeeping up for the settings and prefabs, after a change of either or of the ledger.
    pub(crate) fn apply_settings(&mut self) {
        self.plan = None;
        if self.settings.lifetime.is_some() {
            self.ledger.use_timers();
        }
        if self.settings.watched {
            self.stock.open_shelves(&self.ledger.slots);
        }
        self.ledger.keep_spawn_order(self.settings.recycles(), &self.objects);
        self.ledger.set_prefab_count(self.catalogue.len());
        // Only a head start: whatever is short of memory now grows as it is used.
        let _ = self.reserve(self.stock.capacity);
        self.refresh_fast_path();
    }

    #[inline]
    pub(crate) fn advance_clock(&mut self, dt: Duration) {
        self.ledger.columns.timers.advance(dt);
        self.refresh_fast_path();
    }

    /// Gives an unused pool its holder's [spare tag](crate::holders::all_pools::spare_tag), unless it
    /// has fixed one.
    pub(crate) fn take_spare_tag(&mut self, tag: Option<Tag>) {
        if let Some(tag) = tag.filter(|_| self.settings.tag.is_none()) {
            self.ledger.slots.retag_if_unused(tag);
        }
    }

    #[cold]
    pub(crate) fn use_timers(&mut self) {
        self.ledger.use_timers();
        self.apply_settings();
    }

    pub(crate) fn configure(&mut self, config: &PoolConfig) -> Result<(), ConfigError> {
        self.settings = self.configured(config)?;
        self.apply_settings();
        self.evict_surplus();
        self.drop_surplus_idle();
        Ok(())
    }

    /// The settings that `config` would give.
    pub(crate) fn configured(&self, config: &PoolConfig) -> Result<Settings, ConfigError> {
        let settings = config.over(self.settings)?;
        if config.prewarm.is_some_and(|it| it > 0) && !self.can_prewarm() {
            return Err(ConfigError::PrewarmWithoutFactory);
        }
        match settings.max_live {
            Some(max_live) if self.live() > max_live && !settings.recycles() => {
                Err(ConfigError::MaxLiveBelowLive { max_live, live: self.live() })
            }
            _ => Ok(settings),
        }
    }

    pub(crate) fn check_prefab(&self, prefab: &PrefabSettings) -> Result<(), ConfigError> {
        if let Some(name) = prefab.name.as_deref().filter(|it| self.catalogue.find(it).is_some()) {
            return Err(ConfigError::RepeatedPrefabName { name: name.into() });
        }
        for max_live in [prefab.max_live, self.settings.max_live] {
            check_max_live(prefab.prewarm, self.settings.most_needed(max_live))?;
        }
        let planned =
            self.planned_for(Source::Plain).saturating_add(self.catalogue.total_prewarm());
        check_max_idle(planned.saturating_add(prefab.prewarm), self.settings.max_idle)
    }

    /// For a prefab that has been checked, and whose template has just been added. Returns its index.
    pub(crate) fn add_prefab(&mut self, prefab: PrefabSettings) -> usize {
        let index = self.catalogue.add(prefab);
        self.stock.add_prefab(&self.ledger.slots);
        self.apply_settings();
        self.prewarm_unless_lazy(Source::Prefab(index));
        index
    }
}
