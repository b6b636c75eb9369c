//! What the game tells a page about its objects.

use std::any::type_name;
use std::collections::{HashSet, VecDeque};
use std::fmt::{self, Debug};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use pool_core::{Handle, LocalRegistry, Poolable, Prefab, Registry, Reset};
use serde_json::{Value, json};

use crate::{answer, each, serve};

#[derive(Poolable, Clone, Debug)]
#[pool(prefab, in_place, implements(Debug))]
struct Ship {
    #[pool(owns)]
    sparks: Vec<SparkHandle>,
}

#[derive(Poolable)]
#[pool(lifetime = 9)]
struct Spark;

fn path_of<T>(handle: Handle<T>) -> String {
    let pool = type_name::<T>().replace(':', "%3A");
    format!("/object?pool={pool}&id={:x}", handle.to_bits())
}

#[test]
fn an_object_shows_its_prefab_timer_origin_children_and_fields() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    pools.trace(true);
    let frigate =
        pools.pool().add_prefab(Prefab::new(Ship { sparks: vec![] }).named("frigate")).unwrap();
    let sparks = [(); 10].map(|()| pools.spawn::<Spark>(|_| {}));
    let (handle, line) = (pools.spawn_from(frigate, |ship| ship.sparks.extend(sparks)), line!());
    pools.release(sparks[1]);
    pools.tick(Duration::from_secs(2));

    let ship = &answer(&mut inspector, &mut pools, "/objects")["objects"][0];
    let children = &ship["children"];
    assert_eq!(
        json!([ship["prefab"], ship["age"], children["count"]]),
        json!(["frigate", 2.0, 10])
    );
    assert!(ship["site"].as_str().unwrap().contains(&format!("objects.rs:{line}:")));
    assert!(ship["fields"].as_str().unwrap().starts_with("Ship { sparks: ["));
    assert_eq!(each(&children["first"], "is_live"), [true, false, true]);
    assert_eq!(each(&children["first"], "pool"), [type_name::<Spark>(); 3]);

    let whole = &answer(&mut inspector, &mut pools, &path_of(handle))["objects"][0];
    assert!(whole["fields"].as_str().unwrap().starts_with("Ship {\n    sparks: [\n"));
    assert_eq!(each(&whole["children"]["first"], "slot"), Vec::from_iter(0..10));

    let spark = &answer(&mut inspector, &mut pools, &path_of(sparks[0]))["objects"][0];
    assert_eq!(spark["id"], children["first"][0]["id"]);
    assert_eq!((&spark["seconds_left"], &spark["fields"]), (&json!(7.0), &Value::Null));
}

#[test]
fn the_next_object_in_a_slot_is_not_taken_for_the_one_that_died() {
    let (mut inspector, mut pools) = (serve(), Registry::new());
    let dead = pools.spawn::<Spark>(|_| {});
    pools.release(dead);
    assert_eq!(pools.spawn::<Spark>(|_| {}).slot(), dead.slot());
    for path in [&*path_of(dead), "/object?id=ffffffffffffffff,0,x", "/objects?pool=Nothing"] {
        assert_eq!(answer(&mut inspector, &mut pools, path)["objects"], json!([]), "{path}");
    }
}

#[test]
fn pages_go_by_slot_in_both_directions_and_pass_over_the_gaps() {
    let (mut inspector, mut pools) = (serve(), LocalRegistry::new());
    pools.spawn_many::<Spark>(60_000, |_, _| {});
    pools.retain::<Spark>(|handle, _| handle.slot() % 1000 == 7);
    for (query, first_slot, count, next_slot) in [
        ("", 0, 25, Some(25_007)),
        ("from=-1", 0, 25, Some(25_007)),
        ("from=50000", 50_000, 10, None),
        ("before=50000", 25_007, 25, Some(50_007)),
        ("before=25007", 0, 25, Some(25_007)),
        ("before=99999999999", 35_007, 25, None),
    ] {
        let page = answer(&mut inspector, &mut pools, &format!("/objects?{query}"));
        let slots = Vec::from_iter((0..count).map(|it| (first_slot / 1000 + it) * 1000 + 7));
        assert_eq!(each(&page["objects"], "slot"), slots, "{query}");
        assert_eq!(json!([page["first_slot"], page["next_slot"]]), json!([first_slot, next_slot]));
    }
}

#[test]
fn only_the_start_of_a_crowd_of_children_is_read_whatever_holds_it() {
    #[derive(Reset, Debug)]
    struct Comb(#[pool(owns)] Vec<SparkHandle>);

    #[derive(Poolable, Debug)]
    #[pool(implements(Debug))]
    struct Hive {
        #[pool(owns)]
        list: Vec<SparkHandle>,
        #[pool(owns)]
        set: HashSet<SparkHandle>,
        parts: Vec<Comb>,
        #[pool(owns)]
        marked_part: Option<Comb>,
    }

    let (mut inspector, mut pools) = (serve(), Registry::new());
    let sparks = Vec::from_iter((0..30_000).map(|_| pools.spawn::<Spark>(|_| {})));
    let fills: [fn(&mut Hive, &[SparkHandle]); 4] = [
        |hive, sparks| hive.list.extend(sparks),
        |hive, sparks| hive.set.extend(sparks),
        |hive, sparks| hive.parts.extend(sparks.chunks(100).map(|it| Comb(it.to_vec()))),
        |hive, sparks| hive.marked_part = Some(Comb(sparks.to_vec())),
    ];
    for fill in fills {
        let hive = pools.spawn::<Hive>(|hive| fill(hive, &sparks));
        let object = &answer(&mut inspector, &mut pools, &path_of(hive))["objects"][0];
        let children = &object["children"];
        assert_eq!(json!([children["count"], children["is_crowd"]]), json!([20_001, true]));
        assert_eq!(each(&children["first"], "is_live"), [true; 100]);
        assert!(object["why_no_fields"].as_str().unwrap().contains("would visit every child"));
    }
}

#[test]
fn the_debug_of_an_object_with_a_very_long_list_is_not_called() {
    #[derive(Poolable, Debug)]
    #[pool(implements(Debug))]
    enum Chunk<T: Debug> {
        #[reset]
        Empty,
        Sparse(VecDeque<Option<bool>>),
        Dense(Box<[u8; 50_001]>),
        Other(T, Box<dyn Debug + Send + Sync>, Option<Box<Self>>),
    }

    let (mut inspector, mut pools) = (serve(), Registry::new());
    for (chunk, is_shown) in [
        (Chunk::Empty, true),
        (Chunk::Other(1u8, Box::new("no list"), None), true),
        (Chunk::Sparse(vec![None; 50_000].into()), true),
        (Chunk::Sparse(vec![None; 50_001].into()), false),
        (Chunk::Dense(Box::new([0; 50_001])), false),
    ] {
        let chunk = pools.spawn(|it| *it = chunk);
        let object = &answer(&mut inspector, &mut pools, &path_of(chunk))["objects"][0];
        assert_eq!(object["fields"].is_string(), is_shown);
        assert_eq!(object["why_no_fields"].to_string().contains("very long list"), !is_shown);
    }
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
        let objects = &answer(&mut inspector, &mut pools, "/objects")["objects"];
        assert!(objects[0]["why_no_fields"].as_str().unwrap().contains("panicked"));
        assert_eq!(objects[1]["fields"], "<é>".repeat(75) + "…");
    }
    assert_eq!(PANICS.load(Relaxed), 1);
    pools.spawn_many::<Cursed>(20, |_, it| it.0 = true);
    answer(&mut inspector, &mut pools, "/objects?from=2");
    assert_eq!(PANICS.load(Relaxed), 8);
}
