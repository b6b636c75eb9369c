//! The `serde` deserializer that builds an object from words.

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};

use super::{DEEPEST, Failure, Kind, Label};

pub(super) type Read<T> = Result<T, Failure>;

type Name = &'static str;

/// Where a [`Reader`] gets its words: from an object in a state, or from the made-up ones in
/// `schema.rs`.
pub(super) trait Source {
    /// The next word. `type_name` is the type that the word is for.
    fn word(&mut self, kind: Kind, type_name: Name) -> Read<u64>;

    /// The next word, which heads a string, an option or a collection at this `depth`.
    fn count(&mut self, type_name: Name, _depth: u16) -> Read<u64> {
        self.word(Kind::Integer, type_name)
    }

    /// The next word, which is the index of one of these variants. `visitor` is the name of a type
    /// that only this enum uses.
    fn variant(&mut self, _visitor: Name, _variants: &[Name]) -> Read<u64> {
        self.word(Kind::Integer, "")
    }

    /// Says that a struct with these fields follows.
    fn note_fields(&mut self, _fields: &[Name]) {}

    /// A number that falls with each word that is read.
    fn words_left(&self) -> usize;
}

struct Words<'a> {
    words: &'a [u64],
    labels: &'a [Label],
}

impl Source for Words<'_> {
    #[inline]
    fn word(&mut self, kind: Kind, _: Name) -> Read<u64> {
        match (self.words, self.labels) {
            ([word, words @ ..], [label, labels @ ..]) if label.kind() == kind => {
                *self = Self { words, labels };
                Ok(*word)
            }
            _ => Err(misfit()),
        }
    }

    #[inline]
    fn words_left(&self) -> usize {
        self.words.len()
    }
}

#[cold]
fn misfit() -> Failure {
    Failure::new(
        "the server's values do not fit its fields; both ends need the same build, and the type's \
         `Deserialize` must read what its `Serialize` writes",
    )
}

/// Builds an object from all of these words. `text` is memory in which to put a string together.
#[inline]
pub(crate) fn read<T: DeserializeOwned>(
    words: &[u64],
    labels: &[Label],
    text: &mut Vec<u8>,
) -> Read<T> {
    let mut reader = Reader { source: Words { words, labels }, depth: 0, text };
    let object = T::deserialize(&mut reader)?;
    if reader.source.words.is_empty() { Ok(object) } else { Err(misfit()) }
}

pub(super) struct Reader<'a, S> {
    pub(super) source: S,
    pub(super) depth: u16,
    pub(super) text: &'a mut Vec<u8>,
}

impl<S: Source> Reader<'_, S> {
    #[inline]
    fn inside<R>(&mut self, read: impl FnOnce(&mut Self) -> Read<R>) -> Read<R> {
        if self.depth == DEEPEST {
            return Err(Failure::too_deep());
        }
        self.depth += 1;
        let contents = read(self);
        self.depth -= 1;
        contents
    }

    /// Reads how many items a collection has. Each item has at least one word, so a count that is
    /// above the number of words left is refused.
    #[inline]
    fn items(&mut self, type_name: Name) -> Read<usize> {
        let count = usize::try_from(self.source.count(type_name, self.depth)?).ok();
        count.filter(|&count| count <= self.source.words_left()).ok_or_else(misfit)
    }

    fn bytes(&mut self, type_name: Name) -> Read<&[u8]> {
        let len = self.source.count(type_name, self.depth)?;
        self.text.clear();
        for _ in 0..len.div_ceil(8) {
            self.text.extend(self.source.word(Kind::Text, "")?.to_le_bytes());
        }
        Ok(&self.text[..len as usize])
    }

    fn wide(&mut self, type_name: Name) -> Read<u128> {
        let low = self.source.word(Kind::Integer, type_name)?;
        Ok(u128::from(low) | u128::from(self.source.word(Kind::Integer, type_name)?) << 64)
    }
}

macro_rules! one_word {
    ($($method:ident $visit:ident $kind:ident |$word:ident| $value:expr;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
            let $word = self.source.word(Kind::$kind, stringify!($visit))?;
            visitor.$visit(Option::ok_or_else($value, misfit)?)
        }
    )*};
}

impl<'de, S: Source> Deserializer<'de> for &mut Reader<'_, S> {
    type Error = Failure;

    one_word! {
        deserialize_bool visit_bool Integer |word| (word < 2).then_some(word == 1);
        deserialize_char visit_char Integer |word| word.try_into().ok().and_then(char::from_u32);
        deserialize_i8 visit_i8 Integer |word| (word as i64).try_into().ok();
        deserialize_i16 visit_i16 Integer |word| (word as i64).try_into().ok();
        deserialize_i32 visit_i32 Integer |word| (word as i64).try_into().ok();
        deserialize_i64 visit_i64 Integer |word| Some(word as i64);
        deserialize_u8 visit_u8 Integer |word| word.try_into().ok();
        deserialize_u16 visit_u16 Integer |word| word.try_into().ok();
        deserialize_u32 visit_u32 Integer |word| word.try_into().ok();
        deserialize_u64 visit_u64 Integer |word| Some(word);
        deserialize_f32 visit_f32 F32 |word| Some(f32::from_bits(word as u32));
        deserialize_f64 visit_f64 F64 |word| Some(f64::from_bits(word));
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_i128(self.wide("i128")? as i128)
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_u128(self.wide("u128")?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_str(std::str::from_utf8(self.bytes("string")?).map_err(|_| misfit())?)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_bytes(self.bytes("bytes")?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        match self.source.count("option", self.depth)? {
            0 => visitor.visit_none(),
            1 => self.inside(|reader| visitor.visit_some(reader)),
            _ => Err(misfit()),
        }
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let left = self.items("list")?;
        self.inside(|reader| visitor.visit_seq(Parts::<_, true> { reader, left }))
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        let left = self.items("map")?;
        self.inside(|reader| visitor.visit_map(Parts::<_, true> { reader, left }))
    }

    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Read<V::Value> {
        visitor.visit_seq(Parts::<_, false> { reader: self, left: len })
    }

    #[inline]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: Name,
        len: usize,
        visitor: V,
    ) -> Read<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: Name,
        fields: &'static [Name],
        visitor: V,
    ) -> Read<V::Value> {
        self.source.note_fields(fields);
        self.deserialize_tuple(fields.len(), visitor)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        variants: &'static [Name],
        visitor: V,
    ) -> Read<V::Value> {
        let index = self
            .source
            .variant(std::any::type_name::<V>(), variants)?
            .try_into()
            .map_err(|_| misfit())?;
        visitor.visit_enum(Variant { reader: self, index })
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Read<V::Value> {
        Err(Failure::new(
            "it needs a format that stores names, and a packet has none; remove `untagged`, `tag` or \
             `flatten` from its `serde` attributes",
        ))
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_any(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_any(visitor)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The fields of a tuple or a struct or, if `ARE_ITEMS`, the items of a collection.
struct Parts<R, const ARE_ITEMS: bool> {
    reader: R,
    left: usize,
}

impl<'de, S: Source, const ARE_ITEMS: bool> SeqAccess<'de>
    for Parts<&mut Reader<'_, S>, ARE_ITEMS>
{
    type Error = Failure;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        let before = self.reader.source.words_left();
        let part = seed.deserialize(&mut *self.reader)?;
        if ARE_ITEMS && self.reader.source.words_left() == before {
            // The writer gives one word to an item that has none.
            self.reader.source.word(Kind::Integer, "")?;
        }
        Ok(Some(part))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de, S: Source> MapAccess<'de> for Parts<&mut Reader<'_, S>, true> {
    type Error = Failure;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<Option<T::Value>> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Read<T::Value> {
        seed.deserialize(&mut *self.reader)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

struct Variant<R> {
    reader: R,
    index: u32,
}

impl<'de, S: Source> EnumAccess<'de> for Variant<&mut Reader<'_, S>> {
    type Error = Failure;
    type Variant = Self;

    #[inline]
    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Read<(T::Value, Self)> {
        seed.deserialize(self.index.into_deserializer()).map(|variant| (variant, self))
    }
}

impl<'de, S: Source> VariantAccess<'de> for Variant<&mut Reader<'_, S>> {
    type Error = Failure;

    fn unit_variant(self) -> Read<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Read<T::Value> {
        self.reader.inside(|reader| seed.deserialize(reader))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Read<V::Value> {
        self.reader.inside(|reader| reader.deserialize_tuple(len, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [Name],
        visitor: V,
    ) -> Read<V::Value> {
        self.reader.inside(|reader| reader.deserialize_struct("", fields, visitor))
    }
}
