//! `PoolSettings`, and the systems that apply its config to the pools.

use std::mem;

use bevy_ecs::prelude::*;
use pool_core::host::Host;
use pool_core::{PoolConfig, RegistryConfig, RegistryError};

use crate::{PoolLoading, Pools};

/// The resource through which any system, such as one that reloads a file, can apply a
/// [`RegistryConfig`].
#[derive(Resource, Debug, Default)]
pub struct PoolSettings {
    pending: Option<RegistryConfig>,
    source: Source,
    /// The entries that are waiting for their pools. Applying another config discards them.
    waiting: RegistryConfig,
    /// The config that is in force, if it came from a file.
    from_file: Option<RegistryConfig>,
    error: Option<RegistryError>,
    is_error_new: bool,
}

/// Where the latest config came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Source {
    /// `PoolPlugin::with_config`. It is the first config, so it has no earlier one to undo.
    Plugin,
    /// `PoolSettings::apply`. It is the only source whose entries cannot wait for their pools.
    #[default]
    System,
    /// `PoolLoading::load_config_file`.
    File,
}

impl PoolSettings {
    /// Queues `config` for the next [`PoolSystems::Configure`](crate::PoolSystems::Configure).
    ///
    /// It replaces every earlier config, as [`Host::reconfigure`] does: each setting that it leaves
    /// out goes back to what its pool was built with. To change a few settings and keep the rest,
    /// call [`Host::configure`] on [`Pools`] instead.
    ///
    /// If the config is refused, no pool changes, and Bevy's error handler logs why. That happens,
    /// for example, if it names a pool that does not exist yet.
    pub fn apply(&mut self, config: RegistryConfig) {
        (self.pending, self.source) = (Some(config), Source::System);
    }

    pub(crate) fn start_with(&mut self, config: RegistryConfig) {
        (self.pending, self.source) = (Some(config), Source::Plugin);
    }

    /// Why the last config was refused, if it was. It also reports an entry that is still waiting
    /// for its pool, in the [plugin's config](crate::PoolPlugin::with_config) or in a config asset.
    #[must_use]
    pub fn error(&self) -> Option<&RegistryError> {
        self.error.as_ref()
    }
}

/// Whether `configure` has work to do. It is an exclusive system, so skipping it in other frames
/// saves the other systems from waiting for it.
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
            Some(error @ RegistryError::UnknownPool { .. }) if settings.may_wait() => {
                Err(BevyError::warning(format!("an entry waits for its pool: {error}")))
            }
            Some(error) => Err(BevyError::error(error)),
        }
    })
}

/// Applies the config before the first `OnEnter`. The config stays pending, so that `PreStartup`
/// applies it again, in case a pool has been replaced by then.
pub(crate) fn configure_first(world: &mut World) {
    world.resource_scope(|world, mut settings: Mut<PoolSettings>| settings.try_pending(world));
}

/// Applies the config in `PreStartup`. If it is refused, it is tried again in the first frame,
/// because the pools may have changed by then.
pub(crate) fn configure_early(world: &mut World) {
    world.resource_scope(|world, mut settings: Mut<PoolSettings>| {
        if settings.try_pending(world) {
            settings.pending = None;
        }
    });
}

/// Applies the config from an asset at once. A refusal is left for the caller to report, because
/// the caller knows the file's name.
#[cfg(feature = "assets")]
pub(crate) fn configure_from_file(
    world: &mut World,
    config: RegistryConfig,
) -> Result<(), RegistryError> {
    world.resource_scope(|world, mut settings: Mut<PoolSettings>| {
        (settings.pending, settings.source) = (Some(config), Source::File);
        let is_applied = settings.try_pending(world);
        settings.pending = None;
        settings.is_error_new &= is_applied;
        settings.error.clone().filter(|_| !is_applied).map_or(Ok(()), Err)
    })
}

/// Makes a file's entry wait again, for a pool that has been taken out to be replaced. Otherwise the
/// new pool's settings would depend on whether the file had arrived before it.
pub(crate) fn expect_replacement(world: &mut World) {
    world.try_resource_scope(|world, mut settings: Mut<PoolSettings>| {
        if let Some(config) = &settings.from_file {
            settings.waiting = split(world, config).1;
        }
    });
}

/// Applies the waiting entry, if there is one, to a pool that has just been inserted.
pub(crate) fn configure_newcomer(world: &mut World) {
    world.try_resource_scope(|world, mut settings: Mut<PoolSettings>| {
        let (known, unknown) = split(world, &settings.waiting);
        if !known.pools.is_empty() {
            let outcome = Pools::new(world).configure(&known);
            settings.record(world, outcome, &unknown);
            settings.waiting = unknown;
        }
    });
}

/// Splits `config` into the entries whose pools exist, and the others.
fn split(world: &mut World, config: &RegistryConfig) -> (RegistryConfig, RegistryConfig) {
    let (mut known, mut unknown) = <(RegistryConfig, RegistryConfig)>::default();
    (unknown.pools, known.pools) =
        config.pools.clone().into_iter().partition(|it| lacks(world, &it.0).is_some());
    (known, unknown)
}

/// Returns the `UnknownPool` error if no pool has this name. It finds out by applying an empty
/// entry, which changes nothing if the pool exists.
fn lacks(world: &mut World, pool: &str) -> Option<RegistryError> {
    let outcome = Pools::new(world).configure(&RegistryConfig::new().pool(pool, PoolConfig::new()));
    outcome.err().filter(|it| matches!(it, RegistryError::UnknownPool { .. }))
}

impl PoolSettings {
    fn may_wait(&self) -> bool {
        self.source != Source::System
    }

    /// Tries to apply the pending config, and returns whether it was applied. Entries that are left
    /// waiting for their pools do not count as a failure.
    fn try_pending(&mut self, world: &mut World) -> bool {
        let Some(config) = self.pending.clone() else { return false };
        let (known, unknown) = if self.may_wait() {
            split(world, &config)
        } else {
            (config.clone(), RegistryConfig::new())
        };
        let outcome = match self.source {
            Source::Plugin => Pools::new(world).configure(&known),
            _ => Pools::new(world).reconfigure(&known),
        };
        let is_applied = self.record(world, outcome, &unknown);
        if is_applied {
            self.waiting = unknown;
            self.from_file = (self.source == Source::File).then_some(config);
        }
        is_applied
    }

    /// Records the `outcome` of applying a config whose `unknown` entries still wait for their
    /// pools. Returns whether the config was applied.
    fn record(
        &mut self,
        world: &mut World,
        outcome: Result<(), RegistryError>,
        unknown: &RegistryConfig,
    ) -> bool {
        let is_applied = outcome.is_ok();
        if is_applied {
            world.resource_mut::<PoolLoading>().restart();
        }
        self.error = outcome.err().or_else(|| lacks(world, unknown.pools.keys().next()?));
        self.is_error_new = self.error.is_some();
        is_applied
    }
}
