//! The value of one setting in a config file or a prefab file, read leniently because a person
//! typed it.

use alloc::string::String;
use core::fmt;
use core::time::Duration;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::config::is_same_word;
use crate::settings::WhenFull;
use crate::util::seconds::as_written;

pub(crate) const COUNT_FIX: &str = "a whole number of 0 or more, in plain digits";
pub(crate) const LIMIT_FIX: &str = "a whole number of 0 or more, in plain digits, or \"none\"";
pub(super) const NONE: &str = "none";
pub(super) const POLICIES: [(&str, WhenFull); 2] =
    [("reject", WhenFull::Reject), ("recycle_oldest", WhenFull::RecycleOldest)];

/// A setting's value. Deserializing one accepts nearly any input, even a wrong value. The error for
/// a wrong value is then written by this crate, which can name the key, and not by the parser.
pub(crate) enum Value {
    None,
    Number(f64),
    Text(String),
    /// A value that no setting takes. The text describes it for an error message.
    Other(&'static str),
}

impl Value {
    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    fn is_word(&self, word: &str) -> bool {
        matches!(self, Self::Text(text) if is_same_word(text, word))
    }

    /// Reads a whole number of 0 or more. A number too large for a `usize` becomes `usize::MAX`.
    /// This function checks no upper limit. That is left to the code that applies the setting.
    pub(crate) fn count(&self) -> Option<usize> {
        // A quoted number with a point is refused, because the point may separate thousands:
        // "1.000" probably means 1,000 and not 1.
        let has_point = matches!(self, Self::Text(text) if text.contains('.'));
        let number = self.number().filter(|&it| it >= 0.0 && it % 1.0 == 0.0 && !has_point)?;
        Some(number as usize)
    }

    pub(super) fn seconds(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.number()?).ok()
    }

    pub(super) fn policy(&self) -> Option<WhenFull> {
        POLICIES.iter().find(|(word, _)| self.is_word(word)).map(|&(_, policy)| policy)
    }

    /// Reads a limit with `read`. Returns `Some(None)` for no limit, and `None` for a wrong value.
    pub(crate) fn limit<L>(&self, read: fn(&Self) -> Option<L>) -> Option<Option<L>> {
        if matches!(self, Self::None) || self.is_word(NONE) {
            Some(None)
        } else {
            read(self).map(Some)
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("`None`"),
            Self::Number(number) if number.abs() < 1e15 => write!(f, "{number}"),
            Self::Number(number) => write!(f, "{number:e}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Other(kind) => f.write_str(kind),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

pub(super) struct AnyValue;

macro_rules! visit {
    ($($method:ident($($given:ident: $type:ty)?) => $value:expr,)*) => {$(
        fn $method<E: Error>(self $(, $given: $type)?) -> Result<Value, E> {
            Ok($value)
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number or a word")
    }

    visit! {
        visit_i64(number: i64) => Value::Number(number as f64),
        visit_u64(number: u64) => Value::Number(number as f64),
        visit_i128(number: i128) => Value::Number(number as f64),
        visit_u128(number: u128) => Value::Number(number as f64),
        visit_f32(number: f32) => Value::Number(as_written(number)),
        visit_f64(number: f64) => Value::Number(number),
        visit_str(text: &str) => Value::Text(text.into()),
        visit_bool(flag: bool) => Value::Other(if flag { "true" } else { "false" }),
        visit_none() => Value::None,
        // RON presents any unquoted word as a unit. If a unit meant no limit, a typo would silently
        // remove the limit.
        visit_unit() => Value::Other("null, or a word with no quotes"),
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        Value::deserialize(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Value::Other("a list"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        // `serde_json` presents a number as a map like this when its `arbitrary_precision` feature
        // is on, and any crate in the program can turn that feature on.
        if let Some((Value::Text(key), value)) = entries.next_entry::<Value, Value>()? {
            if let ("$serde_json::private::Number", Some(number)) = (key.as_str(), value.number()) {
                return Ok(Value::Number(number));
            }
        }
        IgnoredAny.visit_map(entries).map(|_| Value::Other("a table"))
    }
}
