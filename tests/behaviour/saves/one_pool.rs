//! Saves of one pool: those that earlier releases wrote, and damaged ones.

use allocation_counter::measure;
use pool_core::{Handle, Pool, PoolBuilder, Poolable, Prefab, RestoreError, Snapshot, WhenFull};
use serde::de::value::{self, SeqDeserializer};
use serde::de::{IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::support::{Item, assert_says, item, secs, values};

// Saved by format version 1. Never regenerate these: every release must open them as they are.
const V1_JSON: &str = include_str!("../../saves/v1.json");
const V1_POSTCARD: &[u8] = include_bytes!("../../saves/v1.postcard");
const V1_FUTURE: &str = include_str!("../../saves/v1.future");

fn recycling() -> PoolBuilder<Item> {
    Pool::builder().max_live(5).when_full(WhenFull::RecycleOldest).lifetime(secs(10))
}

fn with_prefabs(builder: PoolBuilder<Item>) -> Pool<Item> {
    let mut pool = builder.build().unwrap();
    pool.add_prefab(Prefab::new(item(100)).named("hall")).unwrap();
    pool.add_prefab(Prefab::new(item(200))).unwrap();
    pool
}

fn load(save: &Value) -> Result<Snapshot<Item>, serde_json::Error> {
    serde_json::from_str(&save.to_string())
}

fn v1() -> Value {
    serde_json::from_str(V1_JSON).unwrap()
}

/// Plays on, and describes every handle, order, expiry and eviction.
fn future_of(pool: &mut Pool<Item>) -> String {
    let hall = pool.find_prefab("hall").unwrap();
    let mut story = String::new();
    for step in 0..12 {
        for (handle, item) in pool.iter() {
            let (left, prefab) = (pool.time_left(handle), pool.prefab_of(handle));
            let kind = prefab.map_or("plain", |id| if id == hall { "hall" } else { "unnamed" });
            story += &format!(
                "{:x} {} {:?} {kind} {left:?}; ",
                handle.to_bits(),
                item.value,
                item.buffer
            );
        }
        let evicted = pool.would_recycle().map(Handle::to_bits);
        let spawned = match step % 3 {
            0 => pool.spawn_from(hall, |it| it.value += step),
            _ => pool.spawn(|it| it.value = step),
        };
        story += &format!("\n  spawned {:x} evicting {evicted:x?}, expired", spawned.to_bits());
        pool.tick_with(secs(1), |handle, _| story += &format!(" {:x}", handle.to_bits()));
        story += "\n";
    }
    story
}

#[test]
fn version_1_saves_open_and_continue_exactly() {
    let from_json: Snapshot<Item> = serde_json::from_str(V1_JSON).unwrap();
    assert_eq!(from_json, postcard::from_bytes(V1_POSTCARD).unwrap());
    for prewarm in [0, 5] {
        let mut pool = with_prefabs(recycling().prewarm(prewarm));
        pool.spawn(|it| it.value = 999);
        pool.tick(secs(3));
        pool.restore(&from_json).unwrap();
        assert_eq!(pool.snapshot(), from_json);
        let saved_again = serde_json::to_value(pool.snapshot()).unwrap();
        for key in ["tag", "live", "future_handles", "retired_slots", "timers", "spawn_order"] {
            assert_eq!(saved_again[key], v1()[key]);
        }
        assert_eq!(future_of(&mut pool), V1_FUTURE);
    }
}

#[test]
fn key_order_and_white_space_do_not_matter() {
    let sorted_and_compact = v1().to_string();
    assert!(sorted_and_compact.starts_with("{\"future_handles\""));
    for text in [sorted_and_compact, V1_JSON.replace('\n', "\r\n\t")] {
        assert_eq!(
            serde_json::from_str::<Snapshot<Item>>(&text).unwrap(),
            postcard::from_bytes(V1_POSTCARD).unwrap()
        );
    }
}

#[test]
fn keys_may_come_as_bytes() {
    let save = v1();
    let fields = save.as_object().unwrap().iter().map(|(key, value)| (key.as_bytes(), value));
    let loaded = Snapshot::deserialize(value::MapDeserializer::new(fields));
    assert_eq!(loaded.unwrap(), load(&save).unwrap());
}

#[test]
fn handles_inside_objects_survive_a_save() {
    #[derive(Poolable, Clone, Serialize, Deserialize)]
    struct Link(Option<Handle<Link>>, Handle<Link>, u8);

    let mut pool = Pool::<Link>::new();
    let tail = pool.spawn(|it| it.2 = 7);
    let head = pool.spawn(|it| it.0 = Some(tail));
    let save = postcard::to_allocvec(&pool.snapshot()).unwrap();

    let mut loaded = Pool::<Link>::new();
    loaded.restore(&postcard::from_bytes(&save).unwrap()).unwrap();
    assert_eq!((loaded[loaded[head].0.unwrap()].2, loaded[head].1), (7, Handle::default()));
    assert_eq!((loaded.stats().peak_live, loaded.spawn(|_| {})), (2, pool.spawn(|_| {})));
}

#[test]
fn every_kind_of_damage_is_named() {
    let first_handle = v1()["live"][0]["handle"].clone();
    let cases = [
        ("/version", json!(4), "format version 4"),
        ("/version", json!(0), "no format version 0"),
        ("/tag", json!(4096), "above 4095"),
        ("/tag", json!(4095), "does not carry the snapshot's `tag`"),
        ("/live", json!(7), "expected a list"),
        ("/live/0/handle", json!(5), "5 is not a handle"),
        ("/live/1/handle", first_handle, "is listed twice"),
        ("/live/0/prefab", json!(2), "prefab 2, which is not listed"),
        ("/future_handles", json!([]), "out of range"),
        ("/retired_slots/0", json!(6), "slot 6 is out of range"),
        ("/timers/0/position", json!(4), "`timers`, position 4 is out of range"),
        ("/timers/0/left/secs", json!(99), "not in firing order"),
        ("/spawn_order", json!([0, 1, 1, 2]), "`spawn_order`, position 1 is listed twice"),
        ("/spawn_order", json!([0]), "lists 1 objects instead of 4"),
        ("/prefabs/1", json!("hall"), "two prefabs are named \"hall\""),
        ("/recycles", json!(false), "lists 4 objects instead of 0"),
    ];
    for (pointer, value, cause) in cases {
        let mut save = v1();
        *save.pointer_mut(pointer).unwrap() = value;
        assert_says(load(&save).unwrap_err(), &[cause]);
    }
}

#[test]
fn a_missing_key_is_an_error_and_a_newer_version_is_named_first() {
    for object in ["", "/live/0", "/timers/0"] {
        let keys = v1().pointer(object).unwrap().as_object().unwrap().clone();
        for key in keys.keys().filter(|&key| key != "prefab") {
            let mut save = v1();
            save.pointer_mut(object).unwrap().as_object_mut().unwrap().remove(key);
            assert_says(load(&save).unwrap_err(), &["missing field", key]);
        }
    }
    assert_says(load(&json!({"arenas": [], "version": 7})).unwrap_err(), &["version 7", "newer"]);
}

#[test]
fn a_cut_save_never_loads_and_a_flipped_bit_never_breaks_a_pool() {
    for length in 0..V1_POSTCARD.len() {
        assert!(postcard::from_bytes::<Snapshot<Item>>(&V1_POSTCARD[..length]).is_err());
    }
    for length in 0..V1_JSON.trim_end().len() {
        assert!(serde_json::from_str::<Snapshot<Item>>(&V1_JSON[..length]).is_err());
    }
    for bit in 0..V1_POSTCARD.len() * 8 {
        let mut save = V1_POSTCARD.to_vec();
        save[bit / 8] ^= 1 << (bit % 8);
        let mut pool = with_prefabs(recycling());
        if postcard::from_bytes(&save).is_ok_and(|snapshot| pool.restore(&snapshot).is_ok()) {
            future_of(&mut pool);
            assert!(pool.iter().all(|(handle, item)| std::ptr::eq(&pool[handle], item)));
        }
    }
}

/// An empty list that claims to have a million items, which is what `Vec` would reserve.
struct Liar;

impl Iterator for Liar {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (1 << 20, Some(1 << 20))
    }
}

/// The value of a field in the save of an unused pool.
enum Field {
    Number(u32),
    False,
    List,
}

impl<'de> Deserializer<'de> for Field {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, value::Error> {
        match self {
            Self::Number(number) => visitor.visit_u32(number),
            Self::False => visitor.visit_bool(false),
            Self::List => visitor.visit_seq(SeqDeserializer::new(Liar)),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Field {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[test]
fn a_claimed_length_allocates_nothing() {
    use Field::{False, List, Number};
    assert!(measure(|| _ = Vec::<u8>::deserialize(List).unwrap()).bytes_total > 0, "the lie works");

    let fields =
        [Number(2), Number(0), List, List, List, List, False, List, List, List, List, List];
    let load =
        || _ = Snapshot::<Item>::deserialize(SeqDeserializer::new(fields.into_iter())).unwrap();
    assert_eq!(measure(load).bytes_total, 0);
}

#[test]
fn a_snapshot_that_does_not_fit_changes_nothing() {
    let with_hall = |hall: Prefab<Item>| {
        let mut pool = recycling().build().unwrap();
        pool.add_prefab(hall).unwrap();
        pool
    };
    let hall = || Prefab::new(item(0)).named("hall");
    let (v1, no_order) = (load(&v1()).unwrap(), Pool::<Item>::new().snapshot());
    let cases = [
        (with_prefabs(recycling().max_live(3)), &v1, "4 live objects, but `max_live` is 3"),
        (with_hall(hall().max_live(0)), &v1, "1 live objects of prefab 0, but `max_live` is 0"),
        (with_hall(hall().named("vault")), &v1, "uses the prefab \"hall\", which the pool lacks"),
        (with_hall(hall()), &v1, "uses prefab 1, which has no name"),
        (with_hall(hall()), &no_order, "no spawn order"),
    ];
    for (mut pool, snapshot, cause) in cases {
        pool.spawn(|it| it.value = 1);
        let before = (pool.snapshot(), pool.stats());
        let error: RestoreError = pool.restore(snapshot).unwrap_err();
        assert_eq!(pool.can_restore(snapshot), Err(error.clone()));
        assert_says(error, &[cause]);
        assert_eq!((pool.snapshot(), pool.stats()), before);
    }
}

#[test]
fn a_snapshot_fits_a_pool_that_lacks_only_what_it_does_not_use() {
    let mut saved = with_prefabs(recycling());
    saved.spawn(|it| it.value = 4);
    let mut plain = Pool::<Item>::without_factory().max_live(1).build().unwrap();
    plain.restore(&saved.snapshot()).unwrap();
    assert_eq!((values(&plain), plain.would_recycle()), (vec![4], None));
    assert_eq!(plain.tick(secs(10)), 1);
    assert!(
        plain.snapshot()
            == serde_json::from_value(serde_json::to_value(plain.snapshot()).unwrap()).unwrap()
    );
}

#[test]
fn a_save_still_opens_after_prefabs_are_added_and_reordered() {
    let mut pool = recycling().build().unwrap();
    let [_, unnamed, hall] = [Some("boss"), None, Some("hall")].map(|name| {
        pool.add_prefab(name.into_iter().fold(Prefab::new(item(0)), Prefab::named)).unwrap()
    });
    pool.restore(&load(&v1()).unwrap()).unwrap();
    let prefabs: Vec<_> = pool.handles().iter().map(|&handle| pool.prefab_of(handle)).collect();
    assert_eq!(prefabs, [None, Some(hall), Some(unnamed), None]);
}

#[test]
fn spare_slots_in_a_snapshot_do_not_raise_a_limit() {
    let mut roomy = Pool::<Item>::builder().prewarm(9).build().unwrap();
    (0..9).for_each(|_| _ = roomy.spawn(|_| {}));
    roomy.release_all();

    let mut tight = Pool::<Item>::builder().max_live(2).build().unwrap();
    (0..9).for_each(|_| tight.add_idle(item(0)));
    tight.restore(&roomy.snapshot()).unwrap();
    assert_eq!(tight.stats().peak_live, 0);
    assert_eq!([(); 3].map(|()| tight.try_spawn(|_| {}).is_ok()), [true, true, false]);
    assert_eq!(tight.stats().peak_live, 2);
}

#[test]
fn a_slot_in_its_last_generation_is_retired_and_stays_so() {
    let mut save = v1();
    let last_life = save["live"][0]["handle"].as_u64().unwrap() | u64::MAX << 36;
    save["live"][0]["handle"] = json!(last_life);
    let mut pool = with_prefabs(recycling());
    pool.restore(&load(&save).unwrap()).unwrap();

    assert!(pool.release(Handle::from_bits(last_life).unwrap()));
    let saved = serde_json::to_value(pool.snapshot()).unwrap();
    assert_eq!(saved["retired_slots"].as_array().unwrap().len(), 2);
    assert!(load(&saved).is_ok());
    for _ in 0..20 {
        let handle = pool.spawn(|_| {});
        assert!(pool.contains(handle) && handle.to_bits() as u16 != last_life as u16);
    }
}
