//! Reading a running pool's settings, and changing them.

use core::time::Duration;

use super::Pool;
use crate::settings::Settings;
use crate::{ConfigError, PoolConfig, Poolable, WhenFull};

/// # Settings
impl<T: Poolable> Pool<T> {
    /// The most objects that can be live at once, if that is set.
    #[must_use]
    pub fn max_live(&self) -> Option<usize> {
        self.settings.max_live
    }

    /// The most idle objects that are kept, if that is set.
    #[must_use]
    pub fn max_idle(&self) -> Option<usize> {
        self.settings.max_idle
    }

    /// What a spawn does at `max_live`.
    #[must_use]
    pub fn when_full(&self) -> WhenFull {
        self.settings.when_full
    }

    /// How long after its spawn an object is released, if that is set.
    #[must_use]
    pub fn lifetime(&self) -> Option<Duration> {
        self.settings.lifetime
    }

    /// Sets the lifetime of later spawns. Live objects keep their deadlines.
    pub fn set_lifetime(&mut self, lifetime: Option<Duration>) {
        self.settings.lifetime = lifetime;
        self.apply_settings();
    }

    /// Changes the settings that `config` names. O(slots).
    ///
    /// - It builds nothing: [`prewarm_to`](Self::prewarm_to) and a registry's `prewarm` do. A `prewarm`
    ///   that `config` does not name gives way to a lower limit.
    /// - A lower `max_live` evicts the oldest objects of a pool that recycles, and a lower `max_idle`
    ///   drops idle ones.
    /// - In a pool that only now starts to recycle, the first objects in the slice count as the oldest.
    /// - A `lifetime` is for later spawns.
    ///
    /// # Errors
    ///
    /// If the settings would contradict each other, if a number is beyond what a pool can hold, or if
    /// a pool that rejects has more live objects than the new `max_live`. Nothing changes.
    pub fn configure(&mut self, config: &PoolConfig) -> Result<(), ConfigError> {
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
            Some(max_live) if self.len() > max_live && !settings.recycles() => {
                Err(ConfigError::MaxLiveBelowLive { max_live, live: self.len() })
            }
            _ => Ok(settings),
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }
}
