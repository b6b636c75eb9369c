//! What the game tells a page.

use std::fmt::{self, Debug};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use pool_core::Host;
use pool_core::{
    LocalRegistry, Pool, PoolConfig, Poolable, Prefab, Registry, RegistryConfig, global,
};
use serde_json::{Value, json};

use crate::{address_of, serve, state, state_while};

#[derive(Poolable, Clone, Debug)]
#[pool(prefab, in_place, implements(Debug))]
struct Ship {
    #[pool(owns)]
    sparks: Vec<SparkHandle>,
}

#[derive(Poolable)]
#[pool(max_live = 60, prewarm = 60, when_full = recycle_oldest, lifetime = 9)]
struct Spark;

#[derive(Poolable)]
#[pool(watched, max_live = 2)]
struct Mine;

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|it| &it[key]).collect()
}

#[test]
fn an_object_shows_its_prefab_timer_origin_children_and_fields() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.trace(true);
    let frigate =
        pools.pool().add_prefab(Prefab::new(Ship { sparks: vec![] }).named("frigate")).unwrap();
    let sparks = [(); 10].map(|()| pools.spawn::<Spark>(|_| {}));
    let (_, line) = (pools.spawn_from(frigate, |ship| ship.sparks.extend(sparks)), line!());
    pools.tick(Duration::from_secs(2));

    let seen = state(&mut inspector, &mut pools, "older=1");
    let ship = &seen["page"]["objects"][0];
    assert_eq!(
        (&ship["prefab"], &ship["age"], &ship["child_count"]),
        (&json!("frigate"), &json!(2.0), &json!(10))
    );
    assert!(ship["site"].as_str().unwrap().contains(&format!("contents.rs:{line}:")));
    assert!(
        ship["children"][7].as_str().unwrap().contains("Spark") && ship["children"][8].is_null()
    );
    assert!(ship["fields"].as_str().unwrap().starts_with("Ship { sparks: ["));
    assert_eq!(each(&seen["leaks"]["lines"], "site"), [&ship["site"]]);

    let spark = &state(&mut inspector, &mut pools, "pool=1")["page"]["objects"][0];
    assert_eq!((&spark["seconds_left"], &spark["fields"]), (&json!(7.0), &Value::Null));
}

#[test]
fn pages_go_by_slot_and_pass_over_the_gaps() {
    let (mut inspector, mut pools) = (serve(), LocalRegistry::new());
    pools.spawn_many::<Spark>(60, |_, _| {});
    pools.retain::<Spark>(|handle, _| handle.slot() % 2 == 0);
    assert_eq!(state(&mut inspector, &mut pools, "")["page"]["next_slot"], 50);
    let last = &state(&mut inspector, &mut pools, "slot=50")["page"];
    assert_eq!(
        (json!(each(&last["objects"], "slot")), &last["next_slot"]),
        (json!([50, 52, 54, 56, 58]), &Value::Null)
    );
    assert_eq!(state(&mut inspector, &mut pools, "pool=7&slot=-1")["page"], Value::Null);
}

#[test]
fn trouble_is_put_in_words_and_marked_on_the_chart() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.spawn_many::<Spark>(63, |_, _| {});
    for _ in 0..4 {
        pools.spawn_many::<Mine>(3, |_, _| {});
        pools.pool::<Mine>().release_all();
    }
    let seen = state(&mut inspector, &mut pools, "");
    let [spark, mine] = [0, 1].map(|index| &seen["pools"][index]);
    assert_eq!(each(&spark["warnings"], "title"), ["is full, and recycles"]);
    assert_eq!(
        each(&mine["warnings"], "title"),
        ["is not drained", "is full", "allocates in play"]
    );
    assert_eq!(spark["samples"][0]["evicted"], 3);
    assert_eq!(
        mine["samples"][0],
        json!({"live": 0, "idle": 0, "waiting": 8, "misses": 8, "rejected": 4, "evicted": 0})
    );
    assert_eq!(mine["settings"], json!(["prewarm = 0", "max_live = 2", "watched"]));

    pools.remove::<Spark>();
    assert_eq!(state(&mut inspector, &mut pools, "")["pools"][0]["samples"][0]["misses"], 8);
    pools.tick(Duration::from_secs(61));
    let opened_late = state(&mut serve(), &mut pools, "");
    assert_eq!(each(&opened_late["pools"][0]["warnings"], "title"), ["is not drained"]);
}

#[test]
fn a_new_peak_between_two_looks_is_on_the_chart() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.pool::<Spark>();
    inspector.frame(&mut pools);
    pools.spawn_many::<Spark>(40, |_, _| {});
    pools.release_all();
    let seen = state(&mut inspector, &mut pools, "");
    assert!(each(&seen["pools"][0]["samples"], "live").contains(&&json!(40)));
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
    let text = state(&mut serve(), &mut pools, "")["config"].as_str().unwrap().to_owned();
    assert_eq!(text, "[Spark]\nprewarm = 112\nmax_live = 999\n");
    assert_eq!((misses, play(&toml::from_str(&text).unwrap()).0), (30, 0));
}

#[test]
fn a_debug_that_panics_or_never_ends_does_not_stop_the_game() {
    static PANICS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Poolable)]
    #[pool(implements(Debug))]
    struct Cursed(bool);

    impl Debug for Cursed {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            assert!(!self.0, "curse {}", PANICS.fetch_add(1, Relaxed));
            loop {
                f.write_str("<é>")?;
            }
        }
    }

    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.pool().extend([Cursed(true), Cursed(false)]);
    for _ in 0..2 {
        let seen = state(&mut inspector, &mut pools, "");
        let fields = each(&seen["page"]["objects"], "fields");
        assert!(fields[0].as_str().unwrap().contains("panicked"));
        assert_eq!(*fields[1], "<é>".repeat(500) + "…");
    }
    assert_eq!(PANICS.load(Relaxed), 1);
    pools.spawn_many::<Cursed>(20, |_, it| it.0 = true);
    state(&mut inspector, &mut pools, "");
    assert_eq!(PANICS.load(Relaxed), 8);
}

#[test]
fn it_shows_a_host_and_the_singleton() {
    #[derive(Host)]
    struct Engine(Pool<Spark>);

    let (mut inspector, _isolated) = (serve(), global::isolate());
    assert_eq!(state(&mut inspector, &mut Engine(Pool::new()), "")["pools"][0]["idle"], 60);
    Mine::pool().spawn(|_| {});
    let seen = state_while(&address_of(&inspector), "", || inspector.frame_global());
    assert_eq!(
        (each(&seen["pools"], "name"), &seen["pools"][0]["live"]),
        (vec![&json!("Mine")], &json!(1))
    );
}

#[test]
fn a_field_that_loses_its_memory_is_named_with_the_fix() {
    #[derive(Default)]
    struct Brain(#[expect(dead_code, reason = "only its memory matters")] Vec<u8>);
    #[derive(Poolable)]
    struct Orc {
        brain: Brain,
    }

    let mut pools = Registry::new();
    pools.register::<Orc>();
    let seen = state(&mut serve(), &mut pools, "");
    let text = seen["pools"][0]["warnings"][0]["text"].as_str().unwrap();
    assert!(text.contains("`Orc.brain` is rebuilt") && text.contains("derive `Reset`"), "{text}");
}
