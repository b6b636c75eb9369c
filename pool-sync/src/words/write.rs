//! The `serde` serializer that turns an object into words.

use serde::ser::{self, Serialize, Serializer};

use super::{DEEPEST, Failure, Kind, Label};

type Written<T = ()> = Result<T, Failure>;

/// Pushes the words of `object`, and their labels.
#[inline]
pub(crate) fn write(
    object: &impl Serialize,
    words: &mut Vec<u64>,
    labels: &mut Vec<Label>,
) -> Written {
    object.serialize(&mut Writer { words, labels, place: Place { depth: 0, field: 0 } })
}

/// Where the next word stands in its object.
#[derive(Clone, Copy)]
struct Place {
    depth: u16,
    field: u16,
}

struct Writer<'a> {
    words: &'a mut Vec<u64>,
    labels: &'a mut Vec<Label>,
    place: Place,
}

impl<'a> Writer<'a> {
    #[inline]
    fn push(&mut self, kind: Kind, word: u64) {
        self.words.push(word);
        self.labels.push(Label::new(kind, self.place.depth, self.place.field));
        self.place.field = self.place.field.wrapping_add(1);
    }

    #[inline]
    fn field(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        value.serialize(self)
    }

    /// A struct or a tuple has no head, so there is nothing to step out of.
    #[inline]
    fn close(&self) -> Written {
        Ok(())
    }

    /// Pushes the word that heads some contents, and steps inside. The fields in there are numbered
    /// from a hash of the head's field and the `variant`, so that the later fields keep their
    /// numbers whatever the contents are.
    #[inline]
    fn open<'w>(&'w mut self, head: u64, variant: u32) -> Written<Contents<'w, 'a>> {
        if self.place.depth == DEEPEST {
            return Err(Failure::too_deep());
        }
        let head_at = self.words.len();
        self.push(Kind::Integer, head);
        let outside = self.place;
        let hash = (u32::from(outside.field) ^ variant << 16).wrapping_mul(0x9e37_79b1);
        self.place = Place { depth: outside.depth + 1, field: (hash >> 23) as u16 };
        Ok(Contents { first: self.place, writer: self, outside, head_at })
    }
}

/// The contents of an option, an enum or a collection, while they are being written.
struct Contents<'w, 'a> {
    writer: &'w mut Writer<'a>,
    first: Place,
    outside: Place,
    head_at: usize,
}

impl Contents<'_, '_> {
    /// Writes an item of a collection, and counts it in the head. An item with no words is given
    /// one, so that a reader can never be told to build more items than there are words.
    #[inline]
    fn item(&mut self, item: &(impl Serialize + ?Sized)) -> Written {
        let before = self.writer.words.len();
        self.writer.words[self.head_at] += 1;
        self.writer.place = self.first;
        item.serialize(&mut *self.writer)?;
        if self.writer.words.len() == before {
            self.writer.push(Kind::Integer, 0);
        }
        Ok(())
    }

    #[inline]
    fn field(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        self.writer.field(value)
    }

    #[inline]
    fn close(self) -> Written {
        self.writer.place = self.outside;
        Ok(())
    }
}

macro_rules! one_word {
    ($($method:ident($($parameter:tt: $type:ty),*) => $kind:ident $word:expr;)*) => {$(
        #[inline]
        fn $method(self, $($parameter: $type),*) -> Written {
            self.push(Kind::$kind, $word as u64);
            Ok(())
        }
    )*};
}

type Name = &'static str;

impl<'w, 'a> Serializer for &'w mut Writer<'a> {
    type Ok = ();
    type Error = Failure;
    type SerializeSeq = Contents<'w, 'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Contents<'w, 'a>;
    type SerializeMap = Contents<'w, 'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Contents<'w, 'a>;

    one_word! {
        serialize_bool(value: bool) => Integer value;
        serialize_char(value: char) => Integer value;
        serialize_i8(value: i8) => Integer value;
        serialize_i16(value: i16) => Integer value;
        serialize_i32(value: i32) => Integer value;
        serialize_i64(value: i64) => Integer value;
        serialize_u8(value: u8) => Integer value;
        serialize_u16(value: u16) => Integer value;
        serialize_u32(value: u32) => Integer value;
        serialize_u64(value: u64) => Integer value;
        serialize_f32(value: f32) => F32 value.to_bits();
        serialize_f64(value: f64) => F64 value.to_bits();
        serialize_none() => Integer 0;
        serialize_unit_variant(_: Name, variant: u32, _: Name) => Integer variant;
    }

    fn serialize_i128(self, value: i128) -> Written {
        self.serialize_u128(value as u128)
    }

    fn serialize_u128(self, value: u128) -> Written {
        [value as u64, (value >> 64) as u64].serialize(self)
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Written {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        let contents = self.open(bytes.len() as u64, 0)?;
        for chunk in bytes.chunks(8) {
            contents.writer.place = contents.first;
            contents
                .writer
                .push(Kind::Text, chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
        contents.close()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        self.serialize_newtype_variant("", 1, "", value)
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        Ok(())
    }

    #[inline]
    fn serialize_unit_struct(self, _: Name) -> Written {
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Written {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        variant: u32,
        _: Name,
        value: &T,
    ) -> Written {
        let contents = self.open(variant.into(), variant)?;
        value.serialize(&mut *contents.writer)?;
        contents.close()
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Written<Contents<'w, 'a>> {
        self.open(0, 0)
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Written<Contents<'w, 'a>> {
        self.open(0, 0)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Written<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: Name, _: usize) -> Written<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: Name, _: usize) -> Written<Self> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: Name,
        variant: u32,
        _: Name,
        _: usize,
    ) -> Written<Contents<'w, 'a>> {
        self.open(variant.into(), variant)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: Name,
        variant: u32,
        _: Name,
        _: usize,
    ) -> Written<Contents<'w, 'a>> {
        self.open(variant.into(), variant)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Implements one of the traits that write the parts of a value. The type's method `$part` writes
/// each of them.
macro_rules! parts {
    ($type:ty: $trait:ident::$method:ident($($name:ty)?) => $part:ident $(, $more:item)?) => {
        impl ser::$trait for $type {
            type Ok = ();
            type Error = Failure;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Written {
                self.$part(value)
            }

            $($more)?

            #[inline]
            fn end(self) -> Written {
                self.close()
            }
        }
    };
}

parts!(&mut Writer<'_>: SerializeTuple::serialize_element() => field);
parts!(&mut Writer<'_>: SerializeTupleStruct::serialize_field() => field);
parts!(&mut Writer<'_>: SerializeStruct::serialize_field(Name) => field,
    fn skip_field(&mut self, name: Name) -> Written {
        Err(skipped(name))
    }
);
parts!(Contents<'_, '_>: SerializeSeq::serialize_element() => item);
parts!(Contents<'_, '_>: SerializeMap::serialize_key() => item,
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.field(value)
    }
);
parts!(Contents<'_, '_>: SerializeTupleVariant::serialize_field() => field);
parts!(Contents<'_, '_>: SerializeStructVariant::serialize_field(Name) => field,
    fn skip_field(&mut self, name: Name) -> Written {
        Err(skipped(name))
    }
);

fn skipped(field: Name) -> Failure {
    Failure::new(format_args!(
        "it leaves out the field `{field}`, which a client could not tell; remove its \
         `skip_serializing_if`"
    ))
}
