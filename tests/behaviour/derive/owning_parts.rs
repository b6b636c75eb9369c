//! A part's children go with their owner, with no mark on the field that holds the part.

use std::collections::{BTreeMap, HashMap, VecDeque};

use indexmap::IndexMap;
use pool_core::{ConfigError, Fresh, Pool, Poolable, Prefab, PrefabFile, Registry, Reset};
use smallvec::SmallVec;

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Turret {}

#[derive(Reset, Clone)]
#[pool(from_file)]
struct Mount {
    angle: f32,
    #[pool(owns)]
    turret: TurretHandle,
}

#[derive(Reset, Clone)]
#[pool(from_file)]
struct Wing {
    mounts: Vec<Mount>,
}

/// Spawns an owner of as many mounts as `build` takes, and checks that each turret goes with it,
/// once.
#[track_caller]
fn check<T: Poolable + Fresh + Send + Sync>(build: impl Fn(&mut dyn FnMut() -> Mount) -> T) {
    let mut pools = Registry::new();
    let bystander = pools.spawn::<Turret>(|_| {});
    let owner = build(&mut || Mount { angle: 0.0, turret: pools.spawn(|_| {}) });
    let (owner, turrets) = (pools.insert_object(owner), pools.count::<Turret>() - 1);
    assert!(turrets > 0);

    pools.pool::<T>().release(owner);
    let mut orphans = Vec::new();
    assert_eq!(pools.pool::<T>().drain_orphans(|orphan| orphans.push(orphan)), turrets);
    assert!(orphans.into_iter().all(|orphan| pools.release_any(orphan)));
    assert!(pools.contains(bystander));
}

/// A test for each type of field: its name, the type, and a value made of calls of `mount`.
macro_rules! holders {
    (|$mount:ident| $($name:ident: $(#[$mark:meta])? $type:ty = $value:expr;)*) => {$(
        #[test]
        fn $name() {
            #[derive(Poolable)]
            struct Ship($(#[$mark])? $type);

            check(|$mount| Ship($value));
        }
    )*};
}

type Mounts = Vec<Mount>;
type FewMounts = SmallVec<[Mount; 2]>;

#[derive(Reset)]
enum Slot {
    #[reset]
    Empty,
    Armed(Mount),
}

/// These two contain each other.
#[derive(Reset)]
struct Branch(Vec<Fork>);
#[derive(Reset)]
struct Fork(Option<Box<Branch>>, Option<Mount>);

holders! { |mount|
    directly: Mount = mount();
    in_an_option: Option<Mount> = Some(mount());
    in_a_box: Box<Mount> = Box::new(mount());
    in_an_array: [Mount; 2] = [mount(), mount()];
    in_a_vec: Vec<Mount> = vec![mount(), mount()];
    in_several_of_those: Vec<Option<Box<[Mount; 1]>>> = vec![None, Some(Box::new([mount()]))];
    in_a_deque: VecDeque<Mount> = [mount()].into();
    in_maps: (BTreeMap<u8, Mount>, HashMap<u8, Mount>) = ([(1, mount())].into(), [(1, mount())].into());
    in_a_tuple_beside_a_number: Vec<(f32, Mount, Mount)> = vec![(1.0, mount(), mount())];
    behind_an_alias: Mounts = vec![mount()];
    in_another_crates_list: FewMounts = [mount(), mount()].into();
    in_another_crates_map: IndexMap<u8, Mount> = [(1, mount())].into();
    in_a_part_of_a_part: [Wing; 1] = [Wing { mounts: vec![mount()] }];
    in_a_later_variant: Slot = Slot::Armed(mount());
    in_types_that_contain_each_other: Branch =
        Branch(vec![Fork(Some(Box::new(Branch(vec![Fork(None, Some(mount()))]))), None)]);
    in_a_field_with_a_reset_of_its_own: #[reset(clear)] Vec<Mount> = vec![mount()];
    in_a_kept_field: #[reset(keep)] Mount = mount();
    in_a_field_that_is_marked_anyway: #[pool(owns)] Vec<Mount> = vec![mount()];
}

#[test]
fn in_a_generic_owner_and_in_place() {
    #[derive(Poolable)]
    #[pool(in_place)]
    struct Holder<P>(P, Option<Mount>);
    #[derive(Reset)]
    struct Tagged<T>(T, Mount);
    #[derive(Poolable)]
    struct Ship<T: Reset + Fresh>(Vec<Tagged<T>>);

    check(|mount| Holder(mount(), Some(mount())));
    check(|mount| Holder(Wing { mounts: vec![mount()] }, None));
    check(|mount| Ship(vec![Tagged(1u8, mount())]));
}

#[test]
fn in_containers_of_a_type_parameter() {
    #[derive(Poolable)]
    struct Boxed<P>(Box<P>, [P; 2]);
    #[derive(Poolable)]
    struct Listed<P: Fresh>(Vec<P>, Option<Box<P>>, #[reset(clear)] SmallVec<[P; 1]>);
    #[derive(Reset)]
    struct Branches<P: Fresh>(Vec<P>);
    #[derive(Poolable)]
    struct Tree(Option<Mount>, Branches<Tree>);

    check(|mount| Boxed(Box::new(mount()), [mount(), mount()]));
    check(|mount| Listed(vec![mount()], Some(Box::new(mount())), [mount()].into()));
    check(|mount| Tree(None, Branches(vec![Tree(Some(mount()), Branches(Vec::new()))])));
}

#[test]
fn an_unmarked_handle_is_no_child() {
    #[derive(Reset)]
    struct Sight(TurretHandle, Vec<TurretHandle>);
    #[derive(Poolable)]
    struct Scout(Sight, Vec<Sight>, SmallVec<[TurretHandle; 2]>);

    let mut pools = Registry::new();
    let turret = pools.spawn::<Turret>(|_| {});
    let sight = || Sight(turret, vec![turret]);
    let scout = pools.insert_object(Scout(sight(), vec![sight()], [turret; 2].into()));
    pools.release(scout);
    assert!(pools.contains(turret));
}

#[derive(Poolable, Clone)]
#[pool(from_file)]
struct Bomber {
    wing: Wing,
    tail: Option<Mount>,
}

#[test]
fn a_file_can_name_the_children_of_an_unmarked_part() {
    let text = r#"
        Turret.light = {}
        Bomber.heavy = { wing.mounts = [{ turret = "light" }], tail = { turret = "light" } }
    "#;
    let mut pools = Registry::new();
    pools.load_prefabs(&[toml::from_str::<PrefabFile<(Bomber, Turret)>>(text).unwrap()]).unwrap();
    let bomber = pools.spawn_from::<Bomber>(pools.find_prefab("heavy").unwrap(), |_| {});
    let Bomber { wing, tail } = &pools[bomber];
    assert!(wing.mounts.iter().chain(tail).all(|mount| pools.contains(mount.turret)));
    assert_eq!(pools.count::<Turret>(), 2);
    pools.release(bomber);
    assert_eq!(pools.count::<Turret>(), 0);
}

#[test]
fn a_template_in_code_gives_its_parts_values_and_may_list_no_children() {
    let bomber = |turret| Bomber { wing: Wing::fresh(), tail: Some(Mount { angle: 0.5, turret }) };
    let (mut pool, turret) = (Pool::new(), Pool::<Turret>::new().spawn(|_| {}));
    let refused = pool.add_prefab(Prefab::new(bomber(turret)));
    assert_eq!(refused, Err(ConfigError::TemplateListsChildren));

    let prefab = pool.add_prefab(Prefab::new(bomber(TurretHandle::dangling()))).unwrap();
    let refused = pool.replace_prefab(prefab, Prefab::new(bomber(turret)));
    assert_eq!(refused, Err(ConfigError::TemplateListsChildren));
    pool.spawn_from(prefab, |it| assert_eq!(it.tail.as_ref().unwrap().angle, 0.5));
}
