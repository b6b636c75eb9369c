//! Writing configs.

use alloc::vec::Vec;
use core::time::Duration;

use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use super::value::{NONE, POLICIES};
use super::{PoolConfig, RegistryConfig};
use crate::WhenFull;

/// A number, or the word for no limit.
struct Limit<L>(Option<L>);

impl<L: Serialize> Serialize for Limit<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(limit) => limit.serialize(serializer),
            None => serializer.serialize_str(NONE),
        }
    }
}

impl Serialize for PoolConfig {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let changes = Change::all_in(self);
        if !serializer.is_human_readable() {
            return changes.serialize(serializer);
        }
        let mut map = serializer.serialize_map(Some(changes.len()))?;
        for change in changes {
            match change {
                Change::Prewarm(objects) => map.serialize_entry("prewarm", &objects),
                Change::MaxIdle(limit) => map.serialize_entry("max_idle", &Limit(limit)),
                Change::MaxLive(limit) => map.serialize_entry("max_live", &Limit(limit)),
                Change::WhenFull(policy) => map.serialize_entry("when_full", word_for(policy)),
                Change::Lifetime(limit) => {
                    // In seconds, the longest round up to more than a `Duration` holds.
                    let seconds =
                        limit.map(|it| it.as_secs_f64()).filter(|&it| it < u64::MAX as f64);
                    map.serialize_entry("lifetime", &Limit(seconds))
                }
            }?;
        }
        map.end()
    }
}

fn word_for(policy: WhenFull) -> &'static str {
    POLICIES.iter().find(|&&(_, it)| it == policy).expect("every policy has a word").0
}

impl Serialize for RegistryConfig {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.pools.serialize(serializer)
    }
}

/// A binary format holds a list of these, since some cannot tell `None` from `Some(None)`. New ones
/// go at the end.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Change {
    Prewarm(usize),
    MaxIdle(Option<usize>),
    MaxLive(Option<usize>),
    WhenFull(#[serde(with = "Policy")] WhenFull),
    Lifetime(Option<Duration>),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "WhenFull", rename_all = "snake_case")]
enum Policy {
    Reject,
    RecycleOldest,
}

impl Change {
    fn all_in(config: &PoolConfig) -> Vec<Self> {
        let PoolConfig { prewarm, max_idle, max_live, when_full, lifetime } = *config;
        let changes = [
            prewarm.map(Self::Prewarm),
            max_idle.map(Self::MaxIdle),
            max_live.map(Self::MaxLive),
            when_full.map(Self::WhenFull),
            lifetime.map(Self::Lifetime),
        ];
        changes.into_iter().flatten().collect()
    }

    pub(super) fn apply(config: PoolConfig, change: Self) -> PoolConfig {
        match change {
            Self::Prewarm(objects) => config.prewarm(objects),
            Self::MaxIdle(limit) => config.max_idle(limit),
            Self::MaxLive(limit) => config.max_live(limit),
            Self::WhenFull(policy) => config.when_full(policy),
            Self::Lifetime(limit) => config.lifetime(limit),
        }
    }
}
