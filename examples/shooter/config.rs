//! The pools' settings in a file: JSON if its name ends in `.json`, and TOML if not.

use std::error::Error;
use std::fs;
use std::path::Path;

use pool_core::{Registry, RegistryConfig};

/// Applies the file, and builds what it asks for. A file that is refused changes nothing.
pub(crate) fn load(path: &Path, pools: &mut Registry) -> Result<RegistryConfig, String> {
    let mut apply = || -> Result<_, Box<dyn Error>> {
        let text = fs::read_to_string(path)?;
        let text = text.trim_start_matches('\u{feff}');
        let config =
            if is_json(path) { serde_json::from_str(text)? } else { toml::from_str(text)? };
        pools.configure(&config)?;
        pools.prewarm();
        Ok(config)
    };
    apply().map_err(|error| format!("{}: {error}", path.display()))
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
        let text = if is_json(path) {
            serde_json::to_string_pretty(&config)?
        } else {
            toml::to_string(&config)?
        };
        Ok(fs::write(path, text)?)
    };
    write().map_err(|error| format!("{}: {error}", path.display()))
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    fn misses_with(config: &Path) -> (u64, Game) {
        let mut game = Game::new(crate::SEED);
        load(config, &mut game.pools).unwrap();
        (0..300).for_each(|_| game.step(game.autopilot()));
        (game.pools.report().rows().iter().map(|row| row.stats.misses).sum(), game)
    }

    #[test]
    fn a_cold_runs_file_gives_the_next_run_no_misses() {
        let folder = tempfile::tempdir().unwrap();
        let cold = folder.path().join("cold.toml");
        let sections = ["enemy", "bullet", "spark", "shot", "missile"]
            .map(|it| format!("[{it}]\nprewarm = 0\n"));
        fs::write(&cold, sections.concat()).unwrap();
        let (misses, game) = misses_with(&cold);
        assert!(misses > 5000, "{misses}");

        for name in ["warm.toml", "warm.json"] {
            let warm = folder.path().join(name);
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
        let (file, mut pools) = (tempfile::NamedTempFile::new().unwrap(), Game::new(1).pools);
        fs::write(&file, "[spark]\nlifetime = 9\nprewarm = 5").unwrap();
        let loaded = load(file.path(), &mut pools).unwrap();
        write_suggested(file.path(), &pools, &loaded).unwrap();
        assert!(fs::read_to_string(&file).unwrap().contains("[Spark]\nprewarm = 0\nlifetime = 9"));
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
