//! A report names each unmarked field that loses its memory.

use std::sync::{Arc, Mutex};

use glam::Vec3;
use pool_core::{Pool, Poolable, Registry, Reset};
use smallvec::SmallVec;

use crate::support::assert_says;

#[derive(Default)]
struct Brain(Vec<u8>);

fn rebuilt(pools: &Registry) -> Vec<(&'static str, &'static str)> {
    let short = |name: &'static str| name.rsplit("::").next().unwrap();
    pools.report().rebuilt_fields().iter().map(|it| (short(it.type_name), it.field)).collect()
}

#[test]
fn each_is_listed_once_by_type_and_field_with_the_fix() {
    #[derive(Reset)]
    struct Head {
        brain: Brain,
    }
    #[derive(Poolable)]
    struct Hydra {
        heads: [Head; 3],
        spare: Box<Head>,
        brains: [Brain; 40],
        pair: (Vec3, Vec<u8>),
        shared: Arc<Brain>,
    }
    #[derive(Poolable)]
    struct Ogre(Head, Brain);
    #[derive(Poolable)]
    #[pool(factory)]
    struct Golem(Brain);

    let mut pools = Registry::new();
    pools.register::<Hydra>();
    pools.register::<Ogre>();
    pools.insert(Pool::<Golem>::without_factory().build().unwrap());
    let in_hydra = [("Head", "brain"), ("Hydra", "brains"), ("Hydra", "pair"), ("Hydra", "shared")];
    assert_eq!(rebuilt(&pools), [&in_hydra[..], &[("Ogre", "1"), ("Golem", "0")]].concat());
    assert_says(
        pools.report(),
        &["`Head.brain` is rebuilt", "derive `Reset`", "`#[reset(default)]`"],
    );
}

#[test]
fn a_field_that_keeps_its_memory_has_none_or_is_marked_is_not_listed() {
    #[derive(Reset)]
    struct Head(Brain);
    #[derive(Poolable)]
    struct Fine {
        at: Vec3,
        trail: [Vec3; 64],
        path: SmallVec<[u8; 2]>,
        inbox: Mutex<Vec<u8>>,
        name: Arc<String>,
        aim: Arc<Vec3>,
        #[reset(default)]
        meant: Brain,
        #[reset(keep)]
        kept: Head,
        #[reset(with = |brain: &mut Brain| brain.0.clear())]
        by_hand: Brain,
    }

    let mut pools = Registry::new();
    pools.register::<Fine>();
    assert_eq!(rebuilt(&pools), []);
}
