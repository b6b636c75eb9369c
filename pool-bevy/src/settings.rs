//! Applying a config.

use std::mem;

use bevy_ecs::prelude::*;
use pool_core::host::Host;
use pool_core::{RegistryConfig, RegistryError};

use crate::{PoolLoading, Pools};

/// Takes a [`RegistryConfig`] from any system, such as one that reloads a file.
#[derive(Resource, Debug, Default)]
pub struct PoolSettings {
    pending: Option<RegistryConfig>,
    /// Whether that is the plugin's own, whose entries may wait for their pools.
    may_wait: bool,
    waiting: RegistryConfig,
    error: Option<RegistryError>,
    is_error_new: bool,
}

impl PoolSettings {
    /// Has the next [`PoolSystems::Configure`](crate::PoolSystems::Configure) apply `config`, in place
    /// of any that still waits. If it is refused, no pool changes, and Bevy's error handler logs why.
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
        if let Some(config) = settings.pending.take() {
            let may_wait = settings.may_wait;
            settings.try_config(world, config, may_wait);
        }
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

/// A config that is refused before `Startup` is tried again in the first frame, since the pools may
/// have changed by then.
pub(crate) fn configure_early(world: &mut World) {
    world.resource_scope(|world, mut settings: Mut<PoolSettings>| {
        let may_wait = settings.may_wait;
        settings.pending =
            settings.pending.take().filter(|it| !settings.try_config(world, it.clone(), may_wait));
    });
}

/// Gives a pool that has just been inserted the entry that waits for it, if any.
pub(crate) fn configure_newcomer(world: &mut World) {
    world.try_resource_scope(|world, mut settings: Mut<PoolSettings>| {
        let waiting = mem::take(&mut settings.waiting);
        if !waiting.pools.is_empty() {
            settings.try_config(world, waiting, true);
        }
    });
}

impl PoolSettings {
    /// Returns whether it was applied, but for the entries that wait.
    fn try_config(
        &mut self,
        world: &mut World,
        mut config: RegistryConfig,
        may_wait: bool,
    ) -> bool {
        let mut unknown = None;
        let outcome = loop {
            match Pools::new(world).configure(&config) {
                Err(ref error @ RegistryError::UnknownPool { ref pool, .. }) if may_wait => {
                    self.waiting.pools.extend(config.pools.remove_entry(pool));
                    unknown.get_or_insert_with(|| error.clone());
                }
                outcome => break outcome,
            }
        };
        let is_applied = outcome.is_ok();
        if is_applied {
            world.resource_mut::<PoolLoading>().restart();
        }
        self.error = outcome.err().or(unknown);
        self.is_error_new = self.error.is_some();
        is_applied
    }
}
