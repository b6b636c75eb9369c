//! Settings from a file.

use std::time::Duration;

use pool_core::{
    ConfigError, Pool, PoolConfig, Poolable, Registry, RegistryConfig, RegistryError, WhenFull,
    global,
};

use crate::support::{Item, assert_says, item, secs, values};

#[derive(Poolable)]
#[pool(name = "homing_missile", prewarm = 8, max_live = 8, watched)]
struct Missile;

fn everything() -> RegistryConfig {
    let item = PoolConfig::new()
        .prewarm(512)
        .max_live(4096)
        .max_idle(None)
        .when_full(WhenFull::RecycleOldest);
    let missile =
        PoolConfig::new().max_idle(0).max_live(None).lifetime(None).when_full(WhenFull::Reject);
    RegistryConfig::new().pool("Item", item.lifetime(secs(5) / 2)).pool("homing_missile", missile)
}

fn registry() -> Registry {
    let mut pools = Registry::new();
    pools.register::<Item>();
    pools.register::<Missile>();
    pools
}

fn settings(pools: &mut Registry) -> String {
    format!("{:?} {:?}", format!("{:?}", pools.pool::<Item>()), pools.pool::<Missile>())
}

fn outcome(config: &RegistryConfig) -> String {
    let mut pools = registry();
    pools.configure(config).unwrap();
    settings(&mut pools)
}

#[test]
fn a_file_means_the_same_however_it_is_typed() {
    let toml = [
        "[Item]\nprewarm = 512\nmax_live = 4096\nmax_idle = 'none'\nwhen_full = 'recycle_oldest'\nlifetime = 2.5
         [homing_missile]\nmax_idle = 0\nmax_live = 'none'\nlifetime = 'none'\nwhen_full = 'reject'",
        "\u{feff}['Homing Missile']\r\nMAX-IDLE = 0.0\r\nmaxLive = ' None '\r\nLifeTime = 'NONE'
         [ITEM]\nPrewarm = ' 512'\n'max live' = 4_096\nWhenFull = 'RecycleOldest'\nlifetime = '2.50'",
    ];
    let json = r#"{"item": {"prewarm": 5.12e2, "max-live": 4096, "maxIdle": "None", "when_full": "recycle-oldest",
        "lifetime": 2.5}, "HomingMissile": {"max_idle": "0", "max_live": "NONE"}}"#;
    let yaml =
        "item:\n  prewarm: 512\n  max_live: 4096\n  when_full: Recycle oldest\n  lifetime: 2.5
homing-missile: {max_idle: 0, max_live: none, lifetime: none}";
    let ron = r#"(Item: (prewarm: 512, max_live: Some(4096), when_full: "recycle_oldest", lifetime: 2.5),
        HomingMissile: (max_idle: 0, max_live: None))"#;

    let [clean, messy] = toml.map(|text| toml::from_str(text).unwrap());
    assert_eq!(clean, everything());
    let others = [
        serde_json::from_str(json).unwrap(),
        serde_norway::from_str(yaml).unwrap(),
        ron::from_str(ron).unwrap(),
    ];
    for config in others.iter().chain([&messy]) {
        assert_eq!(outcome(config), outcome(&clean));
    }
    assert_ne!(outcome(&clean), outcome(&RegistryConfig::new()));
}

#[test]
fn an_empty_file_or_section_changes_nothing() {
    let unchanged = outcome(&RegistryConfig::new());
    for text in ["", "Item:", "# all as in the code"] {
        assert_eq!(outcome(&serde_norway::from_str(text).unwrap()), unchanged);
    }
    assert_eq!(outcome(&toml::from_str("[Item]").unwrap()), unchanged);
}

#[test]
fn seconds_are_whole_or_not_and_exact() {
    let lifetime = |text| ron::from_str::<PoolConfig>(text).unwrap().lifetime.unwrap().unwrap();
    assert_eq!(
        [lifetime("(lifetime: 3)"), lifetime("(lifetime: 0.1)"), lifetime("(lifetime: 0)")],
        [secs(3), secs(1) / 10, secs(0)]
    );
}

#[test]
fn every_format_reads_what_it_writes() {
    let config = everything().pool("Quiet", PoolConfig::new());
    let mut cbor = Vec::new();
    ciborium::into_writer(&config, &mut cbor).unwrap();
    let read: [RegistryConfig; 8] = [
        toml::from_str(&toml::to_string(&config).unwrap()).unwrap(),
        serde_json::from_str(&serde_json::to_string(&config).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&config).unwrap()).unwrap(),
        serde_norway::from_str(&serde_norway::to_string(&config).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(&config).unwrap()).unwrap(),
        ciborium::from_reader(&cbor[..]).unwrap(),
        bincode::deserialize(&bincode::serialize(&config).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&config).unwrap()).unwrap(),
    ];
    assert_eq!(read, [(); 8].map(|()| config.clone()));
    let endless = PoolConfig::new().lifetime(Duration::MAX);
    assert_eq!(toml::to_string(&endless).unwrap(), "lifetime = \"none\"\n");
}

#[test]
fn a_mistake_names_the_pool_the_key_and_the_fix() {
    let cases: &[(&str, &[&str])] = &[
        (
            "prewarn = 5",
            &[
                "`prewarn` is not a setting",
                "`prewarm`, `max_idle`, `max_live`, `when_full`, `lifetime`",
            ],
        ),
        ("prewarm = -5", &["`prewarm` cannot be -5", "0 or more"]),
        ("prewarm = 'none'", &["`prewarm` cannot be \"none\""]),
        ("max_live = 2.5", &["`max_live` cannot be 2.5", "whole number", "\"none\""]),
        ("max_live = '1,024'", &["`max_live` cannot be \"1,024\"", "plain digits"]),
        ("max_live = '1.000'", &["`max_live` cannot be \"1.000\""]),
        ("max_idle = inf", &["`max_idle` cannot be inf"]),
        ("max_idle = false", &["`max_idle` cannot be false"]),
        ("max_idle = [1]", &["`max_idle` cannot be a list"]),
        ("max_idle = { a = 1 }", &["`max_idle` cannot be a table"]),
        ("lifetime = -0.5", &["`lifetime` cannot be -0.5", "seconds"]),
        ("lifetime = nan", &["`lifetime` cannot be NaN"]),
        ("lifetime = 1e300", &["`lifetime` cannot be 1e300"]),
        ("lifetime = '250ms'", &["`lifetime` cannot be \"250ms\"", "such as 2.5"]),
        ("when_full = 'recycle'", &["`when_full` cannot be \"recycle\"", "\"recycle_oldest\""]),
        ("max_live = 1\nmaxLive = 2", &["`max_live` is set twice"]),
    ];
    for (line, phrases) in cases {
        let error = toml::from_str::<RegistryConfig>(&format!("[Item]\n{line}")).unwrap_err();
        assert_says(error.message(), &[&["in the pool `Item`"], *phrases].concat());
        assert_says(toml::from_str::<PoolConfig>(line).unwrap_err().message(), phrases);
    }

    let refusal = |text| serde_json::from_str::<RegistryConfig>(text).unwrap_err();
    assert_says(refusal(r#"{"prewarm": 5}"#), &["a pool's name before `prewarm`"]);
    assert_says(refusal(r#"{"Item": 5}"#), &["a table of settings for the pool `Item`"]);
    assert_says(refusal(r#"{"Item": {}, "Item": {}}"#), &["two entries for the pool `Item`"]);
    assert_says(
        refusal(r#"{"Item": {"max_live": null}}"#),
        &["`max_live` cannot be null", "\"none\""],
    );
    let bare_word = ron::from_str::<RegistryConfig>(r#"{"Item": (max_live: MOST)}"#);
    assert_says(bare_word.unwrap_err(), &["`Item`", "`max_live` cannot be", "no quotes"]);
    assert_says(refusal("[]"), &["the settings of each pool under its name"]);
    assert_says(
        serde_json::from_str::<PoolConfig>("5").unwrap_err(),
        &["a table of a pool's settings"],
    );
}

#[test]
fn a_refused_file_changes_nothing() {
    let mut pools = registry();
    pools.spawn_many::<Missile>(3, |_, _| {});
    let before = settings(&mut pools);
    let cases: &[(&str, &[&str])] = &[
        ("[rocket]", &["`rocket`", "the pools are `Item`, `homing_missile`", "register"]),
        ("[item]", &["two entries for the pool `Item`"]),
        (
            "[homing_missile]\nmax_live = 2",
            &["`homing_missile`", "(2) is below the 3", "`recycle_oldest`"],
        ),
        (
            "[homing_missile]\nprewarm = 9\nmax_idle = 8",
            &["`homing_missile`", "`prewarm` (9 in all) is above `max_idle` (8)"],
        ),
        ("[homing_missile]\nmax_idle = 16777216", &["`max_idle` is beyond the 16777215"]),
        ("[homing_missile]\nmax_live = 1e30", &["`max_live` is beyond"]),
        ("[homing_missile]\nmax_live = 'none'\nprewarm = 9999999999999", &["`prewarm` is beyond"]),
        ("[homing_missile]\nmax_live = 'none'\nwhen_full = 'recycle_oldest'", &["set `max_live`"]),
    ];
    for (text, phrases) in cases {
        let config = toml::from_str(&format!("[Item]\nmax_live = 1\n{text}")).unwrap();
        assert_says(pools.configure(&config).unwrap_err(), phrases);
        assert_eq!(settings(&mut pools), before);
    }
    assert_says(Registry::new().configure(&everything()).unwrap_err(), &["no pools yet"]);
    pools.pool::<Item>().configure(&PoolConfig::new().max_live((1 << 24) - 1)).unwrap();

    let mut stocked = Pool::<Item>::without_factory().build().unwrap();
    assert_eq!(
        stocked.configure(&PoolConfig::new().prewarm(1)),
        Err(ConfigError::PrewarmWithoutFactory)
    );
}

#[test]
fn the_singleton_evicts_its_oldest_and_builds_only_when_asked() {
    let _pools = global::isolate();
    Item::pool().extend((1..=5).map(item));
    let changes = PoolConfig::new().max_live(2).when_full(WhenFull::RecycleOldest);
    global::configure(&RegistryConfig::new().pool("item", changes)).unwrap();
    assert_eq!(values(&Item::pool()), [5, 4]);

    global::configure(
        &RegistryConfig::new().pool("item", PoolConfig::new().max_live(50).prewarm(50)),
    )
    .unwrap();
    assert_eq!(Item::pool().stats().created, 5);
    global::prewarm();
    assert_eq!(Item::pool().stats().created, 50);
}

#[test]
fn one_runs_peaks_warm_the_next_waiting_objects_included() {
    #[derive(Poolable)]
    #[pool(watched, prewarm = 3)]
    struct Rock(u32);
    let play = |config: &RegistryConfig| {
        let mut pools = Registry::new();
        pools.register::<Rock>();
        pools.insert(Pool::<Item>::without_factory().build().unwrap());
        pools.configure(config).unwrap();
        pools.prewarm();
        pools.insert_object(item(1));
        for _wave in 0..2 {
            pools.spawn_many::<Rock>(10, |_, _| {});
            pools.pool::<Rock>().release_all();
        }
        pools.drain_released::<Rock>(|rock, pools| _ = pools.spawn::<Rock>(|half| half.0 = rock.0));
        (pools.report().suggested_config(), pools.pool::<Rock>().stats().misses)
    };
    let (suggested, misses) = play(&RegistryConfig::new());
    assert_eq!(
        (&suggested, misses),
        (&RegistryConfig::new().pool("Rock", PoolConfig::new().prewarm(21)), 18)
    );
    assert_eq!(play(&suggested), (suggested, 0));
}

#[test]
fn namesakes_are_told_apart_by_their_exact_or_full_names() {
    mod other {
        #[derive(pool_core::Poolable)]
        pub(super) struct Item;
        #[derive(pool_core::Poolable)]
        pub(super) struct HomingMissile;
    }
    let mut pools = registry();
    pools.spawn::<other::Item>(|_| {});
    pools.register::<other::HomingMissile>();
    let named = |name| RegistryConfig::new().pool(name, PoolConfig::new().max_live(3));
    for name in ["Item", "homing-missile"] {
        assert!(matches!(pools.configure(&named(name)), Err(RegistryError::RepeatedName { .. })));
    }
    pools.configure(&named("HomingMissile")).unwrap();
    assert_eq!(pools.pool::<other::HomingMissile>().max_live(), Some(3));

    let suggested = pools.report().suggested_config();
    assert_eq!(suggested.pools[std::any::type_name::<other::Item>()].prewarm, Some(1));
    pools.configure(&suggested).unwrap();
}

/// With its `arbitrary_precision` feature, `serde_json` shows a number as this table.
#[test]
fn a_number_is_read_whatever_features_serde_json_has() {
    let text = r#"{"lifetime": {"$serde_json::private::Number": "2.5"}}"#;
    assert_eq!(
        serde_json::from_str::<PoolConfig>(text).unwrap(),
        PoolConfig::new().lifetime(secs(5) / 2)
    );
    assert_says(
        serde_json::from_str::<PoolConfig>(&text.replace('$', "")).unwrap_err(),
        &["a table"],
    );
}
