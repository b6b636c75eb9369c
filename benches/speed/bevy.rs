//! A frame of a Bevy `App`, with its bullets in a pool or as entities. In each, all of them move, and
//! one in sixty expires and is replaced.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use pool_benches::objects::{Object, Plain};
use pool_benches::stores::FRAME;
use pool_bevy::{PoolAppExt, PoolPlugin, Pooled};
use pool_core::Pool;

use crate::race::{Contestant, race};
use crate::stores::{OPENING, repeats};
use crate::table::{Against, Tables, at_headline_size};

const LIFE: u32 = 60;

/// How many are fired in a frame, and the sum of the digests of those that the last frame moved.
#[derive(Resource)]
struct Gun {
    wave: u32,
    checksum: u64,
}

#[derive(Component)]
struct Bullet(Plain);

fn pooled(app: &mut App) {
    fn frame(mut gun: ResMut<Gun>, mut bullets: ResMut<Pooled<Plain>>) {
        let step = |bullet: &mut Plain| (bullet.step(), bullet.digest()).1;
        gun.checksum = bullets.as_mut_slice().iter_mut().map(step).sum();
        bullets.spawn_many(gun.wave as usize, |id, bullet| bullet.fill(id as u32, LIFE));
    }
    // The tick comes before the step, so sixty steps take a frame more.
    let bullets = Pool::<Plain>::builder().lifetime(FRAME * (LIFE + 1)).build().unwrap();
    app.add_plugins(PoolPlugin::default()).insert_pool(bullets).add_systems(Update, frame);
}

fn entities(app: &mut App) {
    fn frame(
        mut gun: ResMut<Gun>,
        mut bullets: Query<(Entity, &mut Bullet)>,
        mut commands: Commands,
    ) {
        gun.checksum = bullets.iter_mut().fold(0, |sum, (entity, mut bullet)| {
            if !bullet.0.step() {
                commands.entity(entity).despawn();
            }
            sum + bullet.0.digest()
        });
        commands.spawn_batch((0..gun.wave).map(|id| Bullet(Plain::new(id, LIFE))));
    }
    app.add_systems(Update, frame);
}

fn game(name: &'static str, live: usize, set_up: fn(&mut App)) -> Contestant<'static, usize> {
    let mut app = App::new();
    app.add_plugins((TimePlugin, set_up))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(Gun { wave: live as u32 / LIFE, checksum: 0 });
    let mut frame = move || {
        app.update();
        app.world().resource::<Gun>().checksum
    };
    (0..OPENING).for_each(|_| _ = frame());
    (name, Box::new(move |&frames| (0..frames).map(|_| frame()).sum()))
}

pub(crate) fn frames(tables: &mut Tables, sizes: &[usize]) {
    tables.section("A frame in a Bevy `App`");
    for &live in sizes {
        let frames = 4 * repeats(live);
        let times = race(
            frames,
            || frames,
            vec![game("pool-core", live, pooled), game("entities", live, entities)],
        );
        tables.row(
            "Frame in Bevy",
            Some(live),
            &times,
            at_headline_size(live, &[(Against::Fastest, [Some(2.0), None])]),
        );
    }
}
