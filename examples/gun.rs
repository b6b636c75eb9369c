//! All of `UnityEngine.Pool`, with Unity's names in the comments.

use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{self, Sender};

use pool_core::{ConfigError, Pool, Poolable, lease};

/// Stands in for a `GameObject`: costly, made by the engine, and it reports what happens to it.
struct Sprite {
    id: u32,
    log: Sender<String>,
}

impl Sprite {
    fn report(&self, event: &str) {
        _ = self.log.send(format!("{event} {}", self.id));
    }
}

// actionOnDestroy
impl Drop for Sprite {
    fn drop(&mut self) {
        self.report("destroy");
    }
}

#[derive(Poolable)]
#[pool(factory)]
struct Projectile {
    #[reset(keep)]
    sprite: Sprite,
    /// In place of Unity's reference to the pool.
    #[pool(handle)]
    me: ProjectileHandle,
    target: &'static str,
}

impl Projectile {
    /// Asks for its own release. It cannot call the pool, which is lending it out.
    fn on_hit(&self, spent: &mut Vec<ProjectileHandle>) {
        spent.push(self.me);
    }
}

fn new_pool(log: Sender<String>) -> Result<Pool<Projectile>, ConfigError> {
    let mut id = 0;
    // createFunc
    let create = move || {
        id += 1;
        let sprite = Sprite { id, log: log.clone() };
        sprite.report("create");
        Projectile { sprite, me: ProjectileHandle::default(), target: "" }
    };
    let mut pool = Pool::with_factory(create)
        .on_spawn(|projectile| projectile.sprite.report("get")) // actionOnGet
        .on_release(|projectile| projectile.sprite.report("release")) // actionOnRelease
        .max_idle(2) // maxSize
        .build()?;
    pool.reserve(8); // defaultCapacity
    Ok(pool)
}

/// Lands every projectile. Returns how many targets were hit, and the most hits on one.
fn land_all(pool: &mut Pool<Projectile>) -> (usize, u32) {
    let mut spent = lease::<Vec<ProjectileHandle>>(); // ListPool
    let mut struck = lease::<HashSet<&str>>(); // HashSetPool
    let mut hits = lease::<HashMap<&str, u32>>(); // DictionaryPool

    for (_, projectile) in &*pool {
        struck.insert(projectile.target);
        *hits.entry(projectile.target).or_default() += 1;
        projectile.on_hit(&mut spent);
    }
    for &projectile in spent.iter() {
        pool.release(projectile);
    }
    (struck.len(), hits.values().copied().max().unwrap_or(0))
}

fn play() -> Result<Vec<String>, ConfigError> {
    let (log, events) = mpsc::channel();
    let note = |text| _ = log.send(text);
    let mut pool = new_pool(log.clone())?;

    let shots = ["crate", "barrel", "crate"].map(|target| pool.spawn(|it| it.target = target)); // Get
    let (targets, most) = land_all(&mut pool);
    note(format!("{targets} targets hit, one {most} times"));
    note(format!("released twice: {}", pool.release(shots[0]))); // collectionCheck, always on

    pool.spawn(|_| {});
    let stats = pool.stats(); // CountActive, CountInactive
    note(format!("{} active, {} inactive", stats.live, stats.idle));
    pool.trim_to(0); // Clear
    drop(pool); // Dispose, which here drops the active ones too
    Ok(events.try_iter().collect())
}

fn main() -> Result<(), ConfigError> {
    println!("{}", play()?.join("\n"));
    Ok(())
}

#[test]
fn the_callbacks_run_as_unity_would_run_them() {
    let expected = [
        "create 1, get 1, create 2, get 2, create 3, get 3",
        "release 1, release 2, release 3, destroy 3",
        "2 targets hit, one 2 times, released twice: false",
        "get 1, 1 active, 1 inactive, destroy 2, destroy 1",
    ];
    assert_eq!(play().unwrap().join(", "), expected.join(", "));
}

#[test]
fn leased_collections_come_back_empty() {
    let mut pool = new_pool(mpsc::channel().0).unwrap();
    for target in ["crate", "barrel"] {
        pool.spawn(|it| it.target = target);
        assert_eq!(land_all(&mut pool), (1, 1));
    }
    assert!(lease::<Vec<ProjectileHandle>>().capacity() > 0);
}
