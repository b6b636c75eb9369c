//! Snapshots and saves of a whole registry. The model covers rollback itself.

use allocation_counter::measure;
use pool_core::{
    AnyHandle, Cause, LocalRegistry, Pool, Poolable, Prefab, Registry, RegistryError,
    RegistrySnapshot, global,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{Item, assert_panics, assert_says, item, secs};

// Saved by format version 2. Never regenerate these: every release must open them as they are.
const V2_JSON: &str = include_str!("../saves/v2.json");
const V2_POSTCARD: &[u8] = include_bytes!("../saves/v2.postcard");
const V2_FUTURE: &str = include_str!("../saves/v2.future");

#[derive(Poolable, Clone, Debug, Serialize, Deserialize)]
#[pool(name = "ship", watched, rollback, max_live = 3, when_full = recycle_oldest, lifetime = 4)]
pub(crate) struct Ship {
    fuel: u32,
    #[pool(owns)]
    cargo: Vec<AnyHandle>,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(tag = 200)]
pub(crate) struct Comet(u8);

#[derive(Poolable, Clone)]
#[pool(transient)]
struct Spark;

pub(crate) type World = (Ship, (Item, Comet));

pub(crate) fn registry() -> Registry {
    let mut pools = Registry::with_tag(7);
    let mut items = Pool::<Item>::builder().tag(7).watched().build().unwrap();
    items.add_prefab(Prefab::new(item(100)).named("crate")).unwrap();
    items.add_prefab(Prefab::new(item(200))).unwrap();
    pools.insert(items);
    pools
}

fn launch(pools: &mut Registry, fuel: u32) {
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

fn v2() -> Value {
    serde_json::from_str(V2_JSON).unwrap()
}

fn load(save: &Value) -> Result<RegistrySnapshot<World>, serde_json::Error> {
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
        ("/pools/ship/version", json!(9), &["pool `ship`", "version 9"]),
        ("/pools/ship/live/0/object/fuel", json!("full"), &["pool `ship`", "expected u32"]),
        ("/pools/ship/waiting/0/handle", live_handle, &["pool `ship`", "never been released"]),
        ("/pools/ship/orphans/0/cause", json!("Expired"), &["pool `ship`", "cause `Expired`"]),
        (
            "/pools/Item/waiting/0/prefab",
            json!(null),
            &["pool `Item`", "prefab 0 has 4 objects instead of 5"],
        ),
        ("/pools/Item/waiting/0/handle", json!(1u64 << 36), &["pool `Item`", "`tag`"]),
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
            &["pool `ship`", "missing field", key],
        );
    }
    assert_says(
        load_text(&V2_JSON.replacen("timers", "orphans", 1)),
        &["pool `ship`", "missing field"],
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

#[test]
fn a_forgotten_pool_is_named_with_both_mends() {
    let mut pools = registry();
    let spark = pools.spawn::<Spark>(|_| {});
    let mut saved = pools.snapshot::<(Item,)>().unwrap();
    pools.register::<Ship>();
    let errors = [
        pools.snapshot::<(Item,)>().err(),
        pools.snapshot_into(&mut saved).err(),
        pools.restore(&saved).err(),
    ];
    for error in errors {
        assert_says(error.unwrap(), &["`ship`", "add its type", "`#[pool(transient)]`"]);
    }

    let listed = pools.snapshot::<(World, Spark)>().unwrap();
    assert_says(format!("{listed:?}"), &[r#""Spark": 0"#]);
    pools.release(spark);
    let later = pools.spawn::<Spark>(|_| {});
    pools.restore(&listed).unwrap();
    assert!(pools.contains(later), "a transient pool is passed by even if it is listed");
    assert_says(pools.snapshot::<(World, Ship)>().unwrap_err(), &["two pools are named `ship`"]);
}

#[test]
fn a_type_with_no_pool_is_an_unused_pool() {
    let (mut pools, mut other) = (LocalRegistry::with_tag(7), LocalRegistry::with_tag(7));
    let mut nothing = pools.snapshot::<World>().unwrap();
    other.restore(&nothing).unwrap();
    assert_eq!(other.report().rows().len(), 3);
    assert_eq!(other.snapshot::<World>().unwrap().checksum(), nothing.checksum());

    let first = (pools.spawn::<Ship>(|_| {}), pools.spawn::<Comet>(|_| {}));
    assert_eq!((first.0.to_bits() >> 24 & 0xfff, first.1.to_bits() >> 24 & 0xfff), (7, 200));
    pools.release_all();
    pools.restore(&nothing).unwrap();
    assert_eq!(pools.drain_released::<Ship>(|_, _| {}), 0);
    assert_eq!((pools.spawn(|_| {}), pools.spawn(|_| {})), first);

    pools.snapshot_into(&mut nothing).unwrap();
    pools.remove::<Comet>();
    pools.snapshot_into(&mut nothing).unwrap();
    assert_eq!(format!("{nothing:?}"), r#"RegistrySnapshot {"ship": 1, "Item": 0, "Comet": 0}"#);
}

#[test]
fn a_restore_changes_every_pool_or_none() {
    #[derive(Poolable, Clone)]
    #[pool(factory)]
    struct Texture;

    let mut source = eventful();
    source.insert(Pool::with_factory(|| Texture).build().unwrap());
    let unused_texture = source.snapshot::<(World, Texture)>().unwrap();
    source.spawn::<Texture>(|_| {});
    let used_texture = source.snapshot::<(World, Texture)>().unwrap();

    let mut pools = Registry::new();
    let comet = pools.spawn::<Comet>(|_| {});
    let error = pools.restore_lenient(&unused_texture).unwrap_err();
    assert_says(&error, &["pool `Item`", "the prefab \"crate\""]);
    assert!(matches!(error, RegistryError::Restore { .. }));
    assert!(pools.contains(comet) && pools.report().rows().len() == 1);

    let mut pools = registry();
    assert_says(pools.restore(&used_texture).unwrap_err(), &["`Texture`", "`insert`"]);
    assert_eq!(pools.report().rows().len(), 1);
    assert_eq!((pools.restore(&unused_texture), pools.iter::<Ship>().len()), (Ok(()), 3));
}

#[test]
fn the_orphans_of_a_snapshot_are_settled_after_a_restore() {
    let mut pools = eventful();
    let saved = pools.snapshot::<World>().unwrap();
    assert_eq!(pools.settle(), 2);
    pools.restore(&saved).unwrap();
    assert_eq!(pools.settle(), 2);
}

#[test]
fn a_lenient_restore_orphans_the_children_of_what_it_evicts() {
    let mut source = eventful();
    source.settle();
    let saved = source.snapshot::<World>().unwrap();

    let _pools = global::isolate();
    global::insert(registry().remove::<Item>().unwrap());
    global::insert(Pool::<Ship>::builder().max_live(1).build().unwrap());
    assert_says(global::restore(&saved).unwrap_err(), &["`ship`", "`max_live` is 1"]);
    global::restore_lenient(&saved).unwrap();
    assert_eq!((global::report().rows().len(), global::settle(), Item::pool().len()), (3, 4, 2));

    let mut causes = Vec::new();
    global::drain_released::<Ship>(|ship| causes.push((ship.fuel, ship.cause())));
    assert_eq!(causes, [1, 2, 3, 4].map(|fuel| (fuel, Cause::Evicted)));
    let _held = Comet::pool();
    assert_panics(&["`Comet`", "held"], || global::restore(&saved));
}

#[test]
fn checksums_name_the_pool_that_differs_whatever_the_order_of_the_set() {
    let (ours, mut theirs) = (eventful().snapshot::<World>().unwrap(), eventful());
    assert_eq!(theirs.snapshot::<(Comet, Item, Ship)>().unwrap().checksum(), ours.checksum());
    theirs.pool::<Item>().as_mut_slice()[0].value += 1;
    let theirs = theirs.snapshot::<World>().unwrap();
    let differing = ours.checksums().zip(theirs.checksums()).filter(|(a, b)| a != b);
    assert!(
        differing.map(|((name, _), _)| name).eq(["Item"]) && ours.checksum() != theirs.checksum()
    );
}

#[test]
fn a_warm_cascade_drain_and_rollback_allocate_nothing() {
    let mut pools = registry();
    let mut saved = pools.snapshot::<World>().unwrap();
    let mut frame = |launches: u32| {
        (0..launches).for_each(|fuel| launch(&mut pools, fuel));
        pools.snapshot_into(&mut saved).unwrap();
        pools.release_all();
        pools.restore(&saved).unwrap();
        assert_ne!(saved.checksum(), 0);
        pools.tick(secs(2));
        pools.drain_released::<Ship>(|_, pools| _ = pools.spawn::<Spark>(|_| {}));
        pools.drain_released::<Item>(|_, _| {});
    };
    (0..40).for_each(|_| frame(9));
    assert_eq!(measure(|| (0..60).for_each(|round| frame(round * 7 % 9))).count_total, 0);
}
