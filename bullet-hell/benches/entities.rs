//! The game with pooled bullets, against the same game with a `Sprite` entity for each. It needs
//! Linux and a display, such as `xvfb-run`'s.
//!
//! Bevy is built here without `multi_threaded`, so its systems all run on the main thread. The time
//! of that thread and of Bevy's task pools is counted, and that of a software rasteriser's threads is
//! not. Each round is a process of its own.

use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bullet_hell::bullets::{self, Fired};
use bullet_hell::{Art, Census, Phase, Player, Step};

const ROUNDS: usize = 5;
/// A bullet's `lifetime`, in steps.
const STEPS_TO_LIVE: u32 = 600;
/// The steps that are timed, one in each frame. By then as many bullets go as come.
const TIMED: std::ops::Range<u32> = 660..780;

#[derive(Component)]
struct Flight {
    velocity: Vec2,
    steps: u32,
}

fn entities(app: &mut App) {
    app.add_systems(FixedUpdate, (spawn, fly).chain().in_set(Step::Bullets));
}

fn spawn(mut commands: Commands, fired: Res<Fired>, art: Res<Art>) {
    let bundle = |it: &bullets::Bullet| {
        let transform = Transform::from_translation(it.position.extend(0.0));
        (
            art.sprite(Art::DOT, bullets::SIZE, it.color),
            transform,
            Flight { velocity: it.velocity, steps: 0 },
        )
    };
    commands.spawn_batch(fired.0.iter().map(bundle).collect::<Vec<_>>());
}

fn fly(
    mut commands: Commands,
    mut bullets: Query<(Entity, &mut Transform, &mut Flight)>,
    time: Res<Time>,
    player: Single<&Player>,
    mut census: ResMut<Census>,
) {
    *census = Census { bullets: bullets.iter().len(), touching: 0 };
    for (entity, mut transform, mut flight) in &mut bullets {
        transform.translation += (flight.velocity * time.delta_secs()).extend(0.0);
        census.touching += usize::from(player.touches(transform.translation.xy()));
        flight.steps += 1;
        if flight.steps == STEPS_TO_LIVE {
            commands.entity(entity).despawn();
        }
    }
}

/// The CPU time of the main thread and of Bevy's task pools.
fn bevys_cpu_time() -> Duration {
    let threads = fs::read_dir("/proc/self/task").expect("this is Linux").flatten();
    let nanoseconds = threads.filter_map(|thread| {
        let read = |file| fs::read_to_string(thread.path().join(file)).ok();
        let name = read("comm")?;
        let is_bevys = thread.file_name() == *process::id().to_string()
            || ["Compute Task", "Async Compute", "IO Task"].iter().any(|it| name.starts_with(it));
        read("schedstat").filter(|_| is_bevys)?.split(' ').next()?.parse::<u64>().ok()
    });
    Duration::from_nanos(nanoseconds.sum())
}

/// Prints the milliseconds for a frame, and then a checksum.
fn play(bullets: fn(&mut App)) {
    let (mut steps, mut began, mut sums) = (0, Duration::ZERO, [0; 2]);
    let measure = move |census: Res<Census>,
                        time: Res<Time>,
                        mut pace: ResMut<TimeUpdateStrategy>,
                        mut exit: MessageWriter<AppExit>| {
        steps += 1;
        // It hurries to the crowd, and slows down in good time.
        *pace = TimeUpdateStrategy::ManualDuration(
            time.delta() * if steps + 40 < TIMED.start { 12 } else { 1 },
        );
        if steps == TIMED.start {
            began = bevys_cpu_time();
        }
        if TIMED.contains(&steps) {
            sums = [sums[0] + census.bullets, sums[1] + census.touching];
        } else if steps == TIMED.end {
            let frame = (bevys_cpu_time() - began) / TIMED.len() as u32;
            println!(
                "{} {} bullets on average, {} touches",
                frame.as_secs_f64() * 1e3,
                sums[0] / TIMED.len(),
                sums[1]
            );
            exit.write(AppExit::Success);
        }
    };
    bullet_hell::app(bullets)
        .add_systems(FixedUpdate, measure.after(Step::Player).run_if(in_state(Phase::Playing)))
        .run();
}

fn round(contestant: &str) -> (f64, String) {
    let output = Command::new(env::current_exe().expect("it has a path"))
        .arg(contestant)
        .output()
        .expect("it runs");
    let text = String::from_utf8_lossy(&output.stdout);
    let Some((time, checksum)) = text.trim().split_once(' ') else {
        panic!("{}", String::from_utf8_lossy(&output.stderr))
    };
    (time.parse().expect("a number is first"), checksum.into())
}

fn main() {
    match env::args().nth(1).as_deref() {
        Some("pooled") => return play(bullets::plugin),
        Some("entities") => return play(entities),
        _ => {}
    }
    let mut rounds = [(); ROUNDS].map(|()| {
        let [(pooled, checksum), (entities, theirs)] = ["pooled", "entities"].map(round);
        assert_eq!(checksum, theirs, "they played different games");
        eprintln!("{pooled:.1} ms against {entities:.1} ms; {checksum}");
        (entities / pooled, pooled)
    });
    rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (ratio, pooled) = rounds[ROUNDS / 2];
    let work = "Bevy's CPU time to move and draw 100,000";
    println!("| {work} | {pooled:.1} ms | {ratio:.2} | `Sprite` entities |");
}
