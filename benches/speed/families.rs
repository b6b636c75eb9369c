//! Prefabs from files: loading them, and spawning one with its children.

use pool_core::{Poolable, PrefabFile, Registry};

use crate::race::{Contestant, race};
use crate::table::{Against, HEADLINE_SIZE as LIVE, Tables};

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Ship {
    position: [f32; 2],
    hull: u32,
    #[pool(owns)]
    turrets: Vec<TurretHandle>,
}

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Turret {
    range: f32,
    damage: u32,
}

const TURRETS: &str = "Turret.light = { range = 120, damage = 10 }
Turret.heavy = { extends = 'light', damage = 40 }
Ship.frigate = { hull = 300, turrets = ['heavy', 'light'] }
";

type Files = [PrefabFile<(Ship, Turret)>; 1];

fn parse(text: &str) -> Files {
    [toml::from_str(text).unwrap()]
}

fn load(files: &Files) -> Registry {
    let mut pools = Registry::new();
    pools.load_prefabs(files).unwrap();
    pools
}

/// Replaces one ship in each turn, from all over the fleet.
fn churner(
    name: &'static str,
    mut pools: Registry,
    spawn: impl Fn(&mut Registry, f32) -> ShipHandle + 'static,
) -> Contestant<'static, usize> {
    let mut ships: Vec<_> = (0..LIVE / 3).map(|_| spawn(&mut pools, 0.0)).collect();
    let mut replace = move |turn: usize| {
        let at = turn * 7919 % ships.len();
        pools.release(ships[at]);
        ships[at] = spawn(&mut pools, at as f32);
        let ship = &pools[ships[at]];
        u64::from(ship.hull + pools[ship.turrets[0]].damage)
    };
    (name, Box::new(move |&turns| (0..turns).map(&mut replace).sum()))
}

fn churners() -> Vec<Contestant<'static, usize>> {
    let pools = load(&parse(TURRETS));
    let frigate = pools.find_prefab::<Ship>("frigate").unwrap();
    let from_file = churner("pool-core", pools, move |pools, x| {
        pools.spawn_from(frigate, |it| it.position[0] = x)
    });

    let by_hand = churner("plain spawns by hand", Registry::new(), |pools, x| {
        let turrets =
            [40, 10].map(|damage| pools.spawn(|it| *it = Turret { range: 120.0, damage }));
        pools.spawn::<Ship>(|ship| {
            (ship.position[0], ship.hull) = (x, 300);
            ship.turrets.extend(turrets);
        })
    });

    let pools = load(&parse(&TURRETS.replace(", turrets = ['heavy', 'light']", "")));
    let hull = pools.find_prefab::<Ship>("frigate").unwrap();
    let guns = ["heavy", "light"].map(|name| pools.find_prefab::<Turret>(name).unwrap());
    let from_prefabs = churner("each prefab by hand", pools, move |pools, x| {
        let turrets = guns.map(|gun| pools.pool().spawn_from(gun, |_| {}));
        pools.pool().spawn_from(hull, |ship| {
            ship.position[0] = x;
            ship.turrets.extend(turrets);
        })
    });
    vec![from_file, by_hand, from_prefabs]
}

fn loader(name: &'static str, prefabs: usize, parses: bool) -> Contestant<'static, usize> {
    let variant = |id| format!("Ship.s{id} = {{ extends = 'frigate', hull = {id} }}\n");
    let text = TURRETS.to_owned() + &(0..prefabs).map(variant).collect::<String>();
    let files = parse(&text);
    let once = move |_| {
        let pools = if parses { load(&parse(&text)) } else { load(&files) };
        u64::from(pools.find_prefab::<Ship>("s7").is_some()) * prefabs as u64
    };
    (name, Box::new(move |&in_all| (0..in_all / prefabs).map(&once).sum()))
}

pub(crate) fn all(tables: &mut Tables, _: &[usize]) {
    tables.section("Prefabs from files");
    let goals = [(Against::Peer("plain spawns by hand"), [Some(0.7); 2])];
    tables.row(
        "A prefab with two children, and a release",
        None,
        &race(LIVE, || LIVE, churners()),
        &goals,
    );
    for (work, parses) in
        [("Loading one of 10,000 prefabs", false), ("That, and parsing its TOML", true)]
    {
        let loaders =
            vec![loader("10,000", LIVE, parses), loader("among 1,000", LIVE / 10, parses)];
        tables.row(
            work,
            None,
            &race(LIVE, || LIVE, loaders),
            &[(Against::Fastest, [Some(0.7); 2])],
        );
    }
}
