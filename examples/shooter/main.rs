//! A bullet-hell game with over 10,000 pooled objects. Start reading at `objects.rs`.
//!
//! It plays itself and prints a report. With `--features window`, you can watch and steer.

mod game;
#[cfg(not(feature = "window"))]
mod headless;
mod objects;
#[cfg(feature = "window")]
mod window;

const SEED: u64 = 7;

fn main() {
    let game = game::Game::new(SEED);

    #[cfg(not(feature = "window"))]
    headless::play(game);

    #[cfg(feature = "window")]
    window::play(game);
}
