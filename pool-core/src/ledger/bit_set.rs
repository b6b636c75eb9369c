//! A small set of numbers, whose least is found in two bit scans.

const WORD_BITS: usize = u64::BITS as usize;

/// Numbers below `64 * WORDS`, where `WORDS` is at most 32.
#[derive(Clone, Copy)]
pub(super) struct BitSet<const WORDS: usize> {
    words: [u64; WORDS],
    /// A bit for each word that is not zero.
    summary: u32,
}

impl<const WORDS: usize> Default for BitSet<WORDS> {
    fn default() -> Self {
        Self { words: [0; WORDS], summary: 0 }
    }
}

impl<const WORDS: usize> BitSet<WORDS> {
    #[inline(always)]
    pub(super) fn contains(&self, number: usize) -> bool {
        self.words[number / WORD_BITS] & 1 << (number % WORD_BITS) != 0
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, number: usize) {
        self.words[number / WORD_BITS] |= 1 << (number % WORD_BITS);
        self.summary |= 1 << (number / WORD_BITS);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, number: usize) {
        let word = &mut self.words[number / WORD_BITS];
        *word &= !(1 << (number % WORD_BITS));
        self.summary &= !(u32::from(*word == 0) << (number / WORD_BITS));
    }

    #[inline(always)]
    pub(super) fn first(&self) -> Option<usize> {
        let word = self.summary.trailing_zeros() as usize;
        Some(word * WORD_BITS + self.words.get(word)?.trailing_zeros() as usize)
    }
}
