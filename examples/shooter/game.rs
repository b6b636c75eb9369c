//! The rules. They draw nothing and read no clock, so a seed and the steering decide everything.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::time::Duration;

use fastrand::Rng;
use glam::Vec2;
use pool_core::{Cause, Fresh, Pool, Registry};

use crate::objects::{Bullet, Enemy, Missile, Popup, Shot, Spark, Turret};

pub(crate) const ARENA: Vec2 = Vec2::new(1280.0, 720.0);
pub(crate) const FRAME: Duration = Duration::from_micros(16_667);
pub(crate) const FRAMES_PER_LEVEL: u32 = 600;
pub(crate) const PLAYER_RADIUS: f32 = 6.0;

const DT: f32 = FRAME.as_secs_f32();
const PLAYER_SPEED: f32 = 320.0;
const MISSILE_SPEED: f32 = 420.0;
const TRAIL_LENGTH: usize = 24;
const LEAST_ENEMIES: usize = 36;
const SMALLEST_TO_SPLIT: f32 = 16.0;
const BULLETS_PER_RING: usize = 44;

pub(crate) struct Game {
    pub(crate) pools: Registry,
    pub(crate) player: Vec2,
    pub(crate) score: Score,
    /// Whether to play with a planted mistake, for the inspector to find.
    pub(crate) has_leak: bool,
    frame: u32,
    random: Rng,
}

#[derive(Debug, Default, Hash)]
pub(crate) struct Score {
    pub(crate) level: u32,
    pub(crate) kills: u32,
    pub(crate) splits: u32,
    pub(crate) lost_targets: u32,
    pub(crate) hits_taken: u32,
}

impl Game {
    /// Its pools are cold, so that a config can come before `prewarm`.
    pub(crate) fn new(seed: u64) -> Self {
        let mut pools = Registry::discover();

        // A factory gives every trail its buffer now, instead of on its first flight.
        let missile =
            || Missile { trail: VecDeque::with_capacity(TRAIL_LENGTH), ..Missile::fresh() };
        let missiles = Pool::with_factory(missile).lazy();
        pools.insert(missiles.build().expect("the derive checked the settings"));

        let player = ARENA * Vec2::new(0.5, 0.9);
        Self {
            pools,
            player,
            score: Score::default(),
            has_leak: false,
            frame: 0,
            random: Rng::with_seed(seed),
        }
    }

    /// Plays one frame.
    pub(crate) fn step(&mut self, steering: Vec2) {
        if self.frame.is_multiple_of(FRAMES_PER_LEVEL) {
            self.pools.release_all();
            self.score.level += 1;
        }
        self.frame += 1;

        self.fly_player(steering);
        self.send_reinforcements();
        self.fly_enemies();
        self.fly_bullets();
        self.fly_shots();
        self.fly_missiles();
        self.split_the_fallen();
        self.fade_sparks();
        self.run_timers();
    }

    /// Steers along the bottom, toward the nearest enemy.
    pub(crate) fn autopilot(&self) -> Vec2 {
        let offsets = self.pools.iter::<Enemy>().map(|(_, enemy)| enemy.position.x - self.player.x);
        let nearest = offsets.min_by(|a, b| a.abs().total_cmp(&b.abs()));
        Vec2::X * nearest.unwrap_or(0.0) / 20.0
    }

    fn fly_player(&mut self, steering: Vec2) {
        let velocity = steering.clamp_length_max(1.0) * PLAYER_SPEED;
        self.player = (self.player + velocity * DT).clamp(Vec2::ZERO, ARENA);

        if self.frame.is_multiple_of(3) {
            // A config may have limited any pool, and then the gun jams.
            _ = self.pools.try_spawn::<Shot>(|shot| shot.position = self.player);
        }
        if self.frame.is_multiple_of(10) {
            let target = self.random.choice(self.pools.pool::<Enemy>().handles()).copied();
            _ = self.pools.try_spawn::<Missile>(|missile| {
                missile.position = self.player;
                missile.target = target.unwrap_or_default();
            });
        }
    }

    fn send_reinforcements(&mut self) {
        let place = |enemy: &mut Enemy, random: &mut Rng| {
            enemy.position = ARENA * Vec2::new(random.f32(), random.f32() / 2.0);
            enemy.velocity = any_direction(random) * 50.0;
        };
        // Its `max_live` says how many there are at once.
        if let Some(boss) = self.pools.find_prefab("boss") {
            _ = self.pools.try_spawn_from(boss, |boss| place(boss, &mut self.random));
        }
        if self.pools.count::<Enemy>() < LEAST_ENEMIES {
            let name = if self.frame.is_multiple_of(4) { "scout" } else { "grunt" };
            let init = |enemy: &mut Enemy| place(enemy, &mut self.random);
            _ = match self.pools.find_prefab(name) {
                Some(prefab) => self.pools.try_spawn_from(prefab, init),
                None => self.pools.try_spawn(init),
            };
        }
    }

    fn fly_enemies(&mut self) {
        let (enemies, turrets, bullets) = self.pools.pools::<(Enemy, Turret, Bullet)>();
        for enemy in enemies.as_mut_slice() {
            let ahead = enemy.position + enemy.velocity * DT;
            enemy.position = ahead.clamp(Vec2::ZERO, ARENA * Vec2::new(1.0, 0.6));
            if enemy.position != ahead {
                enemy.velocity = -enemy.velocity;
            }

            enemy.age += 1;
            if enemy.age.is_multiple_of(30) {
                bullets.spawn_many(BULLETS_PER_RING, |spoke, bullet| {
                    let angle = TAU * spoke as f32 / BULLETS_PER_RING as f32;
                    bullet.position = enemy.position;
                    bullet.velocity = Vec2::from_angle(angle) * 110.0;
                });
            }
            for mount in &enemy.mounts {
                let is_loaded = |turret: &&Turret| enemy.age.is_multiple_of(turret.reload);
                let Some(turret) = turrets.get(mount.turret).filter(is_loaded) else { continue };
                _ = bullets.try_spawn(|bullet| {
                    bullet.position = enemy.position + mount.offset;
                    bullet.velocity =
                        (self.player - bullet.position).normalize_or_zero() * turret.speed;
                });
            }
        }
    }

    fn fly_bullets(&mut self) {
        self.pools.retain::<Bullet>(|_, bullet| {
            bullet.position += bullet.velocity * DT;
            let hits = bullet.position.distance_squared(self.player) < PLAYER_RADIUS.powi(2);
            self.score.hits_taken += u32::from(hits);
            !hits
        });
    }

    fn fly_shots(&mut self) {
        let (shots, enemies) = self.pools.pools::<(Shot, Enemy)>();
        shots.retain(|_, shot| {
            shot.position += shot.velocity * DT;
            !strike(enemies, shot.position, 1)
        });
    }

    fn fly_missiles(&mut self) {
        let (missiles, enemies) = self.pools.pools::<(Missile, Enemy)>();
        missiles.retain(|_, missile| {
            if let Some(enemy) = enemies.get(missile.target) {
                let wanted =
                    (enemy.position - missile.position).normalize_or_zero() * MISSILE_SPEED;
                missile.velocity = missile.velocity.lerp(wanted, 0.08);
            } else if let Some(&other) = self.random.choice(enemies.handles()) {
                missile.target = other;
                self.score.lost_targets += 1;
            }

            missile.trail.truncate(TRAIL_LENGTH - 1);
            missile.trail.push_front(missile.position);
            missile.position += missile.velocity * DT;
            !strike(enemies, missile.position, 4)
        });
    }

    fn split_the_fallen(&mut self) {
        let (enemies, sparks, popups) = self.pools.pools::<(Enemy, Spark, Popup)>();
        enemies.update(|mut enemy| {
            if enemy.health > 0 {
                return;
            }
            if enemy.radius >= SMALLEST_TO_SPLIT {
                for side in [-1.0, 1.0] {
                    // In a full pool, a half is simply not born.
                    let half = enemy.try_spawn(|whole, half| {
                        half.position = whole.position;
                        half.velocity = whole.velocity.perp() * side * 1.4;
                        half.radius = whole.radius / 2.0;
                    });
                    self.score.splits += u32::from(half.is_ok());
                }
            }
            burst(sparks, enemy.position, 40, &mut self.random);
            let place = |popup: &mut Popup| popup.position = enemy.position;
            if self.has_leak && enemy.radius >= SMALLEST_TO_SPLIT {
                _ = popups.try_spawn(place).map(|it| popups.cancel_timer(it)); // the leak
            } else {
                _ = popups.try_spawn(place);
            }
            self.score.kills += 1;
            enemy.release();
        });
    }

    fn fade_sparks(&mut self) {
        for spark in self.pools.pool::<Spark>().as_mut_slice() {
            spark.position += spark.velocity * DT;
            spark.brightness *= 0.9;
        }
    }

    fn run_timers(&mut self) {
        self.pools.tick(FRAME);
        self.pools.pool::<Popup>().tick(FRAME);
        self.pools.drain_released::<Bullet>(|bullet, pools| {
            if bullet.cause() == Cause::Expired {
                burst(pools.pool(), bullet.position, 2, &mut self.random);
            }
        });
    }
}

/// Damages the first enemy at `point`, and says whether there was one.
fn strike(enemies: &mut Pool<Enemy>, point: Vec2, damage: i32) -> bool {
    let mut enemies = enemies.as_mut_slice().iter_mut();
    let Some(enemy) = enemies.find(|enemy| enemy.position.distance(point) < enemy.radius) else {
        return false;
    };
    enemy.health -= damage;
    true
}

fn burst(sparks: &mut Pool<Spark>, at: Vec2, count: usize, random: &mut Rng) {
    sparks.spawn_many(count, |_, spark| {
        spark.position = at;
        spark.velocity = any_direction(random) * 160.0 * random.f32();
    });
}

fn any_direction(random: &mut Rng) -> Vec2 {
    Vec2::from_angle(TAU * random.f32())
}
