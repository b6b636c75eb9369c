//! Matching a config's names to pools.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::AllPools;
use crate::handle::{PoolKey, is_same_name, without_lifetimes};
use crate::settings::is_same_word;
use crate::{ConfigError, RegistryConfig, RegistryError};

struct Known {
    key: PoolKey,
    name: String,
    type_name: &'static str,
}

/// Configures every pool that `config` names, or none.
#[track_caller]
pub(super) fn configure(
    pools: &mut impl AllPools,
    config: &RegistryConfig,
) -> Result<(), RegistryError> {
    let mut known = Vec::new();
    pools.for_each(&mut |pool| {
        let name = pool.raw().pooled().name;
        known.push(Known {
            key: pool.raw().key(),
            name: name.to_string(),
            type_name: name.type_name,
        });
    });

    let mut plan: Vec<(&Known, _)> = Vec::new();
    for (typed, config) in &config.pools {
        let pool = find(typed, &known)?;
        if plan.iter().any(|&(earlier, _)| core::ptr::eq(earlier, pool)) {
            return Err(RegistryError::ConfiguredTwice { pool: pool.name.clone() });
        }
        blame(pool, pools.read_pool(pool.key, |it| it.raw().configured(config).map(drop)))?;
        plan.push((pool, config));
    }
    // Only a hook or another thread, changing the singleton meanwhile, can make one of these fail.
    plan.into_iter().try_for_each(|(pool, config)| {
        blame(pool, pools.with_pool(pool.key, |it| it.raw_mut().configure(config)))
    })
}

/// A name that is spelled exactly wins, and a type's full name tells namesakes apart.
fn find<'a>(typed: &str, known: &'a [Known]) -> Result<&'a Known, RegistryError> {
    let is_exact =
        |pool: &&Known| [&*pool.name, pool.type_name].into_iter().any(|it| is_same_name(it, typed));
    let has_exact = known.iter().any(|pool| is_exact(&pool));
    let mut found = known.iter().filter(|it| {
        if has_exact {
            is_exact(it)
        } else {
            is_same_word(&it.name, &without_lifetimes(typed).collect::<String>())
        }
    });
    match (found.next(), found.next()) {
        (Some(pool), None) => Ok(pool),
        (Some(pool), Some(_)) => Err(RegistryError::RepeatedName { pool: pool.name.clone() }),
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
