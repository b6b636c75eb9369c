//! Changing a running pool's settings.

use core::time::Duration;

use super::RawPool;
use crate::config::PoolConfig;
use crate::error::ConfigError;
use crate::handle::Tag;
use crate::settings::{Base, Settings};

impl RawPool {
    /// Brings the bookkeeping in line with the settings and prefabs. Call this after changing
    /// either of them, or after replacing the ledger.
    pub(crate) fn apply_settings(&mut self) {
        self.scratch.bookmark = None;
        if self.settings.lifetime.is_some() {
            self.ledger.use_timers();
        }
        if self.settings.watched {
            self.stock.open_shelves(&self.ledger.slots);
        }
        self.ledger.keep_spawn_order(self.settings.recycles(), &self.objects);
        self.stock.keep_recency(self.settings.max_idle.is_some());
        self.ledger.set_prefab_count(self.catalogue.len());
        if self.catalogue.has_later_editions() {
            self.ledger.use_editions();
        }
        // If reserving fails, the buffers grow later, when they are needed.
        let _ = self.reserve(self.stock.capacity);
        self.refresh_fast_path();
    }

    #[inline]
    pub(crate) fn advance_clock(&mut self, dt: Duration) {
        self.ledger.columns.timers.advance(dt);
        self.refresh_fast_path();
    }

    /// Makes `tag` the tag in this pool's handles. A host calls this on a new pool, with the tag
    /// that it reserved earlier: see `SpareTag`. This does nothing if `tag` is `None`, if the pool
    /// has any slots, or if its settings specify a tag.
    pub(crate) fn take_spare_tag(&mut self, tag: Option<Tag>) {
        if let Some(tag) = tag.filter(|_| self.settings.tag.is_none()) {
            self.ledger.slots.retag_if_unused(tag);
        }
    }

    /// Gives the pool this `tag`, as if its settings had specified it. This does nothing if the
    /// settings already specify a tag, or if the pool has any slots. Returns whether the settings
    /// now specify a tag, which need not be this one.
    pub(crate) fn set_default_tag(&mut self, tag: u8) -> bool {
        if self.settings.tag.is_none() && self.ledger.slots.count() == 0 {
            self.take_spare_tag(Some(Tag::fixed(tag)));
            (self.settings.tag, self.built_with.tag) = (Some(tag), Some(tag));
        }
        self.settings.tag.is_some()
    }

    #[cold]
    pub(crate) fn use_timers(&mut self) {
        self.ledger.use_timers();
        self.apply_settings();
    }

    pub(crate) fn configure(&mut self, config: &PoolConfig, base: Base) -> Result<(), ConfigError> {
        self.settings = self.configured(config, base)?;
        self.apply_settings();
        self.evict_surplus();
        self.drop_surplus_idle();
        Ok(())
    }

    /// The settings that the pool would have with `config` applied. `base` says whether to apply it
    /// over the settings that the pool was built with, or over the current ones.
    pub(crate) fn configured(
        &self,
        config: &PoolConfig,
        base: Base,
    ) -> Result<Settings, ConfigError> {
        let settings =
            config.over(if base == Base::Built { self.built_with } else { self.settings })?;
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
}
