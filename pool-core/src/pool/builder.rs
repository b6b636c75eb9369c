//! Setting a pool up.

use core::fmt;
use core::time::Duration;

use super::Pool;
use super::raw::RawPool;
use super::raw::objects::Objects;
use super::raw::recipe::{Factory, Recipe};
use crate::error::ConfigError;
use crate::handle::pool_type::PoolType;
use crate::object::poolable::Poolable;
use crate::object::survey::{check_defaults, require_honoured_defaults};
use crate::settings::{Settings, WhenFull};

/// Sets up a [`Pool`]. It starts from the type's `#[pool(..)]`, and each call overrides that.
///
/// To drop the type's `lifetime`, call [`Pool::set_lifetime`] with `None` afterwards.
///
/// ```
/// # use pool_core::{Pool, Poolable, WhenFull};
/// #[derive(Poolable)]
/// #[pool(prewarm = 1000)]
/// struct Decal;
///
/// let decals = Pool::<Decal>::builder().max_live(64).when_full(WhenFull::RecycleOldest).build()?;
/// assert_eq!(decals.stats().idle, 64); // the type's `prewarm` gives way to the limit
/// # Ok::<(), pool_core::ConfigError>(())
/// ```
#[must_use = "a builder does nothing until `build` is called"]
pub struct PoolBuilder<T> {
    settings: Settings,
    /// A `prewarm` set here must fit the limits; the type's own is clamped to them.
    prewarm_is_inherited: bool,
    recipe: Recipe<T>,
}

impl<T: Poolable> PoolBuilder<T> {
    pub(super) fn new(factory: Factory<T>) -> Self {
        Self {
            settings: Settings::of::<T>(),
            prewarm_is_inherited: true,
            recipe: Recipe::new(factory),
        }
    }

    /// How many objects are built ahead of use, and kept by [`Pool::trim`].
    pub fn prewarm(mut self, objects: usize) -> Self {
        self.settings.prewarm = objects;
        self.prewarm_is_inherited = false;
        self
    }

    /// How many idle objects are kept. A release beyond that drops the object.
    ///
    /// In a pool with prefabs it drops an idle one of another prefab instead, or a plain one if
    /// there is a factory: of the kind that was released longest ago.
    pub fn max_idle(mut self, objects: usize) -> Self {
        self.settings.max_idle = Some(objects);
        self
    }

    /// How many objects can be in use at once. Zero rejects every spawn.
    pub fn max_live(mut self, objects: usize) -> Self {
        self.settings.max_live = Some(objects);
        self
    }

    /// What a spawn does at `max_live`.
    pub fn when_full(mut self, policy: WhenFull) -> Self {
        self.settings.when_full = policy;
        self
    }

    /// Releases each object this long after its spawn, as counted by [`Pool::tick`].
    pub fn lifetime(mut self, lifetime: Duration) -> Self {
        self.settings.lifetime = Some(lifetime);
        self
    }

    /// Makes a registry's `tick` and `release_all` pass this pool by.
    pub fn manual(mut self) -> Self {
        self.settings.manual = true;
        self
    }

    /// Makes each released object wait, unreset, for [`Pool::drain_released`]. Those that wait do not
    /// count toward `max_live`, so `prewarm` may be above it.
    pub fn watched(mut self) -> Self {
        self.settings.watched = true;
        self
    }

    /// Fixes the tag in the pool's handles, for peers that must agree on their bits.
    pub fn tag(mut self, tag: u8) -> Self {
        self.settings.tag = Some(tag);
        self
    }

    /// Runs `hook` at every spawn: after the initialiser, the type's hook and any added earlier.
    pub fn on_spawn(mut self, hook: impl FnMut(&mut T) + Send + Sync + 'static) -> Self {
        self.recipe.on_spawn.add(hook);
        self
    }

    /// Runs `hook` at every release: after the type's hook and any added earlier, before the reset.
    pub fn on_release(mut self, hook: impl FnMut(&mut T) + Send + Sync + 'static) -> Self {
        self.recipe.on_release.add(hook);
        self
    }

    /// Leaves all prewarming, that of prefabs too, to a registry's `prewarm` and `prewarm_some`.
    pub fn lazy(mut self) -> Self {
        self.settings.lazy = true;
        self
    }

    /// Builds the pool, and prewarms it unless it is [`lazy`](Self::lazy).
    ///
    /// # Errors
    ///
    /// If the settings contradict each other, or if the type has a
    /// [`Default` that would be ignored](ConfigError::IgnoredDefault).
    pub fn build(mut self) -> Result<Pool<T>, ConfigError> {
        let settings = &mut self.settings;
        if self.prewarm_is_inherited {
            settings.clamp_prewarm();
        } else if settings.prewarm > 0 && !self.recipe.facts().has_factory {
            return Err(ConfigError::PrewarmWithoutFactory);
        }
        settings.check()?;
        check_defaults(T::__SURVEYOR)?;
        Ok(self.assemble())
    }

    /// Gives it a holder's `tag`, unless the type fixes one.
    pub(crate) fn for_holder(mut self, tag: Option<u8>, is_lazy: bool) -> Self {
        self.settings.lazy = is_lazy;
        self.settings.tag = self.settings.tag.or(tag);
        self
    }

    /// Like [`Self::build`], for the type's own settings, which the compiler has checked already.
    #[track_caller]
    pub(crate) fn build_or_panic(self) -> Pool<T> {
        require_honoured_defaults(T::__SURVEYOR);
        self.assemble()
    }

    fn assemble(self) -> Pool<T> {
        let raw = RawPool::new(&self.settings, self.recipe.facts(), PoolType::of::<T>);
        let mut pool = Pool { raw: raw.with(Objects::new(self.recipe)) };
        pool.erased_mut().start();
        pool
    }
}

impl<T> fmt::Debug for PoolBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolBuilder").field("settings", &self.settings).finish_non_exhaustive()
    }
}
