//! Applying a config to a host's pools, which it finds by name.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::Host;
use super::lending::{read, write};
use crate::config::{KnownPool, PoolConfig, RegistryConfig, find_pool};
use crate::error::{ConfigError, RegistryError};
use crate::settings::Base;

/// Configures every pool that `config` names, or none if one of them would fail. With
/// `Base::Built`, the pools that it does not name go back to the settings that they were built
/// with.
#[track_caller]
pub(super) fn configure<H: Host + ?Sized>(
    host: &mut H,
    config: &RegistryConfig,
    base: Base,
) -> Result<(), RegistryError> {
    let mut known = Vec::new();
    host.__for_each(&mut |pool| known.push(KnownPool::new(pool.raw().key(), pool.raw().pooled())));

    let (mut plan, mut is_named, unchanged) =
        (Vec::new(), vec![false; known.len()], PoolConfig::new());
    let check = |pool: &KnownPool, config| {
        name_pool(pool, read(host, pool.key, |it| it.raw().configured(config, base).map(drop)))
    };
    for (typed, config) in &config.pools {
        let index = find_pool(typed, &known)?;
        if mem::replace(&mut is_named[index], true) {
            return Err(RegistryError::ConfiguredTwice { pool: known[index].name.clone() });
        }
        check(&known[index], config)?;
        plan.push((&known[index], config));
    }
    for (pool, _) in
        known.iter().zip(is_named).filter(|&(_, is_named)| base == Base::Built && !is_named)
    {
        check(pool, &unchanged)?;
        plan.push((pool, &unchanged));
    }
    // A checked config can fail here only for the shared pools in `crate::global`, which a hook or
    // another thread may have changed since the check.
    plan.into_iter().try_for_each(|(pool, config)| {
        name_pool(pool, write(host, pool.key, |it| it.raw_mut().configure(config, base)))
    })
}

fn name_pool(
    pool: &KnownPool,
    outcome: Option<Result<(), ConfigError>>,
) -> Result<(), RegistryError> {
    outcome
        .unwrap_or(Ok(()))
        .map_err(|error| RegistryError::Config { pool: pool.name.clone(), error })
}
