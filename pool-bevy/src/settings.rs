//! Applying a config.

use std::mem;

use bevy_ecs::prelude::*;
use pool_core::host::Host;
use pool_core::{PoolConfig, RegistryConfig, RegistryError};

use crate::{PoolLoading, Pools};

/// Takes a [`RegistryConfig`] from any system, such as one that reloads a file.
#[derive(Resource, Debug, Default)]
pub struct PoolSettings {
    pending: Option<RegistryConfig>,
    /// Whether that is the plugin's own, whose entries may wait for their pools.
    may_wait: bool,
    /// Those that do, until another config is applied.
    waiting: RegistryConfig,
    error: Option<RegistryError>,
    is_error_new: bool,
}

impl PoolSettings {
    /// Has the next [`PoolSystems::Configure`](crate::PoolSystems::Configure) apply `config`, in
    /// place of any that still waits. If it is refused, as for a pool that is not there yet, no
    /// pool changes, and Bevy's error handler logs why.
    pub fn apply(&mut self, config: RegistryConfig) {
        (self.pending, self.may_wait) = (Some(config), false);
    }

    pub(crate) fn start_with(&mut self, config: RegistryConfig) {
        (self.pending, self.may_wait) = (Some(config), true);
    }

    /// Why the last config was refused, if it was, or which entry of the
    /// [first](crate::PoolPlugin::with_config) still waits for its pool.
    #[must_use]
    pub fn error(&self) -> Option<&RegistryError> {
        self.error.as_ref()
    }
}

/// In other frames, no system need wait while `configure` has the world to itself.
pub(crate) fn is_pending(settings: Res<PoolSettings>) -> bool {
    settings.pending.is_some() || settings.is_error_new
}

pub(crate) fn configure(world: &mut World) -> Result {
    world.resource_scope(|world, mut settings: Mut<PoolSettings>| {
        settings.try_pending(world);
        settings.pending = None;
        let is_new = mem::take(&mut settings.is_error_new);
        match settings.error.clone().filter(|_| is_new) {
            None => Ok(()),
            Some(error @ RegistryError::UnknownPool { .. }) if settings.may_wait => {
                Err(BevyError::warning(format!("an entry waits for its pool: {error}")))
            }
            Some(error) => Err(BevyError::error(error)),
        }
    })
}

/// The config stays pending, for a pool that is replaced before `PreStartup` has come to it.
pub(crate) fn configure_first(world: &mut World) {
    world.resource_scope(|world, mut settings: Mut<PoolSettings>| settings.try_pending(world));
}

/// A config that is refused is tried again in the first frame, since the pools may have changed by then.
pub(crate) fn configure_early(world: &mut World) {
    world.resource_scope(|world, mut settings: Mut<PoolSettings>| {
        if settings.try_pending(world) {
            settings.pending = None;
        }
    });
}

/// Gives a pool that has just been inserted the entry that waits for it, if any.
pub(crate) fn configure_newcomer(world: &mut World) {
    world.try_resource_scope(|world, mut settings: Mut<PoolSettings>| {
        let (known, unknown) = split(world, &settings.waiting);
        if !known.pools.is_empty() {
            settings.try_config(world, &known, &unknown);
            settings.waiting = unknown;
        }
    });
}

/// The entries whose pools are there, and the others.
fn split(world: &mut World, config: &RegistryConfig) -> (RegistryConfig, RegistryConfig) {
    let (mut known, mut unknown) = <(RegistryConfig, RegistryConfig)>::default();
    (unknown.pools, known.pools) =
        config.pools.clone().into_iter().partition(|it| lacks(world, &it.0).is_some());
    (known, unknown)
}

/// The error for a pool that is not there. An empty entry changes nothing in one that is.
fn lacks(world: &mut World, pool: &str) -> Option<RegistryError> {
    let outcome = Pools::new(world).configure(&RegistryConfig::new().pool(pool, PoolConfig::new()));
    outcome.err().filter(|it| matches!(it, RegistryError::UnknownPool { .. }))
}

impl PoolSettings {
    /// Returns whether it was applied, but for the entries that wait.
    fn try_pending(&mut self, world: &mut World) -> bool {
        let Some(config) = self.pending.clone() else { return false };
        let (known, unknown) =
            if self.may_wait { split(world, &config) } else { (config, RegistryConfig::new()) };
        let is_applied = self.try_config(world, &known, &unknown);
        if is_applied {
            self.waiting = unknown;
        }
        is_applied
    }

    fn try_config(
        &mut self,
        world: &mut World,
        known: &RegistryConfig,
        unknown: &RegistryConfig,
    ) -> bool {
        let refusal = Pools::new(world).configure(known).err();
        let is_applied = refusal.is_none();
        if is_applied {
            world.resource_mut::<PoolLoading>().restart();
        }
        self.error = refusal.or_else(|| lacks(world, unknown.pools.keys().next()?));
        self.is_error_new = self.error.is_some();
        is_applied
    }
}
