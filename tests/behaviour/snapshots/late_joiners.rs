//! A snapshot settles the tag of every pool in its set, even one that does not exist yet.

use pool_core::{HandleError, Pool, Poolable, Registry, RegistrySnapshot, global};
use serde::{Deserialize, Serialize};

use crate::saves::formats::through_every_format;

#[derive(Poolable, Clone, Serialize, Deserialize)]
struct Ship(u8);

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(in_place)]
struct Shot(u8);

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(factory)]
struct Mine(u8);

type World = (Ship, Shot, Mine);

fn fire(pools: &mut Registry) -> (ShotHandle, MineHandle, u64) {
    pools.insert(Pool::with_factory(|| Mine(0)).build().unwrap());
    (pools.spawn(|_| {}), pools.spawn(|_| {}), pools.snapshot::<World>().unwrap().checksum())
}

#[test]
fn a_joiner_gives_out_the_hosts_handles_in_a_pool_that_the_host_had_not_used() {
    let mut host = Registry::new();
    host.spawn::<Ship>(|_| {});
    let saved = host.snapshot::<World>().unwrap();
    let fired = fire(&mut host);
    for (index, loaded) in through_every_format(&saved).into_iter().enumerate() {
        let mut joiner = Registry::new();
        if index % 2 == 0 {
            joiner.spawn::<Shot>(|_| {});
        }
        joiner.restore(&loaded).unwrap();
        assert_eq!(fire(&mut joiner), fired);
    }
}

#[test]
fn so_does_one_whose_host_has_a_fixed_tag_or_is_the_singleton() {
    let (mut host, mut joiner) = (Registry::with_tag(9), Registry::new());
    joiner.restore(&host.snapshot::<World>().unwrap()).unwrap();
    assert_eq!(joiner.spawn::<Shot>(|_| {}), host.spawn(|_| {}));

    let _pools = global::isolate();
    let saved: RegistrySnapshot<World> = global::snapshot().unwrap();
    let fired = Shot::pool().spawn(|_| {});
    let _others = global::isolate();
    global::restore(&saved).unwrap();
    assert_eq!(Shot::pool().spawn(|_| {}), fired);
}

#[test]
fn a_pool_that_fixes_its_tag_keeps_it_and_a_replaced_pool_refuses_the_old_handles() {
    let mut pools = Registry::new();
    let before = pools.snapshot::<World>().unwrap();
    pools.insert(Pool::<Ship>::builder().tag(3).build().unwrap());
    let ship = pools.spawn::<Ship>(|_| {});
    pools.restore(&before).unwrap();
    assert_eq!(pools.spawn(|_| {}), ship);

    let shot = pools.spawn::<Shot>(|_| {});
    pools.remove::<Shot>();
    pools.spawn::<Shot>(|_| {});
    assert_eq!(pools.pool().check(shot), Err(HandleError::Foreign));
}
