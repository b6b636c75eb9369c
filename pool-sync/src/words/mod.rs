//! Turning an object into a flat list of numbers, called *words*, and back, through `serde`.
//!
//! Each number, `bool` and `char` is one word. An option, an enum, a list, a map or a string is a
//! word for its variant or length, and then the words of its contents. As in `postcard`, no names
//! are stored.
//!
//! ```text
//! Ship { hull: 90, cargo: vec![4, 7], heading: 0.5 }
//!
//! words    90   2   4     7     0x3f000000
//! column   0    1   632   632   2
//! depth    0    0   1     1     0
//! ```

pub(crate) mod read;
pub(crate) mod schema;
pub(crate) mod write;

use std::error::Error;
use std::fmt::{self, Display};

/// How deeply options, enums and collections may be nested. A packet could otherwise overflow the
/// stack, if a type contains itself.
const DEEPEST: u16 = 64;

/// What a word holds, which decides how it is predicted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Integer,
    F32,
    F64,
    /// Up to eight bytes of a string.
    Text,
}

/// Says where in its object a word stands. The labels of an object are its *layout*.
///
/// A label has the word's kind, its *depth*, which counts the options, enums and collections around
/// it, and its *column*. The same field has the same column in every object, and in every item of a
/// list. Words of one column tend to behave alike, so they are coded together. If two fields happen
/// to share a column, that only costs some bytes.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub(crate) struct Label(pub(crate) u16);

impl Label {
    pub(crate) const COLUMNS: usize = 1 << 10;

    /// The lower half of the columns is for the words at depth 0, so that they share none with the
    /// rest.
    #[inline]
    fn new(kind: Kind, depth: u16, field: u16) -> Self {
        let column = field % 512 + if depth == 0 { 0 } else { 512 };
        Self(depth.min(15) << 12 | (kind as u16) << 10 | column)
    }

    #[inline]
    pub(crate) fn column(self) -> usize {
        usize::from(self.0) % Self::COLUMNS
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        match self.0 >> 10 & 3 {
            0 => Kind::Integer,
            1 => Kind::F32,
            2 => Kind::F64,
            _ => Kind::Text,
        }
    }

    pub(crate) fn depth(self) -> u16 {
        self.0 >> 12
    }
}

/// Why an object could not be written as words, or read from them. It is boxed to keep each
/// `Result` small.
#[derive(Debug)]
pub(crate) struct Failure(Box<Box<str>>);

impl Failure {
    #[cold]
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(Box::new(cause.to_string().into()))
    }

    fn too_deep() -> Self {
        Self::new(format_args!("its values are nested more than {DEEPEST} deep; flatten them"))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}

impl serde::de::Error for Failure {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(cause)
    }
}
