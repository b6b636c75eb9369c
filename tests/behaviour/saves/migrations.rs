//! Saves that outlive a version of the game.

use std::borrow::Cow;

use allocation_counter::measure;
use pool_core::{
    AnyHandle, Change, Migration, Pool, PoolConfig, Poolable, Prefab, Registry, RegistryConfig,
    RegistrySnapshot, Snapshot,
};
use serde::{Deserialize, Serialize};

use crate::support::{Item, assert_says, item, secs};

mod old {
    use super::*;

    #[derive(Poolable, Clone, Serialize, Deserialize)]
    #[pool(prefab, lifetime = 9)]
    pub(super) struct Ship {
        pub(super) fuel: u32,
        #[pool(owns)]
        pub(super) gun: GunHandle,
    }

    #[derive(Poolable, Clone, Serialize, Deserialize)]
    pub(super) struct Gun(pub(super) u8);

    #[derive(Poolable, Clone, Serialize, Deserialize)]
    pub(super) struct Decoy(pub(super) u8);
}

/// It has gained `shield`, and lost the prefab "scout".
#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(in_place, prefab, lifetime = 9)]
struct Ship {
    fuel: u32,
    #[reset = 100]
    shield: u32,
    #[pool(owns)]
    gun: TurretHandle,
}

/// It was `Gun`.
#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(name = "Gun")]
struct Turret(u8);

/// It has not changed.
#[derive(Poolable, Clone, Serialize, Deserialize)]
struct Coin(u8);

fn retyped<A, B>(handle: pool_core::Handle<A>) -> pool_core::Handle<B> {
    pool_core::Handle::from_bits(handle.to_bits()).unwrap()
}

type OldWorld = (old::Ship, old::Gun, old::Decoy, Coin);
type World = (Ship, Turret, Coin);

fn upgrade(ship: old::Ship) -> Ship {
    Ship { fuel: ship.fuel, shield: 100, gun: retyped(ship.gun) }
}

/// A game with one of everything, its ships, and its save.
fn old_game() -> (Registry, [old::ShipHandle; 2], RegistrySnapshot<OldWorld>) {
    let mut old = Registry::new();
    old.spawn::<old::Decoy>(|_| {});
    old.insert_object(Coin(7));
    let ships = ["scout", "frigate"].map(|name| {
        let template = old::Ship { fuel: name.len() as u32, gun: Default::default() };
        let prefab = old.pool().add_prefab(Prefab::new(template).named(name)).unwrap();
        let gun = old.spawn::<old::Gun>(|gun| gun.0 = 3);
        old.tick(secs(2));
        old.pool().spawn_from(prefab, |ship| ship.gun = gun)
    });
    let save = postcard::to_allocvec(&old.snapshot::<OldWorld>().unwrap()).unwrap();
    (old, ships, postcard::from_bytes(&save).unwrap())
}

fn new_game() -> Registry {
    let mut pools = Registry::new();
    let template = Ship { fuel: 0, shield: 0, gun: Default::default() };
    pools.pool().add_prefab(Prefab::new(template).named("frigate")).unwrap();
    pools
}

#[test]
fn a_binary_save_of_an_older_game_plays_on_with_the_same_handles_and_timers() {
    let ((mut old, ships, save), mut pools) = (old_game(), new_game());
    let migrated: RegistrySnapshot<World> = save
        .migrate()
        .map(upgrade)
        .rename_prefab::<Ship>("scout", None)
        .map(|gun: old::Gun| Turret(gun.0))
        .discard::<old::Decoy>()
        .finish()
        .unwrap();
    pools.restore(&migrated).unwrap();

    let frigate = pools.find_prefab("frigate");
    let seen = ships.map(retyped).map(|ship: ShipHandle| {
        let (Ship { fuel, shield, gun }, pool) = (&pools[ship], pools.get_pool().unwrap());
        (*fuel, *shield, pools[*gun].0, pool.time_left(ship), pool.prefab_of(ship))
    });
    assert_eq!(seen, [(5, 100, 3, Some(secs(7)), None), (7, 100, 3, Some(secs(9)), frigate)]);
    assert_eq!(pools.iter::<Coin>().map(|(_, coin)| coin.0).collect::<Vec<_>>(), [7]);

    let saved_gun = serde_json::to_string(&AnyHandle::from(old[ships[0]].gun)).unwrap();
    assert!(pools.contains_any(serde_json::from_str(&saved_gun).unwrap()));
    assert_eq!((pools.tick(secs(7)), old.tick(secs(7))), (2, 2));
    assert_eq!(pools.spawn::<Turret>(|_| {}), retyped(old.spawn::<old::Gun>(|_| {})));
}

#[test]
fn a_forgotten_step_is_an_error_that_names_it() {
    let without = |forgotten: usize| {
        let steps: [fn(Migration<OldWorld>) -> _; 4] = [
            |it| it.rename_prefab::<old::Ship>("scout", None),
            |it| it.map(upgrade),
            |it| it.map(|gun: old::Gun| Turret(gun.0)),
            |it| it.discard::<old::Decoy>(),
        ];
        let steps = steps.iter().enumerate().filter(|&(index, _)| index != forgotten);
        let migration = steps.fold(old_game().2.migrate(), |migration, (_, step)| step(migration));
        new_game().restore(&migration.finish::<World>()?)
    };
    assert_says(without(0).unwrap_err(), &["`Ship`", "scout"]);
    for (step, pool) in [(1, "`Ship`"), (2, "`Gun`"), (3, "`Decoy`")] {
        assert_says(without(step).unwrap_err(), &[pool, "would be lost", "`discard`"]);
    }
    assert_eq!(without(4), Ok(()));
}

#[test]
fn a_step_that_would_lose_or_leak_anything_is_refused() {
    #[derive(Poolable, Clone)]
    #[pool(transient, name = "Coin")]
    struct Glint;

    let refusal = |steps: fn(Migration<OldWorld>) -> Migration<OldWorld>| {
        steps(old_game().2.migrate()).finish::<OldWorld>().unwrap_err()
    };
    let renamed = refusal(|it| it.map(|decoy: old::Decoy| item(decoy.0.into())));
    assert_says(renamed, &["`Decoy`", "`AnyHandle`", "`#[pool(name = \"Decoy\")]`"]);
    let misspelt = refusal(|it| it.rename_prefab::<old::Ship>("scuot", None));
    assert_says(misspelt, &["`Ship`", "no prefab `scuot`"]);
    let too_late = refusal(|it| it.map(upgrade).rename_prefab::<old::Ship>("scout", None));
    assert_says(too_late, &["old::Ship", "name the new type"]);
    assert_says(refusal(|it| it.discard::<Item>()), &["`Item`", "not in the old set"]);
    assert_says(refusal(|it| it.map(upgrade)), &["`Ship`", "add its type"]);
    assert_says(refusal(|it| it.map(|_: Coin| Glint)), &["`Coin` is `transient`"]);
    assert_says(refusal(|it| it.discard::<old::Ship>()), &["`Ship`", "would leak"]);

    let whole_families = old_game().2.migrate().discard::<old::Ship>().discard::<old::Gun>();
    let rest = whole_families.map(|coin: Coin| Coin(coin.0 * 2)).finish::<OldWorld>().unwrap();
    assert!(rest.pool::<old::Ship>().is_none() && rest.pool::<Item>().is_none());
    assert_eq!(rest.pool::<Coin>().unwrap().iter().next().unwrap().1.0, 14);

    let twice = old_game().2.migrate().finish::<(OldWorld, Coin)>();
    assert_says(twice.unwrap_err(), &["two pools are named"]);
    let mut twice = RegistrySnapshot::<(Item, Item)>::default();
    assert_says(Registry::new().snapshot_into(&mut twice).unwrap_err(), &["two pools are named"]);
}

fn with_prefabs(names: &[&str], is_watched: bool) -> Pool<Item> {
    let builder = Pool::builder().tag(1);
    let mut pool = if is_watched { builder.watched() } else { builder }.build().unwrap();
    names.iter().for_each(|&name| _ = pool.add_prefab(Prefab::new(item(1)).named(name)).unwrap());
    pool
}

#[test]
fn a_prefab_is_renamed_merged_or_made_plain_with_its_waiting_objects() {
    let mut pool = with_prefabs(&["a", "b", "c", "d"], true);
    for name in ["a", "b", "c", "d"] {
        let [_, gone] = [(); 2].map(|()| pool.spawn_from(pool.find_prefab(name).unwrap(), |_| {}));
        pool.release(gone);
    }
    let mut saved = pool.snapshot();
    assert!(saved.rename_prefab("a", Some("d")) && saved.rename_prefab("b", None));
    assert!(saved.rename_prefab("c", Some("e")) && saved.rename_prefab("e", Some("e")));
    assert!(!saved.rename_prefab("a", None));

    let mut pool = with_prefabs(&["d", "e"], true);
    pool.restore(&serde_json::from_value(serde_json::to_value(&saved).unwrap()).unwrap()).unwrap();
    assert_eq!(pool.snapshot().checksum(), saved.checksum());
    let mut prefabs: Vec<_> = pool.iter().map(|(handle, _)| pool.prefab_of(handle)).collect();
    pool.drain_released(|it, _| prefabs.push(it.prefab()));
    let expected = ["d", "", "e", "d"].map(|name| pool.find_prefab(name));
    assert_eq!(prefabs, [expected, expected].concat());
}

#[test]
fn a_waiting_object_that_is_left_out_needs_no_prefab() {
    let mut watched = with_prefabs(&["gone"], true);
    let plain = watched.insert(item(7));
    let waiting = watched.spawn_from(watched.find_prefab("gone").unwrap(), |_| {});
    watched.release(waiting);
    let mut pool = with_prefabs(&[], false);
    pool.restore_lenient(&watched.snapshot()).unwrap();
    assert_eq!((pool[plain].value, pool.stats().created), (7, 1));
}

#[test]
fn a_snapshot_is_read_and_compared_in_either_layout_with_no_allocation() {
    let mut ships = Pool::<Ship>::new();
    ships.spawn_many(300, |index, ship| ship.fuel = index as u32);
    let all: Vec<_> = ships.iter().map(|(handle, _)| handle).collect();
    ships.retain(|_, ship| ship.fuel % 7 != 0);
    let own = ships.snapshot();
    let loaded: Snapshot<Ship> =
        postcard::from_bytes(&postcard::to_allocvec(&own).unwrap()).unwrap();
    ships.release(all[200]);
    let new = ships.spawn(|_| {});
    let counted = measure(|| {
        for saved in [&own, &loaded] {
            let fuel = |index: u32| saved.get(all[index as usize]).map(|ship| ship.fuel);
            assert!((0..300).all(|index| fuel(index) == Some(index).filter(|it| it % 7 != 0)));
            assert!(saved.iter().all(|(handle, ship)| handle == all[ship.fuel as usize]));
            assert_eq!((saved.iter().len(), saved.is_empty()), (257, false));
            assert!(ships.diff(saved).eq([Change::Ends(new), Change::Returns(all[200])]));
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_rollback_to_before_a_types_first_use_ends_every_life() {
    let mut pools = Registry::new();
    let saved = pools.snapshot::<(Item,)>().unwrap();
    let first = pools.spawn::<Item>(|_| {});
    assert!(pools.pool().diff(saved.pool::<Item>()).eq([Change::Ends(first)]));
    pools.restore(&saved).unwrap();
    assert!(!pools.contains(first));
}

#[test]
fn a_name_is_the_same_whichever_compiler_spells_its_lifetimes() {
    #[derive(Poolable, Clone, Serialize, Deserialize)]
    struct Label<T: Clone>(Vec<T>);
    type Text = Label<Cow<'static, str>>;

    let mut pools = Registry::with_tag(1);
    let label = AnyHandle::from(pools.spawn::<Text>(|_| {}));
    let saved = pools.snapshot::<(Text,)>().unwrap();
    let text = serde_json::to_string(&saved).unwrap();
    assert_says(&text, &["\"Label<Cow<str>>\""]);
    for name in ["Label<Cow<str>>", "Label<Cow<'_, str>>"] {
        let loaded = serde_json::from_str::<RegistrySnapshot<(Text,)>>(
            &text.replace("Label<Cow<str>>", name),
        );
        assert_eq!(loaded.unwrap().checksum(), saved.checksum());
        pools.configure(&RegistryConfig::new().pool(name, PoolConfig::new())).unwrap();

        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let fingerprint = name.bytes().fold(0xcbf2_9ce4_8422_2325, step) % (1 << 48);
        let bits = label.downcast::<Text>().unwrap().to_bits();
        let loaded: AnyHandle = serde_json::from_str(&format!("\"{fingerprint}:{bits}\"")).unwrap();
        assert!(pools.contains_any(loaded) && loaded == label);
    }

    type Nested = Label<(std::fmt::Arguments<'static>, fn(&str), std::slice::Iter<'static, u8>)>;
    assert_says(
        format!("{:?}", pool_core::Handle::<Nested>::default()),
        &["<Label<(Arguments, fn(&str), Iter<u8>)>>"],
    );
}
