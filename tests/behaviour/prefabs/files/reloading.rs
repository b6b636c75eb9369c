//! Loading the files again while the game runs.

use pool_core::{
    ConfigError, Fresh, PoolConfig, Prefab, RegistryConfig, RegistrySnapshot, SpawnError,
};

use super::*;

type Saved = RegistrySnapshot<(Ship, Turret)>;

fn load_two(pools: &mut Registry, text: &str) {
    pools.load_prefabs::<(Ship, Turret)>(&[toml::from_str(text).unwrap()]).unwrap();
}

fn edited() -> String {
    SHIPS
        .replace("frigate.png", "new.png")
        .replace("hull = 300\n", "")
        .replace("\"heavy\" }", "\"light\" }")
}

/// It takes more objects than there can be idle ones.
fn assert_spawns_are_edited(pools: &mut Registry) {
    for _ in 0..20 {
        let ship = spawn::<Ship>(pools, "frigate");
        let Ship { hull, sprite, mounts, .. } = &pools[ship];
        assert_eq!((*hull, &**sprite, pools[mounts[0].turret].damage), (100, "new.png", 0));
    }
}

#[test]
fn later_spawns_have_the_new_values_and_live_objects_keep_theirs() {
    let mut pools = loaded(SHIPS);
    let (id, [live, waiting, shown]) = (
        pools.find_prefab::<Ship>("frigate"),
        [(); 3].map(|()| spawn::<Ship>(&mut pools, "frigate")),
    );
    pools.release(shown);
    pools.drain_released::<Ship>(|_, pools| {
        pools.release(waiting);
        load(pools, &edited()).unwrap();
    });
    assert_eq!((pools.find_prefab("frigate"), pools.pool().prefab_of(live)), (id, id));
    assert_eq!((pools[live].hull, &*pools[live].sprite), (300, "frigate.png"));
    scrap(&mut pools);
    assert_spawns_are_edited(&mut pools);
}

#[test]
fn a_kept_field_still_goes_from_life_to_life_and_other_types_stay_warm() {
    let mut pools = loaded(SHIPS);
    spawn::<Ship>(&mut pools, "frigate");
    load(&mut pools, &edited()).unwrap();
    pools.spawn_from::<Ship>(pools.find_prefab("frigate").unwrap(), |ship| ship.sprite.push('!'));
    scrap(&mut pools);
    let next = spawn::<Ship>(&mut pools, "frigate");
    assert_eq!(
        (&*pools[next].sprite, pools.get_pool::<Turret>().unwrap().stats().dropped),
        ("new.png!", 0)
    );
}

#[test]
fn a_prefab_that_leaves_the_files_cannot_be_spawned_and_its_objects_never_become_plain() {
    let mut pools = loaded(SHIPS);
    let (id, ship) =
        (pools.find_prefab::<Ship>("frigate").unwrap(), spawn::<Ship>(&mut pools, "frigate"));
    pools.load_prefabs::<Fleet>(&[]).unwrap();
    assert_eq!(
        (pools.pool().prefab_of(ship), pools[ship].hull, pools.pool::<Ship>().stats().idle),
        (Some(id), 300, 0)
    );
    assert_eq!(pools.find_prefab::<Ship>("frigate"), None);
    assert_eq!(pools.try_spawn_from(id, |_| {}), Err(SpawnError::UnknownPrefab));
    assert!(pools.release(ship) && pools.count::<Turret>() == 0);
    scrap(&mut pools);
    pools.spawn::<Ship>(|plain| assert_eq!(plain.sprite, ""));

    load(&mut pools, &edited()).unwrap();
    assert_eq!(pools.find_prefab("frigate"), Some(id));
    assert_spawns_are_edited(&mut pools);
}

#[test]
fn a_prefab_that_comes_back_still_counts_its_objects_against_its_limit() {
    let only_one = format!("{SHIPS}\npool.max_live = 1");
    let mut pools = loaded(&only_one);
    let id = pools.find_prefab::<Ship>("frigate").unwrap();
    let boss = pools.spawn_from(id, |_| {});
    load(&mut pools, "").unwrap();
    load(&mut pools, &only_one).unwrap();
    assert_eq!(pools.try_spawn_from(id, |_| {}), Err(SpawnError::Full));
    pools.release(boss);
    assert!(pools.try_spawn_from(id, |_| {}).is_ok());
}

#[test]
fn keep_fields_of_a_prefab_that_is_gone_never_reach_a_plain_spawn_through_any_save() {
    let reloaded = |saved: &Saved| postcard::from_bytes(&postcard::to_allocvec(saved).unwrap());
    let ways: [fn(&mut Registry) -> Saved; 3] = [
        |pools| {
            load_two(pools, "");
            pools.snapshot().unwrap()
        },
        |pools| {
            let id = pools.find_prefab::<Ship>("frigate").unwrap();
            pools.pool().remove_prefab(id);
            pools.snapshot().unwrap()
        },
        |pools| {
            let saved: Saved = pools.snapshot().unwrap();
            saved.migrate().rename_prefab::<Ship>("frigate", None).finish().unwrap()
        },
    ];
    // Players' saves contain these names, so they must never change.
    let markers = ["(away) frigate", "(removed)", "(removed)"];
    for (without_frigate, marker) in ways.into_iter().zip(markers) {
        let mut pools = Registry::new();
        load_two(&mut pools, SHIPS);
        let ship = spawn::<Ship>(&mut pools, "frigate");
        let saved = without_frigate(&mut pools);
        let text = serde_json::to_string(&saved).unwrap();
        assert!(text.contains(marker), "{marker} is missing from {text}");
        let save: Saved = reloaded(&saved).unwrap();
        assert_eq!(save.checksum(), saved.checksum());

        let mut later_run = Registry::new();
        load_two(&mut later_run, SHIPS.split("[Ship").next().unwrap());
        for (pools, saved) in [(&mut pools, &saved), (&mut later_run, &save)] {
            pools.restore(saved).unwrap();
            assert_eq!(pools[ship].sprite, "frigate.png");
            scrap(pools);
            pools.spawn::<Ship>(|plain| assert_eq!(plain.sprite, ""));
        }
    }
}

#[test]
fn a_snapshot_or_save_from_before_a_reload_restores_and_its_objects_are_not_reused() {
    let mut pools = Registry::new();
    load_two(&mut pools, SHIPS);
    let ships = [(); 3].map(|()| spawn::<Ship>(&mut pools, "frigate"));
    let before: Saved = pools.snapshot().unwrap();
    let save: Saved = postcard::from_bytes(&postcard::to_allocvec(&before).unwrap()).unwrap();
    spawn::<Ship>(&mut pools, "frigate");

    for (mut pools, saved) in [(pools, &before), (Registry::new(), &save)] {
        load_two(&mut pools, &edited());
        pools.restore(saved).unwrap();
        assert_eq!(pools.snapshot::<(Ship, Turret)>().unwrap().checksum(), before.checksum());
        assert_eq!(pools[ships[0]].sprite, "frigate.png");
        scrap(&mut pools);
        assert_spawns_are_edited(&mut pools);

        for text in [&format!("{SHIPS}\npool.max_live = 1"), ""] {
            load_two(&mut pools, text);
            pools.restore(saved).unwrap();
            assert!(pools.pool().prefab_of(ships[0]).is_some());
            assert_eq!(pools.pool::<Ship>().diff(saved.pool().unwrap()).count(), 0);
            assert!(pools.release(ships[0]) && pools.count::<Turret>() == 4);
        }
    }
}

#[test]
fn rolling_back_around_an_outdated_object_allocates_nothing() {
    let mut pools = Registry::new();
    load_two(&mut pools, SHIPS);
    spawn::<Ship>(&mut pools, "frigate");
    load_two(&mut pools, &edited());
    let saved: Saved = pools.snapshot().unwrap();
    let mut replay = || {
        spawn::<Ship>(&mut pools, "frigate");
        pools.restore(&saved).unwrap();
    };
    (0..20).for_each(|_| replay());
    assert_eq!(allocation_counter::measure(replay).count_total, 0);
}

#[test]
fn earlier_loads_decide_no_checksum() {
    let checksums =
        ["", "Turret.zap = {}\nShip.a.escort = 'b'\nShip.b = {}\nTurret.light.damage = 1"].map(
            |earlier| {
                let mut pools = Registry::new();
                load_two(&mut pools, earlier);
                load_two(&mut pools, SHIPS);
                spawn::<Ship>(&mut pools, "frigate");
                pools.snapshot::<(Ship, Turret)>().unwrap().checksum()
            },
        );
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn a_replacement_keeps_or_changes_the_name_and_may_take_a_removed_one() {
    let (mut turrets, prefab) = (pool_core::Pool::new(), || Prefab::new(Turret::fresh()));
    let [a, b] = ["a", "b"].map(|it| turrets.add_prefab(prefab().named(it)).unwrap());
    turrets.replace_prefab(a, prefab()).unwrap();
    assert_eq!(turrets.prefab_name(a), Some("a"));
    assert!(matches!(
        turrets.replace_prefab(a, prefab().named("b")),
        Err(ConfigError::RepeatedPrefabName { .. })
    ));
    assert!(turrets.remove_prefab(b) && !turrets.remove_prefab(b));
    assert_eq!(turrets.replace_prefab(b, prefab()), Err(ConfigError::UnknownPrefab));
    turrets.replace_prefab(a, prefab().named("b")).unwrap();
    assert_eq!((turrets.find_prefab("a"), turrets.find_prefab("b")), (None, Some(a)));

    let again = turrets.add_prefab(prefab().named("a")).unwrap();
    let turret = turrets.spawn_from(again, |_| {});
    let save = postcard::to_allocvec(&turrets.snapshot()).unwrap();
    turrets.restore(&postcard::from_bytes(&save).unwrap()).unwrap();
    assert!(again != b && turrets.prefab_of(turret) == Some(again));
}

#[test]
fn reconfiguring_undoes_what_a_config_no_longer_says_or_changes_nothing() {
    let mut pools = loaded("");
    pools.insert(pool_core::Pool::<Turret>::builder().max_live(1).build().unwrap());
    let ships = RegistryConfig::new().pool("ship", PoolConfig::new().max_idle(5));
    let both = ships.clone().pool("turret", PoolConfig::new().max_live(9));
    let limits =
        |pools: &mut Registry| (pools.pool::<Ship>().max_idle(), pools.pool::<Turret>().max_live());
    pools.reconfigure(&both).unwrap();
    pools.spawn_many::<Turret>(2, |_, _| {});
    crate::support::assert_says(
        pools.reconfigure(&RegistryConfig::new()).unwrap_err(),
        &["`Turret`", "2 objects"],
    );
    assert_eq!(limits(&mut pools), (Some(5), Some(9)));
    pools.release_all();
    pools.reconfigure(&ships).unwrap();
    assert_eq!(limits(&mut pools), (Some(5), Some(1)));
    pools.reconfigure(&RegistryConfig::new().pool("ship", PoolConfig::new())).unwrap();
    assert_eq!(limits(&mut pools), (None, Some(1)));
}

#[test]
fn a_drop_that_panics_in_a_restore_leaves_no_old_object_to_be_reused() {
    #[derive(Clone, Default)]
    struct Mesh {
        edition: u8,
        panics: bool,
    }

    impl Drop for Mesh {
        fn drop(&mut self) {
            assert!(!self.panics || std::thread::panicking());
        }
    }

    #[derive(Poolable, Clone)]
    #[pool(prefab)]
    struct Room(#[reset(keep)] Mesh);

    let prefab = |edition| Prefab::new(Room(Mesh { edition, panics: false }));
    let mut rooms = pool_core::Pool::new();
    let hall = rooms.add_prefab(prefab(1)).unwrap();
    let empty = rooms.snapshot();
    (0..3).for_each(|_| _ = rooms.spawn_from(hall, |room| room.0.panics = true));
    rooms.replace_prefab(hall, prefab(2)).unwrap();
    assert!(crate::support::catch(|| rooms.restore(&empty)).is_err());
    rooms.spawn_from(hall, |room| assert_eq!(room.0.edition, 2));
}
