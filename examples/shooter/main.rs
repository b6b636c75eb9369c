//! A bullet-hell game with over 10,000 pooled objects. Start reading at `objects.rs`.
//!
//! It plays itself and prints a report. With `--features window`, you can watch and steer.

mod config;
mod game;
#[cfg(not(feature = "window"))]
mod headless;
mod objects;
#[cfg(feature = "window")]
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Command, arg, value_parser};
use pool_core::RegistryConfig;

use crate::game::Game;

const SEED: u64 = 7;

/// The files that the command line names.
struct Files {
    config: Option<PathBuf>,
    enemies: Option<PathBuf>,
    suggestions: Option<PathBuf>,
    loaded: RegistryConfig,
}

impl Files {
    fn read(&mut self, game: &mut Game) -> Result<(), String> {
        if let Some(path) = &self.config {
            self.loaded = config::load(path, &mut game.pools)?;
        }
        self.enemies.iter().try_for_each(|path| config::load_enemies(path, &mut game.pools))
    }

    fn write(&self, game: &Game) -> Result<(), String> {
        let Some(path) = &self.suggestions else { return Ok(()) };
        config::write_suggested(path, &game.pools, &self.loaded)
    }
}

fn main() -> ExitCode {
    let options = [
        arg!(--config <FILE> "Reads the pools' settings from a TOML, JSON or RON file"),
        arg!(--enemies <FILE> "Reads prefabs of enemies from such a file"),
        arg!(--"write-config" <FILE> "Writes the suggested sizes when the game ends"),
    ];
    let mut given = Command::new("shooter")
        .args(options.map(|it| it.value_parser(value_parser!(PathBuf))))
        .get_matches();
    let files = Files {
        config: given.remove_one("config"),
        enemies: given.remove_one("enemies"),
        suggestions: given.remove_one("write-config"),
        loaded: RegistryConfig::new(),
    };
    match play(files) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play(mut files: Files) -> Result<(), String> {
    let mut game = Game::new(SEED);
    files.read(&mut game)?;
    game.pools.prewarm();

    #[cfg(not(feature = "window"))]
    return headless::play(game, &files);

    #[cfg(feature = "window")]
    window::play(game, files)
}
