//! Every shape of save, through every common format.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::time::Duration;

use pool_core::{
    AnyHandle, Handle, Pool, PoolConfig, Poolable, Prefab, RegistryConfig, RegistrySnapshot,
    SecondaryMap, Snapshot, WhenFull,
};
use serde::de::DeserializeOwned;
use serde::de::value::{self, I128Deserializer};
use serde::{Deserialize, Serialize};

use crate::saves::registries::{Ship, World, eventful};
use crate::support::{Item, assert_says, item};

/// What each format that describes itself gives back.
fn through_text_and_tags<T: Serialize + DeserializeOwned>(value: &T) -> Vec<T> {
    let mut cbor = Vec::new();
    ciborium::into_writer(value, &mut cbor).unwrap();
    vec![
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(value).unwrap()).unwrap(),
        serde_norway::from_str(&serde_norway::to_string(value).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(value).unwrap()).unwrap(),
        ciborium::from_reader(&cbor[..]).unwrap(),
    ]
}

pub(crate) fn through_every_format<T: Serialize + DeserializeOwned>(value: &T) -> Vec<T> {
    let named = ron::ser::PrettyConfig::new().struct_names(true);
    let mut loaded = through_text_and_tags(value);
    loaded.extend([
        ron::from_str(&ron::to_string(value).unwrap()).unwrap(),
        ron::from_str(&ron::ser::to_string_pretty(value, named).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(value).unwrap()).unwrap(),
        bincode::deserialize(&bincode::serialize(value).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap(),
    ]);
    loaded
}

#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    through_every_format(value).iter().for_each(|loaded| assert_eq!(loaded, value));
}

#[test]
fn every_shape_of_pool_survives() {
    let mut pool = Pool::<Item>::new();
    assert_survives(&pool.snapshot());
    let plain = pool.spawn(|_| {});
    assert_survives(&pool.snapshot());

    let unnamed = pool.add_prefab(Prefab::new(item(1))).unwrap();
    let odd_name = pool.add_prefab(Prefab::new(item(2)).named("null: \"é\"\n")).unwrap();
    let [endless, far] = [unnamed, odd_name].map(|prefab| pool.spawn_from(prefab, |_| {}));
    pool.release_after(endless, Duration::MAX);
    pool.release_after(far, Duration::MAX - Duration::from_nanos(1));
    pool.release(plain);
    assert_survives(&pool.snapshot());

    let with_a_retired_slot: Snapshot<Item> =
        serde_json::from_str(include_str!("../../saves/v1.json")).unwrap();
    assert_survives(&with_a_retired_slot);
}

#[test]
fn a_registry_survives_inside_a_save_of_the_users_own() {
    #[derive(Serialize, Deserialize)]
    struct Save {
        world: RegistrySnapshot<World>,
        ships_alone: Snapshot<Ship>,
        level: u32,
    }

    let mut pools = eventful();
    let save =
        Save { world: pools.snapshot().unwrap(), ships_alone: pools.pool().snapshot(), level: 3 };
    let summary = |save: &Save| (save.world.checksum(), save.ships_alone.checksum(), save.level);
    through_every_format(&save)
        .iter()
        .for_each(|loaded| assert_eq!(summary(loaded), summary(&save)));
}

#[derive(Poolable, Debug, PartialEq, Serialize, Deserialize)]
struct Handles {
    list: Vec<Handle<Item>>,
    untyped: BTreeMap<AnyHandle, AnyHandle>,
    keys: BTreeMap<Handle<Item>, u8>,
    table: SecondaryMap<Item, u8>,
}

fn handles() -> Handles {
    let [first, last] = [1 << 36, u64::MAX << 36 | 3].map(|bits| Handle::from_bits(bits).unwrap());
    let list = vec![first, last, Handle::default()];
    let (keys, table) =
        (list.iter().copied().zip(0..).collect(), list.iter().copied().zip(0..).collect());
    Handles {
        untyped: [(first.into(), AnyHandle::default()), (AnyHandle::default(), last.into())].into(),
        list,
        keys,
        table,
    }
}

#[test]
fn handles_survive_as_values_and_as_keys() {
    assert_survives(&handles());
}

/// Here `serde` buffers the input, and forgets that a key was a number.
#[test]
fn handles_survive_as_keys_in_flattened_and_tagged_types() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Only(Handles),
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Outer {
        #[serde(flatten)]
        flat: Handles,
        tagged: Tagged,
        hashed: HashMap<Handle<Item>, u8>,
    }

    let hashed = handles().keys.into_iter().collect();
    let outer = Outer { flat: handles(), tagged: Tagged::Only(handles()), hashed };
    through_text_and_tags(&outer).iter().for_each(|loaded| assert_eq!(loaded, &outer));
}

/// TOML has no null, so version 1 left out the `prefab` of a plain object.
#[test]
fn version_1_in_toml_opens() {
    let save = "version = 1\ntag = 0\nfuture_handles = []\nretired_slots = []\ntimers = []\n\
                recycles = false\nspawn_order = []\nprefabs = []\n\n\
                [[live]]\nhandle = 68719476736\n\n[live.object]\nvalue = 7\nbuffer = []\n";
    let mut pool = Pool::<Item>::new();
    pool.restore(&toml::from_str(save).unwrap()).unwrap();
    assert_eq!(pool.as_slice(), [item(7)]);
}

#[test]
fn handles_survive_in_xml() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Targets {
        typed: Handle<Item>,
        untyped: AnyHandle,
    }

    let typed = Pool::new().insert(item(1));
    let targets = Targets { typed, untyped: typed.into() };
    let xml = quick_xml::se::to_string(&targets).unwrap();
    assert_eq!(quick_xml::de::from_str::<Targets>(&xml).unwrap(), targets);
    assert!(serde_json::from_str::<Handle<Item>>(r#"{"a": "68719476736", "b": "1"}"#).is_err());
}

#[test]
fn a_handle_is_read_from_any_number_that_can_be_one() {
    let handle = Pool::new().insert(item(1));
    let read =
        |bits: i128| Handle::<Item>::deserialize(I128Deserializer::<value::Error>::new(bits));
    assert_eq!(read(handle.to_bits().into()), Ok(handle));
    assert_says(read(-1).unwrap_err(), &["a handle, which is a whole number"]);
}

#[test]
fn a_config_survives_in_a_tagged_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Message {
        Tune { config: RegistryConfig },
    }

    let item = PoolConfig::new().prewarm(3).max_live(None).when_full(WhenFull::Reject);
    let config = RegistryConfig::new().pool("Item", item.lifetime(Duration::from_millis(2500)));
    let message = Message::Tune { config };
    let packed = rmp_serde::to_vec_named(&message).unwrap();
    assert_eq!(rmp_serde::from_slice::<Message>(&packed).unwrap(), message);
}
