//! Packets and acks that must be refused, and the limits.

use allocation_counter::measure;
use fastrand::Rng;
use pool_core::{Handle, Host, Pool, Poolable, Registry, WhenFull};
use pool_sync::{Client, Server, SyncError};
use serde::{Deserialize, Serialize};

use crate::support::{Dot, Link, assert_says, contents, dots};

#[test]
fn every_cut_and_every_flipped_bit_is_noticed() {
    let mut link = Link::<Dot>::new();
    let packet = link.write(&dots(5));
    for at in 0..packet.len() {
        assert_eq!(link.apply(&packet[..at]), Err(SyncError::Damaged));
        for bit in 0..8 {
            let mut damaged = packet.clone();
            damaged[at] ^= 1 << bit;
            assert_eq!(link.apply(&damaged), Err(SyncError::Damaged));
        }
    }
    assert_eq!((link.mirror.report().rows().len(), link.apply(&packet)), (0, Ok(true)));
}

#[test]
fn a_packet_of_another_connection_is_refused_and_so_is_its_ack() {
    let ([mut own, mut other], pools) = ([(); 2].map(|()| Link::<Dot>::new()), [dots(3), dots(4)]);
    let whole = other.tick(&pools[1]);
    let deltas = [(); 5].map(|()| other.tick(&pools[1]));
    assert_eq!(own.apply(&deltas[0]), Err(SyncError::OtherConnection));

    own.tick(&pools[0]);
    for packet in [&whole].into_iter().chain(&deltas) {
        assert_says(own.apply(packet).unwrap_err(), &["another connection"]);
    }
    assert_eq!(contents::<Dot>(&own.mirror), contents::<Dot>(&pools[0]));
    (0..9).for_each(|_| _ = own.write(&pools[0]));
    own.peer.acknowledge(other.client.ack());
    assert_eq!(own.peer.in_flight(), 9);
}

#[test]
fn connections_that_began_alike_are_still_told_apart() {
    let [mut own, mut other] = [(); 2].map(|()| Link::<Dot>::new());
    assert_eq!(own.tick(&dots(3)), other.tick(&dots(3)));
    own.tick(&dots(4));
    for packet in [other.tick(&dots(5)), other.tick(&dots(5))] {
        assert_eq!(own.apply(&packet), Err(SyncError::OtherConnection));
    }
}

#[test]
fn a_build_with_other_fields_types_or_variants_is_refused() {
    macro_rules! build {
        ($fields:tt, $variants:tt) => {{
            #[derive(Clone, Serialize, Deserialize)]
            enum Mode $variants
            #[derive(Poolable, Clone, Serialize, Deserialize)]
            struct Ship $fields

            let (mut link, mut pools) = (Link::<Ship>::new(), Registry::new());
            pools.spawn::<Ship>(|_| {});
            let apply = |packet: &[u8]| Client::<Ship>::new().apply(packet, &mut Registry::new());
            (link.write(&pools), apply as fn(&[u8]) -> _)
        }};
    }
    let builds = [
        build!({ to: Handle<Dot>, x: f32, y: f32, modes: Vec<Mode> }, { Idle, Fly(u8) }),
        build!({ to: Handle<Dot>, y: f32, x: f32, modes: Vec<Mode> }, { Idle, Fly(u8) }),
        build!({ to: Handle<Dot>, x: f32, y: u32, modes: Vec<Mode> }, { Idle, Fly(u8) }),
        build!({ to: Handle<Dot>, x: f32, y: f32, modes: Vec<Mode> }, { Fly(u8), Idle }),
        build!({ to: Handle<Dot>, x: f32, y: f32, modes: Vec<Mode> }, { Idle, Fly(i8) }),
        build!({ to: Handle<Dot>, modes: Vec<Mode> }, { Fly(Result<u8, (u8, i8)>), Idle }),
        build!({ to: Handle<Dot>, modes: Vec<Mode> }, { Fly(Result<u8, (i8, u8)>), Idle }),
        build!({ to: Handle<Dot>, x: f32, y: f32, modes: Vec<Mode>, z: f32 }, { Idle, Fly(u8) }),
    ];
    for (written, (packet, _)) in builds.iter().enumerate() {
        for (read, (_, apply)) in builds.iter().enumerate() {
            assert_eq!(
                apply(packet),
                if written == read { Ok(true) } else { Err(SyncError::OtherTypes) }
            );
        }
    }
    assert_says(Link::<Dot>::new().apply(&builds[0].0).unwrap_err(), &["other types"]);
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
struct Note(String, Vec<Option<u16>>);

#[test]
fn a_pool_that_cannot_take_the_objects_leaves_every_pool_as_it_was() {
    let (mut link, mut pools) = (Link::<(Note, Dot)>::new(), dots(2));
    link.mirror.insert(
        Pool::<Dot>::builder().max_live(2).when_full(WhenFull::RecycleOldest).build().unwrap(),
    );
    let note = pools.spawn::<Note>(|note| note.0.push('a'));
    link.tick(&pools);

    pools[note].0.push('b');
    let third = pools.spawn::<Dot>(|_| {});
    let packet = link.write(&pools);
    assert_says(link.apply(&packet).unwrap_err(), &["3 objects of `Dot`", "`max_live` of 2"]);
    assert_eq!((&*link.mirror[note].0, link.client.events().len()), ("a", 0));

    pools.release(third);
    pools[note].0.pop();
    link.tick(&pools);
    assert_eq!(link.mirror[note].0, "a");
}

#[test]
fn a_struct_of_pools_must_have_each_pool() {
    #[derive(Default, Host)]
    struct Game {
        dots: Pool<Dot>,
    }

    let (mut link, mut game) = (Link::<(Dot, Note)>::new(), Game::default());
    assert_says(link.server.capture(&game).unwrap_err(), &["`Note`"]);
    let packet = link.write(&dots(1));
    assert_says(link.client.apply(&packet, &mut game).unwrap_err(), &["`Note`"]);
    assert!(game.dots.is_empty());
}

#[test]
fn a_type_that_postcard_cannot_take_gets_an_error_with_the_fix() {
    #[derive(Poolable, Clone, Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<u8>,
    }
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Number(u8),
    }
    #[derive(Poolable, Clone, Serialize, Deserialize)]
    struct Vague(#[reset(Loose::Number(1))] Loose);

    let (mut link, mut pools) = (Link::<Vague>::new(), Registry::new());
    pools.spawn::<Sparse>(|_| {});
    pools.spawn::<Vague>(|_| {});
    assert_says(
        Server::<Sparse>::new().capture(&pools).unwrap_err(),
        &["`Sparse`", "`target`", "skip_serializing_if"],
    );
    let packet = link.write(&pools);
    assert_says(link.apply(&packet).unwrap_err(), &["`Vague`", "untagged"]);
}

#[test]
fn pools_past_the_limits_are_refused_and_the_last_capture_stays() {
    let (mut link, mut pools) = (Link::<(Dot, Note)>::new(), dots(1));
    link.tick(&pools);
    let note = pools.spawn::<Note>(|note| note.1.resize(1 << 22, None));
    assert_says(link.server.capture(&pools).unwrap_err(), &["`Note`", "limits"]);
    pools.release(note);
    pools
        .pool()
        .insert_at(
            Handle::from_bits(1 << 36 | 1 << 24 | 1 << 20).unwrap(),
            Dot { at: 0.0, secret: 0 },
        )
        .unwrap();
    assert_says(link.server.capture(&pools).unwrap_err(), &["`Dot`", "limits"]);

    let mut packet = Vec::new();
    link.server.write(&mut link.peer, &mut packet);
    assert_eq!((link.apply(&packet), link.mirror.count::<Dot>()), (Ok(true), 1));
}

#[test]
fn memory_stays_flat_if_no_ack_ever_arrives() {
    let (mut link, pools) = (Link::<Dot>::new(), dots(100));
    let mut play = |ticks| {
        for _ in 0..ticks {
            let packet = link.write(&pools);
            assert_eq!(link.apply(&packet), Ok(true));
        }
    };
    play(100);
    assert_eq!(measure(|| play(300)).bytes_current, 0);
}

#[test]
fn a_forged_packet_with_a_right_checksum_does_not_panic() {
    let (mut random, mut pools, mut refused) = (Rng::with_seed(1), dots(9), 0);
    let mut link = Link::<(Dot, Note)>::new();
    let note = pools.spawn::<Note>(|note| *note = Note("hello".into(), vec![Some(3), None]));
    let first = link.tick(&pools);
    pools[note] = Note("hello, world".into(), vec![None; 5]);
    pools.spawn::<Note>(|_| {});
    let second = link.write(&pools);
    for _ in 0..1500 {
        let mut forged = second[..second.len() - 4].to_vec();
        let at = random.usize(14..forged.len());
        forged[at] = random.u8(..);
        forged.extend(crc32fast::hash(&forged).to_le_bytes());

        let (mut client, mut mirror) = (Client::<(Dot, Note)>::new(), Registry::new());
        client.apply(&first, &mut mirror).unwrap();
        if client.apply(&forged, &mut mirror).is_err() {
            assert_eq!(contents::<Note>(&mirror), contents::<Note>(&link.mirror));
            assert_eq!(client.apply(&second, &mut mirror), Ok(true));
            assert_eq!(contents::<Note>(&mirror), contents::<Note>(&pools));
            refused += 1;
        }
    }
    assert!(refused > 300, "{refused}");
}
