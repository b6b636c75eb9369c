//! Rollback netcode on `ggrs`. Each peer guesses the other's input, and when the real one arrives
//! late, it restores its whole registry and replays. Start reading at `peer.rs`.

mod game;
mod link;
mod peer;
mod screen;

use ggrs::{
    DesyncDetection, Frame, GgrsError, GgrsEvent, P2PSession, PlayerType, SessionBuilder,
    SessionState,
};

use pool_sync::Difference;

use crate::game::Input;
use crate::link::{Link, Socket};
use crate::peer::{MAX_PREDICTION, Peer, Session};

const FRAMES: Frame = 600;

/// What a player presses in a frame.
fn input(player: usize, frame: Frame) -> Input {
    let mut random = fastrand::Rng::with_seed((frame as u64) << 1 | player as u64);
    if random.f32() < 0.2 { random.u8(1..=3) } else { 0 }
}

fn session(player: usize, socket: Socket) -> Result<P2PSession<Session>, GgrsError> {
    SessionBuilder::new()
        .with_max_prediction_window(MAX_PREDICTION)
        .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
        .add_player(PlayerType::Local, player)?
        .add_player(PlayerType::Remote(1 - player), 1 - player)?
        .start_p2p_session(socket)
}

/// Plays a match to its end, or to the frame in which `ggrs` finds that the checksums differ.
fn play(peers: &mut [Peer; 2]) -> Result<Option<Frame>, GgrsError> {
    let link = Link::new();
    let mut sessions = [session(0, Socket(0, link.clone()))?, session(1, Socket(1, link.clone()))?];
    while sessions.iter().any(|session| session.current_state() != SessionState::Running) {
        link.borrow_mut().now += 1;
        sessions.iter_mut().for_each(P2PSession::poll_remote_clients);
    }

    link.borrow_mut().loss = 0.1;
    // Play on until the last frame can no longer be a guess.
    while sessions
        .iter()
        .any(|session| session.current_frame() <= FRAMES + 2 * MAX_PREDICTION as Frame)
    {
        link.borrow_mut().now += 1;
        for (player, (session, peer)) in sessions.iter_mut().zip(&mut *peers).enumerate() {
            session.add_local_input(player, input(player, session.current_frame()))?;
            peer.fulfil(&session.advance_frame()?);
            for event in session.events() {
                if let GgrsEvent::DesyncDetected { frame, .. } = event {
                    return Ok(Some(frame));
                }
            }
        }
    }
    Ok(None)
}

/// The first frame in which the peers differ, and how. Real peers would send each other their
/// checksums, and then their snapshots of that frame.
fn first_difference([ours, theirs]: &[Peer; 2]) -> Option<(Frame, Vec<Difference>)> {
    let frame = ours.checksums.iter().zip(&theirs.checksums).position(|(a, b)| a != b)? as Frame;
    Some((frame, pool_sync::differences(ours.snapshot(frame), theirs.snapshot(frame))))
}

fn peers(slip: Option<Frame>) -> [Peer; 2] {
    let mut peers = [(); 2].map(|()| Peer::new(FRAMES));
    peers[1].slips_in = slip;
    peers
}

fn main() -> Result<(), GgrsError> {
    for slip in [None, Some(300)] {
        let mut peers = peers(slip);
        if play(&mut peers)?.is_some() {
            let (frame, differences) = first_difference(&peers).expect("the checksums differed");
            println!("with a planted bug: a desync in frame {frame}");
            differences.iter().for_each(|difference| println!("  {difference}"));
            continue;
        }
        for (player, Peer { rollbacks, checksums, allocations, screen, .. }) in
            peers.iter().enumerate()
        {
            let (last, flashes) = (checksums[FRAMES as usize], screen.shown.len());
            println!(
                "peer {player}: {rollbacks} rollbacks, {flashes} flashes, {allocations} allocations, final checksum {last:016x}"
            );
        }
    }
    Ok(())
}

#[cfg(test)]
fn offline() -> Peer {
    let mut offline = Peer::new(FRAMES);
    for frame in 0..=FRAMES {
        offline.save();
        offline.advance([0, 1].map(|player| input(player, frame)));
    }
    offline
}

#[test]
fn both_peers_show_each_flash_of_a_game_with_no_lag_once_and_for_its_whole_time() {
    let (offline, mut peers) = (offline().screen.shown, peers(None));
    assert_eq!(play(&mut peers), Ok(None));
    for Peer { screen, .. } in peers {
        let on_peer = |explosion| screen.shown.iter().filter(move |it| it.0 == explosion);
        for &(explosion, lasted) in &offline {
            // One that only a replay found starts late.
            let is_whole =
                |it: &&(_, _)| (lasted..=lasted + MAX_PREDICTION as Frame).contains(&it.1);
            assert_eq!(
                (on_peer(explosion).count(), on_peer(explosion).filter(is_whole).count()),
                (1, 1)
            );
        }
        // The others were in frames that a wrong guess played.
        let ended_alike =
            screen.shown.iter().filter(|((frame, _), lasted)| frame + lasted <= FRAMES);
        assert!(offline.len() > 100 && ended_alike.count() <= offline.len() + 3);
    }
}

#[test]
fn both_peers_play_as_a_game_with_no_lag_does_and_never_allocate() {
    let offline = offline();
    let mut peers = peers(None);
    assert_eq!(play(&mut peers), Ok(None));
    for peer in peers {
        assert!(peer.rollbacks > 50 && peer.checksums == offline.checksums);
        assert_eq!(peer.allocations, 0);
    }
}

#[test]
fn a_planted_desync_is_found_with_its_field() {
    let mut peers = peers(Some(300));
    assert!(play(&mut peers).unwrap().is_some_and(|frame| frame >= 300));
    let (frame, differences) = first_difference(&peers).unwrap();
    let [difference] = &differences[..] else { panic!("{differences:?}") };
    assert_eq!((frame, difference.pool()), (300, "Drone"));
    assert!(difference.to_string().contains(": charge is "), "{difference}");
}

#[test]
fn the_sync_test_of_ggrs_finds_every_replay_the_same() -> Result<(), GgrsError> {
    let builder = SessionBuilder::<Session>::new().with_max_prediction_window(MAX_PREDICTION);
    let mut session = builder.with_check_distance(MAX_PREDICTION - 1).start_synctest_session()?;
    let mut peer = Peer::new(FRAMES);
    for frame in 0..FRAMES {
        (0..2).try_for_each(|player| session.add_local_input(player, input(player, frame)))?;
        peer.fulfil(&session.advance_frame()?);
    }
    assert_eq!((peer.rollbacks > 500, peer.allocations), (true, 0));
    Ok(())
}
