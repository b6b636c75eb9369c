//! The packets. Each holds one state, as its differences from up to two *baselines*: earlier states
//! that the client is known to have.
//!
//! ```text
//! header | streams of the first pool | streams of the second | .. | CRC-32
//! ```
//!
//! `pools/` goes through the objects of a pool. It sends their layouts through `edits.rs` and their
//! values through `prediction.rs`. All three put numbers into `streams.rs`, which writes them as
//! `bits.rs`.
//!
//! A packet depends only on what its client has been shown and has acknowledged, and on how many
//! captures lie between those states. It has no time of day, no random number and no trace of any
//! other client.

mod bits;
mod edits;
mod pools;
mod prediction;
mod streams;

use self::bits::{BitReader, BitWriter};
use self::pools::read::PoolReader;
use self::pools::write::PoolWriter;
use crate::error::SyncError;
use crate::state::{LARGEST_STATE, Objects, State, View};

/// Names one packet of a connection, and so the state that the packet holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PacketId {
    /// Counts the connection's packets, from 1.
    pub(crate) sequence: u64,
    pub(crate) checksum: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Header {
    /// The [fingerprint](crate::schema::Schema) of the types.
    pub(crate) fingerprint: u32,
    /// The checksum of the connection's first packet, which tells this connection from others. Two
    /// connections whose first packets are identical get the same number. The first packet cannot
    /// hold its own checksum, so it is written with a zero here, and `Packet::open` fills it in.
    pub(crate) connection: u32,
    pub(crate) sequence: u64,
    /// The sequence numbers of the newer and the older baseline. A zero means that there is none.
    pub(crate) baselines: [u64; 2],
    /// A [mix](Self::mix) of the baselines' checksums, which proves that the client has the same
    /// ones.
    pub(crate) proof: u32,
    /// The ticks from the newer baseline to this packet, and from the older baseline to the newer.
    /// With no baseline, the first number counts from the server's start. So two connections that
    /// begin at different ticks have different first packets, even in a paused game.
    pub(crate) ticks: [u64; 2],
}

impl Header {
    pub(crate) fn mix([newer, older]: [PacketId; 2]) -> u32 {
        newer.checksum ^ older.checksum.rotate_left(16)
    }

    fn stretch(&self) -> f64 {
        let [since, between] = self.ticks;
        if between == 0 { 0.0 } else { since as f64 / between as f64 }
    }

    fn write(&self, packet: &mut BitWriter<'_>) {
        for check in [self.fingerprint, self.connection, self.proof] {
            packet.bits(check.into(), u32::BITS);
        }
        packet.number(self.sequence, 12);
        let ages = self.baselines.map(|it| if it == 0 { 0 } else { self.sequence - it });
        ages.into_iter().chain(self.ticks).for_each(|number| packet.number(number, 2));
    }

    fn read(bytes: &[u8], at: &mut BitReader) -> Self {
        let [fingerprint, connection, proof] = [(); 3].map(|()| at.bits(bytes, u32::BITS) as u32);
        let sequence = at.number(bytes, 12);
        let [ages, ticks] = [(); 2].map(|()| [(); 2].map(|()| at.number(bytes, 2)));
        let baselines = ages.map(|age| if age == 0 { 0 } else { sequence.saturating_sub(age) });
        Self { fingerprint, connection, sequence, baselines, proof, ticks }
    }
}

/// Writes packets, and keeps its memory between them.
pub(crate) struct PacketWriter(PoolWriter);

impl PacketWriter {
    pub(crate) fn new() -> Self {
        Self(PoolWriter::new())
    }

    /// Replaces the contents of `bytes` with a packet, and returns its checksum. For each pool,
    /// `pools` yields the objects to send, those of the newer baseline, and those of the older.
    pub(crate) fn write<'a>(
        &mut self,
        header: &Header,
        pools: impl Iterator<Item = [View<'a>; 3]>,
        bytes: &mut Vec<u8>,
    ) -> u32 {
        bytes.clear();
        let mut packet = BitWriter::new(bytes);
        header.write(&mut packet);
        pools.for_each(|views| self.0.write(views, header.stretch(), &mut packet));
        packet.finish();
        let checksum = crc32fast::hash(bytes);
        bytes.extend(checksum.to_le_bytes());
        checksum
    }
}

/// A packet whose checksum is right.
pub(crate) struct Packet<'a> {
    pub(crate) header: Header,
    pub(crate) id: PacketId,
    bytes: &'a [u8],
    /// Where the first pool starts.
    body: BitReader,
}

impl<'a> Packet<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self, SyncError> {
        let (bytes, &checksum) = bytes.split_last_chunk().ok_or(SyncError::Damaged)?;
        let (checksum, mut body) = (u32::from_le_bytes(checksum), BitReader::default());
        let mut header = Header::read(bytes, &mut body);
        if crc32fast::hash(bytes) != checksum || !body.is_within(bytes) {
            return Err(SyncError::Damaged);
        }
        if header.sequence == 1 {
            header.connection = checksum;
        }
        Ok(Self { header, id: PacketId { sequence: header.sequence, checksum }, bytes, body })
    }
}

/// Reads packets, and keeps its memory between them.
pub(crate) struct PacketReader(PoolReader);

impl PacketReader {
    pub(crate) fn new() -> Self {
        Self(PoolReader::new())
    }

    /// Reads the packet into `state`, which must be empty and have all its pools. `baselines` are
    /// the newer and the older of those that the header names.
    pub(crate) fn read(
        &mut self,
        packet: &Packet<'_>,
        baselines: [Option<&State>; 2],
        state: &mut State,
    ) -> Result<(), SyncError> {
        let (mut at, mut room, empty) = (packet.body, LARGEST_STATE, Objects::default());
        for (index, objects) in state.pools.iter_mut().enumerate() {
            let baselines = baselines.map(|it| it.map_or(&empty, |it| &it.pools[index]));
            let baselines = (baselines, packet.header.stretch());
            self.0.read((packet.bytes, &mut at), baselines, room, objects)?;
            room -= objects.size();
        }
        Ok(())
    }
}
