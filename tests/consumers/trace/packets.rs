//! A server's packets, whose predictions use floats and must still be the same on every platform.

use pool_core::{Poolable, Registry};
use pool_sync::{Client, Peer, Server};
use serde::{Deserialize, Serialize};

use crate::Trace;

#[derive(Poolable, Clone, Serialize, Deserialize)]
struct Comet {
    at: (f32, f64),
    speed: f32,
    laps: isize,
    name: String,
    tail: Vec<Option<usize>>,
}

/// The last of these is a NaN with a payload, which arithmetic may or may not keep.
const ODD_FLOATS: [f32; 6] =
    [f32::INFINITY, f32::MAX, f32::MIN, -0.0, 1e-45, f32::from_bits(0x7fc1_2345)];

pub(crate) fn digest_of_packets() -> u64 {
    let (mut trace, mut pools) = (Trace(3), Registry::with_tag(5));
    let (mut server, mut peer) = (Server::<Comet>::new(), Peer::new());
    let (mut mirror, mut client, mut packet) =
        (Registry::new(), Client::<Comet>::new(), Vec::new());
    for _ in 0..300 {
        pools.spawn::<Comet>(|comet| comet.speed = trace.below(1000) as f32 / 7.0);
        pools.retain::<Comet>(|_, comet| {
            // The game itself does no arithmetic on a NaN, since that could differ by platform.
            comet.at.0 = if comet.at.0.is_finite() { comet.at.0 + comet.speed } else { 0.0 };
            comet.at.1 -= f64::from(comet.speed) / 3.0;
            comet.laps -= 3;
            match trace.below(40) {
                odd @ 0..6 => comet.at.0 = ODD_FLOATS[odd as usize],
                6 => comet.name.push('é'),
                7 => comet.tail.push(comet.name.find('é')),
                _ => {}
            }
            trace.below(50) > 0
        });
        server.capture(&pools).unwrap();
        server.write(&mut peer, &mut packet);
        packet.iter().for_each(|&byte| trace.note(byte));
        // Some packets and some acks are lost, so the baselines are at many distances.
        if trace.below(4) > 0 {
            assert_eq!(client.apply(&packet, &mut mirror), Ok(true));
            let bits = |it: &Comet| (it.at.0.to_bits(), it.at.1.to_bits(), it.laps);
            let mut comets = pools.pool::<Comet>().iter();
            assert!(comets.all(|(handle, comet)| bits(&mirror[handle]) == bits(comet)));
        }
        if trace.below(3) == 0 {
            peer.acknowledge(client.ack());
        }
    }
    trace.0
}
