//! An endless corridor. In each room, say whether something is amiss: a wrong answer repeats the
//! layout, and enough right ones lead on. Every room is a prefab, built while loading.

use std::error::Error;

use pool_core::{ConfigError, Pool, Poolable, Prefab, Progress, Registry};

const LAYOUTS: [&str; 5] = ["lobby", "library", "gallery", "kitchen", "chapel"];
const RIGHT_ANSWERS_PER_LAYOUT: usize = 2;

/// The room behind the player, the one they are in, and the one ahead.
#[derive(Poolable, Clone)]
#[pool(prefab, max_live = 3, when_full = recycle_oldest)]
struct Room {
    /// Slow to build, so it is cloned from the template once and never reset.
    #[reset(keep)]
    mesh: Vec<[f32; 3]>,
    name: &'static str,
    is_amiss: bool,
}

struct Game {
    pools: Registry,
    right_answers: usize,
    random: fastrand::Rng,
}

impl Game {
    fn load(mut show: impl FnMut(Progress)) -> Result<Self, ConfigError> {
        let prefab = |name, copies| {
            let template = Room { mesh: vec![[0.0; 3]; 10_000], name, is_amiss: false };
            Prefab::new(template).named(name).prewarm(copies)
        };
        let mut rooms = Pool::<Room>::without_factory().lazy().build()?;
        // Rooms and corridors alternate, so of three live rooms, two can be alike.
        for name in LAYOUTS.into_iter().chain(["corridor"]) {
            rooms.add_prefab(prefab(name, 2))?;
        }
        rooms.add_prefab(prefab("final", 1).max_live(1))?;

        let mut pools = Registry::new();
        pools.insert(rooms);
        loop {
            let progress = pools.prewarm_some(3);
            show(progress);
            if progress.is_done() {
                return Ok(Self { pools, right_answers: 0, random: fastrand::Rng::with_seed(8) });
            }
        }
    }

    fn enter(&mut self, name: &str) -> Result<RoomHandle, Box<dyn Error>> {
        let rooms = self.pools.pool::<Room>();
        let prefab = rooms.find_prefab(name).ok_or_else(|| format!("no room is named {name:?}"))?;
        let room = rooms.try_spawn_from(prefab, |room| room.is_amiss = self.random.bool());
        Ok(room.map_err(|error| format!("cannot enter {name:?}: {error}"))?)
    }

    /// Walks to the final room, asking `looks_amiss` in each layout. Returns the rooms entered.
    fn play(
        &mut self,
        mut looks_amiss: impl FnMut(&Room) -> bool,
    ) -> Result<Vec<&'static str>, Box<dyn Error>> {
        let mut path = Vec::new();
        while let Some(layout) = LAYOUTS.get(self.right_answers / RIGHT_ANSWERS_PER_LAYOUT) {
            let room = self.enter(layout)?;
            let room = &self.pools[room];
            path.push(room.name);
            self.right_answers += usize::from(looks_amiss(room) == room.is_amiss);
            self.enter("corridor")?;
        }
        let last = self.enter("final")?;
        path.push(self.pools[last].name);
        Ok(path)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::load(|progress| {
        let bar = "#".repeat((progress.fraction() * 26.0) as usize);
        println!("loading [{bar:<26}] {}/{}", progress.done, progress.total);
    })?;

    let mut player = fastrand::Rng::with_seed(1);
    let path = game.play(|room| if player.f32() < 0.7 { room.is_amiss } else { !room.is_amiss })?;
    println!("\n{}", path.join(" > "));
    for (_, room) in game.pools.iter::<Room>() {
        println!("still standing: {}, of {} vertices", room.name, room.mesh.len());
    }
    for name in ["cellar", "final"] {
        println!("{}", game.enter(name).expect_err("there is no such room to spare"));
    }
    println!("\n{}", game.pools.report());
    Ok(())
}

#[test]
fn wrong_answers_repeat_a_layout_and_no_room_is_built_during_play() {
    let mut bar = Vec::new();
    let mut game = Game::load(|progress| bar.push(progress.done)).unwrap();
    assert_eq!(bar, [3, 6, 9, 12, 13]);

    let mut wrong = [false, true, true].into_iter();
    let path = game.play(|room| room.is_amiss != wrong.next().unwrap_or(false)).unwrap();
    let runs: Vec<_> = path.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect();
    let expected = LAYOUTS.into_iter().chain(["final"]).zip([4, 2, 2, 2, 2, 1]);
    assert_eq!(runs, expected.collect::<Vec<_>>());

    let stats = game.pools.pool::<Room>().stats();
    assert_eq!((stats.peak_live, stats.created, stats.misses), (3, 13, 0));
}

#[test]
fn an_unknown_name_and_an_exhausted_prefab_are_clear_errors() {
    let mut game = Game::load(|_| {}).unwrap();
    game.enter("final").unwrap();
    let mut error = |name| game.enter(name).unwrap_err().to_string();
    assert_eq!(error("cellar"), "no room is named \"cellar\"");
    assert!(error("final").starts_with("cannot enter \"final\": the pool or prefab is full"));
}
