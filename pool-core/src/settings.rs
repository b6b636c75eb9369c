//! A pool's settings, and the rules between them.
//!
//! To add a setting:
//!
//! 1. Add it to [`Settings`], to `Settings::check` and to `PoolBuilder`.
//! 2. If a file may set it, add it to `config.rs` and `files/config.rs`.
//! 3. If spawns or releases must act on it, do that work in `pool/raw/spawn.rs` or
//!    `pool/raw/release.rs`. Most spawns and releases take an inlined shortcut past that code, so
//!    make `refresh_fast_path` turn the shortcut off while the setting is in use.
//! 4. In the derive crate, add it to `model.rs`, `parse/settings.rs` and `expand/poolable.rs`. Put
//!    any rule about it in `check.rs`.

use alloc::string::String;
use core::time::Duration;

use crate::error::ConfigError;
use crate::handle::MAX_SLOTS;

/// What a spawn does when the pool is at its `max_live`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WhenFull {
    /// Fails with [`SpawnError::Full`](crate::SpawnError::Full).
    #[default]
    Reject,
    /// Releases the live object that was spawned first, to make room for the new one.
    RecycleOldest,
}

/// Which settings a config is applied on top of: the pool's current ones, or its original ones.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Base {
    Current,
    /// The settings that the pool was built with.
    Built,
}

/// What `#[pool(..)]` and the builder set.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub prewarm: usize,
    pub max_idle: Option<usize>,
    pub max_live: Option<usize>,
    pub when_full: WhenFull,
    pub lifetime: Option<Duration>,
    pub manual: bool,
    pub watched: bool,
    pub tag: Option<u8>,
    pub lazy: bool,
}

impl Settings {
    #[inline]
    pub(crate) fn live_limit(&self) -> usize {
        self.max_live.map_or(MAX_SLOTS, |max_live| max_live.min(MAX_SLOTS))
    }

    /// The most objects that could be in use at once under the given `max_live`, which may be the
    /// pool's or a prefab's. Returns `None` if there is no limit. A watched pool never has one,
    /// because the released objects that wait for a drain do not count toward `max_live`.
    pub(crate) fn most_needed(&self, max_live: Option<usize>) -> Option<usize> {
        max_live.filter(|_| !self.watched)
    }

    /// The most objects that may be built ahead of use.
    pub(crate) fn stock_limit(&self) -> usize {
        self.most_needed(self.max_live).map_or(MAX_SLOTS, |objects| objects.min(MAX_SLOTS))
    }

    #[inline]
    pub(crate) fn idle_limit(&self) -> usize {
        self.max_idle.unwrap_or(usize::MAX)
    }

    #[inline]
    pub(crate) fn recycles(&self) -> bool {
        self.when_full == WhenFull::RecycleOldest
    }

    pub(crate) fn clamp_prewarm(&mut self) {
        self.prewarm = self.prewarm.min(self.stock_limit()).min(self.idle_limit());
    }

    /// Checks a prefab's settings against the pool's. `others` is how many objects the pool and its
    /// other prefabs prewarm.
    pub(crate) fn check_prefab(
        &self,
        prefab: &PrefabSettings,
        others: usize,
    ) -> Result<(), ConfigError> {
        for max_live in [prefab.max_live, self.max_live] {
            check_max_live(prefab.prewarm, self.most_needed(max_live))?;
        }
        let in_all = others.saturating_add(prefab.prewarm);
        if in_all > MAX_SLOTS {
            return Err(ConfigError::BeyondCapacity { setting: "prewarm" });
        }
        check_max_idle(in_all, self.max_idle)
    }

    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        if self.recycles() && self.max_live.is_none() {
            return Err(ConfigError::RecycleWithoutMaxLive);
        }
        check_max_live(self.prewarm, self.most_needed(self.max_live))?;
        check_max_idle(self.prewarm, self.max_idle)
    }
}

fn check_max_live(prewarm: usize, max_live: Option<usize>) -> Result<(), ConfigError> {
    let exceeded = max_live.filter(|&limit| prewarm > limit);
    exceeded.map_or(Ok(()), |max_live| Err(ConfigError::PrewarmAboveMaxLive { prewarm, max_live }))
}

fn check_max_idle(prewarm: usize, max_idle: Option<usize>) -> Result<(), ConfigError> {
    let exceeded = max_idle.filter(|&limit| prewarm > limit);
    exceeded.map_or(Ok(()), |max_idle| Err(ConfigError::PrewarmAboveMaxIdle { prewarm, max_idle }))
}

/// The settings that each prefab has for itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct PrefabSettings {
    pub(crate) name: Option<String>,
    pub(crate) prewarm: usize,
    pub(crate) max_live: Option<usize>,
}
