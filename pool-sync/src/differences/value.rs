//! `Value`, a tree of whatever `serde` can serialize, which keeps the names of fields and variants.
//!
//! Two values are equal when a checksum would treat them alike: all NaNs are equal, `0.0` and
//! `-0.0` are not, and the order of a map or a hash set does not matter.

use std::any::type_name;
use std::fmt;

use serde::ser::{self, Serialize, Serializer};

type Name = &'static str;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    /// A number, a string or a variant with no fields, as Rust would print it.
    Leaf(String),
    /// A list or a tuple.
    List(Vec<Value>),
    Struct(Vec<(Name, Value)>),
    /// A map, sorted by its keys. A hash set is a map whose values are all `present`.
    Map(Vec<(Value, Value)>),
    Variant(Name, Box<Value>),
}

impl Value {
    /// If the value's `Serialize` fails, the result is a leaf that says so.
    pub(super) fn of(value: &(impl Serialize + ?Sized)) -> Self {
        value.serialize(Builder).unwrap_or_else(|_| Self::Leaf("impossible to serialize".into()))
    }

    /// The field of a struct. The result is an empty list if there is no such field.
    pub(super) fn field(&self, name: &str) -> &Self {
        static MISSING: Value = Value::List(Vec::new());
        let Self::Struct(fields) = self else { return &MISSING };
        fields.iter().find(|(own, _)| *own == name).map_or(&MISSING, |(_, value)| value)
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The whole number in a leaf, or in a `Some`.
    pub(super) fn number(&self) -> Option<u64> {
        match self {
            Self::Leaf(text) => text.parse().ok(),
            Self::Variant(_, inner) => inner.number(),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Leaf(text) => f.write_str(text),
            Self::List(items) => {
                write!(f, "[{}]", joined(items.iter().map(Self::to_string).collect()))
            }
            Self::Struct(fields) => write!(
                f,
                "{{ {} }}",
                joined(fields.iter().map(|(name, it)| format!("{name}: {it}")).collect())
            ),
            Self::Map(entries) => write!(
                f,
                "{{{}}}",
                joined(entries.iter().map(|(key, it)| format!("{key}: {it}")).collect())
            ),
            Self::Variant(name, inner) if matches!(**inner, Self::Struct(_)) => {
                write!(f, "{name} {inner}")
            }
            Self::Variant(name, inner) => write!(f, "{name}({inner})"),
        }
    }
}

struct Builder;

type Built<T = Value> = Result<T, fmt::Error>;

macro_rules! leaves {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Built {
            Ok(Value::Leaf(format!("{value:?}")))
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($parameter:tt: $type:ty),*) => $variant:expr, $empty:ident;)*) => {$(
        fn $method(self, $($parameter: $type),*) -> Built<Compound> {
            Ok(Compound { variant: $variant, value: Value::$empty(Vec::new()) })
        }
    )*};
}

impl Serializer for Builder {
    type Ok = Value;
    type Error = fmt::Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    leaves! {
        serialize_bool: bool, serialize_char: char, serialize_f32: f32, serialize_f64: f64,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128,
        serialize_str: &str, serialize_bytes: &[u8]
    }

    compounds! {
        serialize_seq(_: Option<usize>) => None, List;
        serialize_tuple(_: usize) => None, List;
        serialize_tuple_struct(_: Name, _: usize) => None, List;
        serialize_tuple_variant(_: Name, _: u32, variant: Name, _: usize) => Some(variant), List;
        serialize_map(_: Option<usize>) => None, Map;
        serialize_struct(_: Name, _: usize) => None, Struct;
        serialize_struct_variant(_: Name, _: u32, variant: Name, _: usize) => Some(variant), Struct;
    }

    fn serialize_none(self) -> Built {
        self.serialize_unit_struct("None")
    }

    fn serialize_unit(self) -> Built {
        self.serialize_unit_struct("()")
    }

    fn serialize_unit_struct(self, name: Name) -> Built {
        Ok(Value::Leaf(name.into()))
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Built {
        self.serialize_unit_struct(variant)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        self.serialize_newtype_variant("", 1, "Some", value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Built {
        Ok(Value::Variant(variant, Box::new(Value::of(value))))
    }

    /// `serde` presents a set as a list, so the type's name is the only sign of one.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Built {
        let items = items.into_iter().map(|item| Value::of(&item));
        if !type_name::<I>().split('<').next().is_some_and(|name| name.ends_with("::HashSet")) {
            return Ok(Value::List(items.collect()));
        }
        let entries = items.map(|item| (item, Value::Leaf("present".into()))).collect();
        Compound { variant: None, value: Value::Map(entries) }.finish()
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// A value whose parts are still being added.
struct Compound {
    variant: Option<Name>,
    value: Value,
}

impl Compound {
    /// Adds an item, a field with this `name`, or the key of an entry.
    fn add(&mut self, name: Name, part: &(impl Serialize + ?Sized)) -> Built<()> {
        match &mut self.value {
            Value::Struct(fields) => fields.push((name, Value::of(part))),
            Value::Map(entries) => entries.push((Value::of(part), Value::List(Vec::new()))),
            Value::List(items) => items.push(Value::of(part)),
            Value::Leaf(_) | Value::Variant(..) => unreachable!("a compound has parts"),
        }
        Ok(())
    }

    fn finish(mut self) -> Built {
        if let Value::Map(entries) = &mut self.value {
            entries.sort();
        }
        Ok(match self.variant {
            Some(name) => Value::Variant(name, Box::new(self.value)),
            None => self.value,
        })
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($field:ident)?) as $name:expr $(, and $extra:item)?;)*) => {$(
        impl ser::$trait for Compound {
            type Ok = Value;
            type Error = fmt::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($field: Name,)? part: &T) -> Built<()> {
                self.add($name, part)
            }

            $($extra)?

            fn end(self) -> Built {
                self.finish()
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() as "";
    SerializeTuple::serialize_element() as "";
    SerializeTupleStruct::serialize_field() as "";
    SerializeTupleVariant::serialize_field() as "";
    SerializeStruct::serialize_field(name) as name;
    SerializeStructVariant::serialize_field(name) as name;
    SerializeMap::serialize_key() as "", and
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Built<()> {
        if let Value::Map(entries) = &mut self.value {
            entries.last_mut().ok_or(fmt::Error)?.1 = Value::of(value);
        }
        Ok(())
    };
}
