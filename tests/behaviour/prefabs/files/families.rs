//! Prefabs that are spawned with their children.

use pool_core::{Cause, Fresh, Pool, Prefab, SpawnError, global};

use super::*;
use crate::support::{assert_panics, catch, secs};

fn with_escort(more: &str) -> String {
    format!("{SHIPS}\n[Ship.flagship]\nextends = 'frigate'\nescort = 'frigate'\n{more}")
}

#[test]
fn children_come_first_depth_first_and_go_with_their_owner() {
    let mut pools = loaded(&with_escort(""));
    pools.pool::<Ship>().set_lifetime(Some(secs(1)));
    let flagship = pools.find_prefab::<Ship>("flagship").unwrap();
    let flagship = pools.spawn_from(flagship, |ship| ship.hull = ship.mounts[2].turret.slot());
    let escort = pools[flagship].escort.unwrap();
    let slots = |ship: ShipHandle| [0, 2].map(|it| pools[ship].mounts[it].turret.slot());
    assert_eq!(
        (slots(flagship), slots(escort), escort.slot(), pools[flagship].hull),
        ([0, 1], [2, 3], 0, 1)
    );
    assert_eq!(pools.tick(secs(1)), 6);
}

#[test]
fn a_variant_has_its_parents_children_unless_it_gives_that_key() {
    let mut pools = loaded(&with_escort(
        "[Ship.tough]\nextends = 'flagship'\nhull = 900\nshield.strength = 1
         [Ship.unarmed]\nextends = 'tough'\nmounts = []
         [Ship.wreck]\nextends = 'unarmed'\nhull = 1",
    ));
    // The escort has two turrets of its own.
    for (name, turrets) in [("flagship", 4), ("tough", 4), ("unarmed", 2), ("wreck", 2)] {
        spawn::<Ship>(&mut pools, name);
        assert_eq!((pools.count::<Ship>(), pools.count::<Turret>()), (2, turrets), "{name}");
        scrap(&mut pools);
    }
}

#[test]
fn a_failure_releases_the_children_so_far_and_names_the_full_prefab() {
    let mut pools = loaded(&with_escort("[Turret.light.pool]\nmax_live = 2"));
    spawn::<Turret>(&mut pools, "light");
    let flagship = pools.find_prefab::<Ship>("flagship").unwrap();
    assert_eq!(pools.try_spawn_from(flagship, |_| unreachable!()), Err(SpawnError::Full));
    assert_eq!((pools.pool::<Turret>().stats().released, pools.count::<Turret>()), (3, 1));
    assert_panics(&["`Turret`", "\"light\" is full", "try_spawn_from"], || {
        pools.spawn_from(flagship, |_| {})
    });
    assert_eq!((pools.count::<Turret>(), pools.count::<Ship>()), (1, 0));
}

#[test]
fn no_child_is_spawned_for_a_parent_that_has_no_room() {
    let mut pools = loaded(&with_escort("pool.max_live = 0"));
    assert_eq!(
        pools.try_spawn_from::<Ship>(pools.find_prefab("flagship").unwrap(), |_| {}),
        Err(SpawnError::Full)
    );
    assert_eq!(
        (pools.pool::<Turret>().stats().spawned, pools.pool::<Ship>().stats().rejected),
        (0, 1)
    );
}

#[test]
fn after_a_panic_the_children_go_at_the_next_settling() {
    let mut pools = loaded(&with_escort(""));
    let flagship = pools.find_prefab::<Ship>("flagship").unwrap();
    assert!(catch(|| pools.spawn_from(flagship, |_| panic!())).is_err());
    assert_eq!((pools.settle(), pools.count::<Turret>()), (5, 0));
    assert_eq!(
        pools.drain_released::<Ship>(|ship, _| assert_eq!(ship.cause(), Cause::Orphaned)),
        1
    );
}

#[test]
fn a_lone_pool_refuses_children_and_spawns_their_empty_places() {
    let mut pools = loaded(&format!("{SHIPS}\n[Ship.hulk]\nmounts = [{{ offset = [2, 2] }}]"));
    let ships = pools.pool::<Ship>();
    let [frigate, hulk] = ["frigate", "hulk"].map(|it| ships.find_prefab(it).unwrap());
    assert_eq!(ships.try_spawn_from(frigate, |_| {}), Err(SpawnError::HasChildren));
    let hulk = ships.spawn_from(hulk, |_| {});
    assert_eq!(ships[hulk].mounts[0].offset, Vec2::splat(2.0));
    ships.update(|mut it| {
        assert_eq!(it.try_spawn_from(frigate, |_, _| {}), Err(SpawnError::HasChildren))
    });
    assert_eq!(Registry::new().try_spawn_from(frigate, |_| {}), Err(SpawnError::UnknownPrefab));
}

#[test]
fn a_child_may_be_a_prefab_from_code() {
    let mut pools = Registry::new();
    let template = Ship { hull: 7, ..Ship::fresh() };
    pools.pool().add_prefab(Prefab::new(template).named("drone")).unwrap();
    for _ in 0..2 {
        load(&mut pools, "Ship.carrier.escort = 'drone'").unwrap();
        let carrier = spawn::<Ship>(&mut pools, "carrier");
        let drone = &pools[pools[carrier].escort.unwrap()];
        assert_eq!((drone.hull, drone.mounts.len()), (7, 0));
    }
}

#[test]
fn warm_families_allocate_nothing_here_or_in_the_singleton() {
    let (text, _pools) =
        (with_escort("[SpaceStation.hub]\nguns = ['light', 'heavy']"), global::isolate());
    let mut pools = loaded(&text);
    global::load_prefabs(&[file(&text)]).unwrap();
    let flagship = Ship::with_pool(|ships: &mut Pool<Ship>| ships.find_prefab("flagship").unwrap());
    let mut round = || {
        spawn::<Ship>(&mut pools, "flagship");
        spawn::<Station>(&mut pools, "hub");
        global::spawn_from(flagship, |_| {});
        assert_eq!((pools.count::<Turret>(), Turret::pool().len()), (6, 4));
        scrap(&mut pools);
        global::release_all();
        global::drain_released::<Ship>(|_| {});
    };
    (0..20).for_each(|_| round());
    assert_eq!(allocation_counter::measure(round).count_total, 0);
}

#[test]
fn a_family_that_can_never_be_spawned_is_refused() {
    use crate::support::assert_says;

    let ships = |limit: &str| {
        format!(
            "Turret.pet = {{ pool.max_live = 2 }}
             Ship.tug.mounts = [{{ turret = 'pet' }}, {{ turret = 'pet' }}]
             Ship.boss = {{ escort = 'tug', mounts = [{{ turret = 'pet' }}], pool.max_live = {limit} }}"
        )
    };
    let error = load(&mut Registry::new(), &ships("1")).unwrap_err();
    assert_says(error, &["`Ship.boss`", "can never be spawned", "`Turret.pet`", "`max_live` of 2"]);
    spawn::<Ship>(&mut loaded(&ships("0")), "tug");

    let mut pools = Registry::new();
    pools.insert(pool_core::Pool::<Ship>::builder().max_live(1).build().unwrap());
    let error = load(&mut pools, "Ship.tug = {}\nShip.boss.escort = 'tug'").unwrap_err();
    assert_says(error, &["`Ship.boss`", "the pool `Ship`", "`max_live` of 1"]);
}

#[test]
fn variants_cannot_multiply_a_list_of_children_without_limit() {
    let mounts = "{ turret = 'pet' },".repeat(3000);
    let variants: String = (0..3000).map(|id| format!("Ship.v{id}.extends = 'hive'\n")).collect();
    let files = [file(&format!("Turret.pet = {{}}\nShip.hive.mounts = [{mounts}]\n{variants}"))];
    let memory = allocation_counter::measure(|| {
        let error = Registry::new().load_prefabs(&files).unwrap_err();
        crate::support::assert_says(error, &["ships.toml", "Ship.v", "500,000 children"]);
    });
    assert!(memory.bytes_max < 4 << 20, "{memory:?}");
}
