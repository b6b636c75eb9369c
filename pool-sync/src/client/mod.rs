//! `Client`, which reads packets into the pools, and the `Event`s that it reports.

mod staging;

use std::any::Any;
use std::marker::PhantomData;
use std::{fmt, mem};

use pool_core::__private::mirror::releasing_forgotten;
use pool_core::__private::sync_set::SyncSet;
use pool_core::{AnyHandle, Host};

use self::staging::{Copying, Staging};
use crate::error::SyncError;
use crate::history::History;
use crate::packet::{Packet, PacketReader};
use crate::peer::Ack;
use crate::schema::Schema;
use crate::state::State;

/// A new client cannot tell whether its first packet is a late one from the connection before. If
/// it was, the real packets seem to be *strangers*, which are packets of another connection. So
/// once this many strangers have come in a row, any client changes over to the connection of the
/// first stranger from then on that holds a whole state.
const STRANGERS_TO_TAKE_OVER: u32 = 3;

/// What a packet did to one object, compared with the packet that was applied before it. A client's
/// first packet is compared with the handles in the pools instead. Each object that stays there
/// counts as changed, unless its type has no values to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    /// The object has been spawned, or has come into view.
    Appeared(AnyHandle),
    /// The object has other values than before.
    Changed(AnyHandle),
    /// The object has been released, or has gone out of view. It is no longer in its pool.
    Left(AnyHandle),
}

/// Receives the pools of the types in `S` from a [`Server`](crate::Server) of the same set. Make a
/// new one for each connection.
///
/// # Limits
///
/// Whatever a packet holds, it gives a state within [the server's limits](crate::Server#limits),
/// which takes at most 128 MiB. A client keeps earlier states in up to 256 MiB, and up to five
/// more if they are large. It also keeps one copy of each object.
pub struct Client<S> {
    schema: Schema,
    /// The connection of the packets that have been applied.
    connection: u32,
    /// How many packets of other connections have come since the last one of this connection.
    strangers: u32,
    history: History,
    /// The `Staged` objects of each type of the set.
    staged: Vec<Box<dyn Any + Send + Sync>>,
    /// Whether the staged objects are those of the newest state, so that the unchanged ones can be
    /// reused. A packet that is refused during staging leaves them half replaced, and the next
    /// packet must then build every object again.
    is_staged: bool,
    events: Vec<Event>,
    /// Memory in which a string is put together.
    text: Vec<u8>,
    packets: PacketReader,
    set: PhantomData<fn() -> S>,
}

impl<S: SyncSet> Client<S> {
    /// A client that has applied no packet.
    #[must_use]
    pub fn new() -> Self {
        Self {
            schema: Schema::of::<S>(),
            connection: 0,
            strangers: 0,
            history: History::default(),
            staged: Vec::new(),
            is_staged: false,
            events: Vec::new(),
            text: Vec::new(),
            packets: PacketReader::new(),
            set: PhantomData,
        }
    }

    /// Makes the pools of the set hold exactly the objects that the server showed in this packet,
    /// under the server's handles. Returns `false`, and changes no pool, if the packet is not newer
    /// than the last one applied. O(objects + slots).
    ///
    /// Whatever the game has done to those pools is overwritten, and that includes their timers and
    /// the released objects that wait for a drain. No hooks run. `transient` fields and all other
    /// pools are left alone. A registry creates the pools that it lacks.
    ///
    /// # Errors
    ///
    /// If the packet is damaged, or comes from another connection or another build. Also if the
    /// host lacks a pool, or a pool's `max_live` is too low for the server's objects. No pool has
    /// changed, and the client can go on with the next packet.
    ///
    /// If three packets in a row come from another connection, the client takes that as its own
    /// from the first packet that holds a whole state.
    pub fn apply(&mut self, packet: &[u8], pools: &mut impl Host) -> Result<bool, SyncError> {
        self.events.clear();
        let packet = Packet::open(packet)?;
        if !self.is_news(&packet)? {
            return Ok(false);
        }
        let mut state = self.history.take_spare();
        if let Err(error) = self.stage(&packet, &mut state, pools) {
            self.events.clear();
            self.history.recycle(state);
            return Err(error);
        }
        let staged = &self.staged;
        releasing_forgotten(pools, |pools| S::for_each(&mut 0, &mut Copying { staged, pools }))?;
        if packet.header.connection != self.connection {
            self.history.clear();
        }
        self.strangers = 0;
        self.history.push(packet.id, state, packet.header.baselines);
        (self.connection, self.is_staged) = (packet.header.connection, true);
        Ok(true)
    }

    /// Whether the packet should be applied. It should if it is newer than all that have been
    /// applied, or if the client is to change over to its connection. This fails for a packet of
    /// other types, and for any other packet that is seen to belong to another connection.
    fn is_news(&mut self, packet: &Packet<'_>) -> Result<bool, SyncError> {
        if packet.header.fingerprint != self.schema.fingerprint {
            return Err(SyncError::OtherTypes);
        }
        let Some((newest, _)) = self.history.newest() else { return Ok(packet.id.sequence > 0) };
        if packet.header.connection != self.connection {
            self.strangers = self.strangers.saturating_add(1);
            let takes_over = self.strangers >= STRANGERS_TO_TAKE_OVER
                && packet.header.baselines == [0; 2]
                && packet.id.sequence > 0;
            return if takes_over { Ok(true) } else { Err(SyncError::OtherConnection) };
        }
        self.strangers = 0;
        if self.history.find(packet.id.sequence).is_some_and(|&(id, _)| id != packet.id) {
            return Err(SyncError::OtherConnection);
        }
        Ok(packet.id.sequence > newest.sequence)
    }

    /// Does all that can fail: it reads the packet into `state`, builds the objects, and checks
    /// that they fit.
    fn stage(
        &mut self,
        packet: &Packet<'_>,
        state: &mut State,
        pools: &impl Host,
    ) -> Result<(), SyncError> {
        state.clear(self.schema.names.len());
        self.packets.read(packet, self.history.baselines(&packet.header)?, state)?;
        let mut staging = Staging {
            staged: &mut self.staged,
            can_reuse: mem::take(&mut self.is_staged),
            before: self.history.newest().map(|(_, state)| state),
            now: state,
            events: &mut self.events,
            text: &mut self.text,
            pools,
        };
        S::for_each(&mut 0, &mut staging)
    }

    /// What to tell the server's [`Peer`](crate::Peer).
    #[must_use]
    pub fn ack(&self) -> Ack {
        let [newest, previous] = self.history.acknowledged;
        Ack {
            connection: self.connection,
            newest: (newest.sequence, newest.checksum),
            previous: previous.sequence,
        }
    }

    /// What the last call of [`apply`](Self::apply) did. There are no events unless it returned
    /// `Ok(true)`.
    ///
    /// The events go pool by pool, in the order of slots. An object that leaves a slot comes before
    /// the one that appears in it.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        self.events.iter().copied()
    }
}

impl<S: SyncSet> Default for Client<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> fmt::Debug for Client<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let applied = self.history.newest().map(|(id, _)| id.sequence);
        f.debug_struct("Client")
            .field("pools", &self.schema.names)
            .field("applied", &applied)
            .finish_non_exhaustive()
    }
}
