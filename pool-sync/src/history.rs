//! The states that a client has applied, and that the server may still use as baselines.

use crate::error::SyncError;
use crate::packet::{Header, PacketId};
use crate::peer::MOST_IN_FLIGHT;
use crate::state::State;

/// The most memory that a client spends on states. Five states are kept even if they take more: the
/// two baselines of the last packet, the two states that the ack names, and the newest state.
const MOST_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct History {
    /// The states, oldest first.
    states: Vec<(PacketId, State)>,
    /// The two states that the client's ack names, the newer one first. They are the last two that
    /// were applied, unless memory is short: see `push`.
    pub(crate) acknowledged: [PacketId; 2],
    /// States that are no longer needed, whose memory is reused.
    spare: Vec<State>,
}

impl History {
    /// The state that was applied last.
    pub(crate) fn newest(&self) -> Option<&(PacketId, State)> {
        self.states.last()
    }

    pub(crate) fn find(&self, sequence: u64) -> Option<&(PacketId, State)> {
        self.states.iter().find(|(id, _)| id.sequence == sequence)
    }

    /// Finds the newer and the older baseline that a packet names. It fails if the client lacks one
    /// of them, or if their checksums are not those that the server expects.
    pub(crate) fn baselines(&self, header: &Header) -> Result<[Option<&State>; 2], SyncError> {
        let found = header.baselines.map(|sequence| self.find(sequence));
        let ids = found.map(|it| it.map(|&(id, _)| id).unwrap_or_default());
        if ids.map(|id| id.sequence) != header.baselines || Header::mix(ids) != header.proof {
            return Err(SyncError::OtherConnection);
        }
        Ok(found.map(|it| it.map(|(_, state)| state)))
    }

    /// A state to read the next packet into. Give it back through `push` or `recycle`.
    pub(crate) fn take_spare(&mut self) -> State {
        self.spare.pop().unwrap_or_default()
    }

    pub(crate) fn recycle(&mut self, state: State) {
        if self.bytes() + state.bytes() <= MOST_BYTES {
            self.spare.push(state);
        }
    }

    /// Adds the state of a packet that has these `baselines`, and drops the states that the server
    /// will never use.
    ///
    /// The server may build on any acknowledged state that it still remembers, so none of those is
    /// dropped to save memory. When memory is short, the client leaves the new state out of its ack
    /// instead, so that the next call can drop it. The ack moves on again once a packet builds on
    /// the state that the ack names, or once the server must have forgotten that state.
    pub(crate) fn push(&mut self, id: PacketId, state: State, baselines: [u64; 2]) {
        let acknowledged = self.acknowledged.map(|it| it.sequence);
        let is_forgotten = |sequence: u64| id.sequence - sequence >= MOST_IN_FLIGHT as u64;
        let oldest = baselines.into_iter().filter(|&it| it > 0).min().unwrap_or(0);
        for index in (0..self.states.len()).rev() {
            let sequence = self.states[index].0.sequence;
            let may_be_used =
                (oldest..=acknowledged[0]).contains(&sequence) && !is_forgotten(sequence);
            if !may_be_used && !baselines.contains(&sequence) && !acknowledged.contains(&sequence) {
                self.spare.push(self.states.remove(index).1);
            }
        }
        self.states.push((id, state));
        while self.bytes() > MOST_BYTES && self.spare.pop().is_some() {}

        let has_caught_up = acknowledged[0] <= baselines[0] || is_forgotten(acknowledged[0]);
        if has_caught_up || self.bytes() <= MOST_BYTES {
            self.acknowledged = [id, self.acknowledged[0]];
        }
    }

    /// Drops every state, for a new connection.
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    fn bytes(&self) -> usize {
        self.states.iter().map(|(_, state)| state).chain(&self.spare).map(State::bytes).sum()
    }
}
