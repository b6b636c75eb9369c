//! A deserializer that makes all formats treat numbers and the lengths of lists alike.
//!
//! It wraps the format's deserializer, for a field and for the values nested in that field, apart
//! from the keys of maps. It corrects three problems:
//!
//! - If a list is longer than the array that it is read into, TOML drops the extra items. Here that
//!   is an error.
//! - A number too large for an `f32` would become infinity. Here that is an error too.
//! - An integer field would refuse `300.0`, which editors and spreadsheets write for 300. Here an
//!   integer of up to 64 bits accepts it.

use core::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected,
    VariantAccess, Visitor,
};

use crate::files::value::{AnyValue, Value};

/// An `f64` that is this large or larger may have been rounded, and so may differ from the whole
/// number that was typed.
const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Wraps a deserializer, or any of the `serde` types through which a nested value is reached.
pub struct Exact<X>(pub(super) X);

/// The kind of value that a visitor has asked for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Integer,
    F32,
    Other,
}

/// Wraps a visitor, and checks what the format hands to it.
struct Checked<V>(V, Wanted);

macro_rules! forward_requests {
    ($($method:ident($($name:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $type,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.0.$method($($name,)* Checked(visitor, Wanted::Other))
        }
    )*};
}

/// Defines the `Deserializer` methods for `f32` and for integers of up to 64 bits. A format that is
/// asked for a specific type may convert the number before `Checked` can see what was written. So
/// these methods call `deserialize_any` instead.
macro_rules! number_requests {
    ($wanted:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
            self.0.deserialize_any(Checked(visitor, Wanted::$wanted))
        }
    )*};
}

type Name = &'static str;

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Exact<D> {
    type Error = D::Error;

    number_requests!(F32: deserialize_f32);
    number_requests!(Integer: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    number_requests!(Integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);

    forward_requests! {
        deserialize_any() deserialize_bool() deserialize_u128() deserialize_i128() deserialize_f64()
        deserialize_char() deserialize_str() deserialize_string() deserialize_bytes()
        deserialize_byte_buf() deserialize_option() deserialize_unit() deserialize_seq()
        deserialize_map() deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: Name) deserialize_newtype_struct(name: Name)
        deserialize_tuple(len: usize) deserialize_tuple_struct(name: Name, len: usize)
        deserialize_struct(name: Name, fields: &'static [Name])
        deserialize_enum(name: Name, variants: &'static [Name])
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! forward_values {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            self.0.$method($($value)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Checked<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    forward_values! {
        visit_u8(value: u8) visit_u16(value: u16) visit_u32(value: u32) visit_u64(value: u64)
        visit_i8(value: i8) visit_i16(value: i16) visit_i32(value: i32) visit_i64(value: i64)
        visit_u128(value: u128) visit_i128(value: i128) visit_bool(value: bool) visit_char(value: char)
        visit_str(value: &str) visit_borrowed_str(value: &'de str)
        visit_bytes(value: &[u8]) visit_borrowed_bytes(value: &'de [u8])
        visit_none() visit_unit()
    }

    fn visit_f32<E: Error>(self, number: f32) -> Result<V::Value, E> {
        match self.1 {
            Wanted::Integer => self.visit_f64(number.into()),
            _ => self.0.visit_f32(number),
        }
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<V::Value, E> {
        match self.1 {
            Wanted::Integer if number % 1.0 == 0.0 && number.abs() < LARGEST_EXACT => {
                self.0.visit_i64(number as i64)
            }
            Wanted::F32 if number.is_finite() && (number as f32).is_infinite() => Err(E::custom(
                format_args!("{number:e} is too large; write a number between -3.4e38 and 3.4e38"),
            )),
            _ => self.0.visit_f64(number),
        }
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Exact(inner))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(Exact(inner))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        let mut items = Counted { items, read: 0, has_ended: false };
        let value = self.0.visit_seq(&mut items)?;
        let read = items.read;
        if !items.has_ended && items.next_element::<IgnoredAny>()?.is_some() {
            return Err(Error::custom(format_args!("it has too many items; write only {read}")));
        }
        Ok(value)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        if self.1 == Wanted::Other {
            return self.0.visit_map(Exact(entries));
        }
        // With its `arbitrary_precision` feature, `serde_json` can present a number as a map.
        // `AnyValue` recognises such a map.
        match AnyValue.visit_map(entries)? {
            Value::Number(number) => self.visit_f64(number),
            _ => Err(Error::invalid_type(Unexpected::Map, &self)),
        }
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variants: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(Exact(variants))
    }
}

/// A list, and how much of it has been read.
struct Counted<A> {
    items: A,
    read: usize,
    has_ended: bool,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Counted<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let item = self.items.next_element_seed(Exact(seed))?;
        self.read += usize::from(item.is_some());
        self.has_ended = item.is_none();
        Ok(item)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Exact<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Exact(value))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Exact<A> {
    type Error = A::Error;

    /// A key is not wrapped in `Exact`, which would ask for a number with `deserialize_any`. JSON
    /// and TOML hold a numeric key as text, and parse that text only if they are asked for a
    /// specific type, such as `u32`.
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(Exact(seed))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Exact<A> {
    type Error = A::Error;
    type Variant = Exact<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, contents)| (name, Exact(contents)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Exact<A> {
    type Error = A::Error;

    forward_requests!(tuple_variant(len: usize) struct_variant(fields: &'static [Name]));

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Exact(seed))
    }
}
