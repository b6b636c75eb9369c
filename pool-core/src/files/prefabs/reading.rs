//! Reading one pool's section of a prefab file: its prefabs, and their `extends` and `pool` keys.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::{fmt, mem};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use super::Draft;
use super::children::Name;
use super::fields::{GIVEN_TWICE, Table, read_keys};
use super::keys_set::{KeysSet, Shape};
use super::problem::{KeyPath, suggest};
use crate::config::is_same_word;
use crate::files::value::{COUNT_FIX, LIMIT_FIX, Value};

/// A reader for one kind of table (a map, in `serde`'s terms). `AnyTable` turns the reader into a
/// `serde` visitor, which also accepts a null or unit value as an empty table.
pub(super) trait ReadTable {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn read<'de, A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error>;
}

pub(super) struct AnyTable<R>(pub(super) R);

impl<'de, R: ReadTable> DeserializeSeed<'de> for AnyTable<R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_any(self)
    }
}

impl<'de, R: ReadTable> Visitor<'de> for AnyTable<R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        Err(Error::invalid_type(
            Unexpected::Other("a list, or a heading in double brackets"),
            &self,
        ))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        self.0.read(entries)
    }
}

/// One pool's section of a file. `member` is the position of the pool's type in the `PrefabSet`.
/// The section's prefabs are added to `drafts`, and `path` says where the section is in the file.
pub struct Section<'a> {
    pub(super) member: usize,
    pub(super) drafts: &'a mut Vec<Draft>,
    pub(super) path: &'a KeyPath<'a>,
}

impl Section<'_> {
    pub(super) fn read<'de, T: Table, A: MapAccess<'de>>(
        self,
        objects: &mut Vec<T>,
        entries: &mut A,
    ) -> Result<(), A::Error> {
        entries.next_value_seed(AnyTable((self, objects)))
    }
}

impl<T: Table> ReadTable for (Section<'_>, &mut Vec<T>) {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table of prefabs by name at `{0}`, such as `{0}.small`", self.0.path)
    }

    fn read<'de, A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (Section { member, drafts, path }, objects) = self;
        while let Some(name) = entries.next_key::<String>()? {
            let keys_set = KeysSet(Shape::Keys(Vec::new()));
            let (mut object, mut draft) =
                (T::fresh(), Draft { member, object: objects.len(), keys_set, ..Draft::default() });
            entries.next_value_seed(AnyTable(Keys {
                object: &mut object,
                draft: &mut draft,
                pool: path,
                name: &name,
            }))?;
            draft.name = name;
            objects.push(object);
            drafts.push(draft);
        }
        Ok(())
    }
}

struct Keys<'a, T> {
    object: &'a mut T,
    draft: &'a mut Draft,
    pool: &'a KeyPath<'a>,
    name: &'a str,
}

impl<T: Table> ReadTable for Keys<'_, T> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pool, name, .. } = self;
        write!(
            f,
            "a prefab's table at `{pool}.{name}`; if `{name}` is a field, put it inside a prefab, \
             as in `{pool}.my_prefab.{name}`"
        )
    }

    fn read<'de, A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        let (draft, path) = (self.draft, &self.pool.key(self.name));
        draft.keys_set =
            read_keys(self.object, entries, path, &["extends", "pool"], |key, entries, path| {
                if key == "pool" {
                    return entries.next_value_seed(AnyTable(Limits(draft, path)));
                }
                entries.next_value_seed(Name(path)).map(|parent| draft.extends = Some(parent))
            })?;
        Ok(())
    }
}

/// Reads a prefab's `pool` table. Its keys and values are read as leniently as a config file's.
struct Limits<'a>(&'a mut Draft, &'a KeyPath<'a>);

impl ReadTable for Limits<'_> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table with `prewarm` or `max_live` at `{}`", self.1)
    }

    fn read<'de, A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        const KEYS: [&str; 2] = ["prewarm", "max_live"];
        let mut seen = [false; KEYS.len()];
        while let Some(typed) = entries.next_key::<String>()? {
            let (path, value) = (self.1.key(&typed), entries.next_value::<Value>()?);
            let misfit = |fix| Error::custom(format!("`{path}` cannot be {value}; write {fix}"));
            match KEYS.iter().position(|key| is_same_word(key, &typed)) {
                None => path.note(|| {
                    format!("a prefab has no such setting; {}", suggest(&typed, KEYS.into_iter()))
                }),
                Some(key) if mem::replace(&mut seen[key], true) => path.note(|| GIVEN_TWICE.into()),
                Some(0) => self.0.prewarm = Some(value.count().ok_or_else(|| misfit(COUNT_FIX))?),
                Some(_) => {
                    self.0.max_live =
                        Some(value.limit(Value::count).ok_or_else(|| misfit(LIMIT_FIX))?)
                }
            }
        }
        Ok(())
    }
}
