//! Draws the game with macroquad. The arrow keys take over from the autopilot. The files are
//! read again whenever one is saved.

use std::cell::Cell;
use std::fs;
use std::rc::Rc;
use std::time::SystemTime;

use ::glam::Vec2; // ours: the prelude has macroquad's own
use macroquad::prelude::*;
use pool_inspect::Inspector;

use crate::Files;
use crate::game::{ARENA, FRAME, Game, PLAYER_RADIUS};
use crate::objects::{Bullet, Enemy, Missile, Popup, Shot, Spark, Turret};

pub(crate) fn play(
    game: Game,
    mut files: Files,
    inspector: Option<Inspector>,
) -> Result<(), String> {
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
        let game = run(game, &mut files, inspector).await;
        written.set(files.write(&game));
    });
    outcome.replace(Ok(()))
}

async fn run(mut game: Game, files: &mut Files, mut inspector: Option<Inspector>) -> Game {
    prevent_quit();
    let (mut saved_at, mut error) = (save_times(files), String::new());
    let mut on_autopilot = true;
    let mut unplayed = 0.0;
    while !is_key_pressed(KeyCode::Escape) && !is_quit_requested() {
        let now_saved_at = save_times(files);
        // An editor may empty a file before it fills it.
        let is_recent = |time: &SystemTime| time.elapsed().is_ok_and(|it| it.as_millis() < 100);
        if now_saved_at != saved_at && !now_saved_at.iter().flatten().any(is_recent) {
            (saved_at, error) = (now_saved_at, files.read(&mut game).err().unwrap_or_default());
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

        inspector.iter_mut().for_each(|it| it.frame(&mut game.pools));
        draw_world(&game);
        draw_panel(&game, on_autopilot);
        draw_error(&error);
        next_frame().await;
    }
    game
}

fn save_times(files: &Files) -> Vec<Option<SystemTime>> {
    let paths = files.config.iter().chain(&files.enemies);
    paths.map(|path| fs::metadata(path).ok()?.modified().ok()).collect()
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
    for (_, Enemy { position, radius, colour: [r, g, b], mounts, .. }) in game.pools.iter::<Enemy>()
    {
        draw_poly(position.x, position.y, 6, *radius, 0.0, Color::from_rgba(*r, *g, *b, 255));
        for mount in mounts {
            let size = game.pools.get::<Turret>(mount.turret).map_or(0.0, |turret| turret.size);
            dot(*position + mount.offset, 2.0 * size, LIGHTGRAY);
        }
    }
    for (_, shot) in game.pools.iter::<Shot>() {
        dot(shot.position, 5.0, WHITE);
    }
    for (_, missile) in game.pools.iter::<Missile>() {
        missile.trail.iter().for_each(|&point| dot(point, 3.0, SKYBLUE.with_alpha(0.6)));
        dot(missile.position, 7.0, SKYBLUE);
    }
    for (handle, Popup { position }) in game.pools.iter::<Popup>() {
        let left = game
            .pools
            .get_pool()
            .and_then(|it| it.time_left(handle))
            .unwrap_or_default()
            .as_secs_f32();
        draw_text("+1", position.x, position.y + 40.0 * left, 32.0, WHITE.with_alpha(left));
    }
    draw_poly(game.player.x, game.player.y, 3, 2.5 * PLAYER_RADIUS, -90.0, GREEN);
}

fn draw_panel(game: &Game, on_autopilot: bool) {
    let score = &game.score;
    let mut lines = vec![format!("{:<8}{:>7}{:>7}", "pool", "live", "idle")];
    for row in game.pools.report().rows() {
        lines.push(format!("{:<8}{:>7}{:>7}", row.short_name(), row.stats.live, row.stats.idle));
    }
    lines.push(format!("level {}  kills {}  hit {}", score.level, score.kills, score.hits_taken));
    lines.push(if on_autopilot { "arrows take the helm" } else { "Esc quits" }.into());

    draw_rectangle(8.0, 8.0, 390.0, 16.0 + 26.0 * lines.len() as f32, BLACK.with_alpha(0.85));
    for (index, line) in lines.iter().enumerate() {
        draw_text(line, 18.0, 34.0 + 26.0 * index as f32, 32.0, WHITE);
    }
}

fn draw_error(error: &str) {
    let wrapped = wrap_text(error, None, 32, 1.0, ARENA.x - 36.0);
    let rows: Vec<_> = wrapped.lines().collect();
    let top = ARENA.y - 30.0 * rows.len() as f32;
    draw_rectangle(0.0, top, ARENA.x, ARENA.y - top, Color::from_hex(0x80_1020));
    for (index, row) in rows.iter().enumerate() {
        draw_text(row, 18.0, top + 22.0 + 30.0 * index as f32, 32.0, WHITE);
    }
}
