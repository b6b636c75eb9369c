//! Children, beyond what the model covers.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::thread;

use pool_core::{
    AnyHandle, Cause, Handle, Owns, Pool, Poolable, Prefab, Registry, SpawnError, global,
};
use smallvec::SmallVec;

use crate::support::{Item, assert_panics, assert_says, item, secs, without_hanging};

#[derive(Poolable)]
#[pool(watched)]
struct Turret(u32);

#[derive(Poolable, Clone)]
#[pool(prefab)]
struct Ship {
    #[pool(owns)]
    turrets: Vec<TurretHandle>,
    target: TurretHandle,
}

/// The orphans of an object that `init` sets up, as the slots of their handles.
fn orphans_of<T: Poolable + pool_core::Fresh>(init: impl FnOnce(&mut T)) -> Vec<u32> {
    let (mut pool, mut slots) = (Pool::<T>::new(), Vec::new());
    pool.spawn(init);
    pool.release_all();
    let count =
        pool.drain_orphans(|orphan| slots.push(orphan.downcast::<Turret>().unwrap().slot()));
    assert_eq!((count, pool.drain_orphans(|_| {})), (slots.len(), 0));
    slots
}

fn turret(slot: u64) -> TurretHandle {
    Handle::from_bits(1 << 36 | slot).unwrap()
}

#[test]
fn every_kind_of_holder_gives_up_its_children_in_a_fixed_order() {
    #[derive(Default)]
    struct Mount(TurretHandle);
    impl Owns for Mount {
        fn for_each_child(&self, visit: &mut dyn FnMut(AnyHandle)) {
            visit(self.0.into());
        }
    }
    type Lists = (VecDeque<TurretHandle>, LinkedList<TurretHandle>, BinaryHeap<TurretHandle>);
    #[derive(Poolable)]
    struct Carrier {
        #[pool(owns)]
        one: TurretHandle,
        #[pool(owns)]
        unset: (TurretHandle, AnyHandle, Option<TurretHandle>),
        #[pool(owns)]
        #[reset(shrink_to = 4)]
        nested: Vec<Option<(AnyHandle, Box<[TurretHandle; 2]>)>>,
        #[pool(owns)]
        lists: Lists,
        #[pool(owns)]
        sorted: (BTreeSet<TurretHandle>, BTreeMap<u8, Mount>),
        #[pool(owns)]
        hashed: (HashSet<TurretHandle>, HashMap<u64, TurretHandle>),
        #[reset(clear)]
        #[pool(owns)]
        foreign: SmallVec<[TurretHandle; 2]>,
        not_owned: TurretHandle,
    }

    let slots = orphans_of::<Carrier>(|it| {
        (it.one, it.not_owned) = (turret(0), turret(99));
        it.nested = vec![None, Some((turret(1).into(), Box::new([turret(2), turret(3)])))];
        it.lists = ([turret(4)].into(), [turret(5)].into(), [turret(6)].into());
        it.sorted = ([turret(8), turret(7)].into(), [(0, Mount(turret(9)))].into());
        it.hashed = ((10..20).map(turret).collect(), (20..30).map(|n| (n, turret(n))).collect());
        it.foreign.extend((30..33).map(turret));
    });
    assert!(slots.into_iter().eq(0..33));
}

#[test]
fn enums_and_generic_types_own_too() {
    #[derive(Poolable)]
    enum Boss {
        #[reset]
        Asleep(#[pool(owns)] TurretHandle),
        Awake {
            _aim: TurretHandle,
            #[pool(owns)]
            guns: [TurretHandle; 2],
        },
        #[expect(dead_code)]
        Gone,
    }
    #[derive(Poolable)]
    struct Holder<T, C>(
        #[pool(owns)] Handle<T>,
        #[pool(owns)] C,
        #[pool(owns)] Option<Handle<Self>>,
        #[pool(owns)] Option<Handle<Holder<T, C>>>,
        #[pool(owns)] Option<HolderHandle<T, C>>,
    );

    assert_eq!(orphans_of(|it| *it = Boss::Asleep(turret(1))), [1]);
    assert_eq!(
        orphans_of(|it| *it = Boss::Awake { _aim: turret(1), guns: [2, 3].map(turret) }),
        [2, 3]
    );
    assert_eq!(orphans_of(|it| *it = Holder(turret(1), vec![turret(2)], None, None, None)), [1, 2]);
}

#[test]
fn a_hook_can_spare_a_child() {
    #[derive(Poolable)]
    #[pool(on_release = |it| _ = it.0.pop())]
    struct Generous(#[pool(owns)] Vec<TurretHandle>);

    assert_eq!(orphans_of::<Generous>(|it| it.0.extend([1, 2].map(turret))), [1]);
}

#[test]
fn a_template_may_refer_to_an_object_but_not_list_it_as_a_child() {
    let mut ships = Pool::<Ship>::new();
    let refused =
        ships.add_prefab(Prefab::new(Ship { turrets: vec![turret(1)], target: turret(2) }));
    assert_says(refused.unwrap_err(), &["lists children", "spawn the children in the initialiser"]);

    let template = Ship { turrets: Vec::new(), target: turret(2) };
    let prefab = ships.add_prefab(Prefab::new(template)).unwrap();
    for _life in 0..2 {
        ships.spawn_from(prefab, |ship| {
            assert_eq!((ship.turrets.len(), ship.target), (0, turret(2)));
            ship.turrets.push(turret(1));
        });
        ships.release_all();
    }
    assert_eq!(ships.drain_orphans(|_| {}), 2);
}

#[test]
fn the_order_of_first_use_decides_nothing() {
    #[derive(Poolable)]
    #[pool(lifetime = 1)]
    struct Alpha(#[pool(owns)] TurretHandle);
    #[derive(Poolable)]
    #[pool(lifetime = 1, name = "Aardvark")]
    struct Omega(#[pool(owns)] TurretHandle);

    let orders: [fn(&mut Registry); 2] = [
        |pools| _ = pools.pools::<(Alpha, Turret, Omega)>(),
        |pools| _ = pools.pools::<(Omega, Turret, Alpha)>(),
    ];
    for register in orders {
        let mut pools = Registry::new();
        register(&mut pools);
        let [first, second] = [1, 2].map(|id| pools.spawn::<Turret>(|it| it.0 = id));
        pools.spawn::<Alpha>(|it| it.0 = first);
        pools.spawn::<Omega>(|it| it.0 = second);
        assert_eq!(pools.tick(secs(1)), 4);

        let mut order = Vec::new();
        pools.drain_released::<Turret>(|turret, _| order.push(turret.0));
        assert_eq!(order, [2, 1], "owners go by the names of their pools");
    }
}

#[test]
fn a_pool_brings_its_orphans_into_a_registry() {
    let (mut pools, mut ships) = (Registry::new(), Pool::<Ship>::new());
    let turret = pools.spawn::<Turret>(|_| {});
    ships.spawn(|ship| ship.turrets.push(turret));
    ships.release_all();
    pools.insert(ships);
    assert!(!pools.release(Handle::<Item>::default()) && !pools.contains(turret));
}

#[test]
fn a_chain_of_a_million_owners_is_released_on_a_small_stack() {
    #[derive(Poolable)]
    struct Link(#[pool(owns)] LinkHandle);

    let release_chain = || {
        let mut pools = Registry::new();
        let links = pools.pool::<Link>();
        let head = (0..1_000_000).fold(Handle::default(), |next, _| links.spawn(|it| it.0 = next));
        pools.release(head);
        pools.iter::<Link>().len()
    };
    let small = thread::Builder::new().stack_size(64 << 10);
    assert_eq!(small.spawn(release_chain).unwrap().join().unwrap(), 0);
}

#[test]
fn in_the_singleton_an_orphan_of_a_held_pool_waits() {
    without_hanging(|| {
        let _pools = global::isolate();
        let mut turrets = Turret::pool();
        let turret = turrets.spawn(|_| {});
        let ship = Ship::pool().spawn(|ship| ship.turrets.push(turret));
        assert!(global::release(ship) && turrets.contains(turret));
        assert_panics(&["`Turret`", "held"], || global::settle());
        assert_panics(&["`Turret`", "held"], || global::release(turret));
        drop(turrets);

        let held = Ship::pool();
        assert_eq!(global::tick_except::<(Ship,)>(secs(1)), 0);
        drop(held);
        assert_eq!(global::settle(), 1);

        let turret = Turret::pool().spawn(|_| {});
        let ship = Ship::pool().spawn(|ship| ship.turrets.push(turret));
        let _unrelated = Item::pool();
        assert!(global::release(ship) && !Turret::pool().contains(turret));
    });
}

#[test]
fn an_untyped_handle_knows_its_type_even_after_a_save() {
    let mut pools = Registry::with_tag(1);
    let (ship, turret) = (pools.spawn::<Ship>(|_| {}), pools.spawn::<Turret>(|_| {}));
    assert_eq!(ship.to_bits(), turret.to_bits());

    let any = AnyHandle::from(ship);
    let saved = serde_json::to_string(&any).unwrap();
    assert_eq!(saved, r#""109010096179135:68736253952""#);
    let loaded: AnyHandle = serde_json::from_str(&saved).unwrap();
    for handle in [any, loaded] {
        assert_eq!((handle.downcast(), handle.downcast::<Turret>()), (Some(ship), None));
        assert!(handle == any && loaded == handle && handle != turret.into());
        assert!(handle != AnyHandle::default() && pools.contains_any(handle));
    }
    assert_eq!(HashSet::from([any, loaded, turret.into()]).len(), 2);
    let sorted = |handles: [AnyHandle; 3]| Vec::from_iter(BTreeSet::from(handles));
    assert_eq!(
        sorted([any, turret.into(), loaded]),
        sorted([turret.into(), loaded, turret.into()])
    );
    let error = serde_json::from_str::<AnyHandle>(r#""68736253952""#).unwrap_err();
    assert!(error.to_string().contains("POOL:BITS"), "{error}");
    assert_eq!(format!("{any:?}"), "AnyHandle<Ship>(slot 0, generation 1, tag 1)");
    assert_eq!(format!("{loaded:?}"), "AnyHandle<#6324e40f47bf>(slot 0, generation 1, tag 1)");
    assert_eq!(format!("{:?}", AnyHandle::default()), "AnyHandle(dangling)");
    assert!(pools.release_any(loaded) && pools.contains(turret) && !pools.contains(ship));
    assert!(!pools.release_any(AnyHandle::default()));
}

#[test]
fn a_loaded_child_is_not_taken_for_a_transient_namesake() {
    #[derive(Poolable)]
    #[pool(transient, name = "Turret")]
    struct Decoy;

    let mut pools = Registry::with_tag(1);
    let (decoy, turret) = (pools.spawn::<Decoy>(|_| {}), pools.spawn::<Turret>(|_| {}));
    let [decoy, turret] = [AnyHandle::from(decoy), turret.into()]
        .map(|it| serde_json::from_str(&serde_json::to_string(&it).unwrap()).unwrap());
    assert!(pools.release_any(turret) && pools.contains_any(decoy));
    assert_eq!((pools.iter::<Decoy>().len(), pools.iter::<Turret>().len()), (1, 0));
}

#[test]
fn untyped_handles_of_namesakes_are_different_keys() {
    #[derive(Poolable)]
    #[pool(name = "Turret")]
    struct Namesake;

    let namesake = Handle::<Namesake>::from_bits(turret(0).to_bits()).unwrap();
    let keys = [AnyHandle::from(turret(0)), turret(1).into(), namesake.into()];
    assert_eq!(HashSet::from(keys).len(), 3);
    assert!(keys[0].cmp(&keys[1]).is_lt() && keys[0].cmp(&keys[2]).is_ne());
    let hasher = RandomState::new();
    assert_ne!(hasher.hash_one(keys[0]), hasher.hash_one(keys[1]));
}

#[test]
fn evictions_and_ordered_releases_take_the_children_but_a_detaching_drain_does_not() {
    #[derive(Poolable)]
    #[pool(watched, max_live = 2, when_full = recycle_oldest)]
    struct Carrier(#[pool(owns)] pool_core::Handle<Item>);

    type Way = fn(&mut Pool<Carrier>);
    let ways: [(Way, &[Cause]); 5] = [
        (|pool| _ = pool.insert(Carrier(Default::default())), &[Cause::Evicted]),
        (|pool| _ = pool.try_spawn_with(|_| Ok::<_, SpawnError>(())), &[Cause::Evicted]),
        (|pool| pool.retain_ordered(|_, _| false), &[Cause::Released; 2]),
        (
            |pool| {
                let last = pool.handles()[1];
                pool.update(|mut entry| assert!(entry.release_sibling(last)));
            },
            &[Cause::Released],
        ),
        (|pool| assert_eq!(pool.drain().len(), 2), &[]),
    ];
    for (leave, causes) in ways {
        let mut pools = Registry::new();
        for value in 0..2 {
            let cargo = pools.insert_object(item(value));
            pools.try_insert_object(Carrier(cargo)).unwrap();
        }
        leave(pools.pool());
        assert_eq!(pools.settle(), causes.len());
        let mut seen = Vec::new();
        pools.drain_released::<Carrier>(|it, _| seen.push(it.cause()));
        assert_eq!(seen, causes);
    }
}
