//! The arrow keys steer, and Space starts again. `--inspect` shows the pools in a browser, and
//! `--screenshot FILE` saves the screen at its most crowded and quits.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bullet_hell::{Census, bullets};
use pool_bevy::{PoolInspectorPlugin, PoolLoading};

fn main() -> AppExit {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let extras: Box<dyn Fn(&mut App)> = match &arguments[..] {
        [] => Box::new(|_| {}),
        [flag] if flag == "--inspect" => {
            Box::new(|app| _ = app.add_plugins(PoolInspectorPlugin::at("127.0.0.1:7878")))
        }
        [flag, file] if flag == "--screenshot" => Box::new(|app| pose(app, file.clone())),
        _ => {
            eprintln!("usage: bullet-hell [--inspect | --screenshot FILE]");
            return AppExit::error();
        }
    };
    let mut app = bullet_hell::app(bullets::plugin);
    extras(&mut app);
    app.run()
}

/// Every frame takes the same time, so a slow machine shows the same moment of the game.
fn pose(app: &mut App, file: String) {
    let shoot = move |mut commands: Commands, census: Res<Census>, mut is_taken: Local<bool>| {
        if census.bullets >= 100_000 && !std::mem::replace(&mut *is_taken, true) {
            let quit = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                _ = exit.write(AppExit::Success)
            };
            commands
                .spawn(Screenshot::primary_window())
                .observe(save_to_disk(file.clone()))
                .observe(quit);
        }
    };
    // Nobody is there to put a file right, so a mistake in one ends the run.
    let give_up = |loading: Res<PoolLoading>, mut exit: MessageWriter<AppExit>| {
        if loading.errors().next().is_some() {
            exit.write(AppExit::error());
        }
    };
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)))
        .add_systems(Update, (shoot, give_up));
}
