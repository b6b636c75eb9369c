//! One file in each format.

use super::*;
use crate::support::assert_says;

fn assert_is_the_frigate(file: PrefabFile<Fleet>) {
    let mut pools = Registry::new();
    pools.load_prefabs(&[file]).unwrap();
    assert_eq!(pools.pool::<Ship>().stats().idle, 8);
    let ship = spawn::<Ship>(&mut pools, "frigate");
    let Ship { hull, sprite, shield, mounts, escort } = &pools[ship];
    assert_eq!(
        (*hull, &**sprite, shield, *escort),
        (300, "frigate.png", &Shield { strength: 5, recharge: 0.5 }, None)
    );
    let mounted: Vec<_> =
        mounts.iter().map(|it| (it.offset.y, pools.get(it.turret).cloned())).collect();
    let heavy = Turret { range: 120.0, damage: 40, r#type: Ammo::Beam { width: 3 } };
    let light = Turret { range: 120.0, damage: 0, r#type: Ammo::Shell };
    assert_eq!(mounted, [(4.0, Some(heavy)), (1.0, None), (-4.0, Some(light))]);
    assert_eq!(mounts[1].turret, Handle::default());
}

#[test]
fn toml_json_and_yaml_give_one_result() {
    assert_is_the_frigate(file(SHIPS));
    assert_is_the_frigate(file(
        &SHIPS.replace("[Turret.", "[turret.").replace("prewarm = 8", "Pre-Warm = '8'"),
    ));
    let table: toml::Table = SHIPS.parse().unwrap();
    assert_is_the_frigate(serde_json::from_str(&serde_json::to_string(&table).unwrap()).unwrap());
    let yaml = "
Turret:
  light: { range: 120 }
  heavy: { extends: light, damage: 40, type: !Beam { width: 3 } }
Space Station:
Ship:
  bare:
  frigate:
    hull: 300
    sprite: frigate.png
    shield: { recharge: 0.5 }
    escort:
    mounts:
      - { offset: [0, 4], turret: heavy }
      - { offset: [1, 1] }
      - { offset: [0, -4], turret: light }
    pool: { prewarm: 8 }
";
    assert_is_the_frigate(serde_norway::from_str(yaml).unwrap());
}

#[test]
fn so_does_ron_with_its_structs_maps_and_enums() {
    let text = r#"(
        Turret: { "light": (range: 120), "heavy": Turret(extends: "light", damage: 40, type: Beam(width: 3)) },
        Ship: (bare: (), frigate: (
            hull: 300, sprite: "frigate.png", shield: (recharge: 0.5), escort: None, pool: (prewarm: 8),
            mounts: [Mount(offset: (0, 4), turret: "heavy"), (offset: (1, 1)), { "offset": (0, -4), "turret": "light" }],
        )),
    )"#;
    assert_is_the_frigate(ron::from_str(text).unwrap());
}

#[test]
fn a_wrong_value_has_its_line_prefab_and_key() {
    type File = PrefabFile<Fleet>;
    let error = toml::from_str::<File>("[Ship.tug]\n\nhull = 'thick'").unwrap_err();
    assert_says(error, &["line 3", "`Ship.tug.hull`", "write a whole number of 0 or more"]);
    let error = serde_json::from_str::<File>(
        "{\"Ship\": {\"tug\":\n{\"mounts\": [{},\n{\"offset\": 1}]}}}",
    )
    .unwrap_err();
    assert_eq!(error.line(), 3);
    assert_says(error, &["`Ship.tug.mounts[1].offset`"]);
    assert_says(
        ron::from_str::<File>("(Ship: (tug: (\nhull: -1)))").unwrap_err(),
        &["2:", "`Ship.tug.hull`"],
    );
    assert_says(
        serde_norway::from_str::<File>("Ship:\n tug:\n  hull: 1.5").unwrap_err(),
        &["line 3", "Ship.tug.hull"],
    );

    for (text, phrase) in [
        ("[Ship]\nhull = 3", "as in `Ship.my_prefab.hull`"),
        ("[[Ship]]\nhull = 3", "a table of prefabs by name at `Ship`"),
        ("[[Ship.tug]]\nhull = 3", "double brackets"),
        ("Ship.tug.mounts = { turret = 'a' }", "a list at `Ship.tug.mounts`"),
        ("Ship.tug.mounts = ['a']", "a table of keys at `Ship.tug.mounts[0]`"),
        ("Ship.tug.escort = { hull = 1 }", "the name of a prefab at `Ship.tug.escort`"),
        ("Ship.tug.extends = ['a', 'b']", "the name of a prefab at `Ship.tug.extends`"),
        ("Ship.tug.pool.max_live = -1", "`Ship.tug.pool.max_live` cannot be -1"),
        ("space_station.hub.guns = ['a']", "has 1 items; write exactly 2"),
    ] {
        assert_says(toml::from_str::<File>(text).unwrap_err(), &["line ", phrase]);
    }
}

#[test]
fn a_variant_merges_parts_by_key_and_replaces_lists_from_any_file() {
    let variant = file(
        "Ship.a_raider = { extends = 'frigate', shield.strength = 9, mounts = [{ turret = 'light' }] }\nTurret.z = {}",
    );
    let worlds = [[variant.clone(), file(SHIPS)], [file(SHIPS), variant]].map(|files| {
        let mut pools = Registry::new();
        pools.load_prefabs(&files).unwrap();
        assert_eq!(pools.pool::<Ship>().stats().idle, 8, "`pool` is not inherited");
        let raider = spawn::<Ship>(&mut pools, "a_raider");
        let Ship { hull, shield, mounts, .. } = &pools[raider];
        assert_eq!((*hull, shield), (300, &Shield { strength: 9, recharge: 0.5 }));
        assert_eq!((mounts.len(), mounts[0].offset, pools.count::<Turret>()), (1, Vec2::ZERO, 1));
        postcard::to_allocvec(&pools.pool::<Turret>().snapshot()).unwrap()
    });
    assert_eq!(worlds[0], worlds[1]);
}

#[test]
fn a_generic_type_and_one_that_stays_on_its_thread_load_too() {
    #[derive(Poolable, Clone)]
    #[pool(from_file, name = "Crate")]
    struct Crate<T: serde::de::DeserializeOwned> {
        items: Vec<T>,
        shared: Option<std::rc::Rc<u8>>,
    }

    let mut pools = pool_core::LocalRegistry::new();
    pools
        .load_prefabs::<Crate<u8>>(&[toml::from_str("Crate.full.items = [1, 2]").unwrap()])
        .unwrap();
    let full = pools.spawn_from::<Crate<u8>>(pools.find_prefab("full").unwrap(), |_| {});
    assert_eq!(pools[full].items, [1, 2]);
}
