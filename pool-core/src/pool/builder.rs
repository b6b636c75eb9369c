//! `PoolBuilder`, which collects a pool's settings and hooks and then builds it.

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

/// Sets up a [`Pool`]. The builder starts with the settings in the type's `#[pool(..)]`, and each
/// call overrides one.
///
/// To remove the type's `lifetime`, call [`Pool::set_lifetime`] with `None` on the built pool.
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
    /// Whether `prewarm` still comes from the type. If so, `build` clamps it to the limits. A
    /// `prewarm` that was set on the builder is an error if it exceeds them.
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
    /// In a pool with prefabs, the released object is kept if another prefab has an idle object to
    /// drop instead. The pool picks the prefab that has gone longest without gaining an idle
    /// object. If the pool has a factory, the objects made from no prefab are treated as one more
    /// prefab.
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

    /// Makes a registry's `tick` and `release_all` skip this pool.
    pub fn manual(mut self) -> Self {
        self.settings.manual = true;
        self
    }

    /// Makes each released object wait for [`Pool::drain_released`] before it is reset. Waiting
    /// objects do not count toward `max_live`, so `prewarm` may be higher than `max_live`.
    pub fn watched(mut self) -> Self {
        self.settings.watched = true;
        self
    }

    /// Sets the tag in the pool's handles to a fixed value. Use it when network peers must agree on
    /// the bits of their handles.
    pub fn tag(mut self, tag: u8) -> Self {
        self.settings.tag = Some(tag);
        self
    }

    /// Runs `hook` at every spawn. It runs after the initialiser, the type's own hook, and any
    /// hooks that were added earlier.
    pub fn on_spawn(mut self, hook: impl FnMut(&mut T) + Send + Sync + 'static) -> Self {
        self.recipe.on_spawn.add(hook);
        self
    }

    /// Runs `hook` at every release, before the reset. It runs after the type's own hook and any
    /// hooks that were added earlier.
    pub fn on_release(mut self, hook: impl FnMut(&mut T) + Send + Sync + 'static) -> Self {
        self.recipe.on_release.add(hook);
        self
    }

    /// Stops the pool from prewarming by itself when it is built or given a prefab. To prewarm it,
    /// call a host's `prewarm` or `prewarm_some`.
    pub fn lazy(mut self) -> Self {
        self.settings.lazy = true;
        self
    }

    /// Builds the pool, and prewarms it unless it is [`lazy`](Self::lazy).
    ///
    /// # Errors
    ///
    /// If the settings contradict each other, if you set a `prewarm` above zero on a builder that
    /// has no factory, or if the type has a [`Default` that would be
    /// ignored](ConfigError::IgnoredDefault).
    pub fn build(mut self) -> Result<Pool<T>, ConfigError> {
        let settings = &mut self.settings;
        if self.prewarm_is_inherited {
            settings.clamp_prewarm();
        } else if settings.prewarm > 0 && !self.recipe.facts().has_factory {
            return Err(ConfigError::PrewarmWithoutFactory);
        }
        settings.check()?;
        check_defaults(T::__DERIVED.surveyor)?;
        Ok(Pool::assemble(&self.settings, self.recipe))
    }

    /// Sets `lazy` and `tag` for a pool that a registry or the `global` module creates. A tag in
    /// the type's `#[pool(..)]` takes priority.
    pub(crate) fn for_host(mut self, tag: Option<u8>, is_lazy: bool) -> Self {
        self.settings.lazy = is_lazy;
        self.settings.tag = self.settings.tag.or(tag);
        self
    }

    /// Like [`Self::build`], but does not check the settings. They are the type's own, so the
    /// compiler has checked them already. Panics if the type has a `Default` that would be ignored.
    #[track_caller]
    pub(crate) fn build_or_panic(self) -> Pool<T> {
        require_honoured_defaults(T::__DERIVED.surveyor);
        Pool::assemble(&self.settings, self.recipe)
    }
}

impl<T: Poolable> Pool<T> {
    /// This is a method of `Pool`, and not of the builder, to shorten compile times. rustc assigns
    /// methods to codegen units by their `Self` type. A panic in this method drops the pool. If the
    /// method were the builder's, one more unit would have to compile the code for that drop.
    fn assemble(settings: &Settings, recipe: Recipe<T>) -> Self {
        let raw = RawPool::new(settings, recipe.facts(), PoolType::of::<T>);
        let mut pool = Self { raw: raw.with(Objects::new(recipe)) };
        pool.erased_out_of_line().start();
        pool
    }
}

impl<T> fmt::Debug for PoolBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoolBuilder").field("settings", &self.settings).finish_non_exhaustive()
    }
}
