//! Loading prefabs from files. This file has `PrefabFile`, which holds one parsed file.
//!
//! Loading has three steps. The first happens when a `PrefabFile` is deserialized, and the other
//! two in `load_prefabs`, which these files call *the load*.
//!
//! 1. Each prefab is [read](reading) straight into a fresh object, so no intermediate form is
//!    needed for its values. A `KeysSet`, defined in `keys_set.rs`, records which keys the file
//!    set.
//! 2. The load applies any [patches](patch), and [checks](plan) all the prefabs. The checks need
//!    only each prefab's `KeysSet` and settings, so their code has no type parameter.
//! 3. If the checks pass, each object is merged with its parent's and [installed](set) in its pool.
//!
//! In these files, a *variant* is a prefab that `extends` another, which is its *parent*. A *child*
//! is an object that a prefab names in a `#[pool(owns)]` field, and a *family* is an object with
//! all its descendants. A *member* is one of the types in a `PrefabSet`. A *part* is a `from_file`
//! struct that a pooled type holds in a field. A *template* is the object that holds a prefab's
//! final values, which each spawn copies.

#![allow(missing_debug_implementations, reason = "all but `PrefabFile` is hidden from users")]

mod children;
mod exact;
mod families;
pub(crate) mod fields;
pub(crate) mod keys_set;
mod patch;
pub(crate) mod plan;
pub(crate) mod problem;
mod reading;
pub(crate) mod set;
pub(crate) mod whole;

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

/// The prefabs in one file, for [`load_prefabs`](crate::RegistryOf::load_prefabs). `S` is a
/// `#[pool(from_file)]` type, or a tuple of them. Needs the `serde` feature.
///
/// Read it with any human-readable `serde` format, such as TOML, RON, JSON or YAML. If a value does
/// not fit its field, the format reports the error, with the line number. An unknown name is
/// reported later by `load_prefabs`, which can say which file it is in.
///
/// If a `from_file` struct is generic, as in `Loot<T>`, declare it with a bound such as
/// `T: DeserializeOwned`. Without the bound, a file cannot set a field whose type mentions `T`, and
/// `load_prefabs` returns an error if a file tries to.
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
    /// Sets the name that error messages use for this file.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.outline.name = name.into();
        self
    }

    /// Lets this file change prefabs that other files define, as a mod or a difficulty level does.
    ///
    /// A patch changes a prefab key by key, in the way that a variant changes its parent. It can
    /// also set `extends` and each `pool` setting, and add prefabs of its own. Patches apply after
    /// all the other files, in the order given. They apply before `extends` is resolved, so a
    /// change to a parent reaches its variants.
    ///
    /// ```
    /// # use pool_core::{Poolable, PrefabFile, Registry};
    /// #[derive(Poolable, Clone)]
    /// #[pool(from_file)]
    /// struct Unit { health: u32, speed: f32 }
    ///
    /// let base: PrefabFile<Unit> = toml::from_str("Unit.orc = { health = 40, speed = 2.5 }")?;
    /// let hard: PrefabFile<Unit> = toml::from_str("Unit.orc.health = 60")?;
    /// let mut pools = Registry::new();
    /// pools.load_prefabs(&[base, hard.as_patch()])?;
    ///
    /// let orc = pools.spawn_from::<Unit>(pools.find_prefab("orc").unwrap(), |_| {});
    /// assert_eq!((pools[orc].health, pools[orc].speed), (60, 2.5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn as_patch(mut self) -> Self {
        self.outline.is_patch = true;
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

/// Everything in a file except its objects, so that this type needs no type parameter.
#[derive(Clone)]
pub(crate) struct Outline {
    name: String,
    is_patch: bool,
    drafts: Vec<Draft>,
    /// The first mistake, such as an unknown key, that was noted while the file was deserialized.
    /// `load_prefabs` reports it later, because only then is the file's name known.
    problem: Option<Problem>,
}

/// One prefab as it is written in its file, before it inherits anything from a parent.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    /// The index of the prefab's type in the set.
    member: usize,
    /// The index of the prefab's object among the file's objects of that type.
    object: usize,
    name: String,
    extends: Option<String>,
    prewarm: Option<usize>,
    /// This is `Some(None)` if the file says that there is no limit.
    max_live: Option<Option<usize>>,
    keys_set: KeysSet,
}

impl Draft {
    fn name(&self) -> &str {
        &self.name
    }

    fn settings(&self) -> PrefabSettings {
        let (prewarm, max_live) = (self.prewarm.unwrap_or(0), self.max_live.flatten());
        PrefabSettings { name: Some(self.name.clone()), prewarm, max_live }
    }
}

impl<'de, S: PrefabSet> Deserialize<'de> for PrefabFile<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut objects, mut drafts, problem) =
            (S::Objects::default(), Vec::new(), OnceCell::new());
        let path = &KeyPath::of_file(&problem);
        AnyTable(Pools::<S> { objects: &mut objects, drafts: &mut drafts, path })
            .deserialize(deserializer)?;
        let (name, problem) = ("a prefab file".into(), problem.into_inner());
        Ok(Self { outline: Outline { name, is_patch: false, drafts, problem }, objects })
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
                // A JSON file may name its schema under this key, so that a text editor can check
                // the file. The key is not a pool's name, so it is skipped.
                Err(_) if typed == "$schema" => _ = entries.next_value::<IgnoredAny>()?,
                Ok(member) => {
                    let section = Section { member, drafts: self.drafts, path };
                    S::read(self.objects, member, section, &mut entries)?;
                }
                Err(error) => {
                    let names = known.iter().map(|it| it.name.as_str());
                    path.note(|| match error {
                        RegistryError::UnknownPool { .. } => {
                            format!(
                                "this is not one of the pools that the game reads prefabs for; {}",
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
