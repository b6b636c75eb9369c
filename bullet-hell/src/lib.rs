//! A bullet-hell game on Bevy. Everything that there are many of is pooled, and each pool is drawn by one
//! entity. Start reading at `bullets.rs`.

mod art;
pub mod bullets;
mod enemies;
mod player;

use bevy::prelude::*;
use pool_bevy::prelude::*;

pub use crate::art::Art;
pub use crate::player::Player;

const ARENA: Vec2 = Vec2::new(1280.0, 720.0);

/// What the game is doing.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// The enemies are being loaded, and the pools prewarmed a frame's share at a time.
    #[default]
    Loading,
    /// The player has some shield left.
    Playing,
    /// Time stands still.
    Over,
}

/// The parts of a step, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// They fly and fire.
    Enemies,
    /// They are spawned, fly and hit.
    Bullets,
    /// It flies and shoots.
    Player,
}

/// What the last step counted.
#[derive(Resource, Default)]
pub struct Census {
    /// How many bullets are live.
    pub bullets: usize,
    /// How many of them touch the player.
    pub touching: usize,
}

/// The game, with this plugin for its bullets. The benchmark brings another.
pub fn app(bullets: fn(&mut App)) -> App {
    let window = Window { resolution: ARENA.as_uvec2().into(), resizable: false, ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(PoolPlugin::fixed().with_loading_budget(30_000))
        .insert_resource(ClearColor(Color::srgb_u8(11, 16, 32)))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .init_resource::<Art>()
        .init_resource::<Census>()
        .init_state::<Phase>()
        .add_plugins((enemies::plugin, bullets, player::plugin))
        .configure_sets(
            FixedUpdate,
            (Step::Enemies, Step::Bullets, Step::Player).chain().run_if(in_state(Phase::Playing)),
        )
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
        .add_systems(OnEnter(Phase::Over), |mut time: ResMut<Time<Virtual>>| time.pause())
        .add_systems(OnExit(Phase::Over), clear_the_field)
        .add_systems(Update, (move_on, show_title));
    app
}

fn move_on(
    phase: Res<State<Phase>>,
    mut next: ResMut<NextState<Phase>>,
    loading: Res<PoolLoading>,
    player: Single<&Player>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    match phase.get() {
        Phase::Loading if loading.is_done() => next.set(Phase::Playing),
        Phase::Playing if player.shield <= 0.0 => next.set(Phase::Over),
        Phase::Over if keys.just_pressed(KeyCode::Space) => next.set(Phase::Loading),
        _ => {}
    }
}

fn clear_the_field(world: &mut World) {
    Pools::new(world).release_all();
    world.resource_mut::<Time<Virtual>>().unpause();
}

fn show_title(
    mut window: Single<&mut Window>,
    phase: Res<State<Phase>>,
    loading: Res<PoolLoading>,
    census: Res<Census>,
    player: Single<&Player>,
) {
    window.title = match phase.get() {
        Phase::Loading => match loading.errors().flat_map(str::lines).next() {
            Some(error) => format!("Cannot load {error}"),
            None => format!("Loading: {:.0}%", 100.0 * loading.progress().fraction()),
        },
        Phase::Playing => format!(
            "{} shot down, {},000 bullets. Arrows steer.",
            player.kills,
            census.bullets / 1000
        ),
        Phase::Over => format!("{} shot down. Space starts again.", player.kills),
    };
}

// The examples in these pages need the whole engine, which only this crate builds.
#[cfg(doctest)]
#[doc = include_str!("../../docs/bevy.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../pool-bevy/README.md")]
mod readme {}
