//! A registry's calls over all its pools.

use alloc::vec::Vec;
use core::time::Duration;

use super::RegistryOf;
use super::storage::Kind;
use crate::config::RegistryConfig;
use crate::error::RegistryError;
use crate::host::all_pools::{AllPools, ReadPools, SKIP_NONE};
use crate::host::leaks;
use crate::host::leaks::Leak;
use crate::host::report::Report;
use crate::host::type_set::TypeSet;
use crate::pool::stats::Progress;
use crate::settings::Base;
use crate::util::seconds::step_of;

/// # Every pool
///
/// These take the pools in the order they were registered.
impl<K: Kind> RegistryOf<K> {
    /// [Ticks](crate::Pool::tick) every pool but the `manual` ones, and then [settles](Self::settle).
    /// Returns how many objects left, children included.
    pub fn tick(&mut self, dt: Duration) -> usize {
        self.tick_all(dt, SKIP_NONE)
    }

    /// Like [`tick`](Self::tick), for an engine's step in seconds. A negative or NaN step is zero.
    pub fn tick_secs(&mut self, seconds: f32) -> usize {
        self.tick(step_of(seconds))
    }

    /// Like [`tick`](Self::tick), but passes by some pools: those that you tick yourself, or that
    /// stand still for now.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// # #[derive(Poolable)]
    /// # #[pool(lifetime = 1)]
    /// # struct Bullet;
    /// # let (mut pools, dt) = (Registry::new(), std::time::Duration::from_secs(1));
    /// # pools.spawn::<Bullet>(|_| {});
    /// pools.tick_except::<(Bullet,)>(dt);
    /// pools.pool::<Bullet>().tick(dt / 4); // bullet time
    /// # assert_eq!(pools.iter::<Bullet>().len(), 1);
    /// ```
    pub fn tick_except<S: TypeSet>(&mut self, dt: Duration) -> usize {
        self.tick_all(dt, S::contains)
    }

    /// Releases every object, except in `manual` pools: for a change of level. Then it
    /// [settles](Self::settle), which reaches children in those pools too.
    pub fn release_all(&mut self) {
        self.clear_all();
    }

    /// [Trims](crate::Pool::trim) every pool.
    pub fn trim(&mut self) {
        self.trim_all();
    }

    /// Drops the idle objects that [were not needed](crate::Pool::trim_unused) since the last call.
    pub fn trim_unused(&mut self) {
        self.trim_all_unused();
    }

    /// [Configures](crate::Pool::configure) each pool that `config` names. It creates and builds
    /// nothing, so [`register`](Self::register) the types first, and [`prewarm`](Self::prewarm) after.
    /// The children of what it evicts wait for the next [`settle`](Self::settle).
    ///
    /// # Errors
    ///
    /// If a name fits no pool or several, if two names fit one, or if a pool cannot take its config.
    /// Then no pool is changed.
    pub fn configure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        self.configure_all(config, Base::Current)
    }

    /// Like [`configure`](Self::configure), from the settings that each pool was built with: for a file
    /// that is read again. What `config` leaves out goes back to those, in the pools that it does not
    /// name too.
    ///
    /// # Errors
    ///
    /// As [`configure`](Self::configure).
    pub fn reconfigure(&mut self, config: &RegistryConfig) -> Result<(), RegistryError> {
        self.configure_all(config, Base::Built)
    }

    /// Builds all that the `prewarm` settings of the pools and their prefabs still ask for.
    pub fn prewarm(&mut self) {
        self.prewarm_some(usize::MAX);
    }

    /// Like [`prewarm`](Self::prewarm), but builds at most `max_objects`: a frame's share.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// #[derive(Poolable)]
    /// #[pool(prewarm = 1000)]
    /// struct Particle;
    ///
    /// let mut pools = Registry::new();
    /// pools.register::<Particle>();
    /// assert_eq!(pools.prewarm_some(250).fraction(), 0.25);
    /// while !pools.prewarm_some(250).is_done() {
    ///     // draw the loading screen
    /// }
    /// ```
    pub fn prewarm_some(&mut self, max_objects: usize) -> Progress {
        self.load_all(max_objects)
    }

    /// Every pool's stats. Print it to tune `prewarm`.
    #[must_use]
    pub fn report(&self) -> Report {
        self.report_all()
    }

    /// Starts or stops [tracing](crate::Pool::trace) in every pool, and in those that come later.
    pub fn trace(&mut self, is_on: bool) {
        self.is_tracing = is_on;
        self.trace_all(is_on);
    }

    /// The [traced](Self::trace) objects that have no timer and are at least so old, by pool and line,
    /// most first. O(live).
    ///
    /// What is meant to last, such as the player, is listed too: a leak is a line whose count grows.
    ///
    /// ```
    /// # use pool_core::{Poolable, Registry};
    /// # use std::time::Duration;
    /// # #[derive(Poolable)]
    /// # struct Decal;
    /// let mut pools = Registry::new();
    /// pools.trace(true);
    /// for _ in 0..60 {
    ///     pools.spawn::<Decal>(|_| {}); // and nothing releases it
    ///     pools.tick(Duration::from_secs(1));
    /// }
    /// let leaks = pools.leaks(Duration::from_secs(30));
    /// assert_eq!((leaks[0].count, leaks[0].site.line()), (31, line!() - 4));
    /// ```
    #[must_use]
    pub fn leaks(&self, older_than: Duration) -> Vec<Leak> {
        leaks::find(self, older_than)
    }
}
