//! Prefabs from files.
//!
//! Each prefab is [read](reading) into a fresh object, beside a tree of the keys that it [gives](given).
//! So values need no form of their own, and all that a load [checks](plan) is done on the trees, with no
//! type parameter. Only then are the objects merged and [installed](set).

#![allow(missing_debug_implementations, reason = "all but `PrefabFile` is hidden from users")]

mod children;
pub(crate) mod fields;
pub(crate) mod keys_set;
pub(crate) mod plan;
pub(crate) mod problem;
mod reading;
pub(crate) mod set;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess};

use self::keys_set::KeysSet;
use self::problem::{KeyPath, Problem, suggest};
use self::reading::{AnyTable, ReadTable, Section};
use self::set::{PrefabSet, members_of};
use crate::config::{KnownPool, find_pool};
use crate::error::RegistryError;
use crate::settings::PrefabSettings;

/// The prefabs in one file, for [`load_prefabs`](crate::RegistryOf::load_prefabs). `S` is a tuple of
/// `#[pool(from_file)]` types. Needs the `serde` feature.
///
/// Read it with any `serde` format that people type: TOML, RON, JSON or YAML. A value that does not fit
/// its field is that format's error, with its line. A wrong name is the load's, which knows the file's.
/// A field whose type mentions a parameter has only the traits that the struct's own bounds give it.
///
/// ```
/// use pool_core::{Poolable, PrefabFile, Registry};
///
/// #[derive(Poolable, Clone)]
/// #[pool(from_file)]
/// struct Turret { range: f32, damage: u32 }
///
/// #[derive(Poolable, Clone)]
/// #[pool(from_file)]
/// struct Ship { #[pool(owns)] turrets: Vec<TurretHandle> }
///
/// let file: PrefabFile<(Ship, Turret)> = toml::from_str(r#"
///     Turret.light = { range = 120, damage = 10 }
///     Turret.heavy = { extends = "light", damage = 40 }
///     Ship.frigate = { turrets = ["heavy", "light"], pool.prewarm = 8 }
/// "#)?;
/// let mut pools = Registry::new();
/// pools.load_prefabs(&[file.named("ships.toml")])?;
///
/// let frigate = pools.spawn_from::<Ship>(pools.find_prefab("frigate").unwrap(), |_| {});
/// let heavy = &pools[pools[frigate].turrets[0]];
/// assert_eq!((heavy.range, heavy.damage), (120.0, 40));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PrefabFile<S: PrefabSet> {
    pub(crate) outline: Outline,
    pub(crate) objects: S::Objects,
}

impl<S: PrefabSet> PrefabFile<S> {
    /// The name that errors call it by.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.outline.name = name.into();
        self
    }
}

impl<S: PrefabSet> Clone for PrefabFile<S> {
    fn clone(&self) -> Self {
        Self { outline: self.outline.clone(), objects: self.objects.clone() }
    }
}

impl<S: PrefabSet> fmt::Debug for PrefabFile<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefabs: Vec<_> = self.outline.drafts.iter().map(Draft::name).collect();
        f.debug_struct("PrefabFile")
            .field("name", &self.outline.name)
            .field("prefabs", &prefabs)
            .finish()
    }
}

/// All of a file but its objects.
#[derive(Clone)]
pub(crate) struct Outline {
    name: String,
    drafts: Vec<Draft>,
    /// The first wrong name.
    problem: Option<Problem>,
}

/// A prefab as its file has it.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// Its type, among those of the set.
    member: usize,
    /// Its object, among the file's of that type.
    object: usize,
    settings: PrefabSettings,
    extends: Option<String>,
    keys_set: KeysSet,
}

impl Draft {
    fn name(&self) -> &str {
        self.settings.name.as_deref().unwrap_or_default()
    }
}

impl<'de, S: PrefabSet> Deserialize<'de> for PrefabFile<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut objects, mut drafts, problem) =
            (S::Objects::default(), Vec::new(), OnceCell::new());
        let path = &KeyPath::of_file(&problem);
        AnyTable(Pools::<S> { objects: &mut objects, drafts: &mut drafts, path })
            .deserialize(deserializer)?;
        let outline =
            Outline { name: "a prefab file".into(), drafts, problem: problem.into_inner() };
        Ok(Self { outline, objects })
    }
}

struct Pools<'a, S: PrefabSet> {
    objects: &'a mut S::Objects,
    drafts: &'a mut Vec<Draft>,
    path: &'a KeyPath<'a>,
}

impl<S: PrefabSet> ReadTable for Pools<'_, S> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table with the prefabs of each pool under its name")
    }

    fn read<'de, A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let known: Vec<_> =
            members_of::<S>().iter().map(|it| KnownPool::new(it.key(), (it.pooled)())).collect();
        while let Some(typed) = entries.next_key::<String>()? {
            let path = &self.path.key(&typed);
            match find_pool(&typed, &known) {
                Ok(member) => {
                    let section = Section { member, drafts: self.drafts, path };
                    S::read(self.objects, member, section, &mut entries)?;
                }
                Err(error) => {
                    let names = known.iter().map(|it| it.name.as_str());
                    path.note(|| match error {
                        RegistryError::UnknownPool { .. } => {
                            format!(
                                "no pool of this name is read from files; {}",
                                suggest(&typed, names)
                            )
                        }
                        other => format!("{other}"),
                    });
                    entries.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(())
    }
}
