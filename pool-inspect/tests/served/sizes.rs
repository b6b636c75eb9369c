//! The suggested sizes, tried on the next run.

use pool_core::{PoolConfig, Poolable, Prefab, PrefabFile, Registry, RegistryConfig};
use serde_json::{Value, json};

use crate::{each, serve, state};

#[derive(Poolable)]
#[pool(max_live = 60, prewarm = 60, when_full = recycle_oldest)]
struct Spark;

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Ship {
    #[pool(owns)]
    guns: Vec<GunHandle>,
}

#[derive(Poolable, Clone)]
#[pool(from_file, watched)]
struct Gun {
    range: u32,
}

const PREFABS: &str = r#"
    Gun."light gun".range = 1
    Ship.scout = { guns = ["light gun", "light gun"] }
    Ship.boss = { pool.max_live = 4 }
"#;

fn sizes(pools: &mut Registry) -> Value {
    state(&mut serve(), pools, "")["sizes"].take()
}

/// Plays two waves of this many scouts, and returns the misses. The guns of the first wave are
/// still waiting for a drain during the second.
fn play_waves(patch: &str, scouts: usize) -> (u64, Registry) {
    let mut pools = Registry::new();
    let read = |text| toml::from_str::<PrefabFile<(Ship, Gun)>>(text).unwrap();
    pools.load_prefabs(&[read(PREFABS), read(patch).as_patch()]).unwrap();
    for _ in 0..2 {
        pools.release_all();
        for (name, count) in [("scout", scouts), ("boss", 9)] {
            let prefab = pools.find_prefab::<Ship>(name).unwrap();
            (0..count).for_each(|_| _ = pools.try_spawn_from(prefab, |_| {}));
        }
    }
    (pools.report().rows().iter().map(|it| it.stats.misses).sum(), pools)
}

#[test]
fn the_config_removes_the_next_runs_misses_and_lowers_and_loses_nothing() {
    #[derive(Poolable)]
    #[pool(prewarm = 500)]
    struct Roomy;

    let play = |config: &RegistryConfig| {
        let mut pools = Registry::new();
        pools.register::<Spark>();
        pools.register::<Roomy>();
        pools.configure(config).unwrap();
        pools.prewarm();
        assert_eq!(pools.spawn_many::<Spark>(90, |_, _| {}), 90);
        (pools.pool::<Spark>().stats().misses, pools)
    };
    let (misses, mut pools) =
        play(&RegistryConfig::new().pool("spark", PoolConfig::new().max_live(999)));
    let text = sizes(&mut pools)["config"].as_str().unwrap().to_owned();
    assert_eq!(text, "[Spark]\nprewarm = 112\nmax_live = 999\n");
    assert_eq!((misses, play(&toml::from_str(&text).unwrap()).0), (30, 0));
}

#[test]
fn the_patch_removes_the_misses_of_prefabs_and_can_replace_an_earlier_patch() {
    let (misses, mut pools) = play_waves("", 8);
    let first = sizes(&mut pools);
    assert_eq!((misses, &first["config"]), (44, &json!("")));
    assert_eq!(each(&first["rows"], "prefab"), ["boss", "scout", "light gun"]);
    assert_eq!(each(&first["rows"], "next"), [4, 10, 40]);
    assert_eq!(first["rising"], json!(["Ship", "Gun"]));
    let patch = first["patch"].as_str().unwrap();

    let (misses, mut pools) = play_waves(patch, 8);
    let healthy = sizes(&mut pools);
    assert_eq!(misses, 0);
    assert_eq!(json!([healthy["rows"], healthy["rising"], healthy["patch"]]), json!([[], [], ""]));

    let second = sizes(&mut play_waves(patch, 20).1);
    assert_eq!(play_waves(second["patch"].as_str().unwrap(), 20).0, 0);
}

#[test]
fn prefabs_in_code_are_named_and_their_sizes_fit_in_max_idle_together() {
    #[derive(Poolable, Clone)]
    #[pool(prefab, max_idle = 17)]
    struct Rock;

    let mut pools = Registry::new();
    for name in ["small", "large"] {
        let prefab = pools.pool().add_prefab(Prefab::new(Rock).named(name)).unwrap();
        (0..8).for_each(|_| _ = pools.spawn_from(prefab, |_| {}));
    }
    let seen = state(&mut serve(), &mut pools, "");
    assert_eq!(each(&seen["sizes"]["rows"], "place"), ["code"; 2]);
    assert_eq!(each(&seen["sizes"]["rows"], "next"), [9, 8]);
    let warning = seen["pools"][0]["warnings"][0]["text"].as_str().unwrap();
    assert!(warning.contains("8 by `small`, 8 by `large`"), "{warning}");
}
