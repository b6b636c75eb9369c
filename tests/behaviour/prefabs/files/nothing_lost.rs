//! Every key and value of a file reaches its field, or the load says why not.

use serde::Deserializer;

use super::*;
use crate::support::assert_says;

fn percentage<'de, D: Deserializer<'de>>(value: D) -> Result<f32, D::Error> {
    f32::deserialize(value).map(|it| it / 100.0)
}

mod as_number {
    use super::*;

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(value: D) -> Result<Armour, D::Error> {
        u32::deserialize(value).map(|front| Armour { front, rear: front / 2 })
    }
}

#[derive(Poolable, Clone, Debug, PartialEq, Deserialize)]
#[pool(from_file)]
#[serde(rename_all = "camelCase")]
struct Orc {
    #[serde(alias = "hp")]
    max_health: u32,
    #[serde(default, rename(serialize = "unused", deserialize = "crit chance"))]
    #[serde(deserialize_with = "percentage")]
    chance: f32,
    #[serde(default, with = "as_number")]
    armour: Armour,
    #[serde(default)]
    loot: Vec<Option<Loot>>,
}

#[derive(Reset, Clone, Debug, Default, PartialEq)]
#[pool(from_file)]
struct Armour {
    front: u32,
    #[reset(u32::from(false))]
    rear: u32,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
struct Loot {
    #[serde(default)]
    gold: u32,
}

fn spawned<T>(text: &str, name: &str) -> Result<T, RegistryError>
where
    T: Poolable + Clone + Send + Sync + pool_core::bounds::PrefabSetIn<Registry>,
{
    let mut pools = Registry::new();
    pools.load_prefabs(&[toml::from_str::<PrefabFile<T>>(text).unwrap()])?;
    let handle = spawn::<T>(&mut pools, name);
    Ok(pools[handle].clone())
}

#[test]
fn a_prefab_has_the_values_that_serde_reads() {
    let keys = "maxHealth = 9\n'crit chance' = 25\narmour = 8\nloot = [{ gold = 3 }]";
    let orc: Orc = spawned(&format!("[Orc.grunt]\n{keys}"), "grunt").unwrap();
    assert_eq!((orc.max_health, orc.chance, orc.armour.rear), (9, 0.25, 4));
    assert_eq!(orc, toml::from_str(keys).unwrap());
}

#[test]
fn a_variant_can_use_any_spelling_of_a_key_but_only_one() {
    let text = "Orc.grunt = { max_health = 1, chance = 50, armour = 8 }
                Orc.chief = { extends = 'grunt', hp = 2, armour = 20 }";
    let chief: Orc = spawned(text, "chief").unwrap();
    assert_eq!((chief.max_health, chief.chance), (2, 0.5));
    assert_eq!(chief.armour, Armour { front: 20, rear: 10 });

    let twice = spawned::<Orc>("Orc.grunt = { hp = 1, maxHealth = 2 }", "grunt");
    assert_says(twice.unwrap_err(), &["Orc.grunt.", "given twice"]);
    let misspelt = spawned::<Orc>("Orc.grunt.maxHelth = 2", "grunt");
    assert_says(misspelt.unwrap_err(), &["did you mean `maxHealth`?"]);
}

#[test]
fn every_case_of_rename_all_matches_serdes() {
    macro_rules! check {
        ($($case:literal),*) => {$({
            #[derive(Poolable, Clone, Debug, PartialEq, Serialize)]
            #[pool(from_file)]
            #[serde(rename_all = $case)]
            struct Imp {
                max_hit_points: u32,
                r#type: u32,
                level_2: u32,
            }

            let imp = Imp { max_hit_points: 1, r#type: 2, level_2: 3 };
            let text = format!("[Imp.small]\n{}", toml::to_string(&imp).unwrap());
            assert_eq!(spawned::<Imp>(&text, "small").unwrap(), imp, $case);
        })*};
    }
    check!("lowercase", "UPPERCASE", "PascalCase", "camelCase", "snake_case");
    check!("SCREAMING_SNAKE_CASE", "kebab-case", "SCREAMING-KEBAB-CASE");
}

#[test]
fn a_misspelt_key_inside_a_value_that_serde_reads_is_named() {
    let error = spawned::<Orc>("Orc.grunt.loot = [{ gold = 1 }, { glod = 3 }]", "grunt");
    assert_says(error.unwrap_err(), &["`Orc.grunt.loot`", "no key `[1].glod`"]);
}

#[test]
fn an_optional_part_is_merged_key_by_key() {
    #[derive(Poolable, Clone)]
    #[pool(from_file)]
    struct Egg {
        hatch: Option<Hatch>,
    }

    #[derive(Reset, Clone)]
    #[pool(from_file)]
    struct Hatch {
        #[pool(owns)]
        chick: TurretHandle,
        #[reset(u32::from(true))]
        chance: u32,
    }

    let json = r#"{
        "$schema": "prefabs.schema.json",
        "Turret": { "hen": { "damage": 1 }, "duck": { "damage": 2 } },
        "Egg": {
            "white": { "hatch": { "chick": "hen", "chance": 70 } },
            "green": { "extends": "white", "hatch": { "chick": "duck" } },
            "sure": { "extends": "green", "hatch": { "chance": 100 } },
            "boiled": { "extends": "white", "hatch": null },
            "revived": { "extends": "boiled", "hatch": { "chick": "hen" } }
        }
    }"#;
    let mut pools = Registry::new();
    pools
        .load_prefabs(&[serde_json::from_str::<PrefabFile<(Egg, Turret)>>(json).unwrap()])
        .unwrap();
    let seen = ["white", "green", "sure", "boiled", "revived"].map(|name| {
        let egg = spawn::<Egg>(&mut pools, name);
        pools[egg].hatch.as_ref().map(|hatch| (pools[hatch.chick].damage, hatch.chance))
    });
    assert_eq!(seen, [Some((1, 70)), Some((2, 70)), Some((2, 100)), None, Some((1, 1))]);
    assert_eq!(pools.count::<Turret>(), 4);
}

#[test]
fn yamls_merge_key_is_told_to_use_extends() {
    let error = load(&mut Registry::new(), "Turret.heavy.'<<' = { range = 1 }").unwrap_err();
    assert_says(error, &["Turret.heavy.<<", "write `extends`"]);
}

#[derive(Poolable, Clone, Debug, Default, PartialEq)]
#[pool(from_file)]
struct Probe {
    hull: u32,
    speed: f32,
    at: [f32; 2],
    path: Vec<Vec2>,
    drops: std::collections::BTreeMap<u8, Option<i16>>,
    ammo: Ammo,
}

/// Reads the prefab `Probe.it` in each format, from these keys as they are written in JSON.
fn in_each_format(keys: &str) -> [Result<Probe, String>; 4] {
    let json = format!(r#"{{"Probe": {{"it": {{{keys}}}}}}}"#);
    let toml = format!("Probe.it = {{{}}}", keys.replace(':', " ="));
    let ron = json.replace('[', "(").replace(']', ")").replace("((", "[(").replace("))", ")]");
    let files: [Result<PrefabFile<Probe>, _>; 4] = [
        serde_json::from_str(&json).map_err(|it| it.to_string()),
        toml::from_str(&toml).map_err(|it| it.to_string()),
        serde_norway::from_str(&json).map_err(|it| it.to_string()),
        ron::from_str(&ron).map_err(|it| it.to_string()),
    ];
    files.map(|file| {
        let mut pools = Registry::new();
        pools.load_prefabs(&[file?]).unwrap();
        let probe = spawn::<Probe>(&mut pools, "it");
        Ok(pools[probe].clone())
    })
}

#[test]
fn a_list_with_too_many_items_is_refused_at_any_depth() {
    for (keys, key) in [(r#""at": [1, 2, 3]"#, "at"), (r#""path": [[1, 2], [1, 2, 3]]"#, "path")] {
        for outcome in in_each_format(keys) {
            assert_says(outcome.unwrap_err(), &[&format!("Probe.it.{key}"), "write only 2"]);
        }
    }
}

#[test]
fn a_number_too_large_for_its_field_is_refused_at_any_depth() {
    for keys in [r#""speed": 1e40"#, r#""at": [0, -1e40]"#, r#""path": [[1e40, 0]]"#] {
        for outcome in in_each_format(keys) {
            assert_says(outcome.unwrap_err(), &["Probe.it.", "1e40 is too large"]);
        }
    }
    let meant: Probe = spawned("Probe.it.speed = inf", "it").unwrap();
    assert_eq!(meant.speed, f32::INFINITY);
}

#[test]
fn a_whole_number_may_be_written_with_a_point() {
    let expected = Probe { hull: 300, speed: 0.1, at: [1.0, 2.5], ..Probe::default() };
    for outcome in in_each_format(r#""hull": 300.0, "speed": 0.1, "at": [1, 2.5]"#) {
        assert_eq!(outcome.unwrap(), expected);
    }
    for keys in [r#""hull": 300.5"#, r#""hull": -1.0"#, r#""hull": 1e10"#] {
        for outcome in in_each_format(keys) {
            assert_says(outcome.unwrap_err(), &["Probe.it.hull", "write a whole number"]);
        }
    }
    let text = "Probe.it = { drops = { 7 = -2.0 }, ammo.Beam.width = 3.0 }";
    let nested: Probe = spawned(text, "it").unwrap();
    assert_eq!((nested.drops[&7], nested.ammo), (Some(-2), Ammo::Beam { width: 3 }));
}
