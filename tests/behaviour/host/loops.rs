//! Loops over a host, and trait objects. The world model covers what a loop may do to the pools.

use std::fmt::Debug;
use std::rc::Rc;

use allocation_counter::measure;
use combat::Damageable;
use pool_core::{AnyHandle, Handle, LocalRegistry, Poolable, Registry, Reset};

use crate::support::{Item, catch};

mod combat {
    pub(super) trait Damageable<Points = u32> {
        fn damage(&mut self, points: Points) -> Points;
    }
}

#[derive(Poolable, Debug)]
#[pool(implements(Debug, combat::Damageable))]
struct Wall(u32);

#[derive(Poolable, Debug)]
#[pool(in_place, implements(Damageable))]
struct Crate(u32);

#[derive(Poolable, Debug)]
#[pool(name = "Anything", implements(Debug, Damageable<T>))]
struct Generic<T, const N: usize = 1>(Vec<T>);

macro_rules! damageable {
    ($($type:ty),*) => {$(
        impl Damageable for $type {
            fn damage(&mut self, points: u32) -> u32 {
                self.0 += points;
                self.0
            }
        }
    )*};
}

damageable!(Wall, Crate);

impl<T: Clone, const N: usize> Damageable<T> for Generic<T, N> {
    fn damage(&mut self, points: T) -> T {
        self.0.push(points.clone());
        points
    }
}

fn targets(pools: &mut Registry) -> [AnyHandle; 4] {
    [
        pools.spawn::<Wall>(|it| it.0 = 10).into(),
        pools.spawn::<Item>(|_| {}).into(),
        pools.spawn::<Crate>(|it| it.0 = 20).into(),
        pools.spawn::<Generic<u32>>(|it| it.0.reserve(9)).into(),
    ]
}

#[test]
fn a_handle_of_any_type_reaches_its_object_if_that_lives_and_lists_the_trait() {
    let mut pools = Registry::new();
    let targets = targets(&mut pools);
    let hit =
        |pools: &mut Registry, target| Some(pools.get_dyn_mut::<dyn Damageable>(target)?.damage(1));
    assert_eq!(targets.map(|it| hit(&mut pools, it)), [Some(11), None, Some(21), Some(1)]);
    let shown = targets.map(|it| format!("{:?}", pools.get_dyn::<dyn Debug>(it)));
    assert_eq!(shown, ["Some(Wall(11))", "None", "None", "Some(Generic([1]))"]);

    let loaded = serde_json::from_value(serde_json::to_value(targets[2]).unwrap()).unwrap();
    assert_eq!([loaded, AnyHandle::default()].map(|it| hit(&mut pools, it)), [Some(22), None]);
    pools.release_any(targets[0]);
    pools.spawn::<Wall>(|_| {});
    pools.remove::<Crate>();
    assert_eq!(targets.map(|it| hit(&mut pools, it)), [None, None, None, Some(1)]);
}

#[test]
fn a_trait_is_iterated_pool_by_pool_in_the_order_of_their_names() {
    let mut pools = Registry::new();
    let [wall, _, first_crate, generic] = targets(&mut pools);
    let later_crate = pools.spawn::<Crate>(|_| {}).into();
    let mut seen = Vec::new();
    pools.for_each_dyn_mut::<dyn Damageable>(|handle, it| seen.push((handle, it.damage(2))));
    assert_eq!(seen, [(generic, 2), (first_crate, 22), (later_crate, 2), (wall, 12)]);

    let mut local = LocalRegistry::new();
    local.spawn::<Generic<Rc<u8>, 2>>(|it| it.0.push(Rc::new(7)));
    let mut shown = String::new();
    local.for_each_dyn::<dyn Debug>(|_, it| shown += &format!("{it:?}"));
    assert_eq!(shown, "Generic([7])");
}

#[test]
fn warm_loops_allocate_nothing_even_after_a_panic() {
    let mut pools = Registry::new();
    let [wall, ..] = targets(&mut pools);
    assert!(catch(|| pools.for_each_dyn_mut::<dyn Damageable>(|_, _| panic!())).is_err());
    assert!(catch(|| pools.for_each_handle::<Wall>(|_, _| panic!())).is_err());
    let mut frame = || {
        pools.for_each_handle::<Crate>(|outer, pools| {
            pools.spawn::<Crate>(|_| {});
            pools.for_each_handle::<Crate>(|_, pools| {
                _ = pools.get_dyn_mut::<dyn Damageable>(wall).unwrap().damage(1)
            });
            pools.release(outer);
        });
        pools.for_each_dyn::<dyn Debug>(|_, _| {});
        pools.retain::<Wall>(|_, _| true);
        pools.update::<Crate>(|_| {});
    };
    (0..2).for_each(|_| frame());
    assert_eq!(measure(|| (0..9).for_each(|_| frame())).count_total, 0);
    assert_eq!(pools[wall.downcast::<Wall>().unwrap()].0, 10 + 11 * 2);
}

#[test]
fn a_loop_skips_what_went_with_its_pool_or_its_registry() {
    let endings: [fn(&mut Registry); 3] = [
        |pools| _ = pools.remove::<Wall>(),
        |pools| *pools = Registry::new(),
        |pools| {
            pools.release_all();
            pools.spawn::<Item>(|_| {});
            _ = catch(|| pools.for_each_handle::<Item>(|_, _| panic!()));
        },
    ];
    for end in endings {
        let (mut pools, mut visits) = (Registry::new(), 0);
        pools.spawn_many::<Wall>(3, |_, _| {});
        pools.for_each_handle::<Wall>(|_, pools| {
            visits += 1;
            end(pools);
        });
        assert_eq!((visits, pools.count::<Wall>()), (1, 0));
    }
}

#[test]
fn a_part_owns_its_children_at_any_depth() {
    #[derive(Reset)]
    struct Mount<T> {
        #[pool(owns)]
        turret: Handle<T>,
        target: Handle<T>,
    }
    #[derive(Reset)]
    enum Wing {
        #[reset]
        Folded,
        Spread(#[pool(owns)] Vec<Mount<Wall>>),
    }
    #[derive(Poolable)]
    struct Ship(#[pool(owns)] Option<Wing>);

    let mut pools = Registry::new();
    let [turret, target] = [(); 2].map(|()| pools.spawn::<Wall>(|_| {}));
    pools.spawn::<Ship>(|ship| ship.0 = Some(Wing::Spread(vec![Mount { turret, target }])));
    pools.retain::<Ship>(|_, _| false);
    assert_eq!([turret, target].map(|it| pools.contains(it)), [false, true]);
}

#[test]
fn the_list_behind_a_loop_is_freed_when_its_pool_is_trimmed() {
    let mut pools = Registry::new();
    pools.register::<Item>();
    let kept = allocation_counter::measure(|| {
        pools.spawn_many::<Item>(10_000, |_, _| {});
        pools.for_each_handle::<Item>(|item, pools| _ = pools.release(item));
        pools.trim();
        pools.pool::<Item>().shrink_slots();
    });
    assert_eq!(kept.bytes_current, 0);
}
