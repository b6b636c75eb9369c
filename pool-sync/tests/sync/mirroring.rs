//! What applying a packet does to the client's pools, beside giving them the server's objects.

use std::time::Duration;

use allocation_counter::measure;
use pool_core::{Handle, Host, LocalRegistry, Pool, Poolable, Prefab, Registry};
use serde::{Deserialize, Serialize};

use crate::support::{Dot, Link, contents, dots};

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(prefab, rollback, lifetime = 1.0, on_spawn = |it: &mut Self| it.spawns += 1)]
struct Tank {
    spawns: u32,
    trail: Vec<u32>,
    #[serde(skip)]
    #[pool(handle)]
    own: Handle<Self>,
    #[serde(skip)]
    #[reset(keep)]
    #[pool(transient)]
    sprite: u32,
}

#[test]
fn a_mirrored_object_runs_no_hook_has_no_timer_and_keeps_its_transient_field() {
    let (mut link, mut pools) = (Link::<Tank>::new(), Registry::new());
    let [first, second] = [(); 2].map(|()| pools.spawn::<Tank>(|tank| tank.sprite = 1));
    let bystander = link.mirror.spawn::<Dot>(|_| {});
    link.tick(&pools);
    link.mirror[second].sprite = 77;
    link.mirror.tick(Duration::from_secs(5));

    pools.release(first);
    pools[second].trail.push(4);
    link.tick(&pools);
    let Tank { spawns, trail, own, sprite } = &link.mirror[second];
    assert_eq!((*spawns, &trail[..], *own, *sprite), (1, &[4][..], second, 77));
    assert_eq!(link.mirror.pool().time_left(second), None);
    assert!(link.mirror.contains(bystander) && !link.mirror.contains(first));
}

#[test]
fn an_object_of_a_prefab_needs_no_prefab_on_the_client() {
    let (mut link, mut pools) = (Link::<Tank>::new(), Registry::new());
    let template = Tank { spawns: 5, trail: vec![1], own: Handle::dangling(), sprite: 0 };
    let heavy = pools.pool().add_prefab(Prefab::new(template).named("heavy")).unwrap();
    pools.spawn_from(heavy, |_| {});
    link.tick(&pools);
    assert_eq!(contents::<Tank>(&link.mirror), contents::<Tank>(&pools));
}

#[test]
fn any_host_can_be_either_end_and_the_layouts_need_not_match() {
    #[derive(Poolable, Clone, Serialize, Deserialize)]
    #[pool(in_place, name = "Dot")]
    struct DotInPlace {
        at: f32,
        secret: u32,
    }
    #[derive(Default, Host)]
    struct Game {
        dots: Pool<DotInPlace>,
    }

    let (mut pools, mut game, mut local) = (dots(200), Game::default(), LocalRegistry::new());
    pools.retain::<Dot>(|handle, _| handle.slot() % 7 == 3);
    let (mut packed, mut in_place) = (Link::<Dot>::new(), Link::<DotInPlace>::new());
    in_place.client.apply(&packed.write(&pools), &mut game).unwrap();
    packed.client.apply(&in_place.write(&game), &mut local).unwrap();
    assert_eq!((game.dots.len(), contents::<Dot>(&local)), (29, contents::<Dot>(&pools)));
}

#[test]
fn once_warm_neither_end_allocates_for_objects_whose_buffers_do_not_change() {
    let (mut link, mut pools, mut packet) = (Link::<(Dot, Tank)>::new(), dots(300), Vec::new());
    pools.spawn_many::<Tank>(20, |_, tank| tank.trail.extend([1, 2, 3]));
    link.server.prepare::<Dot>(|dot| dot.secret = 0);
    let mut play = |ticks: u32| {
        let [mut on_server, mut on_client] = [0; 2];
        for tick in 0..ticks {
            pools.retain::<Dot>(|handle, dot| {
                dot.at = (tick % 10 * handle.slot()) as f32;
                handle.slot() % 10 != tick % 10
            });
            pools.spawn_many::<Dot>(30, |_, _| {});
            on_server += measure(|| {
                link.server.capture(&pools).unwrap();
                link.server.write_visible(&mut link.peer, |_| true, &mut packet);
            })
            .count_total;
            on_client += measure(|| assert_eq!(link.apply(&packet), Ok(true))).count_total;
            on_server += measure(|| link.peer.acknowledge(link.client.ack())).count_total;
        }
        [on_server, on_client]
    };
    play(200);
    assert_eq!(play(100), [0, 0]);
}

#[test]
fn a_cosmetic_child_that_a_packet_makes_its_owner_forget_is_released() {
    #[derive(Poolable)]
    #[pool(transient)]
    struct Glow;

    #[derive(Poolable, Clone, Serialize, Deserialize)]
    struct Lamp {
        #[pool(owns)]
        #[serde(skip)]
        glow: Option<GlowHandle>,
    }

    let (mut link, mut pools) = (Link::<Lamp>::new(), pool_core::Registry::new());
    let lamp = pools.spawn::<Lamp>(|_| {});
    link.tick(&pools);
    let [owned, free] = [(); 2].map(|()| link.mirror.spawn::<Glow>(|_| {}));
    link.mirror[lamp].glow = Some(owned);
    link.tick(&pools);
    assert_eq!([owned, free].map(|glow| link.mirror.contains(glow)), [false, true]);
}

/// Twenty states of this world do not fit in the memory that a client allows itself.
#[test]
#[ignore = "needs an optimised build"]
fn a_very_large_world_with_late_acks_loses_no_packet() {
    #[derive(Poolable, Clone, Serialize, Deserialize)]
    #[pool(rollback)]
    struct Map(Vec<u8>);

    let (mut link, mut pools) = (Link::<Map>::new(), pool_core::Registry::new());
    let map = pools.spawn::<Map>(|map| map.0.resize(2_100_000, 7));
    let mut acks = vec![link.client.ack(); 20];
    for tick in 0..100 {
        pools[map].0[tick] = 1;
        link.peer.acknowledge(acks[tick]);
        let packet = link.write(&pools);
        assert_eq!(link.apply(&packet), Ok(true), "tick {tick}");
        assert!(tick < 20 || packet.len() < 1000, "{} bytes in tick {tick}", packet.len());
        acks.push(link.client.ack());
    }
    assert!(link.mirror[map].0 == pools[map].0);
}
