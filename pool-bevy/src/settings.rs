//! Applying a config.

use bevy_ecs::error::Severity;
use bevy_ecs::prelude::*;
use pool_core::host::Host;
use pool_core::{RegistryConfig, RegistryError};

use crate::{PoolLoading, Pools};

/// Takes a [`RegistryConfig`] from any system, such as one that reloads a file.
#[derive(Resource, Debug, Default)]
pub struct PoolSettings {
    pending: Option<RegistryConfig>,
    error: Option<RegistryError>,
}

impl PoolSettings {
    /// Has the next [`PoolSystems::Configure`](crate::PoolSystems::Configure) apply `config`, in place
    /// of any that still waits. If it is refused, no pool changes, and Bevy's error handler logs why.
    pub fn apply(&mut self, config: RegistryConfig) {
        self.pending = Some(config);
    }

    /// Why the last config was refused, if it was.
    #[must_use]
    pub fn error(&self) -> Option<&RegistryError> {
        self.error.as_ref()
    }
}

/// In other frames, no system need wait while `configure` has the world to itself.
pub(crate) fn is_pending(settings: Res<PoolSettings>) -> bool {
    settings.pending.is_some()
}

pub(crate) fn configure(world: &mut World) -> Result {
    let Some(config) = world.resource_mut::<PoolSettings>().pending.take() else { return Ok(()) };
    let outcome = Pools::new(world).configure(&config);
    world.resource_mut::<PoolSettings>().error = outcome.clone().err();
    outcome.with_severity(Severity::Error)?;
    world.resource_mut::<PoolLoading>().restart();
    Ok(())
}

/// A config that fails before `Startup` waits for the first frame, since a pool may be added by then.
pub(crate) fn configure_early(world: &mut World) {
    let pending = world.resource_mut::<PoolSettings>().pending.take();
    let refused = pending.filter(|config| Pools::new(world).configure(config).is_err());
    world.resource_mut::<PoolSettings>().pending = refused;
}
