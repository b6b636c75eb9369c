//! Files that are applied to the pools together: the config, or the prefab files of one set.

use std::any::{TypeId, type_name};
use std::mem;

use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use pool_core::bounds::PrefabSet;
use pool_core::{Host, PrefabFile, RegistryConfig};

use super::file::File;
use crate::{Pools, settings};

#[derive(Debug)]
pub(super) struct Group {
    /// The set of types that the prefab files hold, or `RegistryConfig` for the config.
    pub(super) id: TypeId,
    pub(super) name: &'static str,
    /// The types in the set. It is empty for the config.
    pub(super) pooled: Vec<TypeId>,
    apply: fn(&mut World, &[File]) -> Result<(), String>,
    files: Vec<File>,
    /// Whether something has changed since the last try to apply the files.
    pub(super) is_stale: bool,
    /// Whether the pools have had this list of files, though perhaps with older contents.
    pub(super) is_applied: bool,
    /// Why the last try failed.
    pub(super) error: Option<String>,
}

impl Group {
    pub(super) fn of_config() -> Self {
        Self::new::<RegistryConfig>(Vec::new(), apply_config)
    }

    pub(super) fn of_prefabs<S: PrefabSet + 'static>() -> Self {
        Self::new::<S>(S::type_ids(), apply_prefabs::<S>)
    }

    fn new<Id: 'static>(
        pooled: Vec<TypeId>,
        apply: fn(&mut World, &[File]) -> Result<(), String>,
    ) -> Self {
        Self {
            id: TypeId::of::<Id>(),
            name: type_name::<Id>(),
            pooled,
            apply,
            files: Vec::new(),
            is_stale: false,
            is_applied: true,
            error: None,
        }
    }

    pub(super) fn is_config(&self) -> bool {
        self.id == TypeId::of::<RegistryConfig>()
    }

    /// Adds a file, unless the group already has it in that role.
    pub(super) fn add(&mut self, file: File) {
        if !self.files.iter().any(|it| it.path == file.path && it.is_patch == file.is_patch) {
            self.retain(|path| *path != file.path);
            self.files.push(file);
            self.start_again();
        }
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&AssetPath<'static>) -> bool) {
        if self.files.extract_if(.., |file| !keep(&file.path)).count() > 0 {
            self.start_again();
        }
    }

    pub(super) fn start_again(&mut self) {
        (self.is_stale, self.is_applied) = (true, false);
    }

    /// Applies the files if something has changed and they have all arrived. Returns `None` if it
    /// did not try.
    pub(super) fn update(&mut self, world: &mut World) -> Option<Result<(), String>> {
        for file in &mut self.files {
            self.is_stale |= file.poll(world);
        }
        if self.files.iter().any(|file| file.contents.is_none()) || !mem::take(&mut self.is_stale) {
            return None;
        }
        let outcome = (self.apply)(world, &self.files);
        self.is_applied |= outcome.is_ok();
        self.error = outcome.clone().err();
        Some(outcome)
    }
}

/// Applies the one config file. With no file, it applies an empty config, which undoes the last one.
fn apply_config(world: &mut World, files: &[File]) -> Result<(), String> {
    let config = files.first().map(File::parse).transpose()?.unwrap_or_default();
    settings::configure_from_file(world, config).map_err(|error| match files.first() {
        Some(file) => format!("{}: {error}", file.path),
        None => format!("the unloaded config cannot be undone: {error}"),
    })
}

fn apply_prefabs<S: PrefabSet>(world: &mut World, files: &[File]) -> Result<(), String> {
    let parse = |file: &File| {
        let prefabs = file.parse::<PrefabFile<S>>()?.named(file.path.to_string());
        Ok(if file.is_patch { prefabs.as_patch() } else { prefabs })
    };
    let parsed = files.iter().map(parse).collect::<Result<Vec<_>, String>>()?;
    Pools::new(world).load_prefabs(&parsed).map_err(|error| error.to_string())
}
