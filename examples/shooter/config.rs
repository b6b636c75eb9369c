//! The files of settings and of enemies: JSON or RON if a name ends so, and TOML if not.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use pool_core::{PrefabFile, Registry, RegistryConfig};
use serde::de::DeserializeOwned;

use crate::objects::{Enemy, Turret};

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let parse = || -> Result<_, Box<dyn Error>> {
        let text = fs::read_to_string(path)?;
        let text = text.trim_start_matches('\u{feff}');
        Ok(match extension(path).as_str() {
            "json" => serde_json::from_str(text)?,
            "ron" => ron::from_str(text)?,
            _ => toml::from_str(text)?,
        })
    };
    parse().map_err(|error| format!("{}: {error}", path.display()))
}

/// Applies the file, and builds what it asks for. A file that is refused changes nothing.
pub(crate) fn load(path: &Path, pools: &mut Registry) -> Result<RegistryConfig, String> {
    let config = read(path)?;
    pools.reconfigure(&config).map_err(|error| format!("{}: {error}", path.display()))?;
    pools.prewarm();
    Ok(config)
}

/// Like [`load`], for prefabs. Each file after the first is a patch.
pub(crate) fn load_enemies(paths: &[PathBuf], pools: &mut Registry) -> Result<(), String> {
    let mut files = Vec::new();
    for path in paths {
        let file = read::<PrefabFile<(Enemy, Turret)>>(path)?.named(path.display().to_string());
        files.push(if files.is_empty() { file } else { file.as_patch() });
    }
    pools.load_prefabs(&files).map_err(|error| error.to_string())?;
    pools.prewarm();
    Ok(())
}

/// Writes the sizes that would have spared this run its misses, with the settings that it `loaded`.
pub(crate) fn write_suggested(
    path: &Path,
    pools: &Registry,
    loaded: &RegistryConfig,
) -> Result<(), String> {
    let mut config = pools.report().suggested_config();
    for (name, settings) in &loaded.pools {
        let name: String = name.matches(char::is_alphanumeric).collect();
        for (_, suggested) in config.pools.iter_mut().filter(|it| it.0.eq_ignore_ascii_case(&name))
        {
            let prewarm = suggested.prewarm;
            suggested.clone_from(settings);
            suggested.prewarm = prewarm;
        }
    }
    let write = || -> Result<_, Box<dyn Error>> {
        let text = match extension(path).as_str() {
            "json" => serde_json::to_string_pretty(&config)?,
            "ron" => ron::to_string(&config)?,
            _ => toml::to_string(&config)?,
        };
        Ok(fs::write(path, text)?)
    };
    write().map_err(|error| format!("{}: {error}", path.display()))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    /// A path beside the test's binary. A crate for temporary files would be built by every
    /// `cargo run` of an example.
    fn scratch(name: &str) -> PathBuf {
        std::env::current_exe().unwrap().with_extension(name)
    }

    fn misses_with(config: &Path) -> (u64, Game) {
        let mut game = Game::new(crate::SEED);
        load(config, &mut game.pools).unwrap();
        (0..300).for_each(|_| game.step(game.autopilot()));
        (game.pools.report().rows().iter().map(|row| row.stats.misses).sum(), game)
    }

    #[test]
    fn a_cold_runs_file_gives_the_next_run_no_misses() {
        let cold = scratch("cold.toml");
        let sections = ["enemy", "bullet", "spark", "shot", "missile", "popup"]
            .map(|it| format!("[{it}]\nprewarm = 0\n"));
        fs::write(&cold, sections.concat()).unwrap();
        let (misses, game) = misses_with(&cold);
        assert!(misses > 5000, "{misses}");

        for name in ["warm.toml", "warm.json", "warm.ron"] {
            let warm = scratch(name);
            write_suggested(&warm, &game.pools, &RegistryConfig::new()).unwrap();
            let (misses, next) = misses_with(&warm);
            let idle = |game: &Game| {
                game.pools.report().rows().iter().map(|it| it.stats.idle).sum::<usize>()
            };
            assert_eq!((misses, idle(&next)), (0, idle(&game)));
        }
    }

    #[test]
    fn writing_over_the_config_keeps_its_settings() {
        let (file, mut pools) = (scratch("kept.toml"), Game::new(1).pools);
        fs::write(&file, "[spark]\nlifetime = 9\nprewarm = 5").unwrap();
        let loaded = load(&file, &mut pools).unwrap();
        write_suggested(&file, &pools, &loaded).unwrap();
        assert!(fs::read_to_string(&file).unwrap().contains("[Spark]\nprewarm = 0\nlifetime = 9"));
    }

    #[test]
    fn the_sample_enemies_have_a_boss_whose_turrets_go_with_it() {
        let mut game = Game::new(crate::SEED);
        load_enemies(&["shooter/enemies.toml".into()], &mut game.pools).unwrap();
        for _ in 0..900 {
            game.step(game.autopilot());
            let mounts: usize = game.pools.iter::<Enemy>().map(|(_, it)| it.mounts.len()).sum();
            assert_eq!(game.pools.count::<Turret>(), mounts);
        }
        assert!(game.pools.pool::<Turret>().stats().released >= 3);
    }

    #[test]
    fn the_sample_patch_changes_the_boss_and_keeps_the_rest_of_it() {
        let boss_from = |files: &[PathBuf]| {
            let mut pools = Game::new(crate::SEED).pools;
            load_enemies(files, &mut pools).unwrap();
            let prefab = pools.find_prefab::<Enemy>("boss").unwrap();
            let boss = pools.spawn_from(prefab, |_| {});
            assert!(pools.try_spawn_from(prefab, |_| {}).is_err(), "there is still only one");
            let boss = &pools[boss];
            (boss.health, boss.radius, pools[boss.mounts[1].turret].reload)
        };
        let files = ["shooter/enemies.toml".into(), "shooter/hard.toml".into()];
        assert_eq!([boss_from(&files[..1]), boss_from(&files)], [(120, 70.0, 20), (400, 70.0, 8)]);
    }

    #[test]
    fn the_sample_loads_and_a_missing_file_is_named() {
        let mut pools = Game::new(crate::SEED).pools;
        load(Path::new("shooter/pools.toml"), &mut pools).unwrap();
        assert_eq!(pools.pool::<crate::objects::Bullet>().max_live(), Some(4096));
        assert!(
            load(Path::new("absent.toml"), &mut pools).unwrap_err().starts_with("absent.toml: ")
        );
    }
}
