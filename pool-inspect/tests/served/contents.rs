//! What the game tells a page about its pools: counts, warnings and leaks.

use std::time::Duration;

use pool_core::{Host, Pool, Poolable, Prefab, Registry, global};
use serde_json::json;

use crate::{address_of, answer, answer_while, each, serve, state, switch_tracing};

#[derive(Poolable, Clone)]
#[pool(prefab)]
struct Ship;

#[derive(Poolable)]
#[pool(max_live = 60, prewarm = 60, when_full = recycle_oldest, lifetime = 9)]
struct Spark;

#[derive(Poolable)]
#[pool(watched, max_live = 2)]
struct Mine;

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
fn a_page_gets_only_the_samples_and_sizes_that_it_lacks() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.register::<Spark>();
    let mut seen = state(&mut inspector, &mut pools, "");
    while seen["pools"][0]["last_sample"].as_u64() < Some(3) {
        seen = state(&mut inspector, &mut pools, "");
    }
    for (run, first_sent) in [(seen["run"].as_str().unwrap(), 3), ("earlier", 1)] {
        let pool = &state(&mut inspector, &mut pools, &format!("run={run}&since=3"))["pools"][0];
        let sent = pool["samples"].as_array().unwrap().len() as u64;
        assert_eq!(pool["last_sample"], first_sent + sent - 1);
    }
    let has_sizes = format!("sizes={}", seen["sizes_digest"].as_str().unwrap());
    assert!(state(&mut inspector, &mut pools, &has_sizes)["sizes"].is_null());
    pools.spawn::<Ship>(|_| {});
    assert_eq!(state(&mut inspector, &mut pools, &has_sizes)["sizes"]["rows"][0]["pool"], "Ship");
    assert_ne!(state(&mut serve(), &mut pools, "")["run"], seen["run"]);
}

#[test]
fn a_prefab_at_its_limit_is_named_and_is_no_warning() {
    let mut pools = Registry::new();
    let boss = Prefab::new(Ship).named("boss").prewarm(1).max_live(1);
    let boss = pools.pool().add_prefab(boss).unwrap();
    pools.prewarm();
    assert_eq!([(); 3].map(|()| pools.try_spawn_from(boss, |_| {}).is_ok()), [true, false, false]);
    let seen = state(&mut serve(), &mut pools, "");
    let text = "`boss` has `max_live = 1`. Spawns rejected in the last minute: 2.";
    assert_eq!(
        seen["pools"][0]["warnings"],
        json!([{"title": "has a prefab at its limit", "text": text, "is_mild": true}])
    );
    assert_eq!(each(&seen["prefabs"]["rows"], "rejected"), [2]);
}

#[test]
fn a_search_in_many_steps_finds_what_the_host_does() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.trace(true);
    pools.spawn::<Spark>(|_| {});
    for _ in 0..4 {
        pools.spawn_many::<Ship>(30_000, |_, _| {});
        pools.spawn::<Ship>(|_| {});
        pools.tick_secs(1.0);
    }
    let expected = pools.leaks(Duration::from_secs(2)).into_iter().map(|it| {
        json!({"pool": it.pool, "site": it.site.to_string(), "count": it.count, "oldest": 4.0})
    });
    let found = &answer(&mut inspector, &mut pools, "/leaks?older=2")["lines"];
    assert_eq!(each(found, "count"), [90_000, 3]);
    assert_eq!(*found, expected.collect::<serde_json::Value>());
}

#[test]
fn a_leak_stays_when_the_page_switches_tracing_off_and_on() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.trace(true);
    pools.spawn::<Ship>(|_| {});
    for position in ["off", "on"] {
        switch_tracing(&mut inspector, &mut pools, position);
        assert_eq!(each(&answer(&mut inspector, &mut pools, "/leaks")["lines"], "count"), [1]);
        pools.spawn::<Ship>(|_| {});
    }
    assert_eq!(pools.leaks(Duration::ZERO).len(), 2, "the spawn while it was off is not traced");
}

#[test]
fn a_game_that_stops_tracing_discards_the_records_that_the_page_has_paused() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.trace(true);
    pools.spawn::<Ship>(|_| {});
    switch_tracing(&mut inspector, &mut pools, "off");
    pools.trace(false);
    pools.trace(true);
    assert!(pools.leaks(Duration::ZERO).is_empty());
}

#[test]
fn an_origin_that_is_rolled_back_while_tracing_is_off_does_not_pass_to_another_object() {
    #[derive(Poolable, Clone)]
    #[pool(rollback)]
    struct Rock;

    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.trace(true);
    pools.spawn::<Rock>(|_| {});
    pools.tick_secs(1.0);
    let saved = pools.pool::<Rock>().snapshot();
    let undone = pools.spawn::<Rock>(|_| {});
    switch_tracing(&mut inspector, &mut pools, "off");
    pools.pool::<Rock>().restore(&saved).unwrap();
    assert_eq!(pools.spawn::<Rock>(|_| {}), undone);
    let objects = &answer(&mut inspector, &mut pools, "/objects")["objects"];
    assert_eq!(json!(each(objects, "age")), json!([1.0, null]));
}

#[test]
fn it_shows_a_host_and_the_singleton() {
    #[derive(Host)]
    struct Engine(Pool<Spark>);

    let (mut inspector, _isolated) = (serve(), global::isolate());
    assert_eq!(state(&mut inspector, &mut Engine(Pool::new()), "")["pools"][0]["idle"], 60);
    Mine::pool().spawn(|_| {});
    let seen = answer_while(&address_of(&inspector), "/state", || inspector.frame_global());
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
