//! Prefab files and configs as Bevy assets.
//!
//! The asset server reads each [file](File), and reads it again when it changes. In every frame,
//! `apply_files` asks each [group](Group) of files whether there is anything new to apply.

mod file;
mod group;

use std::any::TypeId;
use std::mem;

use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems, Assets};
use bevy_ecs::prelude::*;
use pool_core::bounds::PrefabSet;

use self::file::{File, PoolFile, PoolFileLoader};
use self::group::Group;
use crate::{PoolLoading, PoolSystems, settings};

/// The message that a set of [prefab files](PoolLoading::load_prefab_file) has been loaded into the
/// pools, for the first time or after a change. Live objects keep their values, so read this message
/// if you want to spawn them again.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PrefabsLoaded;

/// # Files as assets
///
/// These calls load files through Bevy's `AssetServer`, so a path is relative to the `assets`
/// folder. The path's extension names the format: `.toml`, `.ron` or `.json`. A file is applied in
/// the [`PoolSystems::Configure`] after it arrives, and again whenever Bevy reloads it. Bevy watches
/// for edits if its feature `file_watcher` is on.
///
/// A file with a mistake changes no pool. Bevy's error handler logs the mistake, and
/// [`errors`](Self::errors) lists it until it is put right.
///
/// Bevy's asset processor skips files whose names no loader claims. If you use
/// `AssetMode::Processed`, end each name in `.pool.toml`, `.pool.ron` or `.pool.json`.
impl PoolLoading {
    /// Loads the prefabs in a [`PrefabFile<S>`](pool_core::PrefabFile) into the pools of `S`.
    /// [`is_done`](Self::is_done) is `false` until they are there and prewarmed. Asking for the same
    /// file again changes nothing.
    ///
    /// All the files of one set are [loaded together](pool_core::Host::load_prefabs), so they can
    /// name each other's prefabs. When one of them changes, they are all parsed and loaded again in
    /// one frame. That also happens when a pool of the set is added or replaced.
    ///
    /// ```
    /// # use bevy_ecs::prelude::*;
    /// # use pool_bevy::prelude::*;
    /// #[derive(Poolable, Clone)]
    /// #[pool(from_file)]
    /// struct Ship { hull: u32 }
    ///
    /// fn begin_level_two(mut loading: ResMut<PoolLoading>) {
    ///     loading.unload_file("levels/1.toml");
    ///     loading.load_prefab_file::<Ship>("levels/2.toml");
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// If an earlier call has named another set that shares a type with `S`. Each load of one set
    /// would remove the other set's prefabs from that type's pool.
    #[track_caller]
    pub fn load_prefab_file<S: PrefabSet + 'static>(
        &mut self,
        path: impl Into<AssetPath<'static>>,
    ) {
        self.files.group(Group::of_prefabs::<S>()).add(File::new(path.into(), false));
    }

    /// Like [`load_prefab_file`](Self::load_prefab_file), for a mod or a difficulty level that
    /// [changes the prefabs](pool_core::PrefabFile::as_patch) of other files. Patches apply in the
    /// order of these calls.
    ///
    /// # Panics
    ///
    /// Where `load_prefab_file` does.
    #[track_caller]
    pub fn load_prefab_patch<S: PrefabSet + 'static>(
        &mut self,
        path: impl Into<AssetPath<'static>>,
    ) {
        self.files.group(Group::of_prefabs::<S>()).add(File::new(path.into(), true));
    }

    /// Configures the pools from a [`RegistryConfig`](pool_core::RegistryConfig), in place of any
    /// earlier config file. [`is_done`](Self::is_done) is `false` until the config has been applied.
    ///
    /// Each load replaces every earlier config, as [`PoolSettings::apply`](crate::PoolSettings::apply)
    /// does, so deleting a line undoes that setting. An entry for a pool that does not exist yet
    /// waits for that pool, with a warning. A pool that replaces another gets its entry too.
    ///
    /// Prewarming does not wait for the file, and a lower `prewarm` drops no objects. So leave
    /// `prewarm` off a type if the file is to decide it.
    pub fn load_config_file(&mut self, path: impl Into<AssetPath<'static>>) {
        let (path, group) = (path.into(), self.files.group(Group::of_config()));
        group.retain(|old| *old == path);
        group.add(File::new(path, false));
    }

    /// Undoes the loading of a file. Its prefabs can no longer be spawned, though their live objects
    /// stay. For a config, the pools go back to the settings that they were built with. It does
    /// nothing if the file was not asked for.
    pub fn unload_file<'a>(&mut self, path: impl Into<AssetPath<'a>>) {
        let path = path.into();
        self.files.0.iter_mut().for_each(|group| group.retain(|it| *it != path));
    }

    /// The reasons why files cannot be applied as they are now, for a game to show. There is at most
    /// one for the config, and one for each set of prefab files.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.files.0.iter().filter_map(|group| group.error.as_deref())
    }
}

/// All the files that a game has asked for.
#[derive(Debug, Default)]
pub(crate) struct Files(Vec<Group>);

impl Files {
    pub(crate) fn are_applied(&self) -> bool {
        self.0.iter().all(|group| group.is_applied)
    }

    /// A new pool has none of the prefabs that the files give its type, so they are loaded again.
    pub(crate) fn note_new_pool(&mut self, pooled: TypeId) {
        self.0.iter_mut().filter(|it| it.pooled.contains(&pooled)).for_each(Group::start_again);
    }

    /// Returns the group that has the id of `empty`, and first adds `empty` if there is none.
    #[track_caller]
    fn group(&mut self, empty: Group) -> &mut Group {
        if let Some(index) = self.0.iter().position(|group| group.id == empty.id) {
            return &mut self.0[index];
        }
        let overlaps = |other: &&Group| other.pooled.iter().any(|it| empty.pooled.contains(it));
        if let Some(other) = self.0.iter().find(overlaps) {
            panic!(
                "the sets `{}` and `{}` share a type, so their prefab files would remove each \
                 other's prefabs; give all those files one set that has the types of both",
                other.name, empty.name
            );
        }
        // The config goes first, because prefabs are checked against their pools' limits.
        let index = if empty.is_config() { 0 } else { self.0.len() };
        self.0.insert_mut(index, empty)
    }
}

pub(crate) fn build(app: &mut App) {
    let has_files = |loading: Res<PoolLoading>| !loading.files.0.is_empty();
    let system = apply_files.run_if(has_files).in_set(PoolSystems::Configure);
    let system = system.after(settings::configure).after(AssetTrackingSystems);
    app.add_message::<PrefabsLoaded>().add_systems(PreUpdate, system.ambiguous_with_all());
    register_loader(app);
}

/// Registers the asset and its loader, if the app has an asset server that lacks them.
pub(crate) fn register_loader(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<PoolFile>>() {
        app.init_asset::<PoolFile>().register_asset_loader(PoolFileLoader);
    }
}

fn apply_files(world: &mut World) -> Result {
    // Applying a config restarts `PoolLoading`, so that resource must stay in the world.
    let mut files = mem::take(&mut world.resource_mut::<PoolLoading>().files);
    let (mut errors, mut has_changed) = (Vec::new(), false);
    for group in &mut files.0 {
        // A group that was refused may fit the pools now that an earlier group has changed them.
        group.is_stale |= has_changed && group.error.is_some();
        match group.update(world) {
            Some(Ok(())) => {
                has_changed = true;
                if !group.is_config() {
                    world.write_message(PrefabsLoaded);
                }
            }
            Some(Err(error)) => errors.push(error),
            None => {}
        }
    }
    let mut loading = world.resource_mut::<PoolLoading>();
    loading.files = files;
    if has_changed {
        loading.restart();
    }
    if errors.is_empty() { Ok(()) } else { Err(BevyError::error(errors.join("\n"))) }
}
