//! A bullet-hell game with over 10,000 pooled objects. Start reading at `objects.rs`.
//!
//! It plays itself and prints a report. With `--features window`, you can watch and steer. With
//! `--inspect --leak`, you can hunt a leak in a browser.

mod config;
mod game;
#[cfg(not(feature = "window"))]
mod headless;
mod objects;
#[cfg(feature = "window")]
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command, arg, value_parser};
use pool_core::RegistryConfig;
use pool_inspect::Inspector;

use crate::game::Game;

const SEED: u64 = 7;

/// The files that the command line names.
struct Files {
    config: Option<PathBuf>,
    enemies: Vec<PathBuf>,
    suggestions: Option<PathBuf>,
    loaded: RegistryConfig,
}

impl Files {
    fn read(&mut self, game: &mut Game) -> Result<(), String> {
        if let Some(path) = &self.config {
            self.loaded = config::load(path, &mut game.pools)?;
        }
        if !self.enemies.is_empty() {
            config::load_enemies(&self.enemies, &mut game.pools)?;
        }
        Ok(())
    }

    fn write(&self, game: &Game) -> Result<(), String> {
        let Some(path) = &self.suggestions else { return Ok(()) };
        config::write_suggested(path, &game.pools, &self.loaded)
    }
}

fn main() -> ExitCode {
    let options = [
        arg!(--config <FILE> "Reads the pools' settings from a TOML, JSON or RON file"),
        arg!(--enemies <FILE> "Reads prefabs of enemies from such a file, and patches from any more")
            .num_args(1..),
        arg!(--"write-config" <FILE> "Writes the suggested sizes when the game ends")
            .conflicts_with("inspect"),
    ];
    let given = Command::new("shooter")
        .args(options.map(|it| it.value_parser(value_parser!(PathBuf))))
        .arg(
            arg!(--inspect [ADDRESS] "Shows the pools in a browser, and plays on in real time")
                .default_missing_value("127.0.0.1:7878"),
        )
        .arg(arg!(--leak "Plants a leak, and traces every spawn"))
        .get_matches();
    match play(given) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn play(mut given: ArgMatches) -> Result<(), String> {
    let mut files = Files {
        config: given.remove_one("config"),
        enemies: given.remove_many("enemies").into_iter().flatten().collect(),
        suggestions: given.remove_one("write-config"),
        loaded: RegistryConfig::new(),
    };
    let mut game = Game::new(SEED);
    files.read(&mut game)?;
    game.pools.prewarm();
    game.has_leak = given.get_flag("leak");
    game.pools.trace(game.has_leak);

    let inspector = given.get_one::<String>("inspect").map(Inspector::serve).transpose();
    let inspector = inspector.map_err(|error| error.to_string())?;
    inspector.iter().for_each(|it| println!("Open {} to inspect the pools.", it.url()));

    #[cfg(not(feature = "window"))]
    return headless::play(game, &files, inspector);

    #[cfg(feature = "window")]
    window::play(game, files, inspector)
}
