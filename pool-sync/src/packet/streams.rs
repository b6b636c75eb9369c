//! *Streams*: lists of numbers that are mostly zero, and otherwise small. Everything that a packet
//! says about a pool is in streams.
//!
//! A stream is stored as pairs: how many zeros come next, and then one number that is not zero. The
//! zeros at its end are left out, so a stream of only zeros takes no bits at all. Each stream picks
//! the [orders](super::bits) that make it shortest.
//!
//! The writer is given two numbers for each entry, which are the errors of two predictions. It
//! keeps the prediction that did better over the whole stream, and tells the reader which that was.

use super::bits::{BitReader, BitWriter, cost, width_of};
use crate::error::SyncError;
use crate::words::Label;

/// The streams that say which objects there are, and what their layouts are.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    /// For each object of the baseline, whether it has gone.
    Gone,
    /// For each new object, how far its slot is beyond that of the last new one.
    NewSlots,
    NewGenerations,
    NewTags,
    /// For each object that is still there, whether it has changed. Under the first prediction a 1
    /// means that it has changed, and under the second a 1 means that it has not.
    Changed,
    /// For each new or changed object, how many edits its layout needs.
    EditCounts,
    Edits,
    InsertedLabels,
}

/// The streams of words follow those of the topics. Each column has three: see `prediction.rs`.
pub(super) const FIRST_OF_WORDS: usize = Topic::InsertedLabels as usize + 1;
const STREAMS: usize = FIRST_OF_WORDS + 3 * Label::COLUMNS;

/// How many bits it takes to write an order.
const ORDER_BITS: u32 = 6;

/// The order of the code for a stream's length in bits.
const LENGTH_ORDER: u32 = 5;

/// The entries of one stream under one prediction.
#[derive(Default)]
struct Pairs {
    /// Each pair is a count of zeros, and the number that follows them. That number is never zero,
    /// so one is subtracted from it.
    pairs: Vec<(u64, u64)>,
    zeros: u64,
}

/// How a stream is coded, and how many bits its pairs then take.
#[derive(Clone, Copy, Default)]
struct Code {
    /// `None` if there are no zeros between the numbers, so that no counts are written.
    order_of_zeros: Option<u32>,
    order_of_numbers: u32,
    bits: u64,
}

impl Pairs {
    #[inline]
    fn push(&mut self, number: u64) {
        if number == 0 {
            self.zeros += 1;
        } else {
            self.pairs.push((std::mem::take(&mut self.zeros), number - 1));
        }
    }

    fn best_code(&self) -> Code {
        if self.pairs.is_empty() {
            return Code::default();
        }
        let (mut zeros, mut numbers) = ([0; 65], [0; 65]);
        for &(count, number) in &self.pairs {
            zeros[width_of(count) as usize] += 1;
            numbers[width_of(number) as usize] += 1;
        }
        let of_zeros = (zeros[0] < self.pairs.len() as u64).then(|| best_order(&zeros));
        let (bits, order_of_numbers) = best_order(&numbers);
        let bits = bits + of_zeros.map_or(0, |(bits, _)| bits);
        Code { order_of_zeros: of_zeros.map(|(_, order)| order), order_of_numbers, bits }
    }

    fn write(&self, code: Code, packet: &mut BitWriter<'_>) {
        packet.number(code.bits, LENGTH_ORDER);
        if code.bits == 0 {
            return;
        }
        packet.number(code.order_of_zeros.map_or(0, |order| order + 1).into(), 0);
        packet.bits(code.order_of_numbers.into(), ORDER_BITS);
        for &(zeros, number) in &self.pairs {
            if let Some(order) = code.order_of_zeros {
                packet.number(zeros, order);
            }
            packet.number(number, code.order_of_numbers);
        }
    }
}

/// The fewest bits that some numbers take, and the order that gives them. `counts` says how many
/// numbers there are of each width.
fn best_order(counts: &[u64; 65]) -> (u64, u32) {
    let widest = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
    let bits_in = |order| {
        (0..)
            .zip(&counts[..=widest])
            .map(|(width, count)| count * u64::from(cost(width, order)))
            .sum()
    };
    (0..=widest.min(63) as u32).map(|order| (bits_in(order), order)).min().expect("0 is an order")
}

#[derive(Default)]
pub(super) struct StreamWriter {
    predictions: [Pairs; 2],
    is_used: bool,
    /// What the predictions remember from the stream's last entry. For words that are in neither
    /// baseline, that is the last word. For words that are predicted from only the newer baseline,
    /// it is how much the last word changed.
    pub(super) memory: u64,
}

impl StreamWriter {
    #[inline]
    pub(super) fn push(&mut self, [first, second]: [u64; 2]) {
        self.predictions[0].push(first);
        self.predictions[1].push(second);
    }
}

/// The streams of one pool, while a packet is being written. They keep their memory for the next
/// pool.
pub(super) struct StreamWriters {
    streams: Vec<StreamWriter>,
    used: Vec<usize>,
}

impl StreamWriters {
    pub(super) fn new() -> Self {
        Self { streams: (0..STREAMS).map(|_| StreamWriter::default()).collect(), used: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&mut self, index: usize) -> &mut StreamWriter {
        let stream = &mut self.streams[index];
        if !stream.is_used {
            stream.is_used = true;
            self.used.push(index);
        }
        stream
    }

    /// Pushes a number that has only one prediction.
    #[inline]
    pub(super) fn push(&mut self, topic: Topic, number: u64) {
        self.get(topic as usize).push([number; 2]);
    }

    /// Writes the streams, and empties them. Each is headed by how far its index is beyond the last
    /// one's, and a distance of zero ends the list.
    pub(super) fn finish(&mut self, packet: &mut BitWriter<'_>) {
        self.used.sort_unstable();
        let mut next = 0;
        for index in self.used.drain(..) {
            let stream = &mut self.streams[index];
            let first = stream.predictions[0].best_code();
            if first.bits > 0 {
                let second = stream.predictions[1].best_code();
                let choice = usize::from(second.bits < first.bits);
                packet.number((index + 1 - next) as u64, 1);
                packet.bits(choice as u64, 1);
                stream.predictions[choice].write([first, second][choice], packet);
                next = index + 1;
            }
            for prediction in &mut stream.predictions {
                prediction.pairs.clear();
                prediction.zeros = 0;
            }
            (stream.is_used, stream.memory) = (false, 0);
        }
        packet.number(0, 1);
    }
}

/// Reads one stream straight from the packet, so that no packet can make it allocate.
#[derive(Clone, Copy)]
pub(super) struct StreamReader {
    /// How many zeros come before `number`.
    zeros: u64,
    number: u64,
    /// Whether the stream holds the errors of the second prediction.
    pub(super) is_second: bool,
    /// See [`StreamWriter::memory`].
    pub(super) memory: u64,
    code: Code,
    at: BitReader,
    end: BitReader,
}

impl StreamReader {
    fn empty() -> Self {
        let (code, at, end) = Default::default();
        Self { zeros: u64::MAX, number: 0, is_second: false, memory: 0, code, at, end }
    }

    /// The next entry. Beyond the stream's end, every entry is zero.
    #[inline]
    pub(super) fn next(&mut self, packet: &[u8]) -> u64 {
        if self.zeros > 0 {
            self.zeros -= 1;
            return 0;
        }
        let number = self.number;
        self.read_pair(packet);
        number
    }

    /// How many of the next entries are zero.
    #[inline]
    pub(super) fn zeros_ahead(&self) -> usize {
        usize::try_from(self.zeros).unwrap_or(usize::MAX)
    }

    /// Passes over this many zeros, which must be ahead.
    #[inline]
    pub(super) fn skip_zeros(&mut self, count: usize) {
        self.zeros -= count as u64;
    }

    fn read_pair(&mut self, packet: &[u8]) {
        if self.at >= self.end {
            self.zeros = u64::MAX;
            return;
        }
        self.zeros = self.code.order_of_zeros.map_or(0, |order| self.at.number(packet, order));
        self.number = self.at.number(packet, self.code.order_of_numbers).wrapping_add(1);
    }
}

/// The streams of one pool, while a packet is being read.
pub(super) struct StreamReaders {
    streams: Vec<StreamReader>,
    used: Vec<usize>,
}

impl StreamReaders {
    pub(super) fn new() -> Self {
        Self { streams: vec![StreamReader::empty(); STREAMS], used: Vec::new() }
    }

    /// Finds the streams that start at `at`, and moves `at` past them.
    pub(super) fn open(&mut self, packet: &[u8], at: &mut BitReader) -> Result<(), SyncError> {
        self.used.drain(..).for_each(|index| self.streams[index] = StreamReader::empty());
        let mut next = 0u64;
        loop {
            let Some(skipped) = at.number(packet, 1).checked_sub(1) else {
                return if at.is_within(packet) { Ok(()) } else { Err(SyncError::Damaged) };
            };
            let index = usize::try_from(next.saturating_add(skipped)).unwrap_or(usize::MAX);
            let stream = self.streams.get_mut(index).ok_or(SyncError::Damaged)?;
            self.used.push(index);
            next = index as u64 + 1;

            stream.is_second = at.bits(packet, 1) == 1;
            let bits = at.number(packet, LENGTH_ORDER);
            if bits > 0 {
                let order_of_zeros =
                    at.number(packet, 0).checked_sub(1).map(|it| it.min(63) as u32);
                let order_of_numbers = at.bits(packet, ORDER_BITS) as u32;
                stream.code = Code { order_of_zeros, order_of_numbers, bits };
                (stream.at, stream.end, *at) = (*at, at.after(bits), at.after(bits));
                stream.read_pair(packet);
            }
        }
    }

    #[inline]
    pub(super) fn get(&mut self, index: usize) -> &mut StreamReader {
        &mut self.streams[index]
    }

    /// The streams of all the columns, the first of which has this index.
    #[inline]
    pub(super) fn columns(&mut self, first: usize) -> &mut [StreamReader; Label::COLUMNS] {
        self.streams[first..].first_chunk_mut().expect("each column has three streams")
    }

    #[inline]
    pub(super) fn next(&mut self, topic: Topic, packet: &[u8]) -> u64 {
        self.streams[topic as usize].next(packet)
    }
}
