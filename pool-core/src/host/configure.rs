//! Matching a config's names to pools.

use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::Host;
use super::lending::{read, write};
use crate::config::{PoolConfig, RegistryConfig, is_same_word};
use crate::error::{ConfigError, RegistryError};
use crate::handle::name::{is_same_name, without_lifetimes};
use crate::handle::pool_type::{PoolKey, PoolType};
use crate::settings::Base;

pub(crate) struct Known {
    key: PoolKey,
    pub(crate) name: String,
    type_name: &'static str,
}

impl Known {
    pub(crate) fn new(key: PoolKey, pooled: PoolType) -> Self {
        Self { key, name: pooled.name.to_string(), type_name: pooled.name.type_name }
    }
}

/// Configures every pool that `config` names, or none. From the settings that they were built with, it
/// configures the other pools too.
#[track_caller]
pub(super) fn configure<H: Host + ?Sized>(
    host: &mut H,
    config: &RegistryConfig,
    base: Base,
) -> Result<(), RegistryError> {
    let mut known = Vec::new();
    host.__for_each(&mut |pool| known.push(Known::new(pool.raw().key(), pool.raw().pooled())));

    let (mut plan, mut is_named, unchanged) =
        (Vec::new(), vec![false; known.len()], PoolConfig::new());
    let check = |pool: &Known, config| {
        blame(pool, read(host, pool.key, |it| it.raw().configured(config, base).map(drop)))
    };
    for (typed, config) in &config.pools {
        let index = find(typed, &known)?;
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
    // Only a hook or another thread, changing the singleton meanwhile, can make one of these fail.
    plan.into_iter().try_for_each(|(pool, config)| {
        blame(pool, write(host, pool.key, |it| it.raw_mut().configure(config, base)))
    })
}

/// A name that is spelled exactly wins, and a type's full name tells namesakes apart.
pub(crate) fn find(typed: &str, known: &[Known]) -> Result<usize, RegistryError> {
    let is_exact =
        |pool: &&Known| [&*pool.name, pool.type_name].into_iter().any(|it| is_same_name(it, typed));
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

fn blame(pool: &Known, outcome: Option<Result<(), ConfigError>>) -> Result<(), RegistryError> {
    outcome
        .unwrap_or(Ok(()))
        .map_err(|error| RegistryError::Config { pool: pool.name.clone(), error })
}
