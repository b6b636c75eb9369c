//! Files that change the prefabs of other files.

use super::*;
use crate::support::assert_says;

fn patch(name: &str, text: &str) -> PrefabFile<Fleet> {
    file(text).named(name).as_patch()
}

fn load_all(files: &[PrefabFile<Fleet>]) -> Result<Registry, RegistryError> {
    let mut pools = Registry::new();
    pools.load_prefabs(files).map(|()| pools)
}

#[test]
fn a_patch_changes_only_its_own_keys_and_reaches_the_variants() {
    let hard = patch("hard.toml", "Turret.light.range = 200\nShip.frigate.shield.strength = 9");
    for files in [[file(SHIPS), hard.clone()], [hard.clone(), file(SHIPS)]] {
        let mut pools = load_all(&files).unwrap();
        assert_eq!(pools.pool::<Ship>().stats().idle, 8);
        let frigate = spawn::<Ship>(&mut pools, "frigate");
        let Ship { hull, shield, mounts, .. } = &pools[frigate];
        assert_eq!((*hull, shield), (300, &Shield { strength: 9, recharge: 0.5 }));
        let heavy = &pools[mounts[0].turret];
        assert_eq!((heavy.range, heavy.damage), (200.0, 40));
    }
}

#[test]
fn patches_apply_in_the_order_given_and_can_change_each_others_prefabs() {
    let first = patch("z.toml", "Turret.light.damage = 1\nTurret.new = { range = 1, damage = 1 }");
    let second = patch("a.toml", "Turret.light.damage = 2\nTurret.new.damage = 2");
    for (files, damage) in [([&first, &second], 2), ([&second, &first], 1)] {
        let mut pools = load_all(&[files[0].clone(), file(SHIPS), files[1].clone()]).unwrap();
        let [light, new] = ["light", "new"].map(|name| spawn::<Turret>(&mut pools, name));
        assert_eq!(
            (pools[light].damage, pools[new].damage, pools[new].range),
            (damage, damage, 1.0)
        );
    }
}

#[test]
fn a_patch_can_set_a_parent_the_children_and_each_pool_setting() {
    let base = format!("{SHIPS}pool.max_live = 8\n[Turret.long]\nrange = 900");
    let text = "Turret.heavy.extends = 'long'
                Ship.frigate = { mounts = [{ turret = 'heavy' }], pool.max_live = 'none' }";
    let mut pools = load_all(&[file(&base), patch("mod.toml", text)]).unwrap();
    assert_eq!(pools.pool::<Ship>().stats().idle, 8);
    (0..9).for_each(|_| _ = spawn::<Ship>(&mut pools, "frigate"));
    let turrets = pools.iter::<Turret>().map(|(_, it)| (it.range, it.damage));
    assert!(turrets.eq([(900.0, 40); 9]));
}

#[test]
fn a_reload_without_the_patch_undoes_it() {
    let mut pools = load_all(&[file(SHIPS), patch("mod.toml", "Ship.frigate.hull = 1")]).unwrap();
    let frigate = pools.find_prefab::<Ship>("frigate").unwrap();
    load(&mut pools, SHIPS).unwrap();
    pools.spawn_from(frigate, |ship| assert_eq!(ship.hull, 300));
}

#[test]
fn a_mistake_names_the_patch() {
    let error = |patch| load_all(&[file(SHIPS), patch]).unwrap_err();
    assert_says(error(patch("mod.toml", "Ship.frigate.hul = 1")), &["mod.toml, at", "`hull`?"]);
    assert_says(
        error(patch("mod.toml", "Ship.frigate.escort = 'frigat'")),
        &["ships.toml as patched by mod.toml", "Ship.frigate.escort", "`frigate`?"],
    );
    assert_says(error(file("Ship.frigate.hull = 1")), &["given twice", "`as_patch`"]);

    let twice = serde_json::from_str::<PrefabFile<Fleet>>(r#"{"Ship": {"tug": {}, "tug": {}}}"#);
    assert_says(error(twice.unwrap().as_patch()), &["Ship.tug", "given twice"]);
}
