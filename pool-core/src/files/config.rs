//! Reading and writing `PoolConfig` and `RegistryConfig` with `serde`.
//!
//! A human-readable format holds a table of settings. People type it, so it is read leniently: for
//! example, a number may be in quotes. A binary format holds a list of `Change`s, which is read
//! exactly.

use alloc::collections::btree_map::Entry;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use super::value::{COUNT_FIX, LIMIT_FIX, NONE, POLICIES, Value};
use crate::config::{PoolConfig, RegistryConfig, is_same_word};
use crate::error::RegistryError;
use crate::settings::WhenFull;

/// One setting in a config file: its key, the function that reads its value, and the advice to give
/// when the value is wrong.
struct Key {
    name: &'static str,
    read: fn(&Value, &mut PoolConfig) -> Option<()>,
    fix: &'static str,
}

macro_rules! key {
    ($name:ident, |$value:ident| $read:expr, $fix:expr) => {
        Key {
            name: stringify!($name),
            read: |$value, config| $read.map(|it| config.$name = Some(it)),
            fix: $fix,
        }
    };
}

const KEYS: [Key; 5] = [
    key!(prewarm, |value| value.count(), COUNT_FIX),
    key!(max_idle, |value| value.limit(Value::count), LIMIT_FIX),
    key!(max_live, |value| value.limit(Value::count), LIMIT_FIX),
    key!(when_full, |value| value.policy(), "\"reject\" or \"recycle_oldest\""),
    key!(
        lifetime,
        |value| value.limit(Value::seconds),
        "0 or more seconds, such as 2.5, or \"none\""
    ),
];

/// Reads one pool's settings. It holds the pool's name for error messages. The name is `None` when
/// a `PoolConfig` is read on its own, and not as an entry of a `RegistryConfig`.
struct Section<'a>(Option<&'a str>);

impl Section<'_> {
    fn error<E: Error>(&self, problem: String) -> E {
        match self.0 {
            Some(pool) => E::custom(format!("in the pool `{pool}`, {problem}")),
            None => E::custom(problem),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Section<'_> {
    type Value = PoolConfig;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<PoolConfig, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(self)
        } else {
            deserializer.deserialize_seq(self)
        }
    }
}

impl<'de> Visitor<'de> for Section<'_> {
    type Value = PoolConfig;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(key) if KEYS.iter().any(|it| is_same_word(it.name, key)) => {
                write!(
                    f,
                    "a pool's name before `{key}`; put the setting under one, such as `Bullet`"
                )
            }
            Some(pool) => write!(f, "a table of settings for the pool `{pool}`, such as `prewarm`"),
            None => f.write_str("a table of a pool's settings, such as `prewarm`"),
        }
    }

    fn visit_unit<E: Error>(self) -> Result<PoolConfig, E> {
        Ok(PoolConfig::new())
    }

    fn visit_none<E: Error>(self) -> Result<PoolConfig, E> {
        self.visit_unit()
    }

    /// Reads the binary form, which is a list of `Change`s. `deserialize_any` can lead here too:
    /// `serde` sometimes buffers its input, as for an untagged enum, and buffered input claims to
    /// be human-readable even if it came from a binary format.
    fn visit_seq<A: SeqAccess<'de>>(self, mut changes: A) -> Result<PoolConfig, A::Error> {
        let mut config = PoolConfig::new();
        let misfit = |_| Error::invalid_type(Unexpected::Seq, &self);
        while let Some(change) = changes.next_element().map_err(misfit)? {
            config = Change::apply(config, change);
        }
        Ok(config)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<PoolConfig, A::Error> {
        let (mut config, mut seen) = (PoolConfig::new(), [false; KEYS.len()]);
        while let Some(typed) = entries.next_key::<String>()? {
            let Some(index) = KEYS.iter().position(|key| is_same_word(key.name, &typed)) else {
                let known = KEYS.map(|key| key.name).join("`, `");
                return Err(
                    self.error(format!("`{typed}` is not a setting; write one of `{known}`"))
                );
            };
            let Key { name, read, fix } = KEYS[index];
            if core::mem::replace(&mut seen[index], true) {
                return Err(self.error(format!("`{name}` is set twice; remove one")));
            }
            let value = entries.next_value()?;
            read(&value, &mut config)
                .ok_or_else(|| self.error(format!("`{name}` cannot be {value}; write {fix}")))?;
        }
        Ok(config)
    }
}

impl<'de> Deserialize<'de> for PoolConfig {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Section(None).deserialize(deserializer)
    }
}

struct File;

impl<'de> Visitor<'de> for File {
    type Value = RegistryConfig;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table with the settings of each pool under its name")
    }

    fn visit_unit<E: Error>(self) -> Result<RegistryConfig, E> {
        Ok(RegistryConfig::new())
    }

    fn visit_none<E: Error>(self) -> Result<RegistryConfig, E> {
        self.visit_unit()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<RegistryConfig, A::Error> {
        let mut config = RegistryConfig::new();
        while let Some(pool) = entries.next_key::<String>()? {
            match config.pools.entry(pool) {
                Entry::Vacant(entry) => {
                    let section = entries.next_value_seed(Section(Some(entry.key())))?;
                    entry.insert(section);
                }
                Entry::Occupied(entry) => {
                    let error = RegistryError::ConfiguredTwice { pool: entry.key().clone() };
                    return Err(A::Error::custom(error));
                }
            }
        }
        Ok(config)
    }
}

impl<'de> Deserialize<'de> for RegistryConfig {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(File)
        } else {
            deserializer.deserialize_map(File)
        }
    }
}

/// Writes a limit as a number, or as `"none"` if there is no limit.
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
                    // As an `f64`, the very longest lifetimes round up to more seconds than a
                    // `Duration` holds. They could not be read back, so they are written as no
                    // limit.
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

/// One setting that a config changes. Add new variants at the end, because binary formats save a
/// variant's index.
///
/// A binary config is a list of these and not a struct of options, because some formats cannot tell
/// `None` from `Some(None)`.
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
