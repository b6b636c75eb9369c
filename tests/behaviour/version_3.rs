//! The saved format's third version, and `shrink_slots`, which needed it.

use std::io;

use allocation_counter::measure;
use pool_core::{Handle, Pool, Poolable, Registry, RegistrySnapshot, Snapshot};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::error::Category;

use crate::support::{Item, assert_says, secs};
use crate::worlds::{Comet, World, eventful, future_of, registry};

// Saved by format version 3. Never regenerate these: every release must open them as they are.
const V3_JSON: &str = include_str!("../saves/v3.json");
const V3_POSTCARD: &[u8] = include_bytes!("../saves/v3.postcard");
const V3_FUTURE: &str = include_str!("../saves/v3.future");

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

fn future(mut pools: Registry) -> String {
    let dust = [(); 4].map(|()| pools.spawn::<Dust>(|_| {}).to_bits());
    let checksum = pools.snapshot::<(World, Dust)>().unwrap().checksum();
    pools.remove::<Dust>();
    format!("dust {dust:x?}, checksum {checksum:016x}\n{}", future_of(&mut pools))
}

#[test]
fn version_3_saves_open_and_continue_exactly() {
    assert_eq!(future(shrunk()), V3_FUTURE);
    for saved in [
        serde_json::from_str::<Saved>(V3_JSON).unwrap(),
        postcard::from_bytes(V3_POSTCARD).unwrap(),
    ] {
        assert_eq!(postcard::to_allocvec(&saved).unwrap(), V3_POSTCARD);
        assert!(saved.pool::<Comet>().is_none());
        let mut pools = registry();
        pools.restore(&saved).unwrap();
        assert_eq!(future(pools), V3_FUTURE);
    }
}

#[test]
fn damage_to_its_new_fields_is_named() {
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

#[test]
fn after_shrinking_a_pool_and_its_save_are_as_small_as_if_a_spike_had_never_been() {
    fn sizes<T: Poolable + pool_core::Fresh + Clone + Serialize>(spike: usize) -> (i64, usize) {
        let mut pool = Pool::<T>::builder().tag(1).lifetime(secs(1)).build().unwrap();
        let first = pool.spawn(|_| {});
        let mut last = first;
        let kept = measure(|| {
            (0..spike).for_each(|_| last = pool.spawn(|_| {}));
            pool.retain(|handle, _| handle == first);
            pool.trim();
            pool.shrink_slots();
        });
        let save = postcard::to_allocvec(&pool.snapshot()).unwrap();
        pool.spawn_many(spike, |_, _| {});
        assert!(pool.contains(first) && pool.contains(last) == (spike == 0));
        (kept.bytes_current, save.len())
    }
    assert_eq!(sizes::<Item>(50_000), sizes::<Item>(0));
    assert_eq!(sizes::<Dust>(50_000), sizes::<Dust>(0));
}

#[test]
fn a_slot_that_is_old_or_retired_is_not_forgotten() {
    for generation in [1 << 27, (1 << 28) - 1] {
        let mut pool = Pool::<Dust>::builder().tag(0).build().unwrap();
        let old = Handle::from_bits(generation << 36 | 1).unwrap();
        pool.insert_at(old, Dust(0)).unwrap();
        pool.release(old);
        let before: Snapshot<Dust> = pool.snapshot();
        pool.shrink_slots();
        assert_eq!(pool.snapshot().checksum(), before.checksum());
    }
}
