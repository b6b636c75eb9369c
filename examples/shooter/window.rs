//! Draws the game with macroquad. The arrow keys take over from the autopilot, and R reads
//! the config file again.

use std::cell::Cell;
use std::rc::Rc;

use ::glam::Vec2; // ours: the prelude has macroquad's own
use macroquad::prelude::*;

use crate::Files;
use crate::game::{ARENA, FRAME, Game, PLAYER_RADIUS};
use crate::objects::{Bullet, Enemy, Missile, Shot, Spark};

pub(crate) fn play(game: Game, mut files: Files) -> Result<(), String> {
    let window = Conf {
        window_title: "shooter".into(),
        window_width: ARENA.x as i32,
        window_height: ARENA.y as i32,
        window_resizable: false,
        ..Conf::default()
    };
    let outcome = Rc::new(Cell::new(Ok(())));
    let written = Rc::clone(&outcome);
    macroquad::Window::from_config(window, async move {
        let game = run(game, &mut files).await;
        written.set(files.write(&game));
    });
    outcome.replace(Ok(()))
}

async fn run(mut game: Game, files: &mut Files) -> Game {
    prevent_quit();
    let mut notice = if files.config.is_some() { "R reloads the config" } else { "" };
    let mut on_autopilot = true;
    let mut unplayed = 0.0;
    while !is_key_pressed(KeyCode::Escape) && !is_quit_requested() {
        if is_key_pressed(KeyCode::R) && files.config.is_some() {
            let outcome = files.read(&mut game).inspect_err(|error| eprintln!("{error}"));
            notice = if outcome.is_ok() { "config reloaded" } else { "refused: see the terminal" };
        }
        let axis = |back, forth| f32::from(is_key_down(forth)) - f32::from(is_key_down(back));
        let keys = Vec2::new(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
        on_autopilot &= keys == Vec2::ZERO;

        // The game steps at its own rate, whatever the screen's.
        unplayed += get_frame_time().min(0.25);
        while unplayed >= FRAME.as_secs_f32() {
            unplayed -= FRAME.as_secs_f32();
            game.step(if on_autopilot { game.autopilot() } else { keys });
        }

        draw_world(&game);
        draw_panel(&game, on_autopilot, notice);
        next_frame().await;
    }
    game
}

fn draw_world(game: &Game) {
    let dot = |at: Vec2, size: f32, colour| {
        draw_rectangle(at.x - size / 2.0, at.y - size / 2.0, size, size, colour);
    };
    clear_background(Color::from_hex(0x0b1020));
    for (_, bullet) in game.pools.iter::<Bullet>() {
        dot(bullet.position, 2.0, Color::from_hex(0xe0558c));
    }
    for (_, spark) in game.pools.iter::<Spark>() {
        dot(spark.position, 2.0, GOLD.with_alpha(spark.brightness));
    }
    for (_, Enemy { position, radius, .. }) in game.pools.iter::<Enemy>() {
        draw_poly(position.x, position.y, 6, *radius, 0.0, Color::from_hex(0x7a5cff));
    }
    for (_, shot) in game.pools.iter::<Shot>() {
        dot(shot.position, 5.0, WHITE);
    }
    for (_, missile) in game.pools.iter::<Missile>() {
        missile.trail.iter().for_each(|&point| dot(point, 3.0, SKYBLUE.with_alpha(0.6)));
        dot(missile.position, 7.0, SKYBLUE);
    }
    draw_poly(game.player.x, game.player.y, 3, 2.5 * PLAYER_RADIUS, -90.0, GREEN);
}

fn draw_panel(game: &Game, on_autopilot: bool, notice: &str) {
    let score = &game.score;
    let mut lines = vec![format!("{:<8}{:>7}{:>7}", "pool", "live", "idle")];
    for row in game.pools.report().rows() {
        lines.push(format!("{:<8}{:>7}{:>7}", row.short_name(), row.stats.live, row.stats.idle));
    }
    lines.push(format!("level {}  kills {}  hit {}", score.level, score.kills, score.hits_taken));
    lines.push(if on_autopilot { "arrows take the helm" } else { "Esc quits" }.into());
    lines.extend(notice.lines().map(String::from));

    draw_rectangle(8.0, 8.0, 390.0, 16.0 + 26.0 * lines.len() as f32, BLACK.with_alpha(0.85));
    for (index, line) in lines.iter().enumerate() {
        draw_text(line, 18.0, 34.0 + 26.0 * index as f32, 32.0, WHITE);
    }
}
