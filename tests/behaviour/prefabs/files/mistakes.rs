//! What a load says about a file with a mistake.

use pool_core::{Pool, Prefab};

use super::*;
use crate::support::assert_says;

/// The world must go on with what it had, and an empty one must stay empty.
#[track_caller]
fn assert_refused(files: &[PrefabFile<Fleet>], phrases: &[&str]) {
    let (mut pools, mut empty) = (loaded(SHIPS), Registry::new());
    assert_says(pools.load_prefabs(files).unwrap_err(), phrases);
    let ship = spawn::<Ship>(&mut pools, "frigate");
    assert_eq!((pools[ship].hull, pools.count::<Turret>()), (300, 2));
    assert!(empty.load_prefabs(files).is_err() && empty.report().rows().is_empty());
}

#[test]
fn a_wrong_name_is_refused_with_its_file_place_and_fix() {
    for (text, place, phrase) in [
        ("Shp.tug.hull = 1", "Shp", "did you mean `Ship`?"),
        ("Ship.tug.hul = 1", "Ship.tug.hul", "did you mean `hull`?"),
        ("Ship.tug.Hull = 1", "Ship.tug.Hull", "did you mean `hull`?"),
        ("Ship.tug.prewarm = 1", "Ship.tug.prewarm", "write `pool.prewarm`"),
        ("Ship.tug.extend = 'a'", "Ship.tug.extend", "did you mean `extends`?"),
        ("Ship.tug.shield.zzz = 1", "Ship.tug.shield.zzz", "write one of `recharge`, `strength`"),
        ("Ship.tug.mounts = [{}, { ofset = 1 }]", "Ship.tug.mounts[1].ofset", "`offset`?"),
        ("Ship.tug.pool.max_idle = 1", "Ship.tug.pool.max_idle", "`max_live`"),
        (
            "Ship.tug = {}\nShip.b.extends = 'tuk'",
            "Ship.b.extends",
            "named `tuk`; did you mean `tug`?",
        ),
        (
            "Turret.light = {}\nShip.z.mounts = [{ turret = 'lite' }]\nShip.a.extends = 'z'",
            "Ship.z.mounts[0].turret",
            "`light`",
        ),
        ("Ship.tug.escort = 'heavy'", "Ship.tug.escort", "no `Ship` named `heavy`"),
        ("Ship.tug = {}\nship.tug = {}", "Ship.tug", "given twice"),
        ("Ship.a.extends = 'a'", "Ship.a.extends", "cycle: `Ship.a` extends `Ship.a`"),
        (
            "Ship.a.extends = 'b'\nShip.b.extends = 'c'\nShip.c.extends = 'b'",
            "Ship.b.extends",
            "cycle: `Ship.b` extends `Ship.c` extends `Ship.b`;",
        ),
        (
            "Ship.a.escort = 'b'\nShip.b.extends = 'a'",
            "Ship.b",
            "cycle: `Ship.b` has the child `Ship.b`",
        ),
        ("Turret.a.pool = { prewarm = 9, max_live = 8 }", "Turret.a.pool", "lower `prewarm`"),
        ("Turret.a.pool.prewarm = 1e12", "Turret.a.pool", "lower it"),
        (
            "SpaceStation.a.motto = 'x'",
            "SpaceStation.a.motto",
            "neither `Deserialize` nor `from_file`",
        ),
        ("SpaceStation.a.cargo = []", "SpaceStation.a.cargo", "typed handles"),
        ("SpaceStation.a.target = 'x'", "SpaceStation.a.target", "`#[pool(owns)]`"),
    ] {
        assert_refused(&[file(text)], &[&format!("ships.toml, at `{place}`: "), phrase]);
    }
}

#[test]
fn a_name_or_key_that_is_given_twice_is_refused() {
    assert_refused(
        &[file(SHIPS), file("Turret.light = {}").named("mod.toml")],
        &["mod.toml", "ships.toml", "`Turret.light`"],
    );
    for keys in
        [r#""hull": 1, "hull": 2"#, r#""pool": {"prewarm": 1, "Prewarm": 2}"#, r#"}, "tug": {"#]
    {
        let text = format!(r#"{{"Ship": {{"tug": {{{keys}}}}}}}"#);
        assert_refused(&[serde_json::from_str(&text).unwrap()], &["Ship.tug", "given twice"]);
    }

    let mut pools = Registry::new();
    pools
        .pool()
        .add_prefab(Prefab::new(<Turret as pool_core::Fresh>::fresh()).named("light"))
        .unwrap();
    assert_says(load(&mut pools, SHIPS).unwrap_err(), &["`Turret.light`", "the game's code"]);
}

#[test]
fn a_child_from_another_load_is_refused() {
    let mut pools = loaded(SHIPS);
    let ships: PrefabFile<(Ship,)> =
        toml::from_str("Ship.a.mounts = [{ turret = 'light' }]").unwrap();
    assert_says(pools.load_prefabs(&[ships]).unwrap_err(), &["`light`", "add its type to the set"]);
}

#[test]
fn prewarms_are_added_up_against_max_idle_without_those_that_they_replace() {
    let mut pools = Registry::new();
    pools.insert(Pool::<Turret>::builder().max_idle(10).build().unwrap());
    load(&mut pools, "Turret.a.pool.prewarm = 8").unwrap();
    load(&mut pools, "Turret.b.pool.prewarm = 9").unwrap();
    assert_eq!(pools.pool::<Turret>().stats().idle, 9);
    let error =
        load(&mut pools, "Turret.a.pool.prewarm = 2\nTurret.b.pool.prewarm = 9").unwrap_err();
    assert_says(error, &["`Turret.b.pool`", "11 in all"]);
}

#[test]
fn a_family_has_at_most_32_levels_and_10_000_objects() {
    let line = |levels: usize| {
        let links: String =
            (1..levels).map(|it| format!("Ship.s{it}.escort = 's{}'\n", it - 1)).collect();
        links + "Ship.s0 = {}"
    };
    let mut pools = loaded(&line(32));
    spawn::<Ship>(&mut pools, "s31");
    assert_eq!(pools.count::<Ship>(), 32);
    assert_refused(&[file(&line(33))], &["`Ship.s32`", "32 levels"]);

    let wide = |turrets| {
        format!("Turret.t = {{}}\nShip.a.mounts = [{}]", "{ turret = 't' },".repeat(turrets))
    };
    let mut pools = loaded(&wide(9999));
    spawn::<Ship>(&mut pools, "a");
    assert_eq!(pools.count::<Turret>(), 9999);
    assert_refused(&[file(&wide(10_000))], &["`Ship.a`", "10,000 objects"]);
}

#[test]
fn a_family_that_doubles_is_refused_and_a_long_line_of_variants_is_not() {
    #[derive(Poolable, Clone)]
    #[pool(from_file)]
    struct Cell {
        #[pool(owns)]
        halves: Vec<CellHandle>,
    }

    let text: String =
        (1..30).map(|it| format!("Cell.c{it}.halves = ['c{0}', 'c{0}']\n", it - 1)).collect();
    let file: PrefabFile<(Cell,)> = toml::from_str(&(text + "Cell.c0 = {}")).unwrap();
    assert_says(Registry::new().load_prefabs(&[file]).unwrap_err(), &["`Cell.c13`", "10,000"]);

    let text: String =
        (0..20_000).map(|it| format!("Turret.t{it}.extends = 't{}'\n", it + 1)).collect();
    let mut pools = loaded(&(text + "Turret.t20000.damage = 7"));
    let last = spawn::<Turret>(&mut pools, "t0");
    assert_eq!(pools[last].damage, 7);
}

#[test]
fn prefabs_that_together_prewarm_more_than_a_pool_holds_are_refused() {
    let text = "Turret.a.pool.prewarm = 16000000\nTurret.b.pool.prewarm = 16000000";
    assert_refused(&[file(text)], &["Turret.b.pool", "`prewarm` is beyond"]);
}
