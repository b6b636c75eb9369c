//! A host's snapshots, prefabs and traits, with a directory and without.

use std::cell::Cell;
use std::fmt::Debug;
use std::time::Duration;

use pool_core::host::{Directory, Host, PoolMut, PoolRef};
use pool_core::{Pool, Poolable, PrefabFile, RegistryError};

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

#[derive(Default)]
struct Level {
    turrets: Pool<Turret>,
    ships: Pool<Ship>,
    directory: Option<Directory>,
    loans: Cell<usize>,
}

impl Host for Level {
    /// Most are gone for now.
    fn pool_count(&self) -> usize {
        1000
    }

    fn pool_at(&self, index: usize) -> Option<PoolRef<'_>> {
        self.loans.update(|it| it + 1);
        [PoolRef::new(&self.turrets), PoolRef::new(&self.ships)].into_iter().nth(999 - index)
    }

    fn pool_at_mut(&mut self, index: usize) -> Option<PoolMut<'_>> {
        [PoolMut::new(&mut self.turrets), PoolMut::new(&mut self.ships)]
            .into_iter()
            .nth(999 - index)
    }

    fn directory(&self) -> Option<&Directory> {
        self.directory.as_ref()
    }
}

fn levels() -> [Level; 2] {
    let mut levels = <[Level; 2]>::default();
    let mut directory = Directory::default();
    let added =
        [999, 998, 998].map(|index| directory.add(index, levels[1].pool_at(index).unwrap()));
    assert_eq!(added, [true, true, false]);
    levels[1].directory = Some(directory);
    let text = "Turret.light = { dents = 1 }\nShip.frigate = { turrets = ['light', 'light'] }";
    for level in &mut levels {
        level.load_prefabs::<(Ship, Turret)>(&[toml::from_str(text).unwrap()]).unwrap();
    }
    levels
}

fn launch(level: &mut Level) -> ShipHandle {
    level.spawn_from(level.find_prefab::<Ship>("frigate").unwrap(), |_| {})
}

#[test]
fn it_spawns_whole_families_or_none_and_traces_them() {
    for mut level in levels() {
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
}

#[test]
fn it_takes_a_trait_over_its_pools_in_the_order_of_their_names() {
    for mut level in levels() {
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
}

#[test]
fn it_rolls_back_and_refuses_a_set_that_is_not_its_own() {
    for mut level in levels() {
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
fn with_a_directory_it_settles_without_searching() {
    let [searching, direct] = levels().map(|mut level| {
        let ship = launch(&mut level);
        level.ships.release(ship);
        level.loans.set(0);
        assert_eq!(level.settle(), 2);
        level.loans.get()
    });
    assert!(searching > 1000 && direct < 10, "{searching} {direct}");
}
