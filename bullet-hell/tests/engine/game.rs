//! The game as it is shipped: in a folder that holds only its binary and its assets.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use bevy::asset::RenderAssetUsages;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;

use crate::support::{new_folder, wait_until};

/// A process that ends with its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A shipped copy of the game, and a display for it.
struct Machine {
    folder: PathBuf,
    /// Holds the display's pixels and the game's log, so that the game's own folder stays clean.
    scratch: PathBuf,
    display: String,
    _server: Running,
}

impl Machine {
    fn new(name: &str, enemies: &str) -> Self {
        let (folder, scratch) = (new_folder(name), new_folder(&format!("{name}-scratch")));
        fs::hard_link(env!("CARGO_BIN_EXE_bullet-hell"), folder.join("bullet-hell")).unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args(["-noreset", "-displayfd", "1", "-screen", "0", "1280x720x24", "-fbdir"])
            .arg(&scratch);
        let mut server =
            Running(server.stdout(Stdio::piped()).spawn().expect("`Xvfb` is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap();
        let machine =
            Self { folder, scratch, display: format!(":{}", number.unwrap()), _server: server };
        machine.save(enemies);
        machine
    }

    fn save(&self, enemies: &str) {
        fs::write(self.folder.join("assets/enemies.toml"), enemies).unwrap();
    }

    /// Starts the game from another folder, and without the variables that point Bevy to the source.
    fn start(&self, arguments: &[&str]) -> Running {
        let mut game = Command::new(self.folder.join("bullet-hell"));
        game.env_remove("CARGO_MANIFEST_DIR").env_remove("BEVY_ASSET_ROOT");
        game.env("DISPLAY", &self.display).current_dir(&self.scratch).args(arguments);
        Running(game.stderr(File::create(self.scratch.join("log")).unwrap()).spawn().unwrap())
    }

    fn log(&self) -> String {
        fs::read_to_string(self.scratch.join("log")).unwrap()
    }

    /// The places on the display that have this colour.
    fn find(&self, [red, green, blue]: [u8; 3]) -> Vec<usize> {
        // The file is a header, and then four bytes for each pixel.
        let screen = fs::read(self.scratch.join("Xvfb_screen0")).unwrap();
        let pixels = screen[screen.len() - 1280 * 720 * 4..].chunks(4).enumerate();
        pixels.filter(|(_, pixel)| pixel[..3] == [blue, green, red]).map(|(at, _)| at).collect()
    }
}

/// One ship, whose bullets have this colour and never reach the player.
fn one_ship(color: [u8; 3]) -> String {
    format!(
        "Ship.boss = {{ home = [400, 100], hull = 1, guns = ['ring'] }}
         Gun.ring = {{ arms = 40, width = 1, speed = 40, fires = 1, rests = 9, color = {color:?} }}"
    )
}

#[test]
fn an_edit_takes_effect_and_a_broken_file_leaves_the_game_playing() {
    let (red, blue, yellow) = ([255, 0, 0], [0, 0, 255], [255, 255, 0]);
    let machine = Machine::new("edited", &one_ship(red));
    let mut game = machine.start(&[]);
    wait_until("red bullets showed", || machine.find(red).len() > 100);
    machine.save(&one_ship(blue));
    wait_until("blue bullets showed", || machine.find(blue).len() > 100);

    machine.save("[Ship.boss");
    wait_until("the mistake was logged", || {
        machine.log().contains("enemies.toml: TOML parse error")
    });
    let before = machine.find(blue).len();
    wait_until("the ship fired on", || machine.find(blue).len() > before + 200);

    machine.save(&one_ship(yellow));
    wait_until("yellow bullets showed", || machine.find(yellow).len() > 100);
    assert_eq!(game.0.try_wait().unwrap(), None);
}

#[test]
fn the_screenshot_has_each_guns_bullets_the_ships_and_the_players_shots() {
    let machine = Machine::new("shipped", include_str!("../../assets/enemies.toml"));
    let status = machine.start(&["--screenshot", "screenshot.png"]).0.wait().unwrap();
    assert!(status.success(), "{}", machine.log());
    let png = fs::read(machine.scratch.join("screenshot.png")).unwrap();
    let kind = ImageType::Extension("png");
    let image = Image::from_buffer(
        &png,
        kind,
        CompressedImageFormats::NONE,
        true,
        ImageSampler::Default,
        RenderAssetUsages::default(),
    );
    let image = image.unwrap().try_into_dynamic().unwrap().into_rgb8();

    let count = |color: [u8; 3], area: URect| {
        let is_near =
            |pixel: [u8; 3]| pixel.iter().zip(color).all(|(own, wanted)| own.abs_diff(wanted) < 8);
        image
            .enumerate_pixels()
            .filter(|&(x, y, pixel)| area.contains(UVec2::new(x, y)) && is_near(pixel.0))
            .count()
    };
    let screen = URect::new(0, 0, 1280, 720);
    for (what, color, area, least) in [
        ("the sky", [11, 16, 32], screen, 400_000),
        ("the left ship's bullets", [255, 80, 150], screen, 20_000),
        ("the right one's", [255, 170, 50], screen, 20_000),
        ("the boss's spiral", [70, 180, 255], screen, 20_000),
        ("its other gun's", [170, 120, 255], screen, 10_000),
        ("the boss, above its bullets", [231, 231, 243], URect::new(550, 80, 730, 180), 3000),
        ("the player's shots", [0, 255, 0], URect::new(435, 0, 445, 600), 200),
    ] {
        assert!(count(color, area) > least, "{what}: {} pixels", count(color, area));
    }
}
