//! Describing a type, so that two builds can tell whether they mean the same by it.
//!
//! `serde` has no reflection. So the type is asked to deserialize itself from made-up words, and
//! all that it asks for is hashed: each primitive type, and the names of fields and variants. If
//! the type refuses a made-up value, the description ends there, in the same way in every build.

use crc32fast::Hasher;
use serde::de::DeserializeOwned;

use super::Kind;
use super::read::{Read, Reader, Source};

/// A made-up collection has one item if its depth is less than this, and is otherwise empty. The
/// same goes for options and strings. That ends the description of a type that contains itself.
const EMPTY_FROM_DEPTH: u16 = 4;

/// The most words that one attempt makes up.
const MOST_WORDS: usize = 10_000;

/// The bits of a valid handle.
const A_HANDLE: u64 = 1 << 36;

pub(crate) fn describe<T: DeserializeOwned>(hasher: &mut Hasher) {
    // An attempt starts with some given choices of variant, and takes the first variant of any enum
    // after them. Each enum that it meets for the first time adds an attempt for each other
    // variant.
    let (mut attempts, mut met) = (vec![Vec::new()], Vec::new());
    while let Some(choices) = attempts.pop() {
        let mut handles = Vec::new();
        loop {
            let source = MadeUp {
                hasher,
                attempts: &mut attempts,
                met: &mut met,
                choices: choices.clone(),
                chosen: 0,
                handles: &handles,
                made: 0,
            };
            let mut reader = Reader { source, depth: 0, text: &mut Vec::new() };
            let has_failed = T::deserialize(&mut reader).is_err();
            let made = reader.source.made;
            // Each word is first made up as 1, which a handle refuses. If the type fails, the
            // attempt is repeated with a handle's bits in the last word that was read. Those bits
            // cannot be the first choice, because a `usize` would refuse them on only some
            // platforms, and the builds would then disagree.
            if !has_failed || handles.contains(&made) {
                break;
            }
            handles.push(made);
        }
    }
}

/// The words of one attempt.
struct MadeUp<'a> {
    hasher: &'a mut Hasher,
    /// The choices of the attempts that are still to be made.
    attempts: &'a mut Vec<Vec<usize>>,
    /// The enums that have been met, each as the type of its visitor.
    met: &'a mut Vec<&'static str>,
    /// The variant of each enum, in the order in which they are met.
    choices: Vec<usize>,
    /// How many enums this attempt has met.
    chosen: usize,
    /// The numbers of the words that must be a handle's bits, counted from 1.
    handles: &'a [usize],
    made: usize,
}

impl Source for MadeUp<'_> {
    fn word(&mut self, _: Kind, type_name: &'static str) -> Read<u64> {
        if self.made == MOST_WORDS {
            return Err(super::Failure::new("the description is long enough"));
        }
        self.note_fields(&[type_name]);
        self.made += 1;
        Ok(if self.handles.contains(&self.made) { A_HANDLE } else { 1 })
    }

    fn count(&mut self, type_name: &'static str, depth: u16) -> Read<u64> {
        self.word(Kind::Integer, type_name).map(|_| u64::from(depth < EMPTY_FROM_DEPTH))
    }

    fn variant(&mut self, visitor: &'static str, variants: &[&'static str]) -> Read<u64> {
        self.note_fields(variants);
        if !self.met.contains(&visitor) {
            self.met.push(visitor);
            let before = &self.choices[..self.chosen];
            self.attempts.extend((1..variants.len()).map(|variant| [before, &[variant]].concat()));
        }
        self.choices.resize(self.choices.len().max(self.chosen + 1), 0);
        self.chosen += 1;
        self.word(Kind::Integer, "enum").map(|_| self.choices[self.chosen - 1] as u64)
    }

    fn note_fields(&mut self, names: &[&'static str]) {
        for name in names {
            self.hasher.update(name.as_bytes());
            self.hasher.update(b" ");
        }
    }

    fn words_left(&self) -> usize {
        MOST_WORDS + 1 - self.made
    }
}
