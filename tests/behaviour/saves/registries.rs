//! Saves of a whole registry: those that earlier releases wrote, and damaged ones.

use std::io;

use pool_core::{AnyHandle, Pool, Poolable, Prefab, Registry, RegistrySnapshot};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::error::Category;
use serde_json::{Value, json};

use crate::support::{Item, assert_says, item, secs};

// Saved by format version 2. Never regenerate these: every release must open them as they are.
const V2_JSON: &str = include_str!("../../saves/v2.json");
const V2_POSTCARD: &[u8] = include_bytes!("../../saves/v2.postcard");
const V2_FUTURE: &str = include_str!("../../saves/v2.future");

#[derive(Poolable, Clone, Debug, Serialize, Deserialize)]
#[pool(name = "ship", watched, rollback, max_live = 3, when_full = recycle_oldest, lifetime = 4)]
pub(crate) struct Ship {
    pub(crate) fuel: u32,
    #[pool(owns)]
    pub(crate) cargo: Vec<AnyHandle>,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(tag = 200)]
pub(crate) struct Comet(pub(crate) u8);

#[derive(Poolable, Clone)]
#[pool(transient)]
pub(crate) struct Spark;

pub(crate) type World = (Ship, (Item, Comet));

pub(crate) fn registry() -> Registry {
    let mut pools = Registry::with_tag(7);
    let mut items = Pool::<Item>::builder().tag(7).watched().build().unwrap();
    items.add_prefab(Prefab::new(item(100)).named("crate")).unwrap();
    items.add_prefab(Prefab::new(item(200))).unwrap();
    pools.insert(items);
    pools
}

pub(crate) fn launch(pools: &mut Registry, fuel: u32) {
    let items = pools.pool::<Item>();
    let cargo = [
        items.spawn_from(items.find_prefab("crate").unwrap(), |_| {}),
        items.spawn(|it| it.value = fuel),
    ];
    pools.spawn::<Ship>(|ship| {
        ship.fuel = fuel;
        ship.cargo.extend(cargo.map(AnyHandle::from));
    });
}

/// It has live and waiting objects, timers, a spawn order, prefabs, orphans, and no `Comet` pool.
pub(crate) fn eventful() -> Registry {
    let mut pools = registry();
    for fuel in 1..=5 {
        pools.tick(secs(1) / 2);
        launch(&mut pools, fuel);
    }
    let newest = *pools.pool::<Ship>().handles().last().unwrap();
    pools.release_after(newest, std::time::Duration::MAX);
    pools
}

/// Plays on, and describes every release.
pub(crate) fn future_of(pools: &mut Registry) -> String {
    let mut story = String::new();
    for fuel in 6..11 {
        story += &format!("{} left:", pools.tick(secs(1)));
        pools.drain_released::<Ship>(|it, _| {
            story += &format!(" ship {} {:?},", it.fuel, it.cause())
        });
        pools.drain_released::<Item>(|it, pools| {
            let name =
                it.prefab().and_then(|id| pools.pool::<Item>().prefab_name(id)).unwrap_or("item");
            story += &format!(" {name} {} {:x} {:?},", it.value, it.handle().to_bits(), it.cause());
        });
        story += &format!(" checksum {:016x}\n", pools.snapshot::<World>().unwrap().checksum());
        if fuel % 2 == 0 {
            launch(pools, fuel);
        }
    }
    story
}

pub(crate) fn v2() -> Value {
    serde_json::from_str(V2_JSON).unwrap()
}

pub(crate) fn load(save: &Value) -> Result<RegistrySnapshot<World>, serde_json::Error> {
    serde_json::from_str(&save.to_string())
}

#[test]
fn version_2_saves_open_and_continue_exactly() {
    assert_eq!(future_of(&mut eventful()), V2_FUTURE);
    for saved in [load(&v2()).unwrap(), postcard::from_bytes(V2_POSTCARD).unwrap()] {
        let saved_again = serde_json::to_value(&saved).unwrap();
        for (name, pool) in v2()["pools"].as_object().unwrap() {
            let fields = pool.as_object().unwrap().iter().filter(|(key, _)| *key != "version");
            fields.for_each(|(key, value)| assert_eq!(&saved_again["pools"][name][key], value));
        }
        let mut pools = registry();
        pools.spawn::<Comet>(|_| {});
        pools.restore(&saved).unwrap();
        assert_eq!(future_of(&mut pools), V2_FUTURE);
    }
}

#[test]
fn a_bad_save_names_the_pool_and_the_cause() {
    let live_handle = v2()["pools"]["ship"]["live"][0]["handle"].clone();
    let cases: [(&str, Value, &[&str]); 9] = [
        ("/version", json!(4), &["version 4", "newer release"]),
        ("/version", json!(1), &["version 1 holds one pool"]),
        ("/pools", json!([]), &["a map from the names of pools"]),
        ("/pools/ship/version", json!(9), &["version 9"]),
        ("/pools/ship/live/0/object/fuel", json!("full"), &["expected u32", "line 1"]),
        ("/pools/ship/waiting/0/handle", live_handle, &["pool of `Ship`", "never been released"]),
        ("/pools/ship/orphans/0/cause", json!("Expired"), &["pool of `Ship`", "cause `Expired`"]),
        (
            "/pools/Item/waiting/0/prefab",
            json!(null),
            &["pool of `Item`", "prefab 0 has 4 objects instead of 5"],
        ),
        ("/pools/Item/waiting/0/handle", json!(1u64 << 36), &["pool of `Item`", "`tag`"]),
    ];
    for (pointer, value, cause) in cases {
        let mut save = v2();
        *save.pointer_mut(pointer).unwrap() = value;
        assert_says(load(&save).unwrap_err(), cause);
    }

    let load_text = |text: &str| serde_json::from_str::<RegistrySnapshot<World>>(text).unwrap_err();
    let renamed = load_text(&V2_JSON.replace("\"ship\"", "\"Ship\""));
    assert_says(renamed, &["pool `Ship`", "`ship`, `Item`, `Comet`", "`#[pool(name = \"Ship\")]`"]);
    assert_says(load_text(&V2_JSON.replace("\"Item\"", "\"ship\"")), &["pool `ship` twice"]);
    assert_says(load_text(&V2_JSON[..V2_JSON.len() - 99]), &["EOF"]);
    for key in ["prefab_list", "waiting", "orphans"] {
        assert_says(
            load_text(&V2_JSON.replacen(key, "other", 1)),
            &["missing field", key, "at line"],
        );
    }
    assert_says(
        load_text(&V2_JSON.replacen("timers", "orphans", 1)),
        &["missing field `child`", "at line"],
    );
    assert_says(
        load_text(&V2_JSON.replacen("\"tag\"", "\"version\": 2, \"tag\"", 1)),
        &["duplicate"],
    );
}

#[test]
fn a_cut_save_never_loads_and_a_flipped_bit_never_breaks_a_registry() {
    let load = |bytes: &[u8]| postcard::from_bytes::<RegistrySnapshot<World>>(bytes);
    assert!((0..V2_POSTCARD.len()).all(|length| load(&V2_POSTCARD[..length]).is_err()));
    for bit in 0..V2_POSTCARD.len() * 8 {
        let (mut save, mut pools) = (V2_POSTCARD.to_vec(), registry());
        save[bit / 8] ^= 1 << (bit % 8);
        if load(&save).is_ok_and(|saved| pools.restore(&saved).is_ok()) {
            future_of(&mut pools);
            assert!(
                load(&postcard::to_allocvec(&pools.snapshot::<World>().unwrap()).unwrap()).is_ok()
            );
        }
    }
}

// Saved by format version 3. Never regenerate these: every release must open them as they are.
const V3_JSON: &str = include_str!("../../saves/v3.json");
const V3_POSTCARD: &[u8] = include_bytes!("../../saves/v3.postcard");
const V3_FUTURE: &str = include_str!("../../saves/v3.future");

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(in_place, lifetime = 5)]
struct Dust(u8);

type Saved = RegistrySnapshot<(World, Dust)>;

/// Beside all that version 2 holds, it has forgotten slots, and a spare tag for the `Comet`s.
fn shrunk() -> Registry {
    let mut pools = eventful();
    let dust = pools.pool::<Dust>();
    dust.spawn_many(9, |index, it| it.0 = index as u8);
    dust.retain(|_, it| it.0 == 1 || it.0 == 3);
    dust.shrink_slots();
    pools
}

fn future_with_dust(mut pools: Registry) -> String {
    let dust = [(); 4].map(|()| pools.spawn::<Dust>(|_| {}).to_bits());
    let checksum = pools.snapshot::<(World, Dust)>().unwrap().checksum();
    pools.remove::<Dust>();
    format!("dust {dust:x?}, checksum {checksum:016x}\n{}", future_of(&mut pools))
}

#[test]
fn version_3_saves_open_and_continue_exactly() {
    assert_eq!(future_with_dust(shrunk()), V3_FUTURE);
    for saved in [
        serde_json::from_str::<Saved>(V3_JSON).unwrap(),
        postcard::from_bytes(V3_POSTCARD).unwrap(),
    ] {
        assert_eq!(postcard::to_allocvec(&saved).unwrap(), V3_POSTCARD);
        assert!(saved.pool::<Comet>().is_none());
        let mut pools = registry();
        pools.restore(&saved).unwrap();
        assert_eq!(future_with_dust(pools), V3_FUTURE);
    }
}

#[test]
fn damage_to_the_first_generation_the_spare_tag_or_the_ending_is_named() {
    for (old, new, cause) in [
        (
            "\"first_generation\": 2",
            "\"first_generation\": 0",
            "`first_generation` is out of range",
        ),
        ("\"first_generation\": 2", "\"first_generation\": 268435455", "`Dust`"),
        ("\"spare_tag\": 7", "\"spare_tag\": 4096", "`spare_tag` is above 4095"),
        ("whole", "other", "cut short"),
    ] {
        assert_says(
            serde_json::from_str::<Saved>(&V3_JSON.replace(old, new)).unwrap_err(),
            &[cause],
        );
    }
}

#[test]
fn a_save_that_is_cut_anywhere_never_loads() {
    fn cut<T: Serialize + DeserializeOwned>(saved: &T) {
        type Loads = fn(&str) -> bool;
        let formats: [(String, Loads); 3] = [
            (toml::to_string(saved).unwrap(), |it| toml::from_str::<T>(it).is_ok()),
            (serde_norway::to_string(saved).unwrap(), |it| serde_norway::from_str::<T>(it).is_ok()),
            (ron::to_string(saved).unwrap(), |it| ron::from_str::<T>(it).is_ok()),
        ];
        for (text, loads) in formats {
            let text = text.trim_end();
            assert!(loads(text));
            assert_eq!((0..text.len()).find(|&length| loads(&text[..length])), None, "{text}");
        }
    }
    let mut pools = shrunk();
    pools.remove::<Item>();
    cut(&pools.snapshot::<(World, Dust)>().unwrap());
    cut(&pools.pool::<Dust>().snapshot());
}

#[test]
fn a_registrys_errors_are_of_the_formats_own_kind() {
    let cut = serde_json::from_str::<Saved>(&V3_JSON[..V3_JSON.len() / 2]);
    assert_eq!(cut.unwrap_err().classify(), Category::Eof);
    let cut = postcard::from_bytes::<Saved>(&V3_POSTCARD[..V3_POSTCARD.len() / 2]);
    assert_eq!(cut.unwrap_err(), postcard::Error::DeserializeUnexpectedEnd);

    let (saved, mut disk) = (shrunk().snapshot::<(World, Dust)>().unwrap(), [0; 99]);
    let full = serde_json::to_writer(&mut disk[..], &saved).unwrap_err();
    assert_eq!(full.io_error_kind(), Some(io::ErrorKind::WriteZero));
    assert_eq!(postcard::to_slice(&saved, &mut disk), Err(postcard::Error::SerializeBufferFull));
}
