//! A `serde` serializer that hashes its input, with the same result on every platform.

use core::any::type_name;
use core::fmt;
use core::fmt::{Display, Write};

use serde::ser;
use serde::ser::{Serialize, Serializer};

/// The seed is the first 64 bits of the fractional part of π, and the multiplier is the first 64
/// bits of the fractional part of the golden ratio.
const SEED: u64 = 0x243f_6a88_85a3_08d3;
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The word that is hashed after each list, so that `([a], [])` and `([], [a])` differ.
const END_OF_LIST: u64 = MULTIPLIER.rotate_left(32);

/// Every NaN is hashed as one of these two values, because a NaN's sign and payload depend on the
/// processor, the optimiser and the saved format.
const QUIET_NAN_32: u32 = 0x7fc0_0000;
const QUIET_NAN_64: u64 = 0x7ff8_0000_0000_0000;

/// Mixes one word into the state.
///
/// The XOR of the product's two halves lets each input bit affect both higher and lower bits.
/// Without the addition, a state of zero would stay zero for as long as the input was zeros.
#[inline]
fn mix(state: u64, word: u64) -> u64 {
    let product = u128::from(state ^ word) * u128::from(MULTIPLIER);
    ((product >> u64::BITS) as u64 ^ product as u64).wrapping_add(SEED)
}

/// Returns `value`. A call to a cold function makes the compiler keep the NaN test as a branch,
/// which is cheaper here than a conditional move.
#[cold]
#[inline]
fn rarely<T>(value: T) -> T {
    value
}

pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) fn new() -> Self {
        Self(SEED)
    }

    #[inline]
    pub(crate) fn of(value: &(impl Serialize + ?Sized)) -> u64 {
        let mut digest = Self::new();
        digest.value(value);
        digest.finish()
    }

    #[inline]
    pub(crate) fn word(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    /// Hashes several words. Unlike repeated calls to `word`, this keeps the state in a register.
    #[inline]
    pub(crate) fn words(&mut self, words: impl Iterator<Item = u64>) {
        self.0 = words.fold(self.0, mix);
    }

    #[inline]
    pub(crate) fn end_list(&mut self) {
        self.word(END_OF_LIST);
    }

    #[inline]
    pub(crate) fn finish(self) -> u64 {
        self.0
    }

    /// Hashes a value. If its `Serialize` fails, the part written so far stays in the hash, and
    /// hashing goes on with the next value.
    #[inline]
    fn value(&mut self, value: &(impl Serialize + ?Sized)) {
        if value.serialize(&mut *self).is_err() {
            self.end_list();
        }
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.word(bytes.len() as u64);
        let mut chunks = bytes.chunks_exact(size_of::<u64>());
        for chunk in &mut chunks {
            self.word(u64::from_le_bytes(chunk.try_into().expect("the chunks are exact")));
        }
        self.word(chunks.remainder().iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }
}

/// Text is hashed byte by byte, because a `Display` impl may split it into different pieces from
/// one build to the next.
impl Write for Digest {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.word(byte.into()));
        Ok(())
    }
}

/// Defines the serializer methods that hash a single word.
macro_rules! words {
    ($($method:ident($($parameter:tt: $type:ty),*) => $word:expr;)*) => {$(
        #[inline]
        fn $method(self, $($parameter: $type),*) -> fmt::Result {
            self.word($word as u64);
            Ok(())
        }
    )*};
}

/// Defines the serializer methods that begin a compound value. For an enum, they first hash the
/// variant's index.
macro_rules! compounds {
    ($($method:ident($($parameter:tt: $type:ty),*) $(=> $variant:ident)?;)*) => {$(
        #[inline]
        fn $method(self, $($parameter: $type),*) -> Result<Self, fmt::Error> {
            $(self.word($variant.into());)?
            Ok(self)
        }
    )*};
}

/// Whether `I` is a reference to a hash set, whose order must be ignored. `serde` presents a set as
/// a list, so only the type's name tells the two apart. Bevy's `HashSet` wraps `hashbrown`'s, so
/// the check covers it too.
///
/// A `hashbrown` set of fewer than two items is hashed as a list, although a `std` set of that size
/// is not. Games may have stored checksums that depend on this difference, so it must stay.
#[inline]
fn is_hash_set<I>(len: usize) -> bool {
    type_name::<I>().starts_with("&std::collections::hash::set::HashSet<")
        || (type_name::<I>().starts_with("&hashbrown::set::HashSet<") && len > 1)
}

type Name = &'static str;

impl<'a> Serializer for &'a mut Digest {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = MapDigest<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    words! {
        serialize_bool(value: bool) => value;
        serialize_i8(value: i8) => value;
        serialize_i16(value: i16) => value;
        serialize_i32(value: i32) => value;
        serialize_i64(value: i64) => value;
        serialize_u8(value: u8) => value;
        serialize_u16(value: u16) => value;
        serialize_u32(value: u32) => value;
        serialize_u64(value: u64) => value;
        serialize_char(value: char) => value;
        serialize_none() => 0;
        serialize_unit() => 0;
        serialize_unit_struct(_: Name) => 0;
        serialize_unit_variant(_: Name, variant: u32, _: Name) => variant;
    }

    compounds! {
        serialize_seq(_: Option<usize>);
        serialize_tuple(_: usize);
        serialize_tuple_struct(_: Name, _: usize);
        serialize_tuple_variant(_: Name, variant: u32, _: Name, _: usize) => variant;
        serialize_struct(_: Name, _: usize);
        serialize_struct_variant(_: Name, variant: u32, _: Name, _: usize) => variant;
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> fmt::Result {
        let bits = value.to_bits();
        self.serialize_u32(if bits << 1 > f32::INFINITY.to_bits() << 1 {
            rarely(QUIET_NAN_32)
        } else {
            bits
        })
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> fmt::Result {
        self.serialize_u64(if value.is_nan() { rarely(QUIET_NAN_64) } else { value.to_bits() })
    }

    fn serialize_i128(self, value: i128) -> fmt::Result {
        self.serialize_u128(value as u128)
    }

    fn serialize_u128(self, value: u128) -> fmt::Result {
        (value as u64, (value >> u64::BITS) as u64).serialize(self)
    }

    #[inline]
    fn serialize_str(self, text: &str) -> fmt::Result {
        self.serialize_bytes(text.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        self.bytes(bytes);
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        self.serialize_newtype_variant("", 1, "", value)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        variant: u32,
        _: Name,
        value: &T,
    ) -> fmt::Result {
        self.word(variant.into());
        value.serialize(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<MapDigest<'a>, fmt::Error> {
        Ok(MapDigest { whole: self, key: 0, sum: 0 })
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> fmt::Result {
        let items = items.into_iter();
        if is_hash_set::<I>(items.size_hint().0) {
            return self.collect_map(items.map(|item| (item, ())));
        }
        items.for_each(|item| self.value(&item));
        self.end_list();
        Ok(())
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> fmt::Result {
        write!(self, "{value}")?;
        self.end_list();
        Ok(())
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Implements the traits that hash the elements of a compound value, in order. `$end` is the
/// `Digest` method to call after the last element. `$skip` is the method that `serde` calls for a
/// field that it leaves out, and it hashes `END_OF_LIST` in that field's place.
macro_rules! parts {
    ($($trait:ident::$method:ident($($name:ty)?) $(skips with $skip:ident)? $(ends with $end:ident)?;)*) => {$(
        impl ser::$trait for &mut Digest {
            type Ok = ();
            type Error = fmt::Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> fmt::Result {
                self.value(value);
                Ok(())
            }

            $(fn $skip(&mut self, _: Name) -> fmt::Result {
                self.end_list();
                Ok(())
            })?

            #[inline]
            fn end(self) -> fmt::Result {
                $(self.$end();)?
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() ends with end_list;
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(Name) skips with skip_field;
    SerializeStructVariant::serialize_field(Name) skips with skip_field;
}

/// Adds up the hashes of a map's entries, so that their order does not matter.
pub(crate) struct MapDigest<'a> {
    whole: &'a mut Digest,
    key: u64,
    sum: u64,
}

impl ser::SerializeMap for MapDigest<'_> {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> fmt::Result {
        self.key = Digest::of(key);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        self.sum = self.sum.wrapping_add(Digest::of(&(self.key, Digest::of(value))));
        Ok(())
    }

    fn end(self) -> fmt::Result {
        self.whole.word(self.sum);
        Ok(())
    }
}
