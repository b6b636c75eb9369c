//! One prefab file or config, from the asset server's bytes to a parsed value.

use std::io;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetLoader, AssetPath, AssetServer, Assets, Handle, LoadContext, LoadState,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use serde::de::DeserializeOwned;

/// The contents of a file, not yet parsed.
///
/// A file can only be checked together with the pools and the other files. Parsing it at that time
/// too means that all its mistakes are reported in one way, and that one loader serves every set of
/// types.
#[derive(Asset, TypePath)]
pub(super) struct PoolFile(Arc<[u8]>);

#[derive(TypePath)]
pub(super) struct PoolFileLoader;

impl AssetLoader for PoolFileLoader {
    type Asset = PoolFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        _context: &mut LoadContext<'_>,
    ) -> io::Result<PoolFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(PoolFile(bytes.into()))
    }

    // Bevy finds this loader by the asset's type, so a file can have any name. Only Bevy's asset
    // processor goes by these endings. Claiming a plain `toml` would take a game's other files from
    // their own loaders.
    fn extensions(&self) -> &[&str] {
        &["pool.toml", "pool.ron", "pool.json"]
    }
}

/// A file that the game has asked for.
#[derive(Debug)]
pub(super) struct File {
    pub(super) path: AssetPath<'static>,
    pub(super) is_patch: bool,
    /// This is `None` until the first poll. The handle keeps the asset loaded and watched.
    handle: Option<Handle<PoolFile>>,
    /// What the asset server last gave: the bytes, or why it could not read them.
    pub(super) contents: Option<Result<Arc<[u8]>, String>>,
}

impl File {
    pub(super) fn new(path: AssetPath<'static>, is_patch: bool) -> Self {
        Self { path, is_patch, handle: None, contents: None }
    }

    /// Starts to load the file if that has not begun. Returns whether its contents have arrived or
    /// been reloaded since the last call.
    pub(super) fn poll(&mut self, world: &World) -> bool {
        let Some(latest) = self.latest(world) else { return false };
        let is_new = match (&self.contents, &latest) {
            (Some(Ok(old)), Ok(new)) => !Arc::ptr_eq(old, new),
            (Some(Err(old)), Err(new)) => old != new,
            _ => true,
        };
        self.contents = Some(latest);
        is_new
    }

    fn latest(&mut self, world: &World) -> Option<Result<Arc<[u8]>, String>> {
        let Some(assets) = world.get_resource::<Assets<PoolFile>>() else {
            return Some(Err(
                "there is no asset server; add `AssetPlugin` before `PoolPlugin`".into()
            ));
        };
        let server = world.resource::<AssetServer>();
        let handle = &*self.handle.get_or_insert_with(|| server.load(self.path.clone()));
        if let Some(file) = assets.get(handle) {
            return Some(Ok(file.0.clone()));
        }
        match server.load_state(handle) {
            LoadState::Failed(error) => Some(Err(error.to_string())),
            // The server gives the default handle for a path that it refuses to read.
            _ if handle.path().is_none() => {
                Some(Err("the asset server refuses this path; move the file into `assets`".into()))
            }
            _ => None,
        }
    }

    /// Parses the contents in the format that the path's extension names. An error begins with the
    /// path.
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        let parse = || {
            let bytes = self.contents.clone().ok_or("it has not been read yet")??;
            let text = str::from_utf8(&bytes)
                .map_err(|error| format!("it is not UTF-8 text ({error}); save it as UTF-8"))?;
            // Some Windows editors begin a file with a byte-order mark, which RON and JSON refuse.
            let text = text.trim_start_matches('\u{feff}');
            let extension = self.path.path().extension().unwrap_or_default().to_ascii_lowercase();
            match extension.to_str() {
                Some("toml") => toml::from_str(text).map_err(|error| error.to_string()),
                Some("ron") => ron::from_str(text).map_err(|error| error.to_string()),
                Some("json") => serde_json::from_str(text).map_err(|error| error.to_string()),
                _ => {
                    Err("its format is unknown; end its name in `.toml`, `.ron` or `.json`".into())
                }
            }
        };
        parse().map_err(|problem: String| format!("{}: {problem}", self.path))
    }
}
