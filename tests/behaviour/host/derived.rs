//! `#[derive(Host)]`. The world model covers releases, cascades and panics.

use std::fmt::Debug;
use std::time::Duration;

use pool_core::{
    AnyHandle, Host, Pool, PoolConfig, Poolable, PrefabFile, Registry, RegistryConfig,
    RegistryError, ReportRow,
};

use crate::support::{Item, assert_panics, assert_says};

#[derive(Poolable, Clone, Debug)]
#[pool(from_file, implements(Debug, Hull), max_live = 2)]
struct Ship {
    #[pool(owns)]
    turrets: Vec<TurretHandle>,
}

#[derive(Poolable, Clone, Debug)]
#[pool(from_file, implements(Debug, Hull), max_live = 3)]
struct Turret {
    dents: u32,
}

trait Hull {
    fn dent(&mut self) {}
}

impl Hull for Ship {}

impl Hull for Turret {
    fn dent(&mut self) {
        self.dents += 1;
    }
}

type Store<T> = Pool<T>;

/// Its pools are not in the order of their names, and one is behind an alias.
#[derive(Default, Host)]
struct Level {
    name: String,
    turrets: Store<Turret>,
    score: u32,
    ships: Pool<Ship>,
    /// The derive does not look inside, so this is no second pool of ships.
    preview: Option<Pool<Ship>>,
}

fn level() -> Level {
    let mut level = Level::default();
    let text = "Turret.light = { dents = 1 }\nShip.frigate = { turrets = ['light', 'light'] }";
    level.load_prefabs::<(Ship, Turret)>(&[toml::from_str(text).unwrap()]).unwrap();
    level
}

fn launch(level: &mut Level) -> ShipHandle {
    level.spawn_from(level.find_prefab::<Ship>("frigate").unwrap(), |_| {})
}

#[test]
fn it_spawns_whole_families_or_none_and_traces_them() {
    let mut level = level();
    level.trace(true);
    let ship = launch(&mut level);
    let frigate = level.find_prefab::<Ship>("frigate").unwrap();
    assert!(level.try_spawn_from(frigate, |_| {}).is_err());
    assert_panics(&["`Turret`", "full"], || level.spawn_from(frigate, |_| {}));
    let leaks = level.leaks(Duration::ZERO);
    assert!(leaks.iter().map(|it| (it.count, it.site.file())).eq([(2, file!()), (1, file!())]));

    level.release_any(ship.into());
    assert_eq!(allocation_counter::measure(|| _ = launch(&mut level)).count_total, 0);
}

#[test]
fn it_takes_a_trait_over_its_pools_in_the_order_of_their_names() {
    let mut level = level();
    let ship = launch(&mut level);
    let turret = level.ships[ship].turrets[0];
    level.for_each_dyn_mut::<dyn Hull>(|_, it| it.dent());
    level.get_dyn_mut::<dyn Hull>(turret.into()).unwrap().dent();
    let mut shown = Vec::new();
    level.for_each_dyn::<dyn Debug>(|_, it| shown.push(format!("{it:?}")));
    assert!(shown[0].starts_with("Ship"));
    assert_eq!(shown[1..], ["Turret { dents: 3 }", "Turret { dents: 2 }"]);
    assert!(level.get_dyn::<dyn Hull>(turret.into()).is_some());
    level.release_all();
    assert!(level.get_dyn::<dyn Hull>(turret.into()).is_none());
}

#[test]
fn it_rolls_back_and_refuses_a_set_that_is_not_its_own() {
    let mut level = level();
    let mut saved = level.snapshot::<(Ship, Turret)>().unwrap();
    let ship = launch(&mut level);
    level.snapshot_into(&mut saved).unwrap();
    for restore in [Level::restore, Level::restore_lenient] {
        level.release_all();
        restore(&mut level, &saved).unwrap();
        assert!(level.ships.contains(ship) && level.turrets.len() == 2);
    }

    assert!(matches!(level.snapshot::<Ship>(), Err(RegistryError::UnlistedPool { .. })));
    assert_says(level.snapshot::<(Ship, Turret, Item)>().unwrap_err(), &["`Item`", "add it"]);
    assert_says(
        level.restore::<(Ship, Turret, Item)>(&Default::default()).unwrap_err(),
        &["`Item`"],
    );
    assert_eq!(level.turrets.len(), 2);
}

#[test]
fn a_file_of_a_type_that_it_lacks_is_refused() {
    #[derive(Poolable, Clone)]
    #[pool(from_file)]
    struct Mine {}

    let file: PrefabFile<Mine> = toml::from_str("[Mine.small]").unwrap();
    assert_says(Level::default().load_prefabs(&[file]).unwrap_err(), &["`Mine`", "add it"]);
}

#[test]
fn only_the_pools_count_and_they_go_in_the_order_of_the_fields() {
    let level = Level { name: "dock".into(), preview: Some(Pool::new()), ..Level::default() };
    let names: Vec<_> = level.report().rows().iter().map(ReportRow::name).collect();
    assert_eq!((names, level.pool_count()), (vec!["Turret".to_owned(), "Ship".to_owned()], 2));
    assert!(level.pool_at(2).is_none() && level.get_pool::<Item>().is_none());
    assert!(level.name == "dock" && level.preview.is_some());
}

#[test]
fn a_loop_and_a_drain_reach_the_structs_other_fields_and_allocate_nothing() {
    let mut level = level();
    level.ships = Pool::builder().watched().build().unwrap();
    let mut frame = || {
        for _ in 0..2 {
            level.ships.spawn(|ship| ship.turrets.push(level.turrets.spawn(|it| it.dents = 7)));
        }
        level.for_each_handle::<Ship>(|ship, level| {
            level.score += level.turrets[level.ships[ship].turrets[0]].dents;
            assert!(level.release(ship));
        });
        assert_eq!(level.drain_released::<Ship>(|_, level| level.score += 100), 2);
        assert!(level.turrets.is_empty());
    };
    frame();
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
    assert_eq!(level.score, 2 * 214);
}

#[test]
fn a_config_reaches_its_pools_and_prewarming_builds_them() {
    let mut level = Level::default();
    level.configure(&RegistryConfig::new().pool("Turret", PoolConfig::new().prewarm(3))).unwrap();
    level.prewarm();
    assert_eq!(level.turrets.stats().idle, 3);
}

#[test]
fn an_owner_whose_child_has_no_pool_panics_once_and_names_both() {
    // With typed handles, the missing pool would be a compile error.
    #[derive(Poolable)]
    struct Ship {
        #[pool(owns)]
        turrets: Vec<AnyHandle>,
    }
    #[derive(Default, Host)]
    struct Hangar(Pool<Ship>);

    let (mut hangar, mut turrets) = (Hangar::default(), Pool::<Turret>::new());
    let ship = hangar.0.spawn(|ship| ship.turrets.push(turrets.spawn(|_| {}).into()));
    assert_panics(&["a `Ship`", "no pool of `Turret`", "add that pool"], || hangar.release(ship));
    assert_eq!(hangar.settle(), 0);
}

#[derive(Host)]
struct Arena<'a, A, B, const N: usize> {
    first: Pool<A>,
    second: Pool<B>,
    title: &'a str,
    scores: [u32; N],
}

#[test]
fn a_generic_struct_is_a_host_unless_its_parameters_make_two_pools_alike() {
    let title = String::from("duel");
    let (first, second) = (Pool::<Ship>::new(), Pool::<Turret>::new());
    let mut arena = Arena { first, second, title: &title, scores: [0; 2] };
    let ship = arena.first.spawn(|ship| ship.turrets.push(arena.second.spawn(|_| {})));
    assert!(arena.release(ship) && arena.second.is_empty());
    assert_eq!((arena.title, arena.scores), ("duel", [0; 2]));

    let (first, second) = (Pool::<Ship>::new(), Pool::<Ship>::new());
    let mut arena = Arena { first, second, title: "", scores: [] };
    assert_panics(&["`first` and `second`", "one type"], || arena.tick_secs(1.0));
}

#[test]
fn a_registry_and_a_struct_are_passed_alike_and_exchange_snapshots() {
    fn load_and_launch(host: &mut impl Host) -> Result<ShipHandle, RegistryError> {
        let text = "Turret.light = {}\nShip.frigate = { turrets = ['light'] }";
        host.load_prefabs::<(Ship, Turret)>(&[toml::from_str(text).unwrap()])?;
        Ok(host.spawn_from(host.find_prefab::<Ship>("frigate").unwrap(), |_| {}))
    }

    let (mut level, mut pools) = (Level::default(), Registry::new());
    assert_says(load_and_launch(&mut pools).unwrap_err(), &["`Ship`", "`register`"]);
    pools.register::<Ship>();
    pools.register::<Turret>();
    load_and_launch(&mut level).unwrap();
    let ship = load_and_launch(&mut pools).unwrap();

    level.restore(&Host::snapshot::<(Ship, Turret)>(&pools).unwrap()).unwrap();
    let hosts: [&mut dyn Host; 2] = [&mut level, &mut pools];
    for host in hosts {
        assert!(host.release_any(ship.into()));
        assert!(host.report().rows().iter().all(|row| row.stats.live == 0));
    }
}
