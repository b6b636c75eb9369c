//! `Peer`, the server's record of what one client has, and `Ack`, with which the client tells it.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::packet::{Header, PacketId};
use crate::state::{State, View};

/// How many packets a peer remembers while it waits for an ack. That is a second at 60 ticks a
/// second.
pub(crate) const MOST_IN_FLIGHT: usize = 64;

/// Tells the server which states a client has. Send the newest one after each tick, unreliably: an
/// ack that is lost, late or repeated does no harm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ack {
    pub(crate) connection: u32,
    /// The sequence number and the checksum of the newest packet that the client acknowledges. That
    /// is the last one it applied, unless the client is short of memory.
    pub(crate) newest: (u64, u32),
    /// The sequence number of the packet that the client acknowledged before that one, or zero.
    pub(crate) previous: u64,
}

/// The server's pools at one tick. The peers that were sent this tick share one capture.
#[derive(Default)]
pub(crate) struct Capture {
    pub(crate) state: State,
    pub(crate) tick: u64,
    pub(crate) fingerprint: u32,
}

/// The server's record of one packet that it wrote. The client was shown the objects of the
/// `capture`, except for the `hidden` ones.
pub(crate) struct Sent {
    pub(crate) id: PacketId,
    pub(crate) capture: Arc<Capture>,
    /// For each pool, a bit for each object that the client was not shown.
    pub(crate) hidden: Hidden,
}

pub(crate) type Hidden = Vec<Vec<u64>>;

impl Sent {
    pub(crate) fn view(&self, pool: usize) -> View<'_> {
        self.capture.state.pools[pool].without(&self.hidden[pool])
    }
}

/// What the server knows about one connection. Make a new one for each connection, along with a new
/// [`Client`](crate::Client) at the other end.
///
/// A peer remembers up to 64 packets that wait for an ack, and up to two that the client is known
/// to have. So its memory is bounded even if no ack ever comes. Peers share the states that they
/// remember. If every ack is more than 64 packets late, each packet holds the whole state.
#[derive(Default)]
pub struct Peer {
    /// See [`Header::connection`].
    connection: u32,
    /// How many packets have been written.
    written: u64,
    /// The packets that are newer than the baselines, oldest first.
    in_flight: VecDeque<Sent>,
    /// The acknowledged packets from which the next packet is predicted, the newer one first.
    pub(crate) baselines: [Option<Sent>; 2],
    /// The `hidden` lists of forgotten packets, whose memory is reused.
    spare: Vec<Hidden>,
}

impl Peer {
    /// A peer whose client has nothing yet.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes what the client has, so that later packets need only hold what has changed since. An
    /// ack that is old, made up or from another connection does no harm. At worst it makes the next
    /// packets hold the whole state.
    pub fn acknowledge(&mut self, ack: Ack) {
        let (sequence, checksum) = ack.newest;
        let known = self.baselines[0].as_ref().map_or(0, |it| it.id.sequence);
        let Some(oldest) = self.in_flight.front().map(|it| it.id.sequence) else { return };
        if ack.connection != self.connection && sequence > 0 {
            // Late packets may have made the client change over to an earlier connection. It has
            // then dropped the baselines, and only a whole state can bring it back.
            return self.drop_baselines();
        } else if sequence < known && self.in_flight.len() == MOST_IN_FLIGHT {
            // One old ack is only late. But nothing newer has come for a long time, so the client
            // may not have the baseline after all.
            return self.drop_baselines();
        } else if sequence <= known {
            return;
        }
        if sequence < oldest {
            // The ack names a packet that this peer has already forgotten, so that packet cannot
            // become a baseline. The client may also have dropped the present baselines by now. So
            // the only packet that it is sure to be able to read is one that holds the whole state.
            return self.drop_baselines();
        }
        let id = PacketId { sequence, checksum };
        let Some(earlier) = self.in_flight.iter().position(|it| it.id == id) else { return };

        let mut older = None;
        let baselines = std::mem::take(&mut self.baselines).into_iter().flatten();
        for sent in baselines.chain(self.in_flight.drain(..earlier)) {
            if sent.id.sequence == ack.previous {
                older = Some(sent);
            } else {
                self.spare.push(sent.hidden);
            }
        }
        self.baselines = [self.in_flight.pop_front(), older];
    }

    /// How many packets have been written since the last one that was acknowledged, up to 64.
    ///
    /// After you send a large packet reliably, write no other until this is 0.
    #[must_use]
    pub fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    fn drop_baselines(&mut self) {
        self.spare.extend(self.baselines.iter_mut().filter_map(|it| Some(it.take()?.hidden)));
    }

    /// Starts a packet of `capture`. Returns its header, and its record, in which no object is
    /// hidden yet.
    pub(crate) fn start_packet(&mut self, capture: &Arc<Capture>) -> (Header, Sent) {
        // The peer may have been used with a server of other types.
        if self.baselines.iter().flatten().any(|it| it.capture.fingerprint != capture.fingerprint) {
            self.drop_baselines();
        }
        if self.in_flight.len() == MOST_IN_FLIGHT {
            self.spare.extend(self.in_flight.pop_front().map(|it| it.hidden));
        }
        let mut hidden = self.spare.pop().unwrap_or_default();
        hidden.resize_with(capture.state.pools.len(), Vec::new);
        hidden.iter_mut().for_each(Vec::clear);

        let [newer, older] = self.baselines.each_ref().map(Option::as_ref);
        let ids = [newer, older].map(|it| it.map(|it| it.id).unwrap_or_default());
        let [newer_tick, older_tick] = [newer, older].map(|it| it.map(|it| it.capture.tick));
        let since = capture.tick.saturating_sub(newer_tick.unwrap_or(0));
        let between =
            newer_tick.zip(older_tick).map_or(0, |(newer, older)| newer.saturating_sub(older));
        let header = Header {
            fingerprint: capture.fingerprint,
            connection: self.connection,
            sequence: self.written + 1,
            baselines: ids.map(|id| id.sequence),
            proof: Header::mix(ids),
            ticks: [since, between],
        };
        (header, Sent { id: PacketId::default(), capture: capture.clone(), hidden })
    }

    pub(crate) fn finish_packet(&mut self, mut sent: Sent, checksum: u32) {
        self.written += 1;
        if self.written == 1 {
            self.connection = checksum;
        }
        sent.id = PacketId { sequence: self.written, checksum };
        self.in_flight.push_back(sent);
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peer")
            .field("written", &self.written)
            .field("in_flight", &self.in_flight())
            .finish_non_exhaustive()
    }
}
