//! The states that a client has applied, and that the server may still use as baselines.

use crate::error::SyncError;
use crate::packet::{Header, PacketId};
use crate::peer::MOST_IN_FLIGHT;
use crate::state::State;

/// The most memory that a client keeps in states, unless the four that it must keep take more.
const MOST_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(crate) struct History {
    /// The states, oldest first.
    states: Vec<(PacketId, State)>,
    /// States that are no longer needed, whose memory is reused.
    spare: Vec<State>,
}

impl History {
    /// The state that was applied last, for an `age` of 0, or an earlier one.
    pub(crate) fn recent(&self, age: usize) -> Option<&(PacketId, State)> {
        self.states.iter().nth_back(age)
    }

    pub(crate) fn find(&self, sequence: u64) -> Option<&(PacketId, State)> {
        self.states.iter().find(|(id, _)| id.sequence == sequence)
    }

    /// The newer and the older baseline of a packet.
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

    /// Adds the state of a packet that has these `baselines`. The server never goes back to a state
    /// that is older than those, so such states are dropped.
    pub(crate) fn push(&mut self, id: PacketId, state: State, baselines: [u64; 2]) {
        let oldest = baselines.into_iter().filter(|&it| it > 0).min().unwrap_or(0);
        let unneeded = self.states.partition_point(|(id, _)| id.sequence < oldest);
        self.spare.extend(self.states.drain(..unneeded).map(|(_, state)| state));
        self.states.push((id, state));
        self.stay_within_limits(baselines);
    }

    /// Drops states while there are too many, which happens only if acks do not reach the server.
    /// It keeps the `baselines`, and the two newest states, which the next ack names.
    fn stay_within_limits(&mut self, baselines: [u64; 2]) {
        while self.states.len() > MOST_IN_FLIGHT + 2 || self.bytes() > MOST_BYTES {
            let is_over_in_bytes = self.bytes() > MOST_BYTES;
            if is_over_in_bytes && self.spare.pop().is_some() {
                continue;
            }
            let older = &self.states[..self.states.len().saturating_sub(2)];
            let Some(index) = older.iter().position(|(id, _)| !baselines.contains(&id.sequence))
            else {
                return;
            };
            self.spare.push(self.states.remove(index).1);
        }
    }

    fn bytes(&self) -> usize {
        self.states.iter().map(|(_, state)| state).chain(&self.spare).map(State::bytes).sum()
    }
}
