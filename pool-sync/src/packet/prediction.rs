//! Predicting each word from what the client already has, so that only the error is sent.
//!
//! What is known about a word decides its two predictions, and which of its column's three streams
//! has its error.
//!
//! | The client has the word in | First prediction | Second prediction |
//! |---|---|---|
//! | Both baselines | It goes on changing at the same rate | It is unchanged |
//! | The newer baseline | It is unchanged | It changed as much as the column's last such word |
//! | Neither | It equals the column's last such word | It is zero |

use super::streams::{FIRST_OF_WORDS, StreamReader, StreamReaders, StreamWriters};
use crate::words::{Kind, Label};

/// The earlier values of some words. Each slice is as long as the words that it is for.
#[derive(Clone, Copy)]
pub(super) enum Known<'a> {
    /// `stretch` is the time since the newer baseline, divided by the time between the two.
    Twice {
        older: &'a [u64],
        newer: &'a [u64],
        stretch: f64,
    },
    Once(&'a [u64]),
    Not,
}

impl Known<'_> {
    #[inline]
    fn first_stream(self) -> usize {
        let group = match self {
            Self::Twice { .. } => 0,
            Self::Once(_) => 1,
            Self::Not => 2,
        };
        FIRST_OF_WORDS + group * Label::COLUMNS
    }
}

/// The value that a word has if it goes on changing at the same rate.
///
/// This must give the same bits on every platform. It uses only the basic operations of IEEE 754,
/// which round in the same way everywhere. Only the bits of a NaN may differ, so a result that is
/// not finite is replaced by the newer value.
#[inline]
fn extrapolate(kind: Kind, older: u64, newer: u64, stretch: f64) -> u64 {
    let onward = |older: f64, newer: f64| newer + (newer - older) * stretch;
    match kind {
        _ if older == newer => newer,
        Kind::Integer => {
            let step = newer.wrapping_sub(older) as i64 as f64 * stretch;
            newer.wrapping_add((step + 0.5f64.copysign(step)) as i64 as u64)
        }
        Kind::F32 => {
            let [older, last] = [older, newer].map(|word| f64::from(f32::from_bits(word as u32)));
            let next = onward(older, last) as f32;
            if next.is_finite() { next.to_bits().into() } else { newer }
        }
        Kind::F64 => {
            let next = onward(f64::from_bits(older), f64::from_bits(newer));
            if next.is_finite() { next.to_bits() } else { newer }
        }
        Kind::Text => newer,
    }
}

/// How far `word` is from its prediction, as a number that is small for an error of either sign.
/// Floats that are close together have bits that are close together, so they are compared as
/// integers.
#[inline]
pub(super) fn error_of(kind: Kind, word: u64, predicted: u64) -> u64 {
    let difference = word.wrapping_sub(predicted);
    let signed = if kind == Kind::F32 { (difference as i32).into() } else { difference as i64 };
    (signed << 1 ^ signed >> 63) as u64
}

/// The reverse of [`error_of`].
#[inline]
pub(super) fn corrected(kind: Kind, predicted: u64, error: u64) -> u64 {
    let word = predicted.wrapping_add(error >> 1 ^ (error & 1).wrapping_neg());
    if kind == Kind::F32 { u64::from(word as u32) } else { word }
}

#[inline(always)]
pub(super) fn write_words(
    streams: &mut StreamWriters,
    words: &[u64],
    labels: &[Label],
    known: Known<'_>,
) {
    for (index, (&word, &label)) in words.iter().zip(labels).enumerate() {
        let (stream, kind) = (streams.get(known.first_stream() + label.column()), label.kind());
        let predictions = match known {
            Known::Twice { older, newer, stretch } => {
                [extrapolate(kind, older[index], newer[index], stretch), newer[index]]
            }
            Known::Once(newer) => {
                let change = std::mem::replace(&mut stream.memory, word.wrapping_sub(newer[index]));
                [newer[index], newer[index].wrapping_add(change)]
            }
            Known::Not => [std::mem::replace(&mut stream.memory, word), 0],
        };
        stream.push(predictions.map(|predicted| error_of(kind, word, predicted)));
    }
}

/// The reverse of [`write_words`]. It overwrites the `words`.
#[inline(always)]
pub(super) fn read_words(
    streams: &mut StreamReaders,
    packet: &[u8],
    labels: &[Label],
    known: Known<'_>,
    words: &mut [u64],
) {
    let (streams, entries) = (streams.columns(known.first_stream()), words.iter_mut().zip(labels));
    match known {
        Known::Twice { older, newer, stretch } => {
            for (((word, label), &older), &newer) in entries.zip(older).zip(newer) {
                let (stream, kind) = (&mut streams[label.column()], label.kind());
                let predicted =
                    if stream.is_second { newer } else { extrapolate(kind, older, newer, stretch) };
                *word = stream.next_word(packet, kind, predicted);
            }
        }
        Known::Once(newer) => {
            for ((word, label), &newer) in entries.zip(newer) {
                let stream = &mut streams[label.column()];
                let change = if stream.is_second { stream.memory } else { 0 };
                *word = stream.next_word(packet, label.kind(), newer.wrapping_add(change));
                stream.memory = word.wrapping_sub(newer);
            }
        }
        Known::Not => {
            for (word, label) in entries {
                let stream = &mut streams[label.column()];
                let predicted = if stream.is_second { 0 } else { stream.memory };
                *word = stream.next_word(packet, label.kind(), predicted);
                stream.memory = *word;
            }
        }
    }
}

impl StreamReader {
    #[inline(always)]
    fn next_word(&mut self, packet: &[u8], kind: Kind, predicted: u64) -> u64 {
        corrected(kind, predicted, self.next(packet))
    }
}
