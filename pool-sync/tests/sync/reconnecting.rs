//! A new connection, with used pools and with late packets of the old one.

use pool_core::Registry;
use pool_sync::{Client, Event, Peer, SyncError};

use crate::support::{Dot, Link, contents, dots};

fn reconnect(link: &mut Link<Dot>) {
    (link.peer, link.client) = (Peer::new(), Client::new());
}

/// Plays some ticks over a perfect link, and returns whether each packet was applied.
fn play(link: &mut Link<Dot>, pools: &Registry) -> [bool; 6] {
    let applied = [(); 6].map(|()| {
        let packet = link.write(pools);
        let outcome = link.apply(&packet);
        link.peer.acknowledge(link.client.ack());
        outcome != Err(SyncError::OtherConnection) && outcome.unwrap()
    });
    assert_eq!(contents::<Dot>(&link.mirror), contents::<Dot>(pools));
    applied
}

#[test]
fn the_first_events_are_relative_to_what_the_pools_hold() {
    let (mut link, mut pools) = (Link::new(), dots(0));
    let [dies, stays] = [(); 2].map(|()| pools.spawn::<Dot>(|_| {}));
    link.tick(&pools);
    let new = pools.spawn::<Dot>(|_| {});
    pools.release(dies);

    reconnect(&mut link);
    link.tick(&pools);
    assert_eq!(
        link.client.events().collect::<Vec<_>>(),
        [Event::Left(dies.into()), Event::Changed(stays.into()), Event::Appeared(new.into())]
    );
}

#[test]
fn late_packets_of_the_old_connection_never_keep_a_client_out_for_long() {
    let (mut link, pools) = (Link::new(), dots(4));
    let late = [(); 4].map(|()| link.write(&dots(2)));
    reconnect(&mut link);
    assert_eq!(link.apply(&late[0]), Ok(true));
    assert_eq!(play(&mut link, &pools), [false, false, true, true, true, true]);

    assert_eq!(late.map(|packet| link.apply(&packet).is_ok()), [false, false, true, true]);
    assert_eq!(play(&mut link, &pools), [false, false, true, true, true, true]);
}

#[test]
fn a_reconnect_to_a_paused_game_is_still_another_connection() {
    let (mut link, pools) = (Link::new(), dots(4));
    let late = [(); 20].map(|()| link.write(&pools));
    reconnect(&mut link);
    play(&mut link, &pools);
    assert_eq!(link.apply(&late[19]), Err(SyncError::OtherConnection));
}

#[test]
fn a_peer_starts_again_if_the_client_turns_out_not_to_have_its_baseline() {
    let (mut link, pools) = (Link::<Dot>::new(), dots(4));
    link.tick(&pools);
    (link.client, link.mirror) = (Client::new(), Registry::new());
    for _ in 0..64 {
        let packet = link.write(&pools);
        assert_eq!(link.apply(&packet), Err(SyncError::OtherConnection));
        link.peer.acknowledge(link.client.ack());
    }
    assert_eq!(play(&mut link, &pools), [true; 6]);
}
