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

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use self::keys_set::KeysSet;
use self::problem::Problem;
use self::set::PrefabSet;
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
    given: KeysSet,
}

impl Draft {
    fn name(&self) -> &str {
        self.settings.name.as_deref().unwrap_or_default()
    }
}
