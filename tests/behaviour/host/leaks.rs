//! Tracing, and the leaks that it finds. The model holds origins through every other call.

use std::time::Duration;

use pool_core::{
    Handle, Pool, PoolConfig, Poolable, Prefab, PrefabFile, Registry, RegistryConfig, SpawnError,
    global,
};

use crate::support::{Item, item, secs};

#[derive(Poolable, Clone)]
#[pool(from_file, in_place)]
struct Ship {
    #[pool(owns)]
    turret: TurretHandle,
}

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Turret {
    range: u32,
}

const SHIPS: &str = "Turret.light = { range = 3 }\nShip.frigate = { turret = 'light' }";

fn ships() -> [PrefabFile<(Ship, Turret)>; 1] {
    [toml::from_str(SHIPS).unwrap()]
}

/// Asserts that each expression begins lives that are all traced to its own line.
macro_rules! assert_traced {
    ($pools:ident: $($spawn:expr;)*) => {$(
        $pools.release_all();
        let (_, line) = ($spawn, stringify!($spawn));
        let leaks = $pools.leaks(Duration::ZERO);
        assert!(!leaks.is_empty(), "{line}");
        for leak in leaks {
            let source = include_str!("leaks.rs").lines().nth(leak.site.line() as usize - 1);
            assert_eq!((leak.site.file(), source.unwrap().trim()), (file!(), &*format!("{line};")));
        }
    )*};
}

#[test]
fn every_way_to_begin_a_life_notes_the_callers_line() {
    let mut pools = Registry::with_tag(1);
    pools.trace(true);
    pools.load_prefabs(&ships()).unwrap();
    let frigate = pools.find_prefab::<Ship>("frigate").unwrap();
    let prefab = pools.pool().add_prefab(Prefab::new(item(1))).unwrap();
    let far = Handle::<Item>::from_bits(99 << 36 | 1 << 24).unwrap();
    pools.pool::<Item>().prewarm_to(20);
    assert_traced! { pools:
        pools.spawn::<Item>(|_| {});
        pools.try_spawn::<Item>(|_| {});
        pools.spawn_with_handle::<Item>(|_, _| {});
        pools.spawn_many::<Item>(12, |_, _| {});
        pools.spawn_many::<Item>(11, |_, _| {});
        pools.try_spawn_with::<Item, SpawnError>(|_| Ok(()));
        pools.insert_object(item(1));
        pools.try_insert_object(item(1));
        pools.pool().insert_at(far, item(1));
        pools.pool().extend([item(1), item(2)]);
        pools.pool().spawn_from(prefab, |_| {});
        pools.pool().try_spawn_from(prefab, |_| {});
        pools.spawn_from(frigate, |_| {});
        pools.try_spawn_from(frigate, |_| {});
    }

    pools.spawn::<Item>(|_| {});
    let mut born = Vec::new();
    pools.update::<Item>(|mut entry| {
        born.push((entry.try_spawn(|_, _| {}).unwrap(), line!()));
        born.push((entry.try_spawn_from(prefab, |_, _| {}).unwrap(), line!()));
    });
    for (handle, line) in born {
        assert_eq!(pools.pool().origin(handle).unwrap().site.line(), line);
    }
}

#[test]
fn leaks_are_the_old_objects_with_no_timer_by_pool_and_line() {
    let mut pools = Registry::new();
    let early = pools.spawn::<Item>(|_| {});
    pools.trace(true);
    let first = line!() + 2;
    for _ in 0..4 {
        let _ = (pools.spawn::<Item>(|_| {}), pools.spawn::<Item>(|_| {}));
        pools.spawn::<Turret>(|_| {});
        let timed = pools.spawn::<Item>(|_| {});
        pools.release_after(timed, secs(99));
        pools.tick(secs(1));
    }
    let leaks = pools.leaks(secs(2));
    let found: Vec<_> =
        leaks.iter().map(|it| (&*it.pool, it.site.line(), it.count, it.oldest)).collect();
    assert_eq!(found, [("Item", first, 6, secs(4)), ("Turret", first + 1, 3, secs(4))]);
    assert_eq!(
        leaks[1].to_string(),
        format!("{}:{}:15: 3 live `Turret` with no timer, the oldest for 4.0s", file!(), first + 1)
    );
    assert_eq!((pools.pool().origin(early), pools.leaks(secs(5))), (None, vec![]));

    pools.trace(false);
    pools.spawn::<Ship>(|_| {});
    assert_eq!(pools.leaks(Duration::ZERO), []);
}

#[test]
fn a_pool_that_is_inserted_or_replaced_traces_too() {
    let mut pools = Registry::new();
    pools.trace(true);
    for _ in 0..2 {
        pools.insert(Pool::<Item>::new());
        pools.spawn::<Item>(|_| {});
        assert_eq!(pools.leaks(Duration::ZERO).len(), 1);
    }
}

#[test]
fn a_rollback_keeps_the_origins_of_the_lives_that_go_on() {
    let mut pool = Pool::<Item>::new();
    pool.trace(true);
    let [stays, returns] = [(); 2].map(|()| pool.spawn(|_| {}));
    pool.tick(secs(2));
    let saved = pool.snapshot();
    pool.release(returns);
    pool.tick(secs(5));
    pool.restore(&saved).unwrap();
    assert_eq!([stays, returns].map(|it| pool.origin(it).map(|it| it.age)), [Some(secs(2)), None]);
}

#[test]
fn it_changes_no_save_and_once_warm_does_not_allocate() {
    let [plain, traced] = [false, true].map(|is_on| {
        let mut pools = Registry::with_tag(1);
        pools.register::<Item>();
        pools.trace(is_on);
        pools
            .configure(&RegistryConfig::new().pool("Item", PoolConfig::new().prewarm(40)))
            .unwrap();
        pools.prewarm();
        let counted = allocation_counter::measure(|| {
            for _ in 0..3 {
                pools.spawn_many::<Item>(20, |index, it| it.value = index as u32);
                pools.retain::<Item>(|_, it| it.value % 3 == 0);
            }
        });
        (counted.count_total, serde_json::to_string(&pools.snapshot::<Item>().unwrap()).unwrap())
    });
    assert_eq!((&traced, traced.0), (&plain, 0));
}

#[test]
fn the_singleton_traces_its_later_pools_until_its_isolation_ends() {
    for is_on in [true, false] {
        let _isolated = global::isolate();
        if is_on {
            global::trace(true);
        }
        global::load_prefabs(&ships()).unwrap();
        let frigate = Ship::pool().find_prefab("frigate").unwrap();
        let (_, line) = (global::spawn_from(frigate, |_| {}), line!());
        let lines: Vec<_> = global::leaks(Duration::ZERO).iter().map(|it| it.site.line()).collect();
        assert_eq!(lines, if is_on { vec![line; 2] } else { vec![] });
    }
}
