//! What a client may not see leaves no trace in its packets.

use fastrand::Rng;
use pool_core::{AnyHandle, Poolable, Registry};
use pool_sync::{Event, Server};
use serde::{Deserialize, Serialize};

use crate::support::{Dot, Link, dots};

#[derive(Poolable, Clone, Serialize, Deserialize)]
struct Chest {
    #[reset(keep)]
    #[pool(transient)]
    sprite: u32,
    loot: Vec<u32>,
}

/// Plays a game whose visible part is always the same, and whose secrets depend on the seed.
fn packets_with_secrets(seed: u64) -> Vec<Vec<u8>> {
    let (mut random, mut pools, mut link) =
        (Rng::with_seed(seed), dots(12), Link::<(Dot, Chest)>::new());
    pools.spawn_many::<Chest>(12, |_, _| {});
    link.server.prepare::<Dot>(|dot| dot.secret = 0);
    let play = |tick: u32| {
        let is_visible_in = |slot: u32| slot < 12 && (slot + tick / 5) % 3 != 0;
        for (handle, dot) in pools.iter_mut::<Dot>() {
            (dot.secret, dot.at) = (
                random.u32(..),
                if is_visible_in(handle.slot()) { tick as f32 } else { random.f32() },
            );
        }
        for (handle, chest) in pools.iter_mut::<Chest>() {
            let items = if is_visible_in(handle.slot()) { tick % 4 } else { random.u32(..9) };
            (chest.sprite, chest.loot) = (random.u32(..), vec![items; items as usize]);
        }
        pools.spawn_many::<Chest>(random.usize(..3), |_, _| {});

        let slot_of = |it: AnyHandle| {
            it.downcast::<Dot>()
                .map_or_else(|| it.downcast::<Chest>().unwrap().slot(), |it| it.slot())
        };
        let mut packet = Vec::new();
        link.server.capture(&pools).unwrap();
        link.server.write_visible(&mut link.peer, |it| is_visible_in(slot_of(it)), &mut packet);
        assert_eq!((link.apply(&packet), link.mirror.count::<Chest>()), (Ok(true), 8));
        link.peer.acknowledge(link.client.ack());
        packet
    };
    (0..40).map(play).collect()
}

#[test]
fn no_packet_depends_on_a_hidden_object_a_removed_field_or_a_transient_one() {
    assert_eq!(packets_with_secrets(1), packets_with_secrets(2));
}

#[test]
fn an_object_that_comes_back_into_view_has_its_old_handle() {
    let (mut link, mut pools, mut packet) = (Link::<Dot>::new(), Registry::new(), Vec::new());
    let dot = pools.spawn::<Dot>(|dot| dot.secret = 7);
    link.server.capture(&pools).unwrap();
    for (is_visible, event) in
        [(true, Event::Appeared as fn(_) -> _), (false, Event::Left), (true, Event::Appeared)]
    {
        link.server.write_visible(&mut link.peer, |_| is_visible, &mut packet);
        link.apply(&packet).unwrap();
        link.peer.acknowledge(link.client.ack());
        assert!(link.client.events().eq([event(dot.into())]));
        assert_eq!(link.mirror.get(dot), is_visible.then_some(&pools[dot]));
    }
}

#[test]
fn edits_run_in_order_on_a_copy() {
    let (mut link, mut pools) = (Link::<Dot>::new(), Registry::new());
    let dot = pools.spawn::<Dot>(|dot| dot.at = 2.4);
    link.server.prepare::<Dot>(|dot| dot.at = dot.at.round());
    link.server.prepare::<Dot>(|dot| dot.at *= 10.0);
    link.tick(&pools);
    assert_eq!((pools[dot].at, link.mirror[dot].at), (2.4, 20.0));
}

#[test]
#[should_panic = "is not in the server's set"]
fn an_edit_for_a_type_outside_the_set_is_a_mistake() {
    Server::<Dot>::new().prepare::<Chest>(|chest| chest.loot.clear());
}

#[test]
fn a_transient_field_that_has_no_default_does_not_carry_a_hidden_objects_value() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Sprite(u32);

    #[derive(Poolable, Clone, Serialize, Deserialize)]
    struct Spy {
        #[pool(transient)]
        #[reset(keep = Sprite(0))]
        sprite: Sprite,
    }

    let [one, other] = [1, 99].map(|secret| {
        let (mut link, mut pools) = (Link::<Spy>::new(), pool_core::Registry::with_tag(1));
        let [hidden, _] = [secret, 5].map(|id| pools.spawn::<Spy>(|spy| spy.sprite.0 = id));
        let mut packet = Vec::new();
        link.server.capture(&pools).unwrap();
        link.server.write_visible(&mut link.peer, |it| it != hidden.into(), &mut packet);
        packet
    });
    assert_eq!(one, other);
}
