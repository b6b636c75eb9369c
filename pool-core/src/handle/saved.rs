//! The `serde` forms of handles.

use alloc::string::String;
use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, Expected, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Handle;
use super::any::AnyHandle;
use super::pool_type::PoolKey;

/// Saves as its [bits](Handle::to_bits).
impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A text format writes a map's key as a string, and may hand it back as a string even
        // though it was a number. So accept both a number and a string of digits.
        let bits = if deserializer.is_human_readable() {
            deserializer.deserialize_any(Bits)?
        } else {
            deserializer.deserialize_u64(Bits)?
        };
        Self::from_bits(bits).ok_or_else(|| {
            Error::custom(format_args!("{bits} is not a handle: its generation is 0"))
        })
    }
}

struct Bits;

impl<'de> Visitor<'de> for Bits {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a handle, which is a whole number of 64 bits")
    }

    fn visit_u64<E>(self, bits: u64) -> Result<u64, E> {
        Ok(bits)
    }

    fn visit_i64<E: Error>(self, bits: i64) -> Result<u64, E> {
        bits.try_into().map_err(|_| E::invalid_value(Unexpected::Signed(bits), &self))
    }

    fn visit_i128<E: Error>(self, bits: i128) -> Result<u64, E> {
        bits.try_into().map_err(|_| E::invalid_value(Unexpected::Other("a 128-bit number"), &self))
    }

    fn visit_str<E: Error>(self, digits: &str) -> Result<u64, E> {
        digits.parse().map_err(|_| E::invalid_value(Unexpected::Str(digits), &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, element: A) -> Result<u64, A::Error> {
        let text = text_of(element, &self)?;
        self.visit_str(&text)
    }
}

/// Saves as two numbers: a hash of its pool's name, and the handle's bits. In a text format the two
/// form one string, so that the handle can be a map's key.
impl Serialize for AnyHandle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (pool, bits) = (self.pool.fingerprint(), self.untyped.to_bits());
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{pool}:{bits}"))
        } else {
            (pool, bits).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for AnyHandle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // `serde` buffers the input for an untagged enum or a flattened field, and the buffer
        // claims to be human-readable even if the input was binary. So the human-readable branch
        // must accept the tuple as well as the string.
        let (pool, untyped) = if deserializer.is_human_readable() {
            deserializer.deserialize_any(PoolAndBits)?
        } else {
            deserializer.deserialize_tuple(2, PoolAndBits)?
        };
        Ok(Self { untyped, pool: PoolKey::Name(pool) })
    }
}

struct PoolAndBits;

impl<'de> Visitor<'de> for PoolAndBits {
    type Value = (u64, Handle<()>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a handle of any type, which is two whole numbers, as in \"POOL:BITS\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        let parse = |(pool, bits): (&str, &str)| {
            Some((pool.parse().ok()?, Handle::from_bits(bits.parse().ok()?)?))
        };
        text.split_once(':')
            .and_then(parse)
            .ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, numbers: A) -> Result<Self::Value, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(numbers))
    }

    fn visit_map<A: MapAccess<'de>>(self, element: A) -> Result<Self::Value, A::Error> {
        let text = text_of(element, &self)?;
        self.visit_str(&text)
    }
}

/// Reads the text of an XML element. XML deserializers present an element as a map whose only entry
/// is its text.
fn text_of<'de, A: MapAccess<'de>>(
    mut element: A,
    wanted: &dyn Expected,
) -> Result<String, A::Error> {
    match (element.next_entry()?, element.next_key()?) {
        (Some((IgnoredAny, text)), None::<IgnoredAny>) => Ok(text),
        _ => Err(Error::invalid_type(Unexpected::Map, wanted)),
    }
}
