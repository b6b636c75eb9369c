//! Pool settings as data, which a designer can tune in a file. This module also finds the pool that
//! a name in such a file refers to.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use core::time::Duration;

use crate::error::{ConfigError, RegistryError};
use crate::handle::MAX_SLOTS;
use crate::handle::name::{is_same_name, without_lifetimes};
use crate::handle::pool_type::{PoolKey, PoolType};
use crate::settings::{Settings, WhenFull};

/// Changes to one pool's settings, for [`Pool::configure`](crate::Pool::configure). A field that is
/// `None` leaves its setting alone. Setting a limit to `Some(None)` removes the limit.
///
/// Read it with any `serde` format, as [`RegistryConfig`] describes, or build it in code:
///
/// ```
/// # use pool_core::{Pool, PoolConfig, Poolable, WhenFull};
/// # #[derive(Poolable)]
/// # struct Decal;
/// let mut decals = Pool::<Decal>::new();
/// decals.spawn_many(100, |_, _| {});
/// decals.configure(&PoolConfig::new().max_live(64).when_full(WhenFull::RecycleOldest))?;
/// assert_eq!(decals.len(), 64);
///
/// decals.configure(&PoolConfig::new().max_live(None).when_full(WhenFull::Reject))?;
/// # Ok::<(), pool_core::ConfigError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PoolConfig {
    /// How many objects are built ahead of use.
    pub prewarm: Option<usize>,
    /// How many idle objects are kept.
    pub max_idle: Option<Option<usize>>,
    /// How many objects can be live at once.
    pub max_live: Option<Option<usize>>,
    /// What a spawn does at `max_live`.
    pub when_full: Option<WhenFull>,
    /// How long after its spawn an object is released.
    pub lifetime: Option<Option<Duration>>,
}

impl PoolConfig {
    /// The config that turns the `old` settings into the `new` ones.
    pub(crate) fn between(old: &Settings, new: &Settings) -> Self {
        fn changed<T: PartialEq>(old: T, new: T) -> Option<T> {
            (old != new).then_some(new)
        }
        Self {
            prewarm: changed(old.prewarm, new.prewarm),
            max_idle: changed(old.max_idle, new.max_idle),
            max_live: changed(old.max_live, new.max_live),
            when_full: changed(old.when_full, new.when_full),
            lifetime: changed(old.lifetime, new.lifetime),
        }
    }

    /// A config that changes nothing.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets `prewarm`.
    #[must_use]
    pub fn prewarm(self, objects: usize) -> Self {
        Self { prewarm: Some(objects), ..self }
    }

    /// Sets `max_idle` to a number, or removes the limit with `None`.
    #[must_use]
    pub fn max_idle(self, objects: impl Into<Option<usize>>) -> Self {
        Self { max_idle: Some(objects.into()), ..self }
    }

    /// Sets `max_live` to a number, or removes the limit with `None`.
    #[must_use]
    pub fn max_live(self, objects: impl Into<Option<usize>>) -> Self {
        Self { max_live: Some(objects.into()), ..self }
    }

    /// Sets `when_full`.
    #[must_use]
    pub fn when_full(self, policy: WhenFull) -> Self {
        Self { when_full: Some(policy), ..self }
    }

    /// Sets `lifetime` to a `Duration`, or removes it with `None`.
    #[must_use]
    pub fn lifetime(self, lifetime: impl Into<Option<Duration>>) -> Self {
        Self { lifetime: Some(lifetime.into()), ..self }
    }

    /// Applies these changes to the `old` settings. If this config sets no `prewarm`, the old
    /// `prewarm` is lowered to fit the new limits. Fails if a number is above `MAX_SLOTS`, or if
    /// the resulting settings contradict each other.
    pub(crate) fn over(&self, old: Settings) -> Result<Settings, ConfigError> {
        let counts = [
            ("prewarm", self.prewarm),
            ("max_idle", self.max_idle.flatten()),
            ("max_live", self.max_live.flatten()),
        ];
        if let Some(&(setting, _)) = counts.iter().find(|(_, count)| *count > Some(MAX_SLOTS)) {
            return Err(ConfigError::BeyondCapacity { setting });
        }
        let mut new = Settings {
            max_idle: self.max_idle.unwrap_or(old.max_idle),
            max_live: self.max_live.unwrap_or(old.max_live),
            when_full: self.when_full.unwrap_or(old.when_full),
            lifetime: self.lifetime.unwrap_or(old.lifetime),
            ..old
        };
        new.clamp_prewarm();
        new.prewarm = self.prewarm.unwrap_or(new.prewarm);
        new.check().map(|()| new)
    }
}

/// [`PoolConfig`]s keyed by pool name, for [`Registry::configure`](crate::RegistryOf::configure).
///
/// With the `serde` feature, it can be read and written in any format. In TOML:
///
/// ```toml
/// [Bullet]
/// prewarm = 512
/// max_idle = "none"
/// max_live = 4096
/// when_full = "recycle_oldest" # or "reject"
/// lifetime = 2.5               # seconds, or "none"
/// ```
///
/// Letter case, `_`, `-` and spaces are ignored in names and keywords. A number may be in quotes.
/// An unknown key, a repeated key or an invalid value is an error. Its message names the pool and
/// the key, and says how to fix it.
///
/// ```
/// # use pool_core::{PoolConfig, Poolable, Registry, RegistryConfig};
/// # #[derive(Poolable)]
/// # struct Bullet;
/// let mut pools = Registry::new();
/// pools.register::<Bullet>();
/// pools.configure(&RegistryConfig::new().pool("bullet", PoolConfig::new().prewarm(512)))?;
/// pools.prewarm();
/// assert_eq!(pools.pool::<Bullet>().stats().idle, 512);
/// # Ok::<(), pool_core::RegistryError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RegistryConfig {
    /// The changes for each pool, keyed by the pool's name. That is the name in
    /// `#[pool(name = "..")]`, or else the name of its type.
    pub pools: BTreeMap<String, PoolConfig>,
}

impl RegistryConfig {
    /// A config that changes nothing.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the config of the pool with this `name`, replacing any earlier one.
    #[must_use]
    pub fn pool(mut self, name: impl Into<String>, config: PoolConfig) -> Self {
        self.pools.insert(name.into(), config);
        self
    }
}

/// Whether two names or words differ only in letter case and separators.
pub(crate) fn is_same_word(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = char> {
        let is_separator = |letter: char| letter == '_' || letter == '-' || letter.is_whitespace();
        word.chars().filter(move |&letter| !is_separator(letter)).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// A pool that a name in a file could refer to.
pub(crate) struct KnownPool {
    pub(crate) key: PoolKey,
    pub(crate) name: String,
    type_name: &'static str,
}

impl KnownPool {
    pub(crate) fn new(key: PoolKey, pooled: PoolType) -> Self {
        Self { key, name: pooled.name.to_string(), type_name: pooled.name.type_name }
    }
}

/// Returns the index in `known` of the pool that the user means by `typed`. An exact match wins
/// over one that ignores case and separators. A type's full path also matches, which tells apart
/// two pools with the same name.
pub(crate) fn find_pool(typed: &str, known: &[KnownPool]) -> Result<usize, RegistryError> {
    let is_exact = |pool: &&KnownPool| {
        [&*pool.name, pool.type_name].into_iter().any(|it| is_same_name(it, typed))
    };
    let has_exact = known.iter().any(|pool| is_exact(&pool));
    let mut found = known.iter().enumerate().filter(|(_, it)| {
        if has_exact {
            is_exact(it)
        } else {
            is_same_word(&it.name, &without_lifetimes(typed).collect::<String>())
        }
    });
    match (found.next(), found.next()) {
        (Some((index, _)), None) => Ok(index),
        (Some((_, pool)), Some(_)) => Err(RegistryError::RepeatedName { pool: pool.name.clone() }),
        (None, _) => {
            let known = known.iter().map(|pool| pool.name.clone()).collect();
            Err(RegistryError::UnknownPool { pool: typed.into(), known })
        }
    }
}
