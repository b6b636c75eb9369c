//! Writing and reading single bits, lowest first, and numbers of any size.
//!
//! A number is written in an exponential Golomb code. The code's *order* says how many bits a
//! typical number has. A number that fits in those bits takes `order + 1` bits. A number that is
//! one bit wider takes `order + 2`, and each further bit of width adds two more.
//!
//! ```text
//! order 2:   0..4  1 xx      4..8  01 xx      8..16  001 xxx      16..32  0001 xxxx
//! ```

/// How many bits `number` has without its leading zeros.
#[inline]
pub(super) fn width_of(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// How many bits a number of this `width` takes in the code of this `order`.
pub(super) fn cost(width: u32, order: u32) -> u32 {
    if width <= order { order + 1 } else { 2 * width - order }
}

#[inline]
fn lowest(bits: u64, count: u32) -> u64 {
    bits & ((1u128 << count) - 1) as u64
}

pub(super) struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    pending: u128,
    /// How many bits are pending. It is below 64 between calls.
    count: u32,
}

impl<'a> BitWriter<'a> {
    pub(super) fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, pending: 0, count: 0 }
    }

    /// Writes the lowest `count` of the `bits`. `count` is at most 64.
    #[inline]
    pub(super) fn bits(&mut self, bits: u64, count: u32) {
        self.pending |= u128::from(lowest(bits, count)) << self.count;
        self.count += count;
        if self.count >= 64 {
            self.bytes.extend((self.pending as u64).to_le_bytes());
            (self.pending, self.count) = (self.pending >> 64, self.count - 64);
        }
    }

    #[inline]
    pub(super) fn number(&mut self, number: u64, order: u32) {
        let width = width_of(number);
        self.bits(0, width.saturating_sub(order));
        self.bits(1, 1);
        // Above the order, the number's highest bit is known to be set.
        self.bits(number, if width <= order { order } else { width - 1 });
    }

    pub(super) fn finish(self) {
        self.bytes.extend(&self.pending.to_le_bytes()[..self.count.div_ceil(8) as usize]);
    }
}

/// A position in a packet. Reading never fails: beyond the packet's end, every bit is zero. The
/// packet's checksum is what notices damage.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct BitReader(u64);

impl BitReader {
    /// The next 64 bits.
    #[inline]
    fn peek(self, bytes: &[u8]) -> u64 {
        let rest =
            usize::try_from(self.0 / 8).ok().and_then(|at| bytes.get(at..)).unwrap_or_default();
        let window = match rest.first_chunk() {
            Some(&chunk) => u128::from_le_bytes(chunk),
            None => rest.iter().rfold(0, |window, &byte| window << 8 | u128::from(byte)),
        };
        (window >> (self.0 % 8)) as u64
    }

    /// The position that is this many bits further on.
    #[inline]
    pub(super) fn after(self, bits: u64) -> Self {
        Self(self.0.saturating_add(bits))
    }

    #[inline]
    pub(super) fn bits(&mut self, bytes: &[u8], count: u32) -> u64 {
        let bits = lowest(self.peek(bytes), count);
        *self = self.after(count.into());
        bits
    }

    /// `order` is below 64.
    #[inline]
    pub(super) fn number(&mut self, bytes: &[u8], order: u32) -> u64 {
        let zeros = self.peek(bytes).trailing_zeros().min(64 - order);
        *self = self.after(u64::from(zeros) + 1);
        match zeros {
            0 => self.bits(bytes, order),
            _ => 1 << (order + zeros - 1) | self.bits(bytes, order + zeros - 1),
        }
    }

    pub(super) fn is_within(self, bytes: &[u8]) -> bool {
        self.0 <= 8 * bytes.len() as u64
    }
}
